"""The room between two close heads. From afar the networks take a dark one for hair, so a close-up decides."""

from itertools import pairwise
from typing import NamedTuple

import numpy as np

from core.evidence import Evidence
from core.grid import Box, Grid
from core.head_rules import CROWN, SURE_OF_HEAD
from core.memory import Memory
from core.networks import Face
from core.room import NOVEL, Room

_CLOSE, _BELOW = 2.5, 1.0  # face sizes: between the middles of two faces, and down from the lower one
_PARTING_SAY, _LEAST_WEIGHT = 2.5, 0.2  # of the mean vote, and what a faded one is weighed against
_DARK, _FEATURES, _TINY = 0.7, 0.8, 1e-3  # of the mean level between two faces; face sizes; a weight
_OVERRULED = 0.15  # what is left of the earlier votes where a close-up sees a dark room


class Parting(NamedTuple):
    """Where two close heads meet or part."""

    between: Box  # from the middle of one face to that of the other
    level: float  # the faces' mean y
    size: float  # of the larger face


def partings(faces: list[Face], whole: Box) -> list[Parting]:
    """One for each two heads that are close. With more space between them, what is there may well be a hand."""
    found = []
    for left, right in pairwise(sorted(faces)):
        size, (top, bottom) = max(left.size, right.size), sorted((left.y, right.y))
        between = Box(int(left.x), int(top - CROWN * size), int(right.x), int(bottom + _BELOW * size)).grown(0, whole)
        if 0 < between.width <= _CLOSE * size and between.height > 0:
            found.append(Parting(between, (top + bottom) / 2, size))
    return found


def heed_close_up(log_odds: np.ndarray, box: Box, faces: list[Face], grid: Grid, memory: Memory, weight: float) -> None:
    """Count its votes on a box between two heads, but not those against an eye, teeth or an ear."""
    gap, earlier = _may_be_gap(box, faces, grid), memory.votes[box.cells] / (memory.weights[box.cells] + _TINY)
    votes = np.where(~gap & (earlier > SURE_OF_HEAD), np.maximum(log_odds, earlier), log_odds)
    for sums in (memory.votes, memory.weights):
        sums[box.cells][gap & (votes < 0)] *= _OVERRULED
    memory.vote(box, votes, weight)


def hold_gaps(log_odds: np.ndarray, crop: Box, faces: list[Face], grid: Grid, memory: Memory) -> None:
    """Keep a view from afar, with these `log_odds` for its crop, from closing a gap that is open."""
    for parting in partings(faces, grid.whole):
        box = parting.between.grown(0, crop)
        if box.width > 0 and box.height > 0:
            odds, votes, weights = log_odds[box.cells_in(crop)], memory.votes[box.cells], memory.weights[box.cells]
            held = (votes < 0) & (weights > _LEAST_WEIGHT) & _may_be_gap(box, faces, grid)
            np.minimum(odds, votes / (weights + _TINY), out=odds, where=held)


def part_heads(evidence: Evidence, faces: list[Face], whole: Box, memory: Memory, room: Room) -> None:
    """The mixtures and the judge take a dark room between two heads for hair, so votes against it count for more."""
    for parting in partings(faces, whole):
        gap = parting.between.cells
        against = np.minimum(memory.votes[gap], 0) / (memory.weights[gap] + _LEAST_WEIGHT)
        evidence.total[gap] += _PARTING_SAY * against * (room.evidence[gap] < NOVEL)


def _may_be_gap(box: Box, faces: list[Face], grid: Grid) -> np.ndarray:
    """A close-up knows better than other views only about what is as dark as hair, and beside the faces."""
    green = grid.colours[1][box.cells]
    dark = green < _DARK * green.mean()
    for x, y, size, _ in faces:
        own = Box.centred(x, y, _FEATURES * size, _FEATURES * size).grown(0, box)
        if own.width > 0 and own.height > 0:
            dark[own.cells_in(box)] = False
    return dark
