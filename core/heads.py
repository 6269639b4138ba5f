"""Faces in the form that kernels take. They have `on_head` compiled in: after changing it, delete numba's cache."""

from itertools import chain

import numpy as np

from core.compiled import inline
from core.networks import Face


def as_rows(faces: list[Face]) -> np.ndarray:
    """Shape (N, 4): x, y, size and score."""
    return np.fromiter(chain(*faces), np.float32).reshape(-1, len(Face._fields))


@inline
def on_head(heads: np.ndarray, y: int, x: int, reach: float) -> bool:
    """Whether a cell is within so many face sizes of a face's middle."""
    found = False
    for n in range(len(heads)):
        found |= (x - heads[n, 0]) ** 2 + (y - heads[n, 1]) ** 2 < (reach * heads[n, 2]) ** 2
    return found
