"""Where a known face changes how far the networks are believed."""

import numpy as np

from core.evidence import DECIDED, Evidence
from core.grid import Box
from core.memory import Memory
from core.networks import Face
from core.room import KNOWN, Room

_HAT_WIDTH, CROWN = 1.0, 1.3  # face sizes; the second from the middle of a face
_HEAD_WIDTH, _HEAD_HEIGHT, _HEAD_RISE = 1.4, 1.9, 0.3
SURE_OF_HEAD = 2.8  # log-odds


def spare_hats(log_odds: np.ndarray, box: Box, faces: list[Face], memory: Memory, room: Room, share: float) -> None:
    """The networks lose a pale hat for a second at a time, so leave only a `share` of votes against a shown one.

    `log_odds` are the box's. Where the room has been seen, it can speak itself.
    """
    for face in faces:
        width, height = _HAT_WIDTH * face.size, CROWN * face.size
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
        np.copyto(evidence.total[head], DECIDED, where=evidence.belief[head] > SURE_OF_HEAD)
