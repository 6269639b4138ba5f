"""How a camera that is not fixed has moved.

The frame is aligned with the remembered room, not with the frame before, so that errors do not add up. It is fitted
by its levels: tracked points would slide along the straight edges that rooms are full of.
"""

from functools import cache

import cv2
import numpy as np

from core.flow import Flow
from core.grid import Grid
from core.room import Room

f32 = np.float32
_SPACING, _MARGIN = 2, 2  # blocks of 2x2 cells: between the points that are compared, and round them all
_LEAST_POINTS, _MOST_POINTS = 40, 700
_LEAST_SLOPE = 3.0  # levels a block
_TOLERANCES = (30, 20, 12)  # for each step of the fit, the misfit that leaves a point a quarter of its say
_MOST_LEFT = 0.75  # of the misfit; a lesser gain can come of following a shadow, or of smoothing the noise
_GREY = 64  # the level by which a change of gain is reckoned
# What holds the shift, zoom and turn, the stretch and shear, and the gain, where the room says little of them.
_STIFFNESS = 1500 * np.diag([1, 1, 1, 1, 10, 10, 1])
_TREMOR = 0.5  # cells
_LEAST_MOVE = 0.4  # cells
_STILL, _NO_STEP, _CELLS_A_BLOCK = np.eye(2, 3), np.zeros(2), np.array([1, 1, 2])


class Camera:
    def __init__(self, least_shake: float) -> None:
        self._least_shake = least_shake
        self._places = _STILL  # from a block of the remembered room to the frame
        self._owed = False
        self.step = _NO_STEP  # roughly the (x, y), in cells, by which the room has just moved
        self.measured = False  # in the last frame, which takes time

    def follow(
        self, grid: Grid, room: Room, flow: Flow, covered: np.ndarray, gain: np.ndarray, shake: float, busy: bool
    ) -> np.ndarray | None:
        """The 2x3 transform by which to move the remembered room, if any. `shake` is the room's typical flow.

        In a `busy` frame, a mere tremor is left for the next. Each warp takes time, so small moves are left
        until they have added up: those of a trembling desk cancel out.
        """
        shaken = shake > self._least_shake
        self.step = -2 * flow.typical_step(covered) if shaken else _NO_STEP
        if shaken:
            self._places = self._places + np.outer(self.step / 2, (0, 0, 1))
        self.measured = self._owed or (shaken and not (busy and shake < _TREMOR))
        self._owed = shaken and not self.measured
        if not self.measured:
            return None
        remembered, now = cv2.pyrDown(room.colours[1]) * (room.light[1] * gain[1]), cv2.pyrDown(grid.colours[1])
        known = (room.support[::2, ::2] > 0) & (covered[::2, ::2] == 0)
        self._places = _align(remembered, known, now.astype(f32), self._places)
        places = self._places * _CELLS_A_BLOCK
        if np.abs((places - _STILL) @ ((0, grid.width), (0, grid.height), (1, 1))).max() < _LEAST_MOVE:
            return None
        self._places = _STILL
        return places


def _align(before: np.ndarray, known: np.ndarray, now: np.ndarray, guess: np.ndarray) -> np.ndarray:
    """The 2x3 map from a place in one smooth plane to the same in another, by Gauss-Newton steps from a `guess`.

    It is the identity unless the `known` parts of the first show something clearly better.
    """
    places, neighbours, arms, to_middle = _lattice(*now.shape)
    seen, left, right, above, below = before.take(neighbours)
    across, down = (right - left) / 2, (below - above) / 2
    telling = np.flatnonzero((across**2 + down**2 > _LEAST_SLOPE**2) & known.take(neighbours[0]))
    if len(telling) < _LEAST_POINTS:
        return _STILL
    telling = telling[:: len(telling) // _MOST_POINTS + 1]
    points, seen = places.take(telling, 1), seen.take(telling)
    across, down, (x, y) = across.take(telling), down.take(telling), arms.take(telling, 1)
    xx, xy, yx, yy = across * x, across * y, down * x, down * y
    slopes = np.array([across, down, xx + yy, yx - xy, xx - yy, yx + xy, seen / _GREY])  # in the order of _STIFFNESS

    def misfit(matrix: np.ndarray, gain: float) -> np.ndarray:
        moved = cv2.transform(points, matrix)
        return seen - gain * cv2.remap(now, moved, None, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE)[0]

    matrix, gain = guess, 1.0
    for tolerance in _TOLERANCES:
        errors = misfit(matrix, gain)
        weighted = slopes / (1 + (errors / tolerance) ** 2) ** 2
        system, pull = weighted @ slopes.T + _STIFFNESS, (weighted @ errors).astype(float)
        _, step = cv2.solve(system, pull[:, None])  # NumPy's is slow from a cold cache
        dx, dy, zoom, turn, stretch, shear, brighter = step.ravel().tolist()
        matrix = matrix + np.array([[zoom + stretch, shear - turn, dx], [shear + turn, zoom - stretch, dy]]) @ to_middle
        gain *= 1 + brighter / _GREY
    moved, still = (np.minimum(np.abs(each), _TOLERANCES[-1]).sum() for each in (errors, misfit(_STILL, gain)))
    return matrix if moved < _MOST_LEFT * still else _STILL


@cache
def _lattice(height: int, width: int) -> tuple[np.ndarray, np.ndarray, np.ndarray, np.ndarray]:
    """Points (1, N, 2); the flat indices (5, N) of each and of its neighbours; and their (2, N) arms from the middle.

    Last, the matrix that gives such arms.
    """
    rows, columns = np.mgrid[_MARGIN : height - _MARGIN : _SPACING, _MARGIN : width - _MARGIN : _SPACING].reshape(2, -1)
    to_middle = np.array([[2 / width, 0, -1], [0, 2 / width, -height / width], [0, 0, 1]])
    arms = to_middle[:2] @ (columns, rows, np.ones_like(rows))
    neighbours = rows * width + columns + np.array([[0], [-1], [1], [-width], [width]])
    return np.dstack([columns, rows]).astype(f32), neighbours, arms.astype(f32), to_middle
