"""A picture mirrored, scaled and packed for the screen in one pass: half the time of OpenCV's two."""

from functools import lru_cache

import numpy as np

from core.compiled import kernel, plain

u16 = np.uint16
u64 = np.uint64


def mirrored(picture: np.ndarray, size: tuple[int, int]) -> np.ndarray:
    """Opaque BGRA of `size` (width, height), sampled bilinearly from BGR."""
    height, width = picture.shape[:2]
    (rows, downs), (columns, acrosses) = _taps(height, size[1]), _taps(width, size[0])
    line, pairs = np.zeros(3 * width + 4, np.uint8), np.empty((2, size[0]), np.uint32)
    words = np.ndarray(len(line) - 3, np.uint32, line, strides=(1,))  # one starts at each byte, so a pixel is one load
    pixels = np.empty((size[1], 4 * size[0]), np.uint8)
    taps = (rows, downs, 3 * columns[::-1], acrosses[::-1].repeat(4))
    _mirror(plain(picture).reshape(height, -1), *taps, line, words, pairs, pairs.view(np.uint8), pixels)
    return pixels.reshape(size[1], size[0], 4)


@lru_cache(4)
def _taps(before: int, after: int) -> tuple[np.ndarray, np.ndarray]:
    """Along one side: for each new pixel an old one, and the weight of the next out of 256."""
    places = ((np.arange(after) + 0.5) * before / after - 0.5).clip(0, before - 1)
    return places.astype(np.uint32), np.round(places % 1 * 256).astype(u16)


@kernel
def _mirror(
    picture: np.ndarray,
    rows: np.ndarray,
    downs: np.ndarray,
    starts: np.ndarray,
    acrosses: np.ndarray,
    line: np.ndarray,
    words: np.ndarray,
    pairs: np.ndarray,
    pair_bytes: np.ndarray,
    pixels: np.ndarray,
) -> None:
    """`words` is a view of `line`, and `pair_bytes` of `pairs`."""
    opaque, left, right = np.uint32(255 << 24), pair_bytes[0], pair_bytes[1]
    for y in range(len(rows)):
        upper, lower, down, out = picture[rows[y]], picture[min(rows[y] + 1, len(picture) - 1)], downs[y], pixels[y]
        for i in range(len(upper)):
            line[i] = u16(upper[i] * u16(256 - down) + lower[i] * down + 128) >> 8
        for x in range(len(starts)):
            pairs[0, x], pairs[1, x] = words[u64(starts[x])] | opaque, words[u64(starts[x]) + u64(3)] | opaque
        for i in range(len(out)):
            out[i] = u16(left[i] * u16(256 - acrosses[i]) + right[i] * acrosses[i] + 128) >> 8
