"""Fits that are laid over an edge where the room shows further in than its band reaches.

The kernels of hair.py and gaps.py have these helpers compiled in: after changing them, delete numba's cache.
"""

from typing import NamedTuple

import numpy as np

from core.compiled import inline
from core.edge import FIT_SIZE, OFFSET, PERSON, ROOM, SLOPE, Edge
from core.mixing import Colour, apart, dot

f32 = np.float32
SOLID = 0.9  # alpha
_MOST_CELLS = 3000
Arrays = tuple[np.ndarray, ...]  # those of a TouchUp: numba is slow to accept a named tuple


class TouchUp(NamedTuple):
    """The first three are as in `Edge`."""

    softened: np.ndarray
    slots: np.ndarray
    fits: np.ndarray
    trusts: np.ndarray  # for each fit, how far it has been replaced
    used: np.ndarray  # (1,) how many fits are in use

    @classmethod
    def of(cls, edge: Edge) -> TouchUp:
        """Only slots that `edge` does not use are written."""
        count = len(edge.fits)
        fits = np.empty((count + _MOST_CELLS, FIT_SIZE), f32)
        fits[:count] = edge.fits
        return cls(edge.softened.copy(), edge.slots, fits, np.zeros(len(fits), f32), np.array([count]))


@inline
def trust_in(value: float | f32, ends: tuple[float, float]) -> f32:
    """From none at the first of the ends to full at the second."""
    return min(max(f32((value - ends[0]) / (ends[1] - ends[0])), f32(0)), f32(1))


@inline
def mix(person: Colour, room: Colour, fit: np.ndarray) -> None:
    """Make `fit` that of a mixture of two colours."""
    scale = f32(1 / SOLID) / apart(person, room)
    fit[OFFSET] = (dot(room, room) - dot(person, room)) * scale
    for channel in range(3):
        fit[SLOPE + channel] = (person[channel] - room[channel]) * scale
        fit[PERSON + channel], fit[ROOM + channel] = person[channel], room[channel]


@inline
def lay(fit: np.ndarray, trust: f32, y: int, x: int, touch_up: Arrays) -> None:
    """Move a cell's fit so far towards `fit`."""
    softened, slots, fits, trusts, used = touch_up
    if softened[y, x] == 255 and used[0] < len(fits):
        softened[y, x], slots[y, x] = 254, used[0]
        for term in range(FIT_SIZE):
            fits[used[0], term] = fit[term] if term >= PERSON else f32(term == OFFSET)
        used[0] += 1
    own = slots[y, x]
    if 0 < softened[y, x] < 255 and trust > trusts[own]:
        step, trusts[own] = (trust - trusts[own]) / (1 - trusts[own]), trust
        for term in range(FIT_SIZE):
            fits[own, term] += step * (fit[term] - fits[own, term])


@inline
def laid(y: int, x: int, touch_up: Arrays) -> f32:
    """How far a cell's fit has been replaced, or -1 if it has none."""
    softened, slots, _, trusts, _ = touch_up
    return trusts[slots[y, x]] if 0 < softened[y, x] < 255 else f32(-1)
