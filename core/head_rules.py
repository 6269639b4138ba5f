"""Where a known face changes how far the networks are believed."""

from itertools import pairwise
from typing import NamedTuple

import numpy as np

from core.evidence import DECIDED, Evidence
from core.grid import Box, Grid
from core.memory import Memory
from core.networks import Face
from core.room import KNOWN, NOVEL, Room

_HAT_WIDTH, _ABOVE, _BELOW = 1.0, 1.3, 1.0  # face sizes; the last two from the middle of a face
_HEAD_WIDTH, _HEAD_HEIGHT, _HEAD_RISE = 1.4, 1.9, 0.3
_CLOSE = 2.5  # face sizes between the middles of two faces
_SURE = 2.8  # log-odds
_PARTING_SAY, _LEAST_WEIGHT = 2.5, 0.2  # of the mean vote, and what a faded one is weighed against
_DARK, _FEATURES, _TINY = 0.7, 0.8, 1e-3  # of the mean level between two faces; face sizes; a weight


class Parting(NamedTuple):
    """Where two close heads meet or part."""

    between: Box  # from the middle of one face to that of the other
    level: float  # the faces' mean y
    size: float  # of the larger face


def spare_hats(log_odds: np.ndarray, box: Box, faces: list[Face], memory: Memory, room: Room, share: float) -> None:
    """The networks lose a pale hat for a second at a time, so leave only a `share` of votes against a shown one.

    `log_odds` are the box's. Where the room has been seen, it can speak itself.
    """
    for face in faces:
        width, height = _HAT_WIDTH * face.size, _ABOVE * face.size
        hat = Box.centred(face.x, face.y - height / 2, width, height).grown(0, box)
        if hat.width > 0 and hat.height > 0:
            odds = log_odds[hat.cells_in(box)]
            odds[(odds < 0) & (memory.alpha[hat.cells] > 0.5) & (room.support[hat.cells] < KNOWN)] *= share


def head_of(face: Face) -> Box:
    """It may reach outside the grid."""
    return Box.centred(face.x, face.y - _HEAD_RISE * face.size, _HEAD_WIDTH * face.size, _HEAD_HEIGHT * face.size)


def keep_heads(evidence: Evidence, faces: list[Face], whole: Box) -> None:
    """Hair that happens to match the room behind it would leave holes, so on a head the networks are believed."""
    for face in faces:
        head = head_of(face).grown(0, whole).cells
        np.copyto(evidence.total[head], DECIDED, where=evidence.belief[head] > _SURE)


def partings(faces: list[Face], whole: Box) -> list[Parting]:
    """One for each two heads that are close. With more space between them, what is there may well be a hand."""
    found = []
    for left, right in pairwise(sorted(faces)):
        size, (top, bottom) = max(left.size, right.size), sorted((left.y, right.y))
        between = Box(int(left.x), int(top - _ABOVE * size), int(right.x), int(bottom + _BELOW * size)).grown(0, whole)
        if 0 < between.width <= _CLOSE * size and between.height > 0:
            found.append(Parting(between, (top + bottom) / 2, size))
    return found


def spare_faces(log_odds: np.ndarray, box: Box, faces: list[Face], grid: Grid, memory: Memory) -> np.ndarray:
    """A close-up's votes on a box between two heads, without those against an eye, teeth or an ear.

    It knows better than the other views only about what is as dark as hair, and beside the faces.
    """
    green, earlier = grid.colours[1][box.cells], memory.votes[box.cells] / (memory.weights[box.cells] + _TINY)
    spared = green > _DARK * green.mean()
    for x, y, size, _ in faces:
        features = Box.centred(x, y, _FEATURES * size, _FEATURES * size).grown(0, box)
        if features.width > 0 and features.height > 0:
            spared[features.cells_in(box)] = True
    return np.where(spared & (earlier > _SURE), np.maximum(log_odds, earlier), log_odds)


def part_heads(evidence: Evidence, faces: list[Face], whole: Box, memory: Memory, room: Room) -> None:
    """The mixtures and the judge take a dark room between two heads for hair, so votes against it count for more."""
    for parting in partings(faces, whole):
        gap = parting.between.cells
        against = np.minimum(memory.votes[gap], 0) / (memory.weights[gap] + _LEAST_WEIGHT)
        evidence.total[gap] += _PARTING_SAY * against * (room.evidence[gap] < NOVEL)
