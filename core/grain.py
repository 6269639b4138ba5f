"""The grain of a dim picture, which hides an arm against the room and passes for motion. Over time it averages out."""

import cv2
import numpy as np

from core.grid import Grid

_WATCHED = np.s_[4::8, 4::8]
_FIRST, _IDLE_TURN = 3, 16  # frames: after the first, one in so many is looked at while there is little grain
_ON, _OFF = 14.0, 8.0  # the typical change, once brightened. Averaging itself lowers it
_STEP = 1.25  # the most by which it follows one look: a flash or a jolt is no grain
_KEPT = 0.7  # the share of the last picture in a cell that has changed by no more than the grain
_STILL, _MOVED = 1.0, 1.7  # typical changes: up to which a cell keeps that share, and from which it keeps nothing
_CHANGES = np.arange(256, dtype=np.float32)


class Grain:
    def __init__(self) -> None:
        self._last: np.ndarray = np.empty(0, np.uint8)
        self._turn, self._on = 0, False
        self._typical = 0.0  # levels by which a cell at rest changes from frame to frame, summed over the channels

    def remove(self, grid: Grid) -> None:
        """Blend `grid.colours` with those of the frame before wherever nothing has moved, if they are grainy."""
        now, last = grid.colours, self._last
        self._last, self._turn = now, self._turn + 1
        if now.shape != last.shape:
            self._turn, self._typical = 0, 0.0
        elif self._on or self._turn <= _FIRST or self._turn % _IDLE_TURN == 0:
            blue, green, red = map(cv2.absdiff, now, last, strict=True)
            change = cv2.blur(cv2.add(cv2.add(blue, green), red), (3, 3))
            self._measure(change, grid.boost)
            if self._on:
                shares = _KEPT * ((_MOVED - _CHANGES / self._typical) / (_MOVED - _STILL)).clip(0, 1)
                kept, taken = cv2.LUT(change, shares), cv2.LUT(change, 1 - shares)
                for plane, before in zip(now, last, strict=True):
                    cv2.blendLinear(before, plane, kept, taken, plane)

    def _measure(self, change: np.ndarray, boost: float) -> None:
        """By the lower quartile, since people and a moving camera change the rest."""
        changes = np.sort(change[_WATCHED], None)
        seen, known = max(float(changes[len(changes) // 4]), 1.0), self._typical  # from zero it could not grow
        self._typical = min(max(seen, known / _STEP), known * _STEP) if known else seen
        self._on = self._typical * boost > (_OFF if self._on else _ON)
