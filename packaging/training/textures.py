"""Random patterns and colours. Pictures are float32 BGR in [0, 255]."""

import colorsys
import math

import cv2
import numpy as np
from numpy.random import Generator

Shape = tuple[int, int]  # rows and columns


def between(rng: Generator, low: float, high: float) -> float:
    """Evenly spread on a logarithmic scale."""
    return math.exp(rng.uniform(math.log(low), math.log(high)))


def clouds(rng: Generator, shape: Shape, down: float, across: float) -> np.ndarray:
    """Smooth noise of unit deviation, with features of so many pixels each way."""
    coarse = rng.standard_normal((int(shape[0] / max(down, 1)) + 2, int(shape[1] / max(across, 1)) + 2), np.float32)
    return cv2.resize(coarse, shape[::-1], interpolation=cv2.INTER_CUBIC)


def colour(rng: Generator) -> np.ndarray:
    """As in homes and wardrobes: often warm, often near grey, and often dark."""
    hue = rng.normal(0.07, 0.05) % 1 if rng.random() < 0.45 else rng.random()
    return 255 * np.array(colorsys.hsv_to_rgb(hue, 0.9 * rng.random() ** 1.7, 0.07 + 0.9 * rng.beta(1, 1))[::-1], "f")


def flesh(rng: Generator, skin: np.ndarray, shape: Shape, head: float) -> np.ndarray:
    return skin * (1 + rng.uniform(0.03, 0.12) * clouds(rng, shape, head / 3, head / 5))[..., None]


def fabric(rng: Generator, shape: Shape, scale: float) -> np.ndarray:
    """Plain, striped, checked or patterned, with folds of about `scale` pixels."""
    kind, period, dyed = rng.random(), scale * between(rng, 0.02, 0.3), colour(rng)
    if kind < 0.18:
        stripes = [np.sin(side / period) > rng.uniform(-0.5, 0.8) for side in np.indices(shape, sparse=True)]
        for stripe in stripes if kind < 0.06 else [stripes[rng.integers(2)]]:
            dyed = np.where(stripe[..., None], (dyed + 2 * colour(rng)) / 3, dyed)
    elif kind < 0.32:
        spots = clouds(rng, shape, 3 * period, 3 * period) > rng.uniform(0, 1.5)
        dyed = np.where(spots[..., None], colour(rng), dyed)
    folds = clouds(rng, shape, scale, scale / 3) + abs(clouds(rng, shape, scale / 2, scale / 5)) - 0.7
    weave = between(rng, 0.005, 0.12) * clouds(rng, shape, 2, 2)
    return dyed * (1 + rng.uniform(0.03, 0.2) * folds + weave)[..., None]


class Wave:
    """A smooth random signal of about unit size."""

    def __init__(self, rng: Generator, pace: float) -> None:
        self._paces, self._phases = pace * rng.uniform(0.6, 1.4, 3) * (0.5, 1, 2.2), rng.uniform(0, 2 * np.pi, 3)

    def __call__(self, seconds: float) -> float:
        return float(np.sin(self._paces * seconds + self._phases) @ (0.6, 0.5, 0.15))
