"""The work at full resolution: copy the person, copy the background, and blend the narrow band between.

A tile is the pixels between four cell centres. Tile (0, 0) lies above and left of the first cell's centre.
"""

from collections.abc import Callable
from functools import cache

import numpy as np

from core.band import Planes, blend_band, fits_in, place_band
from core.compiled import inline, kernel, plain
from core.edge import Edge
from core.yuv import Encoding, Picture, Yuv

f32 = np.float32
u16 = np.uint16
u64 = np.uint64
_ALL_ROOM, _ALL_PERSON = 0, 4 * 255  # sums of a tile's corners
_ROOM_TILE, _PERSON_TILE, _BAND_TILE, _PADDING = range(4)
_UNCHANGED, _OPAQUE = np.array([(1, 0, 0)] * 3, f32), np.array([(0, 255, 0)], f32)  # as `_levels` gives them


class Canvas:
    """A copy of a background, on which each composite takes the place of the last.

    In YUV the background must be encoded `for_video`, with no rows to skip. Frames must be of its size and kind.
    """

    def __init__(self, background: Picture) -> None:
        self.background = background
        self.strips = np.empty((0, 4), np.int32)  # see `Overlay`
        self._kinds: np.ndarray | None = None  # of the tiles that are drawn
        self._image = background.copy()
        self._new, self._out = _flat(background, plain), _flat(self._image, np.asarray)

    def draw(self, frame: Picture, edge: Edge, light_wrap: float) -> tuple[Picture, Callable[[], np.ndarray]]:
        """The picture, and a function that gives its matte: few callers want that, so only the band's alpha is kept."""
        height, width = frame.shape[:2]
        rows, tall = _tile_starts(height, edge.softened.shape[0])
        columns, wide = _tile_starts(width, edge.softened.shape[1])
        if self._kinds is None:  # a row is padded to whole words, so that eight tiles can be skipped at a time
            self._kinds = np.zeros((len(rows) - 1, (len(columns) + 14) // 8), u64)
        stale, runs, band, self.strips = _classify(edge.softened, rows, columns, self._kinds)
        encoding = frame.encoding if isinstance(frame, Yuv) else None
        fits, levels = fits_in(encoding.for_video, edge.fits) if encoding else edge.fits, _levels(encoding)
        seen, new, out, planes = _flat(frame, plain), self._new, self._out, 3 if encoding else 1
        _copy(stale, height, width, planes, _UNCHANGED, new, out)
        _copy(runs, height, width, planes, levels, seen, out)
        shape = (band, rows, columns, tall, wide, edge.softened, edge.slots)
        alphas = blend_band(*shape, fits, float(light_wrap), encoding is not None, levels, seen, new, out)

        def matte() -> np.ndarray:
            result = np.zeros(height * width, np.uint8)
            _copy(runs, height, width, 1, _OPAQUE, (plain(result),) * 3, (result,) * 3)
            place_band(band, rows, columns, alphas, result)
            return result.reshape(height, width)

        return self._image.view(), matte  # a new object, since callers take the same one for the same picture


def _flat(picture: Picture, view: Callable[[np.ndarray], np.ndarray]) -> Planes:
    if isinstance(picture, Yuv):
        y, u, v = picture.stored
        return view(y).ravel(), view(u).ravel(), view(v).ravel()
    return (view(picture).ravel(),) * 3


@cache
def _levels(encoding: Encoding | None) -> np.ndarray:
    """As `blend_band` takes them. None is BGR."""
    if encoding is None:
        return _UNCHANGED
    return np.column_stack([encoding.to_video, encoding.for_video.black]).astype(f32)


@cache
def _tile_starts(pixels: int, cells: int) -> tuple[np.ndarray, int]:
    """Along one side: the first pixel of each of the `cells + 1` tiles and then the end, and the longest tile."""
    centres = np.ceil((np.arange(cells) + 0.5) * pixels / cells - 0.5)
    starts = np.concatenate(([0], centres, [pixels])).astype(np.int64)
    return starts, int(np.diff(starts).max())


@kernel
def _classify(
    softened: np.ndarray, rows: np.ndarray, columns: np.ndarray, drawn: np.ndarray
) -> tuple[np.ndarray, np.ndarray, np.ndarray, np.ndarray]:
    """Update the kinds of the tiles that are `drawn`, and return four lists.

    They are the tiles to wipe, the runs of the person's tiles, the band's tiles that hold pixels, and a strip round
    what each row shows. The band's are (row, column); the rest are left, top, right and bottom in pixels.
    """
    height, width = softened.shape
    words, pairs = np.empty(drawn.shape[1], u64), np.empty(width + 2, u16)
    kinds, old_kinds, inner = words.view(np.uint8), drawn.view(np.uint8), pairs[1:]
    stale, stale_count = np.empty(((height + 1) * (width + 1), 4), np.int32), 0
    band, count = np.empty(((height + 1) * (width + 1), 2), np.int32), 0
    runs, run_count = np.empty(((height + 1) * (width // 2 + 1), 4), np.int32), 0
    strips, strip_count = np.empty((height + 1, 4), np.int32), 0
    for row in range(height + 1):
        above, below = softened[max(row - 1, 0)], softened[min(row, height - 1)]
        for x in range(width):
            inner[x] = above[x] + below[x]
        pairs[0], pairs[width + 1] = pairs[1], pairs[width]
        for column in range(width + 1):
            total = u16(pairs[column] + inner[column])
            kinds[column] = _ROOM_TILE if total == _ALL_ROOM else _PERSON_TILE if total == _ALL_PERSON else _BAND_TILE
        for column in range(width + 1, len(kinds)):
            kinds[column] = _PADDING
        column, left, top, right, bottom = 0, columns[-1], rows[row], 0, rows[row + 1]
        for word in range(len(words)):
            for tile in range(8 * word, 8 * word + 8 * (words[word] != drawn[row, word])):
                if old_kinds[row, tile] != _ROOM_TILE and old_kinds[row, tile] != kinds[tile]:
                    # From even pixels, since a band's tile also writes the U and V that it shares with a neighbour.
                    _put(stale, stale_count, columns[tile] & ~1, top & ~1, columns[tile + 1], bottom)
                    stale_count += 1
            drawn[row, word] = words[word]
        while column <= width and top < bottom:
            end, same = column + 1, u64(0x0101010101010101) * kinds[column]
            while kinds[end] == kinds[column]:
                end += 8 if end & 7 == 0 and words[end >> 3] == same else 1
            if kinds[column] != _ROOM_TILE:
                left, right = min(left, columns[column]), columns[end]
            if kinds[column] == _PERSON_TILE:
                _put(runs, run_count, columns[column], top, right, bottom)
                run_count += 1
            for tile in range(column, end if kinds[column] == _BAND_TILE else 0):
                if columns[tile] < columns[tile + 1]:
                    band[count, 0], band[count, 1] = row, tile
                    count += 1
            column = end
        if left < right:
            # Out to even pixels, which share a U and a V.
            right, bottom = min(right + right % 2, columns[-1]), min(bottom + bottom % 2, rows[-1])
            _put(strips, strip_count, left & ~1, top & ~1, right, bottom)
            strip_count += 1
    return stale[:stale_count], runs[:run_count], band[:count], strips[:strip_count]


@inline
def _put(boxes: np.ndarray, n: int, left: int, top: int, right: int, bottom: int) -> None:
    boxes[n, 0], boxes[n, 1], boxes[n, 2], boxes[n, 3] = left, top, right, bottom


@kernel
def _copy(
    boxes: np.ndarray, height: int, width: int, planes: int, levels: np.ndarray, sources: Planes, outs: Planes
) -> None:
    """The boxes, given in pixels, of the first so many planes. The second and the third are U and V."""
    for plane in range(planes):
        source, out, halved = sources[plane], outs[plane], min(plane, 1)
        gain, offset = levels[plane, 0], levels[plane, 1]
        times = u16(256 * gain + 0.5)
        plus = u16(256 * (offset + 128 * gain) - 128 * times + 128.5)  # exact at 128, so that grey stays grey
        source_stride, stride = len(source) // (height >> halved), len(out) // (height >> halved)
        depth = stride // (width >> halved)
        for box in range(len(boxes)):
            left, right = depth * (boxes[box, 0] + halved >> halved), depth * (boxes[box, 2] + halved >> halved)
            for y in range(boxes[box, 1] + halved >> halved, boxes[box, 3] + halved >> halved):
                read, written = u64(y * source_stride + left), u64(y * stride + left)
                for i in range(u64(right - left)):
                    out[written + i] = u16(source[read + i] * times + plus) >> 8
