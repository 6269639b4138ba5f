"""The chosen background, behind the person or alone. Nothing here sees a camera frame."""

from contextlib import suppress
from functools import lru_cache

import cv2
import numpy as np

from app.devices.interfaces import Size
from app.live.state import Phase, State
from core import Background, Blur, Colour, Yuv

CARD_TOP, CARD_BOTTOM = (82, 76, 68), (48, 43, 38)  # BGR


def behind(state: State, size: Size, now: float) -> Background:
    if state.scenery:
        with suppress(Exception):  # the card is always there
            # While the camera is released nobody is looking, so a video need not play.
            background = state.scenery.frame_at(0.0 if state.source.phase is Phase.OFF else now, size)
            return Blur(state.settings.blur_strength) if isinstance(background, Blur) else background
    return _gradient(CARD_TOP, CARD_BOTTOM, size)


def alone(state: State, size: Size, now: float) -> Yuv:
    """It is the same object for as long as the picture is the same."""
    match behind(state, size, now):
        case np.ndarray() as picture:
            return _in_yuv(picture)
        case Colour(red, green, blue):
            return _in_yuv(_gradient((blue, green, red), (blue, green, red), size))
    return card(size)  # blur is made of the camera's picture, and would show the person


def card(size: Size) -> Yuv:
    """A neutral picture."""
    return _in_yuv(_gradient(CARD_TOP, CARD_BOTTOM, size))


class _LastConversion:
    def __init__(self) -> None:
        self._last: tuple[np.ndarray, Yuv] | None = None

    def __call__(self, picture: np.ndarray) -> Yuv:
        if not (last := self._last) or last[0] is not picture:
            last = self._last = picture, Yuv.from_bgr(picture)
        return last[1]


_in_yuv = _LastConversion()


@lru_cache(maxsize=3)
def _gradient(top: tuple[int, int, int], bottom: tuple[int, int, int], size: Size) -> np.ndarray:
    column = np.linspace(top, bottom, size[1]).round().astype(np.uint8)[:, None]
    return cv2.resize(column, size, interpolation=cv2.INTER_NEAREST)
