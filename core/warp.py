"""Moving a picture by fractions of a cell, over and over, without blurring it.

OpenCV's linear warp blurs, the errors of its cubic one add up, and its Lanczos one takes as long as a whole frame.
"""

import math

import cv2
import numpy as np

from core.compiled import kernel

f32 = np.float32
_RUN = 32  # neighbouring cells that read the same six rows, so that the loop over them vectorises


def warp(planes: np.ndarray, matrix: np.ndarray) -> None:
    """Move a grid's float32 planes of levels, in place, by a 2x3 transform that turns little. Borders are repeated."""
    (a, b, c), (d, e, f) = cv2.invertAffineTransform(matrix).tolist()
    turned, slid = np.empty((2, *planes.shape[:0:-1]), f32)
    for plane in planes:  # along the rows, and then along the columns
        _slide(cv2.transpose(plane, turned), f32(b / e), f32(a - b * d / e), f32(c - b * f / e), slid)
        _slide(cv2.transpose(slid, turned.reshape(plane.shape)), f32(d), f32(e), f32(f), plane)


@kernel
def _slide(source: np.ndarray, per_column: f32, per_row: f32, offset: f32, out: np.ndarray) -> None:
    """out[y, x] = source[per_column x + per_row y + offset, x], on Lagrange's polynomial through six rows."""
    height, width = source.shape
    last, run = height - 1, np.empty(_RUN, f32)
    for y in range(height):
        for step in range(0, width, _RUN):
            left = min(step, width - _RUN)  # no side of a grid is shorter than a run
            first = per_column * f32(left) + per_row * f32(y) + offset
            row = math.floor(first + per_column * f32(_RUN / 2))
            r0, r1, r2 = min(max(row - 2, 0), last), min(max(row - 1, 0), last), min(max(row, 0), last)
            r3, r4, r5 = min(max(row + 1, 0), last), min(max(row + 2, 0), last), min(max(row + 3, 0), last)
            for n in range(_RUN):
                x = np.uint64(left) + np.uint64(n)
                t = min(max(first - f32(row) + per_column * f32(n), f32(-1)), f32(2))
                inner, middle, outer = t * (t - f32(1)), (t + f32(1)) * (t - f32(2)), (t + f32(2)) * (t - f32(3))
                near = (source[r3, x] * t - source[r2, x] * (t - f32(1))) * middle * outer * f32(1 / 12)
                beside = (source[r1, x] * (t - f32(2)) - source[r4, x] * (t + f32(1))) * inner * outer * f32(1 / 24)
                far = (source[r5, x] * (t + f32(2)) - source[r0, x] * (t - f32(3))) * inner * middle * f32(1 / 120)
                run[n] = min(max(near + beside + far, f32(0)), f32(255))
            for n in range(_RUN):
                out[y, np.uint64(left) + np.uint64(n)] = run[n]
