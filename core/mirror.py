"""A picture mirrored, scaled and converted for the screen in one pass."""

from functools import lru_cache

import numpy as np

from core.compiled import inline, kernel, plain
from core.grid import Shares
from core.mixing import byte_of, unpacked
from core.yuv import Yuv

f32 = np.float32
i32 = np.int32
u16 = np.uint16
u32 = np.uint32
u64 = np.uint64
_WHOLE = (0.0, 0.0, 1.0, 1.0)
_REACH = 4  # pixels that a sample can draw on, through the U and V of the next row


def mirror(picture: Yuv, pixels: np.ndarray, part: Shares = _WHOLE) -> tuple[int, int, int, int]:
    """Draw a `part` of the picture into BGRA `pixels`, and return the left, top, right and bottom of what was drawn.

    Sampling is bilinear, except that along a row it takes the nearest U and V.
    """
    (height, width), (tall, wide) = picture.shape, pixels.shape[:2]
    (top, bottom), (left, right) = _span(part[1], part[3], height, tall), _span(1 - part[2], 1 - part[0], width, wide)
    rows, downs, half_rows, half_downs = (taps[top:bottom] for taps in _taps(height, tall) + _taps(height // 2, tall))
    columns, acrosses = (taps[left:right] for taps in _mirrored_taps(width, wide))
    # A row is packed as Y U Y V. A word that starts at any Y holds all that a pixel needs, so that it is one load.
    line = np.zeros(width // 2 + 1, u32)
    words, canvas = np.ndarray(width, u32, line, strides=(2,)), pixels.view(u32).reshape(tall, wide)[top:bottom]
    y, u, v = map(plain, picture.planes)
    taps = (rows, downs, half_rows, half_downs, columns, acrosses)
    _mirror(y, u, v, picture.encoding.to_bgr, *taps, line, words, left, canvas)
    return left, top, right, bottom


def _span(start: float, end: float, before: int, after: int) -> tuple[int, int]:
    """The new pixels that draw on a share of the old ones; at least one."""
    margin = _REACH / before
    return max(int((start - margin) * after) - 1, 0), min(int((end + margin) * after) + 1, after)


@lru_cache(6)
def _taps(before: int, after: int) -> tuple[np.ndarray, np.ndarray]:
    """Along one side: for each new pixel an old one, and the weight of the next out of 256."""
    places = ((np.arange(after) + 0.5) * before / after - 0.5).clip(0, before - 1)
    return places.astype(u32), np.round(places % 1 * 256).astype(u16)


@lru_cache(2)
def _mirrored_taps(before: int, after: int) -> tuple[np.ndarray, np.ndarray]:
    """From the right, with weights out of 1."""
    places, weights = _taps(before, after)
    return places[::-1].copy(), weights[::-1] / f32(256)


@inline
def _between_rows(plane: np.ndarray, row: int, down: int, start: int, line: np.ndarray) -> None:
    upper, lower = u64(row), u64(min(row + 1, len(plane) - 1))
    for i in range(len(line)):
        x = u64(start + i)
        line[i] = u16(plane[upper, x] * u16(256 - down) + plane[lower, x] * down + 128) >> 8


@inline
def _level(value: f32) -> u32:
    return u32(min(max(i32(value), i32(0)), i32(255)))


@kernel
def _mirror(
    luma: np.ndarray,
    blue: np.ndarray,
    red: np.ndarray,
    matrix: np.ndarray,
    rows: np.ndarray,
    downs: np.ndarray,
    half_rows: np.ndarray,
    half_downs: np.ndarray,
    columns: np.ndarray,
    acrosses: np.ndarray,
    line: np.ndarray,
    words: np.ndarray,
    first_column: int,
    pixels: np.ndarray,
) -> None:
    start, end = int(columns[-1]) // 2, min(int(columns[0]) // 2 + 2, len(line) - 1)  # in pairs of pixels
    ys, us, vs = np.empty(2 * (end - start), np.uint8), np.empty(end - start, np.uint8), np.empty(end - start, np.uint8)
    packed, out = line[start:], np.empty(len(columns), u32)
    of_y, b_u, g_u, g_v, r_v = matrix[0, 0], matrix[0, 1], matrix[1, 1], matrix[1, 2], matrix[2, 2]
    b_0, g_0, r_0 = matrix[0, 3] + f32(0.5), matrix[1, 3] + f32(0.5), matrix[2, 3] + f32(0.5)
    for row in range(len(rows)):
        _between_rows(luma, rows[row], downs[row], 2 * start, ys)
        _between_rows(blue, half_rows[row], half_downs[row], start, us)
        _between_rows(red, half_rows[row], half_downs[row], start, vs)
        for i in range(len(us)):
            packed[i] = ys[2 * i] | us[i] << 8 | ys[2 * i + 1] << 16 | vs[i] << 24
        line[-1] = line[-2]
        for x in range(len(columns)):
            out[x] = words[columns[x]]
        for x in range(len(columns)):
            (left, first, right), second = unpacked(out[x]), byte_of(out[x], 3)
            u, v = (second, first) if columns[x] & 1 else (first, second)
            y = of_y * (left + acrosses[x] * (right - left))
            b, g, r = _level(y + b_u * u + b_0), _level(y + g_u * u + g_v * v + g_0), _level(y + r_v * v + r_0)
            pixels[row, u64(first_column + x)] = b | g << u32(8) | r << u32(16) | u32(255 << 24)
