"""Small perceptrons that turn the clues about each cell into one number. packaging/training makes their weights."""

from functools import cached_property

import numpy as np

from core.compiled import kernel
from resources import MODELS

f32 = np.float32
BATCH = 128  # cells at a time, so that their clues stay in the first-level cache


class Perceptron:
    def __init__(self, name: str, inputs: int) -> None:
        self.path, self.inputs = MODELS / f"{name}.npz", inputs

    @cached_property
    def layers(self) -> list[np.ndarray]:
        """Three, each of shape (outputs, inputs + 1) with the bias last. Inputs come in eights."""
        with np.load(self.path) as stored:
            return list(stored.values())

    def blank(self, cells: np.ndarray) -> np.ndarray:
        """Space for the clues about some cells, and then about padding: float32 of shape (batches, inputs, BATCH)."""
        return np.empty((-(-len(cells) // BATCH), self.inputs, BATCH), f32)

    def __call__(self, clues: np.ndarray, cells: np.ndarray) -> np.ndarray:
        return _perceive(clues, *self.layers)[: len(cells)]


@kernel
def _perceive(clues: np.ndarray, first: np.ndarray, second: np.ndarray, last: np.ndarray) -> np.ndarray:
    answers = np.empty((len(clues), BATCH), f32)
    hidden = (np.empty((len(first), BATCH), f32), np.empty((len(second), BATCH), f32))
    for batch in range(len(clues)):
        values = clues[batch]
        for depth, layer in enumerate((first, second, last)):
            inputs, values = values, hidden[depth] if depth < 2 else answers[batch:]
            least = f32(0 if depth < 2 else -1e9)
            for unit in range(len(layer)):
                for n in range(BATCH):
                    values[unit, n] = layer[unit, -1]
                for k in range(0, len(inputs), 8):
                    w0, w1, w2, w3 = layer[unit, k], layer[unit, k + 1], layer[unit, k + 2], layer[unit, k + 3]
                    w4, w5, w6, w7 = layer[unit, k + 4], layer[unit, k + 5], layer[unit, k + 6], layer[unit, k + 7]
                    x = inputs[k:]
                    for n in range(BATCH):
                        low = w0 * x[0, n] + w1 * x[1, n] + w2 * x[2, n] + w3 * x[3, n]
                        values[unit, n] += low + w4 * x[4, n] + w5 * x[5, n] + w6 * x[6, n] + w7 * x[7, n]
                for n in range(BATCH):
                    values[unit, n] = max(values[unit, n], least)
    return answers.reshape(-1)
