"""Making a frame, or a part of it, smaller. Whatever the frame holds, the result is BGR."""

from functools import cache

import cv2
import numpy as np

from core.compiled import kernel, plain, zeroed
from core.yuv import Picture, Size, Yuv

f32 = np.float32
u64 = np.uint64
_WIDEST_WINDOW = 16  # pixels each way: their sum must fit 16 bits


def shrunk(frame: Picture, size: Size) -> np.ndarray:
    """Three planes of `size`, in which each cell is the mean of its pixels."""
    colours = np.empty((3, size[1], size[0]), np.uint8)
    if isinstance(frame, Yuv):
        planes = np.empty_like(colours)
        _shrink(frame.planes[0], planes[:1])
        for index in (1, 2):  # with so few pixels in a cell, whole ones would often lie off its middle
            _reduce(frame.planes[index], planes[index])
        _to_bgr(planes.reshape(3, -1), frame.encoding.to_bgr, colours.reshape(3, -1))
    else:
        _shrink(frame, colours)
    return colours


def scale_part(frame: Picture, rows: slice, columns: slice, target: np.ndarray) -> None:
    """Fill `target`, of shape (height, width, 3), with that part of the frame."""
    if isinstance(frame, Yuv):
        halves = tuple(slice(side.start // 2, (side.stop + 1) // 2) for side in (rows, columns))
        planes = np.empty((3, *target.shape[:2]), np.uint8)
        for plane, part, small in zip(frame.planes, ((rows, columns), halves, halves), planes, strict=True):
            _reduce(plane[part], small)
        cv2.transform(cv2.merge(list(planes)), frame.encoding.to_bgr, target)
    else:
        _reduce(frame[rows, columns], target)


def _reduce(picture: np.ndarray, target: np.ndarray) -> None:
    height, width = target.shape[:2]
    if picture.shape[0] >= 2 * height and picture.shape[1] >= 2 * width and picture.size > 4 * target.size:
        # Averaging blocks of 2x2 is fast, and removes most of the noise that plain sampling would keep.
        picture = cv2.resize(picture[: picture.shape[0] & ~1, : picture.shape[1] & ~1], None, fx=0.5, fy=0.5)
    cv2.resize(picture, (width, height), target)


def _shrink(picture: np.ndarray, planes: np.ndarray) -> None:
    """From one or three channels to as many planes."""
    (height, width), (rows, columns) = picture.shape[:2], planes.shape[1:]
    _average(plain(picture).reshape(height, -1), *_windows(height, rows), *_windows(width, columns), planes)


@cache
def _windows(pixels: int, cells: int) -> tuple[np.ndarray, int]:
    """Along one side: the first pixel that each cell averages, and how many it averages."""
    span = min(max(round(pixels / cells), 1), _WIDEST_WINDOW)
    starts = np.floor((np.arange(cells) + 0.5) * pixels / cells - span / 2 + 0.5)
    return starts.clip(0, pixels - span).astype(np.uint32), span


@kernel
def _average(frame: np.ndarray, tops: np.ndarray, tall: int, lefts: np.ndarray, wide: int, colours: np.ndarray) -> None:
    """Box averages in one reading of the frame (height, channels * width): a third of the time of OpenCV's best."""
    length, channels, scale = frame.shape[1], len(colours), f32(1 / (tall * wide))
    columns, boxes = zeroed(np.empty(length + 3, np.uint16)), np.empty(length + 1, np.uint16)
    sums, starts = np.empty((3, len(lefts)), np.uint16), length - channels * (wide - 1)
    words = np.empty(len(lefts), u64)
    for y in range(len(tops)):
        # Two rows, then two columns, at a time. The factors of 0 or 1 start a sum and drop an odd one's partner.
        for row in range(0, tall, 2):
            old, second = np.uint16(row > 0), np.uint16(row + 1 < tall)
            upper, lower = frame[tops[y] + row], frame[tops[y] + row + second]
            for i in range(length):
                columns[i] = old * columns[i] + upper[i] + second * lower[i]
        for column in range(0, wide, 2):
            old, second = np.uint16(column > 0), np.uint16(column + 1 < wide)
            left, right = columns[channels * column :], columns[channels * (column + 1) :]
            for i in range(starts):
                boxes[i] = old * boxes[i] + left[i] + second * right[i]
        if channels == 1:
            for x in range(len(lefts)):
                sums[0, x] = boxes[lefts[x]]
        else:
            for x in range(len(lefts)):  # with a fourth sum that is not needed, the compiler makes this one load
                i = u64(3) * lefts[x]
                words[x] = boxes[i] | boxes[i + u64(1)] << 16 | boxes[i + u64(2)] << 32 | boxes[i + u64(3)] << 48
            for channel in range(3):
                for x in range(len(lefts)):
                    sums[channel, x] = words[x] >> u64(16 * channel)
        for channel in range(channels):
            for x in range(len(lefts)):
                colours[channel, y, x] = np.int32(f32(sums[channel, x]) * scale + f32(0.5))


@kernel
def _to_bgr(planes: np.ndarray, matrix: np.ndarray, colours: np.ndarray) -> None:
    y, u, v = planes[0], planes[1], planes[2]
    for channel in range(3):
        of_y, of_u, of_v, out = matrix[channel, 0], matrix[channel, 1], matrix[channel, 2], colours[channel]
        offset = matrix[channel, 3] + f32(0.5)
        for i in range(len(out)):
            out[i] = min(max(np.int32(of_y * f32(y[i]) + of_u * f32(u[i]) + of_v * f32(v[i]) + offset), 0), 255)
