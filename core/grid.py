"""A frame at the sizes that the engine works on."""

import math
from functools import cache, cached_property
from typing import NamedTuple

import cv2
import numpy as np

from core.compiled import kernel, plain
from core.shrink import scale_part, shrunk
from core.yuv import Picture, Yuv, size_of

_SHORT_SIDE, _MOST_CELLS = 180, 320 * 180  # whatever the frame's size, so that a cell is a like share of a person
PHASES = 7
_USUAL_LEVEL, _SAFE_LIFT, _MOST_LIFT = 80, 3.0, 6.0
# The darkest level of a picture, and how much of it is haze. With none under 150, there is just nothing dark in view.
_DARKEST, _HAZE = (20, 40, 110, 150), (0, 40, 110, 0)
_LEAST_SIDE = 96  # OpenCV's optical flow crashes on a picture that is too few patches high
_LEAST_DENSITY = 0.6  # cells for each pixel of a soft crop
Shares = tuple[float, float, float, float]  # left, top, right and bottom, each in [0, 1]


class Box(NamedTuple):
    """A rectangle of grid cells; `right` and `bottom` lie just outside it."""

    left: int
    top: int
    right: int
    bottom: int

    @property
    def width(self) -> int:
        return self.right - self.left

    @property
    def height(self) -> int:
        return self.bottom - self.top

    @property
    def centre(self) -> tuple[float, float]:
        return (self.left + self.right) / 2, (self.top + self.bottom) / 2

    @property
    def cells(self) -> tuple[slice, slice]:
        return slice(self.top, self.bottom), slice(self.left, self.right)

    @classmethod
    def around(cls, mask: np.ndarray) -> Box | None:
        """The least box that holds a uint8 mask's marked cells or an OpenCV contour, if there are any."""
        left, top, width, height = cv2.boundingRect(mask)
        return cls(left, top, left + width, top + height) if width else None

    @classmethod
    def centred(cls, x: float, y: float, width: float, height: float) -> Box:
        left, top = round(x - width / 2), round(y - height / 2)
        return cls(left, top, left + max(round(width), 1), top + max(round(height), 1))

    def cells_in(self, outer: Box) -> tuple[slice, slice]:
        """Its cells in an array that covers `outer`, which it must lie in."""
        left, top = self.left - outer.left, self.top - outer.top
        return slice(top, top + self.height), slice(left, left + self.width)

    def shares(self, whole: Box) -> Shares:
        """Its sides, each from 0 to 1 across the whole grid."""
        return self.left / whole.right, self.top / whole.bottom, self.right / whole.right, self.bottom / whole.bottom

    def indices(self, grid_width: int) -> np.ndarray:
        """The flat indices of its cells."""
        return (np.arange(self.top, self.bottom)[:, None] * grid_width + np.arange(self.left, self.right)).ravel()

    def grown(self, margin: int, limit: Box) -> Box:
        """With a margin all round, as far as `limit` allows."""
        return Box(
            max(self.left - margin, limit.left),
            max(self.top - margin, limit.top),
            min(self.right + margin, limit.right),
            min(self.bottom + margin, limit.bottom),
        )

    def moved_into(self, limit: Box) -> Box:
        """Slid, and if need be cut, to lie inside `limit`."""
        width, height = min(self.width, limit.width), min(self.height, limit.height)
        left = min(max(self.left, limit.left), limit.right - width)
        top = min(max(self.top, limit.top), limit.bottom - height)
        return Box(left, top, left + width, top + height)


@cache
def grid_size(width: int, height: int) -> tuple[int, int]:
    """Columns and rows for a frame, both multiples of four."""
    scale = min(_SHORT_SIDE / min(width, height), math.sqrt(_MOST_CELLS / (width * height)))
    columns, rows = (
        min(max(4 * round(side * scale / 4), _LEAST_SIDE), _MOST_CELLS // _LEAST_SIDE) for side in (width, height)
    )
    return columns, rows


@cache
def lattice(width: int, height: int, phase: int) -> np.ndarray:
    """The flat indices of the cells that mixtures learn from. Each of the PHASES phases takes other cells."""
    rows, columns = np.mgrid[0:height:PHASES, 0:width:PHASES]
    return ((rows + phase) % height * width + (columns + 3 * phase % PHASES) % width).ravel()


class Grid:
    """One frame, shrunk to `colours`: three uint8 planes of shape (H, W)."""

    def __init__(self, frame: Picture) -> None:
        self.frame = frame if isinstance(frame, Yuv) else plain(frame)
        self.width, self.height = grid_size(*size_of(frame))
        self.whole = Box(0, 0, self.width, self.height)
        self.colours = shrunk(self.frame, (self.width, self.height))

    @cached_property
    def level(self) -> float:
        """The mean of green, plus 1 so that it can divide."""
        return cv2.mean(self.colours[1])[0] + 1

    @cached_property
    def black(self) -> float:
        """The level that haze, as from a smudged lens or a window behind, has added to all colours."""
        darkest = int(self.colours.min())
        return float(np.interp(darkest, _DARKEST, _HAZE)) if darkest > _DARKEST[0] else 0.0

    @cached_property
    def brightening(self) -> float:
        """The gain that lifts a dim picture to a level that the networks know."""
        return self._lift(0)

    @cached_property
    def boost(self) -> float:
        """The gain that lifts the differences within a dim or hazy picture to their usual size."""
        return self._lift(self.black)

    def _lift(self, black: float) -> float:
        lift = max(_USUAL_LEVEL / (self.level - black), 1.0)
        if lift <= _SAFE_LIFT:
            return lift
        headroom = 255 / (int(self.colours.max()) + 1 - black)  # a dark room may hold a face that a screen lights
        return min(lift, max(headroom, _SAFE_LIFT), _MOST_LIFT)

    def crop(self, box: Box, size: tuple[int, int], soft: bool = False) -> np.ndarray:
        """The box, scaled to a BGR picture of `size`. What lies outside the frame is black.

        If it may be a little `soft`, it is taken from the grid where that is fine enough, which is quicker.
        """
        inside = box.grown(0, self.whole)
        picture = np.zeros((size[1], size[0], 3), np.uint8)
        if inside.width > 0 and inside.height > 0:
            target = picture[_scaled(inside, box, picture.shape)]
            if soft and min(box.width / size[0], box.height / size[1]) >= _LEAST_DENSITY:
                cv2.resize(cv2.merge([plane[inside.cells] for plane in self.colours]), target.shape[1::-1], target)
            else:
                scale_part(self.frame, *_scaled(inside, self.whole, self.frame.shape), target)
        return picture

    def samples(self, cells: np.ndarray) -> np.ndarray:
        """The features (x, y, b, g, r) of cells given by flat index, shape (5, N)."""
        return _gather(self.colours.reshape(3, -1), cells, self.width)

    def some_samples(self, cells: np.ndarray, most: int) -> np.ndarray:
        return self.samples(cells[:: len(cells) // most + 1].copy())


def _scaled(box: Box, whole: Box, shape: tuple[int, ...]) -> tuple[slice, slice]:
    """The pixels of `box` in a picture of `shape` that shows `whole`; always at least one."""
    down, across = shape[0] / whole.height, shape[1] / whole.width
    top = min(round((box.top - whole.top) * down), shape[0] - 1)
    left = min(round((box.left - whole.left) * across), shape[1] - 1)
    bottom, right = round((box.bottom - whole.top) * down), round((box.right - whole.left) * across)
    return slice(top, max(bottom, top + 1)), slice(left, max(right, left + 1))


@kernel
def _gather(planes: np.ndarray, cells: np.ndarray, width: int) -> np.ndarray:
    samples = np.empty((5, len(cells)), np.float32)
    for n in range(len(cells)):
        row = np.int32((np.float32(np.int32(cells[n])) + np.float32(0.5)) / np.float32(width))
        samples[0, n], samples[1, n] = np.int32(cells[n] - row * width), row
    for n in range(len(cells)):
        for channel in range(3):
            samples[2 + channel, n] = planes[channel, np.uint32(cells[n])]
    return samples
