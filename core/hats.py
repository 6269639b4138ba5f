"""The networks lose a pale hat for a second at a time, so they get less say against what is shown on a head."""

import numpy as np

from core.grid import Box
from core.memory import Memory
from core.networks import Face
from core.room import KNOWN, Room

_WIDTH, _HEIGHT = 1.0, 1.3  # face sizes, from the middle of the face up


def spare_hats(log_odds: np.ndarray, box: Box, faces: list[Face], memory: Memory, room: Room, share: float) -> None:
    """Leave only a `share` of such votes in the box's `log_odds`. Where the room has been seen, it can speak itself."""
    for face in faces:
        width, height = _WIDTH * face.size, _HEIGHT * face.size
        hat = Box.centred(face.x, face.y - height / 2, width, height).grown(0, box)
        if hat.width > 0 and hat.height > 0:
            odds = log_odds[hat.top - box.top :, hat.left - box.left :][: hat.height, : hat.width]
            odds[(odds < 0) & (memory.alpha[hat.cells] > 0.5) & (room.support[hat.cells] < KNOWN)] *= share
