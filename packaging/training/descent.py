"""Fitting a perceptron with Adam. Layers are in the form that `core.perceptron` runs."""

from collections.abc import Callable
from itertools import pairwise

import numpy as np

Layers = list[np.ndarray]
Slope = Callable[[np.ndarray, np.ndarray], np.ndarray]  # of the loss, from the answers and the targets
_BATCH, _RATE, _DECAY = 1024, 6e-3, 0.02


def fit(
    clues: np.ndarray, targets: np.ndarray, weights: np.ndarray, hidden: tuple[int, int], slope: Slope, epochs: int
) -> Layers:
    """Each of the three arrays has a row for each example."""
    rng = np.random.default_rng(0)
    order = rng.permutation(len(clues))
    clues, targets, weights = clues[order].astype(np.float32), targets[order], weights[order] / weights.mean()
    mean, spread = clues[::50].mean(0), clues[::50].std(0) + 0.02
    clues -= mean
    clues /= spread
    layers = [
        np.column_stack([rng.normal(0, inputs**-0.5, (outputs, inputs)), np.zeros(outputs)]).astype(np.float32)
        for inputs, outputs in pairwise((clues.shape[1], *hidden, 1))
    ]
    momenta, powers = ([np.zeros_like(layer) for layer in layers] for _ in range(2))
    steps = epochs * len(clues) // _BATCH
    for step in range(steps):
        start, rate = rng.integers(len(clues) - _BATCH), _RATE * min(step / 200, 1) * (1 - step / steps)
        batch = slice(start, start + _BATCH)
        values = [clues[batch]]
        for layer in layers:
            sums = values[-1] @ layer[:, :-1].T + layer[:, -1]
            values.append(sums if layer is layers[-1] else np.maximum(sums, 0))
        blame = (slope(values.pop()[:, 0], targets[batch]) * weights[batch] / _BATCH)[:, None]
        for layer, inputs, momentum, power in reversed(list(zip(layers, values, momenta, powers, strict=True))):
            gradient = np.column_stack([blame.T @ inputs, blame.sum(0)]) + 1e-12  # subnormal numbers are slow
            blame = (blame @ layer[:, :-1]) * (inputs > 0)
            momentum += 0.1 * (gradient - momentum)
            power += 0.01 * (gradient**2 + 1e-16 - power)
            layer -= rate * (momentum / np.sqrt(power) + _DECAY * layer)
    layers[0][:, :-1] /= spread
    layers[0][:, -1] -= layers[0][:, :-1] @ mean
    return layers


def linear(inputs: int, factors: dict[int, float], offset: float) -> Layers:
    """A perceptron that only adds up some of its clues, for as long as the sum is above -100."""
    layers = [np.zeros(shape, np.float32) for shape in ((8, inputs + 1), (8, 9), (1, 9))]
    layers[0][0, [*factors, -1]] = *factors.values(), 100
    layers[1][0, 0], layers[2][0, 0], layers[2][0, -1] = 1, 1, offset - 100
    return layers
