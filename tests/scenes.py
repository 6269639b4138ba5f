"""Scenes with known mattes, composed from real portraits and the built-in backgrounds."""

from functools import cache

import cv2
import numpy as np

from app.media.pictures import read_picture
from core import Engine, cover
from core.grid import Grid
from core.networks import FINE, PersonNetwork
from resources import BACKGROUNDS
from tests import footage

SIZE = (640, 360)


@cache
def cutout(name):
    """BGRA, 300 pixels high. The alpha is model-labelled: the fine network's, on the original portrait."""
    portrait = {"collins": footage.astronaut()[:380, 50:400], "hopper": footage.grace_hopper()}[name]
    portrait = cv2.resize(portrait, (portrait.shape[1] * 300 // len(portrait), 300), interpolation=cv2.INTER_AREA)
    grid = Grid(portrait)
    log_odds = cv2.resize(PersonNetwork(FINE).log_odds(grid, grid.whole), portrait.shape[1::-1])
    return np.dstack([portrait, cv2.GaussianBlur((log_odds > 0) * np.uint8(255), (0, 0), 1)])


@cache
def room(name="lounge", size=SIZE):
    return cover(read_picture(BACKGROUNDS[name]), size)


def place(frame, name, x, scale=1.0, bottom=1.0):
    """Draw a person into the frame, centred on the share `x` of its width, and return their alpha."""
    person, (height, width) = cutout(name), frame.shape[:2]
    scale *= height / 360
    shift = (x * width - scale * person.shape[1] / 2, bottom * height - scale * (len(person) - 2))
    placed = cv2.warpAffine(person, np.array([[scale, 0, shift[0]], [0, scale, shift[1]]]), (width, height))
    alpha = placed[..., 3:] / np.float32(255)
    frame[:] = frame + alpha * (placed[..., :3].astype(np.float32) - frame)
    return placed[..., 3]


def scene(x=0.5, name="collins", scale=1.0, behind="lounge", size=SIZE):
    """A frame and its true matte."""
    frame = room(behind, size).copy()
    return frame, place(frame, name, x, scale)


class Call:
    """An engine behind a noisy camera at 30 frames a second."""

    def __init__(self, mode="auto", config=None):
        self.engine, self.count = Engine(mode, config), 0
        self._rng = np.random.default_rng(1)
        self._noise = self._rng.normal(0, 2.5, (1200, 1400, 3)).round().astype(np.int16)

    def show(self, frame, times=1, gain=1.0):
        """The matte after the frame has been in front of the camera so many times."""
        lit, (height, width) = cv2.multiply(frame, (*np.broadcast_to(gain, 3), 0)), frame.shape[:2]
        for _ in range(times):
            y, x = self._rng.integers(0, 100, 2)
            noisy = cv2.add(lit, self._noise[y : y + height, x : x + width], dtype=cv2.CV_8U)
            self.result = self.engine.process(noisy, self.count / 30)
            self.count += 1
        return self.result.matte


def iou(matte, truth):
    return np.count_nonzero((matte > 127) & (truth > 127)) / np.count_nonzero((matte > 127) | (truth > 127))


def shown(matte, where):
    """The share of a mask that the matte shows."""
    return float((matte[where > 127] > 127).mean())


def away_from(truth, pixels=8):
    return 255 - cv2.dilate(truth, np.ones((2 * pixels + 1,) * 2, np.uint8))
