"""Where a known face changes how far the networks are believed."""

from itertools import pairwise

import numpy as np

from core.evidence import DECIDED, Evidence
from core.grid import Box
from core.memory import Memory
from core.networks import Face
from core.room import KNOWN, NOVEL, Room

_HAT_WIDTH, _ABOVE, _BELOW = 1.0, 1.3, 1.0  # face sizes; the last two from the middle of a face
_HEAD_WIDTH, _HEAD_HEIGHT, _HEAD_RISE = 1.4, 1.9, 0.3
_CLOSE = 2.5  # face sizes between the middles of two faces
_SURE = 2.8  # log-odds
_PARTING_SAY, _LEAST_WEIGHT = 2.5, 0.2  # of the mean vote, and what a faded one is weighed against


def spare_hats(log_odds: np.ndarray, box: Box, faces: list[Face], memory: Memory, room: Room, share: float) -> None:
    """The networks lose a pale hat for a second at a time, so leave only a `share` of votes against a shown one.

    `log_odds` are the box's. Where the room has been seen, it can speak itself.
    """
    for face in faces:
        width, height = _HAT_WIDTH * face.size, _ABOVE * face.size
        hat = Box.centred(face.x, face.y - height / 2, width, height).grown(0, box)
        if hat.width > 0 and hat.height > 0:
            odds = log_odds[hat.top - box.top :, hat.left - box.left :][: hat.height, : hat.width]
            odds[(odds < 0) & (memory.alpha[hat.cells] > 0.5) & (room.support[hat.cells] < KNOWN)] *= share


def keep_heads(evidence: Evidence, faces: list[Face], whole: Box) -> None:
    """Hair that happens to match the room behind it would leave holes, so on a head the networks are believed."""
    for x, y, size, _ in faces:
        head = Box.centred(x, y - _HEAD_RISE * size, _HEAD_WIDTH * size, _HEAD_HEIGHT * size).grown(0, whole).cells
        np.copyto(evidence.total[head], DECIDED, where=evidence.belief[head] > _SURE)


def part_heads(evidence: Evidence, faces: list[Face], whole: Box, memory: Memory, room: Room) -> None:
    """The mixtures and the judge take a dark room between two heads for hair, so votes against it count for more."""
    for left, right in pairwise(sorted(faces)):
        size, (top, bottom) = max(left.size, right.size), sorted((left.y, right.y))
        if right.x - left.x > _CLOSE * size:  # with more space between them, what is there may well be a hand
            continue
        between = Box(int(left.x), int(top - _ABOVE * size), int(right.x), int(bottom + _BELOW * size))
        gap = between.grown(0, whole).cells
        against = np.minimum(memory.votes[gap], 0) / (memory.weights[gap] + _LEAST_WEIGHT)
        evidence.total[gap] += _PARTING_SAY * against * (room.evidence[gap] < NOVEL)
