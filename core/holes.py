"""Specks of room that the cut has left inside the people.

Most are a lapse of the votes or a chance match with the room, and the edge's band widens each into a spot that blinks.
"""

import cv2
import numpy as np

from core.config import Config
from core.grid import Box
from core.head_rules import head_of
from core.networks import Face


def close_holes(labels: np.ndarray, box: Box, faces: list[Face], config: Config) -> None:
    """Fill the small ones in place. `box` is the least that holds the labels."""
    rims, relations = cv2.findContours(labels[box.cells], cv2.RETR_CCOMP, cv2.CHAIN_APPROX_NONE, offset=box[:2])
    for rim, (*_, parent) in zip(rims, relations[0].tolist(), strict=True):
        if parent >= 0 and (around := Box.around(rim)):
            cells = cv2.contourArea(rim) - len(rim) / 2 + 1  # inside the rim, by Pick's theorem
            on_head = any(around.grown(0, head_of(face)) == around for face in faces)
            if cells <= (config.head_hole if on_head else config.hole):
                cv2.fillPoly(labels, [rim], 1)
