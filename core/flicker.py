"""Bands that roll over the picture when a lamp pulses with the mains. The engine would take them for motion."""

import cv2
import numpy as np

from core.edge import OFFSET, PERSON, SLOPE, Edge
from core.grid import Grid

f32 = np.float32
_WATCHED = np.s_[1, 2::4, 8::16]  # some cells of green
_LOGS = np.log(np.arange(256, dtype=f32) + 4)
_FIRST, _IDLE_TURN = 8, 16  # frames: after the first, one in so many is looked at. At 30 a second, 50 Hz repeats in 3
_RATE = 0.15  # at which the usual levels, and the strength of the bands, follow each look
_ON, _OFF, _MOST_AT_ONCE = 0.008, 0.003, 0.05  # that strength, as a share of the level
_UNEVEN, _UNEVEN_ON = 0.5, 0.15  # what counts against it, of the spread along a row: without bands, and with them
_DEEPEST = 0.2


class Flicker:
    def __init__(self) -> None:
        self._usual = self._bands = np.empty(0, f32)  # logarithms: of the watched cells, and of each row's last gain
        self._strength, self._turn = 0.0, 0
        self._gains: np.ndarray | None = None  # (H, 1), if the last frame had bands

    def remove(self, grid: Grid) -> None:
        """Even out the rows of `grid.colours`, if they pulse."""
        self._turn += 1
        if self._gains is None and self._turn > _FIRST and self._turn % _IDLE_TURN:
            return
        self._measure(_LOGS.take(grid.colours[_WATCHED]))
        if self._strength < (_ON if self._gains is None else _OFF):
            self._gains = None
        else:
            self._gains = np.exp(cv2.resize(self._bands.clip(-_DEEPEST, _DEEPEST)[:, None], (1, grid.height)))
            gains = self._gains.repeat(grid.width, 1)
            for plane in grid.colours:
                cv2.divide(plane, gains, plane, dtype=cv2.CV_8U)

    def put_back(self, edge: Edge) -> Edge:
        """An edge that was fitted to the evened grid, as one for the frame."""
        if self._gains is None:
            return edge
        cells = np.flatnonzero((edge.softened > 0) & (edge.softened < 255))
        fits, gains = edge.fits.copy(), np.ones((len(edge.fits), 1), f32)
        gains[edge.slots.take(cells)] = self._gains[cells // edge.slots.shape[1]]
        fits[:, SLOPE:OFFSET] /= gains
        fits[:, PERSON:] *= gains
        return edge._replace(fits=fits)

    def _measure(self, logs: np.ndarray) -> None:
        """Bands change most rows, evenly and anew in each frame. People and a moving camera do not."""
        if logs.shape != self._usual.shape:
            self._usual, self._bands, self._strength, self._turn = logs, np.zeros(len(logs), f32), 0.0, 1
        change = logs - self._usual
        self._usual += max(_RATE, 1 / self._turn) * change
        change.sort()
        low, middle, high = (change[:, change.shape[1] * quarter // 4] for quarter in (1, 2, 3))
        last, self._bands = self._bands, middle - middle.mean()  # the mean is a change of light
        step, spread = np.sort([np.abs(self._bands - last), high - low])[:, len(low) // 2]  # the typical row's
        pulse = step - spread * (_UNEVEN if self._gains is None else _UNEVEN_ON)
        self._strength += _RATE * (min(max(float(pulse), -_ON), _MOST_AT_ONCE) - self._strength)
