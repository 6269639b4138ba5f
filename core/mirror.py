"""A picture mirrored, scaled and converted for the screen in one pass."""

from functools import lru_cache

import numpy as np

from core.compiled import inline, kernel, plain, zeroed
from core.mixing import byte_of, unpacked
from core.yuv import Yuv

f32 = np.float32
i32 = np.int32
u16 = np.uint16
u32 = np.uint32
u64 = np.uint64
_REACH = 4  # pixels that a sample can draw on, through the U and V of the next row


def mirror(picture: Yuv, pixels: np.ndarray, boxes: np.ndarray | None = None) -> tuple[int, int, int, int]:
    """Draw the picture, or what `boxes` of it touch, into BGRA `pixels`. Returns a box round what was drawn.

    Boxes are left, top, right and bottom in pixels, as int32 of shape (N, 4).
    Sampling is bilinear, except that along a row it takes the nearest U and V.
    """
    (height, width), (tall, wide) = picture.shape, pixels.shape[:2]
    spans, drawn = _spans(np.array([(0, 0, width, height)], i32) if boxes is None else boxes, width, height, wide, tall)
    # A row is packed as Y U Y V. A word that starts at any Y holds all that a pixel needs, so that it is one load.
    line = np.zeros(width // 2 + 1, u32)
    words, canvas = np.ndarray(width, u32, line, strides=(2,)), pixels.view(u32).reshape(tall, wide)
    y, u, v = map(plain, picture.planes)
    taps = _taps(height, tall) + _taps(height // 2, tall) + _mirrored_taps(width, wide)
    _mirror(y, u, v, picture.encoding.to_bgr, *taps, line, words, spans, canvas)
    return drawn


@kernel
def _spans(
    boxes: np.ndarray, width: int, height: int, wide: int, tall: int
) -> tuple[np.ndarray, tuple[int, int, int, int]]:
    """For each new row, how far from its left and from its right the pixels that draw on the boxes reach."""
    spans, across, down = zeroed(np.empty((tall, 2), i32)), wide / width, tall / height
    far_left, highest, far_right, lowest = wide, tall, 0, 0
    for n in range(len(boxes)):
        left = max(int((width - boxes[n, 2] - _REACH) * across) - 1, 0)
        right = min(int((width - boxes[n, 0] + _REACH) * across) + 1, wide)
        top, bottom = max(int((boxes[n, 1] - _REACH) * down) - 1, 0), min(int((boxes[n, 3] + _REACH) * down) + 1, tall)
        for row in range(top, bottom):
            spans[row, 0], spans[row, 1] = max(spans[row, 0], right), max(spans[row, 1], wide - left)
        far_left, highest = min(far_left, left), min(highest, top)
        far_right, lowest = max(far_right, right), max(lowest, bottom)
    return spans, (min(far_left, far_right), min(highest, lowest), far_right, lowest)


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
    all_columns: np.ndarray,
    all_acrosses: np.ndarray,
    line: np.ndarray,
    words: np.ndarray,
    spans: np.ndarray,
    pixels: np.ndarray,
) -> None:
    levels, out = np.empty((3, 2 * len(line)), np.uint8), np.empty(len(all_columns), u32)
    of_y, b_u, g_u, g_v, r_v = matrix[0, 0], matrix[0, 1], matrix[1, 1], matrix[1, 2], matrix[2, 2]
    b_0, g_0, r_0 = matrix[0, 3] + f32(0.5), matrix[1, 3] + f32(0.5), matrix[2, 3] + f32(0.5)
    for row in range(len(rows)):
        first_column, last_column = len(out) - spans[row, 1], spans[row, 0]
        if first_column >= last_column:
            continue
        columns, acrosses = all_columns[first_column:last_column], all_acrosses[first_column:last_column]
        start, end = int(columns[-1]) // 2, min(int(columns[0]) // 2 + 2, len(line) - 1)  # in pairs of pixels
        ys, us, vs, packed = (
            levels[0, : 2 * (end - start)],
            levels[1, : end - start],
            levels[2, : end - start],
            line[start:],
        )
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
