"""How a camera that is not fixed has moved."""

import cv2
import numpy as np

from core.grid import Grid

_SPACING = 22  # cells between the points by which the camera is followed
_LEAST_POINTS = 10
_LEAST_SHIFT = 0.15  # cells; less is within the error of the fit
_TREMOR = 0.5  # cells
_LEAST_MOVE = 0.4  # cells


class Camera:
    def __init__(self, least_shake: float) -> None:
        self._least_shake = least_shake
        self._owed: tuple[Grid, np.ndarray] | None = None  # a frame since which it is unmeasured, and the light's gain
        self._saved = np.eye(3)
        self.measured = False  # in the last frame, which takes time

    def follow(
        self, grid: Grid, last: Grid, covered: np.ndarray, gain: np.ndarray, shake: float, busy: bool
    ) -> np.ndarray | None:
        """The 2x3 transform by which to move the remembered room, if any. `shake` is the room's typical flow.

        In a `busy` frame, a mere tremor is left for the next. Each warp blurs the memory, so small moves are saved
        up: those of a trembling desk cancel out.
        """
        owed, self._owed, self.measured = self._owed, None, False
        if owed:
            last, gain = owed[0], owed[1] * gain
        elif shake <= self._least_shake:
            return None
        elif busy and shake < _TREMOR:
            self._owed = last, gain
            return None
        self.measured = True
        if (step := camera_motion(grid, last, covered, gain)) is None:
            return None
        self._saved = np.vstack([step, (0, 0, 1)]) @ self._saved
        matrix = self._saved[:2]
        if np.abs((matrix - np.eye(2, 3)) @ ((0, grid.width), (0, grid.height), (1, 1))).max() < _LEAST_MOVE:
            return None
        self._saved = np.eye(3)
        return matrix


def camera_motion(grid: Grid, last: Grid, covered: np.ndarray, gain: np.ndarray) -> np.ndarray | None:
    """The 2x3 similarity that takes the last frame's room to this one's, or None if it stood still or is unknown."""
    rows, columns = np.nonzero(covered[_SPACING // 2 :: _SPACING, _SPACING // 2 :: _SPACING] == 0)
    if len(rows) < _LEAST_POINTS:
        return None
    points = (np.column_stack((columns, rows)) * _SPACING + _SPACING // 2).astype(np.float32)
    before = cv2.convertScaleAbs(last.colours[1], alpha=float(gain[1]))
    moved, status, _ = cv2.calcOpticalFlowPyrLK(
        before, grid.colours[1], points, points.copy(), winSize=(9, 9), maxLevel=2, minEigThreshold=2e-3
    )
    found = status.ravel() > 0
    if np.count_nonzero(found) < _LEAST_POINTS:
        return None
    matrix, agreeing = cv2.estimateAffinePartial2D(
        points[found], moved[found], ransacReprojThreshold=0.4, maxIters=50, refineIters=2
    )
    if matrix is None or agreeing.mean() < 0.5:
        return None
    return matrix if np.abs(cv2.transform(points[None], matrix)[0] - points).max() > _LEAST_SHIFT else None
