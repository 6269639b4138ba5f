"""The room out of focus, with none of the person's colours in it."""

import cv2
import numpy as np

from core.grid import Grid
from core.yuv import Picture, Yuv, size_of

_MILDEST, _STRONGEST = 2.0, 9.0  # the blur's standard deviation, in grid cells
_PERSON_WEIGHT = 1e-3  # not zero, so that there is a colour even deep behind the person


def blurred_room(grid: Grid, softened: np.ndarray, strength: float) -> Picture:
    """Of the frame's size and kind. Each pixel is a mean of room cells alone, so the person leaves no halo."""
    sigma = _MILDEST * (_STRONGEST / _MILDEST) ** strength
    shrink = 2 if sigma < 4 else 4
    room = (cv2.dilate(softened, np.ones((3, 3), np.uint8)) == 0) * np.uint8(255)
    small = cv2.merge([*(plane & room for plane in grid.colours), room])
    fallback = cv2.merge([*grid.colours, room | 255])
    for _ in range(shrink // 2):
        small, fallback = (cv2.resize(picture, None, fx=0.5, fy=0.5) for picture in (small, fallback))
    weighted = cv2.addWeighted(small, 1, fallback, _PERSON_WEIGHT, 0, dtype=cv2.CV_32F)  # B, G, R, and their weight
    sums = cv2.GaussianBlur(weighted, (0, 0), sigma / shrink)
    weights = cv2.extractChannel(sums, 3)
    means = cv2.divide(cv2.cvtColor(sums, cv2.COLOR_BGRA2BGR), cv2.merge([weights] * 3), scale=255, dtype=cv2.CV_8U)
    if not isinstance(grid.frame, Yuv):
        return cv2.resize(means, size_of(grid.frame))
    encoding = grid.frame.encoding.for_video
    planes = cv2.split(cv2.transform(means, encoding.from_bgr))
    return Yuv.painted(size_of(grid.frame), encoding, lambda index, out: cv2.resize(planes[index], size_of(out), out))
