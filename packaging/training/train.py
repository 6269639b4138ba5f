"""Train the judge and the edge from nothing: python packaging/training/train.py FOLDER

The takes are drawn into FOLDER, about 2 GB, unless they are there already. Both perceptrons steer the engine that makes
their next clues, so each round runs the engine with the last round's weights and then learns from the rounds so far.
"""

import argparse
import pickle
from dataclasses import replace
from functools import partial
from multiprocessing import Pool
from pathlib import Path
from typing import NamedTuple

import cv2
import numpy as np
from descent import Layers, fit, linear
from takes import RATE, Take

from core import Engine, edge, judge
from core.config import AUTO, CLASSIC
from core.grid import grid_size
from core.perceptron import BATCH, Perceptron

_TAKES, _FRAMES, _ROUNDS, _EPOCHS = 600, 75, 4, 15
# The edge serves both modes, and the judge must do without the room at times. An odd count gives each all mirrorings.
_CONFIGS = (*[AUTO] * 9, CLASSIC, replace(AUTO, room_trust=0.0))
_STEADINESS = 0.6  # the weight of flicker, beside 1 for error
_USUAL_ERROR = 0.6  # percent; a take that went far worse counts for less, as no local clue would have saved it


class Examples(NamedTuple):
    clues: np.ndarray  # (N, inputs)
    alphas: np.ndarray  # (N, 2): the truth in this frame, and in the one before
    weights: np.ndarray  # (N,)


class Recorder(Perceptron):
    """Keeps the clues about some of the cells of each frame, with the truth about them."""

    def __init__(self, layers: Layers, truths: list[np.ndarray], rng: np.random.Generator) -> None:
        super().__init__("", layers[0].shape[1] - 1)
        self.layers, self._truths, self._rng = layers, truths, rng
        self._clues, self._alphas = [np.empty((0, self.inputs), np.float16)], [np.empty((0, 2), np.float32)]

    def __call__(self, clues: np.ndarray, cells: np.ndarray) -> np.ndarray:
        chosen = self._rng.permutation(len(cells))[: int(1.5 * len(cells) ** 0.5)]
        self._clues.append(clues[chosen // BATCH, :, chosen % BATCH].astype(np.float16))
        now, before = self._truths[-1], self._truths[-2:][0]
        self._alphas.append(np.column_stack([now.take(cells[chosen]), before.take(cells[chosen])]) / np.float32(255))
        return super().__call__(clues, cells)

    def examples(self, weight: float) -> Examples:
        """Calm takes yield fewer, so each of theirs weighs more."""
        clues = np.vstack(self._clues)
        return Examples(clues, np.vstack(self._alphas), np.full(len(clues), weight / (len(clues) + 1) ** 0.3, "f"))


def play(folder: Path, layers: list[Layers], turn: int, seed: int) -> tuple[Examples, Examples, float]:
    """The judge's and the edge's examples from one take, and the matte's error. Rounds mirror and reverse it."""
    path = folder / f"{seed}.pickle"
    if not path.exists():
        frames = [(jpeg, cv2.imencode(".png", matte)[1]) for jpeg, matte in Take(seed).frames(_FRAMES)]
        path.write_bytes(pickle.dumps(frames))
    rng, truths, errors = np.random.default_rng((seed, turn)), [], []
    judge.JUDGE, edge.MATTER = recorders = [Recorder(each, truths, rng) for each in layers]
    engine = Engine(config=_CONFIGS[(seed + turn) % len(_CONFIGS)])
    for count, files in enumerate(pickle.loads(path.read_bytes())[:: -1 if (seed + turn) & 1 else 1]):
        frame, matte = (cv2.imdecode(file, cv2.IMREAD_UNCHANGED) for file in files)
        if (seed + turn) & 2:
            frame, matte = cv2.flip(frame, 1), cv2.flip(matte, 1)
        truths.append(cv2.resize(matte, grid_size(*matte.shape[::-1]), interpolation=cv2.INTER_AREA))
        errors.append(cv2.norm(engine.process(frame, count / RATE).matte, matte, cv2.NORM_L1) / 2.55 / matte.size)
    error = float(np.mean(errors))
    weight = min(1, _USUAL_ERROR / error)
    return recorders[0].examples(weight), recorders[1].examples(weight), error


def cross_entropy(answers: np.ndarray, targets: np.ndarray) -> np.ndarray:
    return 1 / (1 + np.exp(-answers.clip(-30, 30))) - targets[:, 0]


def error_and_flicker(answers: np.ndarray, targets: np.ndarray) -> np.ndarray:
    """Absolute differences, rounded off near zero. The second target is the alpha that would repeat the last error."""
    error, flicker = (20 * (answers.clip(0, 1) - targets.T)).clip(-1, 1)
    return error + _STEADINESS * flicker + 0.3 * (answers - answers.clip(-0.15, 1.15))


def learn(for_judge: list[Examples], for_edge: list[Examples], epochs: int) -> list[Layers]:
    judging = fit(*map(np.concatenate, zip(*for_judge, strict=True)), (24, 16), cross_entropy, epochs)
    clues, alphas, weights = map(np.concatenate, zip(*for_edge, strict=True))
    alphas[:, 1] = (alphas[:, 0] + clues[:, edge.LAST_SHOWN] + 0.5 - alphas[:, 1]).clip(0, 1)
    return [judging, fit(clues, alphas, weights, (16, 8), error_and_flicker, epochs)]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    folder = parser.parse_args().folder
    folder.mkdir(parents=True, exist_ok=True)
    # At first the judge passes on the plain sum of the evidence, and the edge is the blurred cut and a little colour.
    layers = [linear(judge.JUDGE.inputs, {judge.TOTAL: 5}, -0.7), linear(edge.MATTER.inputs, {0: 1.1, 5: 0.25}, 0.5)]
    for_judge, for_edge = [], []
    for turn in range(_ROUNDS):
        with Pool(initializer=cv2.setNumThreads, initargs=(1,)) as pool:
            judged, matted, errors = zip(*pool.map(partial(play, folder, layers, turn), range(_TAKES), 1), strict=True)
        print(f"round {turn}: mean error {np.mean(errors):.3f}%, median {np.median(errors):.3f}%", flush=True)
        for_judge += judged
        for_edge += matted
        if turn < _ROUNDS - 1:
            layers = learn(for_judge, for_edge, _EPOCHS)
    layers = learn(for_judge[_TAKES:], for_edge[_TAKES:], 2 * _EPOCHS)  # the first round's engine is unlike the last's
    for perceptron, learnt in zip((judge.JUDGE, edge.MATTER), layers, strict=True):
        np.savez(perceptron.path, *learnt)


if __name__ == "__main__":
    main()
