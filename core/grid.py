"""A frame at the sizes that the engine works on."""

import math
from functools import cache, cached_property
from typing import NamedTuple

import cv2
import numpy as np

from core.compiled import kernel, plain

_SHORT_SIDE, _MOST_CELLS = 180, 320 * 180  # whatever the frame's size, so that a cell is a like share of a person
PHASES = 7
_WIDEST_WINDOW = 16  # pixels each way: their sum must fit 16 bits
_USUAL_LEVEL = 80
_LEAST_SIDE = 96  # OpenCV's optical flow crashes on a picture that is too few patches high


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
    def around(cls, mask: np.ndarray) -> "Box | None":
        """The least box that holds a uint8 mask's marked cells, if it has any."""
        left, top, width, height = cv2.boundingRect(mask)
        return cls(left, top, left + width, top + height) if width else None

    @classmethod
    def centred(cls, x: float, y: float, width: float, height: float) -> "Box":
        left, top = round(x - width / 2), round(y - height / 2)
        return cls(left, top, left + max(round(width), 1), top + max(round(height), 1))

    def indices(self, grid_width: int) -> np.ndarray:
        """The flat indices of its cells."""
        return (np.arange(self.top, self.bottom)[:, None] * grid_width + np.arange(self.left, self.right)).ravel()

    def grown(self, margin: int, limit: "Box") -> "Box":
        """With a margin all round, as far as `limit` allows."""
        return Box(
            max(self.left - margin, limit.left),
            max(self.top - margin, limit.top),
            min(self.right + margin, limit.right),
            min(self.bottom + margin, limit.bottom),
        )

    def moved_into(self, limit: "Box") -> "Box":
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

    def __init__(self, frame: np.ndarray) -> None:
        self.frame = plain(frame)
        height, width = frame.shape[:2]
        self.width, self.height = grid_size(width, height)
        self.whole = Box(0, 0, self.width, self.height)
        self.colours = np.empty((3, self.height, self.width), np.uint8)
        (tops, tall), (lefts, wide) = _windows(height, self.height), _windows(width, self.width)
        _shrink(self.frame.reshape(height, -1), tops, tall, lefts, wide, self.colours)

    @cached_property
    def boost(self) -> float:
        """The gain that lifts a dim picture to a level that the networks know."""
        return min(max(_USUAL_LEVEL / (cv2.mean(self.colours[1])[0] + 1), 1.0), 3.0)

    def crop(self, box: Box, size: tuple[int, int]) -> np.ndarray:
        """The box, cut from the frame and scaled to a BGR picture of `size`. What lies outside the frame is black."""
        inside = box.grown(0, self.whole)
        picture = np.zeros((size[1], size[0], 3), np.uint8)
        if inside.width > 0 and inside.height > 0:
            part = self.frame[_scaled(inside, self.whole, self.frame.shape)]
            target = picture[_scaled(inside, box, picture.shape)]
            wanted = target.shape[1::-1]
            if part.shape[0] >= 2 * wanted[1] and part.shape[1] >= 2 * wanted[0]:
                # Averaging blocks of 2x2 is fast, and removes most of the noise that plain sampling would keep.
                part = cv2.resize(part[: part.shape[0] & ~1, : part.shape[1] & ~1], None, fx=0.5, fy=0.5)
            cv2.resize(part, wanted, target)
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


@cache
def _windows(pixels: int, cells: int) -> tuple[np.ndarray, int]:
    """Along one side: the first pixel that each cell averages, and how many it averages."""
    span = min(max(round(pixels / cells), 1), _WIDEST_WINDOW)
    starts = np.floor((np.arange(cells) + 0.5) * pixels / cells - span / 2 + 0.5)
    return starts.clip(0, pixels - span).astype(np.uint32), span


@kernel
def _shrink(frame: np.ndarray, tops: np.ndarray, tall: int, lefts: np.ndarray, wide: int, colours: np.ndarray) -> None:
    """Box averages in one reading of the frame (height, 3 * width): a third of the time of OpenCV's best."""
    length, scale = frame.shape[1], np.float32(1 / (tall * wide))
    columns, boxes = np.zeros(length + 3, np.uint16), np.empty(length, np.uint16)
    sums, starts = np.empty((3, len(lefts)), np.uint16), length - 3 * (wide - 1)
    for y in range(len(tops)):
        # Two rows, then two columns, at a time. The factors of 0 or 1 start a sum and drop an odd one's partner.
        for row in range(0, tall, 2):
            old, second = np.uint16(row > 0), np.uint16(row + 1 < tall)
            upper, lower = frame[tops[y] + row], frame[tops[y] + row + second]
            for i in range(length):
                columns[i] = old * columns[i] + upper[i] + second * lower[i]
        for column in range(0, wide, 2):
            old, second = np.uint16(column > 0), np.uint16(column + 1 < wide)
            left, right = columns[3 * column :], columns[3 * column + 3 :]
            for i in range(starts):
                boxes[i] = old * boxes[i] + left[i] + second * right[i]
        for x in range(len(lefts)):
            i = np.uint64(3) * lefts[x]
            sums[0, x], sums[1, x], sums[2, x] = boxes[i], boxes[i + np.uint64(1)], boxes[i + np.uint64(2)]
        for channel in range(3):
            for x in range(len(lefts)):
                colours[channel, y, x] = np.int32(np.float32(sums[channel, x]) * scale + np.float32(0.5))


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
