"""The colours of someone passing far behind, by which they stay hidden while they overlap the user."""

import cv2
import numpy as np

from core.grid import Grid
from core.memory import Memory
from core.mixture import Learning, Mixture, fit
from core.room import Room

_COMPONENTS, _GLIMPSE = 5, 400  # the second is the most samples that one sighting gives
_PATIENCE = 4.0  # seconds for which someone may be out of sight behind the user
_IN_VIEW, _LEAST_IN_VIEW = 3.0, 80  # log-odds and cells, from which the stranger is plainly still there
_RIM = 3  # cells
_DOUBTFUL = -2.0  # log-odds
_IMPLAUSIBLE = 6.0  # nats below the stranger's typical log-density
_STRIDE = 60.0  # cells: how far to either side they may have walked by then
_NEW_MARGIN, _SHOWN_MARGIN = -2.0, 2.0  # nats by which they must beat the user on a cell that was hidden, or shown


class Strangers:
    def __init__(self) -> None:
        self._mixture: Mixture | None = None
        self._samples = np.empty((5, 0), np.float32)
        self._unseen = 0.0

    @property
    def about(self) -> bool:
        return self._mixture is not None

    def forget(self) -> None:
        self._mixture = None

    def wait(self, seconds: float) -> None:
        self._unseen += seconds
        if self._unseen > _PATIENCE:
            self.forget()

    def notice(self, grid: Grid, cells: np.ndarray) -> None:
        """Learn from the flat indices of a stranger's cells, and from earlier glimpses: each may show only a part."""
        samples = grid.some_samples(cells, _GLIMPSE)
        if self.about:
            self._samples[0] += samples[0].mean() - self._samples[0].mean()
            samples = np.hstack([samples, self._samples[:, :: self._samples.shape[1] // _GLIMPSE + 1]])
        self._samples = samples
        self._mixture, self._unseen = fit(samples, _COMPONENTS, Learning(noise=(25.0, 30.0)), 1), 0.0
        self._mixture.covariances[:, 0, 0] += _STRIDE**2

    def claim(self, grid: Grid, evidence: np.ndarray, memory: Memory, room: Room, person: Mixture) -> np.ndarray:
        """The flat indices of the cells that might be shown, but look more like the stranger than like the user."""
        if self._mixture is None:
            return np.empty(0, np.intp)
        # Of what is shown, only a rim that is new to the room can be claimed: dark hair must not take out eyes.
        alpha = memory.alpha
        inside = cv2.erode((alpha > 0.5).view(np.uint8), np.ones((2 * _RIM + 1,) * 2, np.uint8))
        # Nor can what stands still and is not new: that is the user, even if it was hidden for a moment.
        new = (room.evidence > 0) | ((alpha < 0.5) & (memory.likeness < 0.5))
        cells = np.flatnonzero((evidence > _DOUBTFUL) & (inside == 0) & new)
        samples = grid.samples(cells)
        margin = _NEW_MARGIN + (_SHOWN_MARGIN - _NEW_MARGIN) * alpha.take(cells)
        theirs = self._mixture.log_density(samples)
        plausible = theirs > self._mixture.typical_log_density() - _IMPLAUSIBLE
        claimed = plausible & (theirs > person.log_density(samples) + margin)
        in_view = claimed & (evidence.take(cells) > _IN_VIEW)
        if np.count_nonzero(in_view) >= _LEAST_IN_VIEW:
            self._unseen, self._mixture.means[:, 0] = 0.0, samples[0, in_view].mean()
        return cells[claimed]
