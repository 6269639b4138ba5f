"""The work at full resolution: copy the person, copy the background, and blend the narrow band between.

A tile is the pixels between four cell centres. Tile (0, 0) lies above and left of the first cell's centre.
"""

from collections.abc import Callable
from functools import cache

import numpy as np

from core.band import Planes, blend_band, fits_in, place_band
from core.compiled import kernel, plain
from core.edge import Edge
from core.yuv import Encoding, Picture, Yuv

f32 = np.float32
u16 = np.uint16
u64 = np.uint64
_ALL_ROOM, _ALL_PERSON = 0, 4 * 255  # sums of a tile's corners
_ROOM_TILE, _PERSON_TILE, _BAND_TILE, _PADDING = range(4)


def composite(
    frame: Picture, background: Picture, edge: Edge, light_wrap: float
) -> tuple[Picture, Callable[[], np.ndarray]]:
    """The picture, and a function that gives its matte: few callers want that, so only the band's alpha is kept.

    The background is of the frame's size and kind, and in YUV it is encoded `for_video`. So is the picture.
    """
    height, width = frame.shape[:2]
    rows, tall = _tile_starts(height, edge.softened.shape[0])
    columns, wide = _tile_starts(width, edge.softened.shape[1])
    runs, band = _classify(edge.softened, rows, columns)
    image: Picture  # it starts as the background: one long copy is faster than leaving out the person
    if isinstance(background, Yuv):
        assert isinstance(frame, Yuv)
        image = Yuv.from_i420(background.i420.copy(), background.encoding)
        fits = fits_in(background.encoding, edge.fits)
        levels, halves = _levels(frame.encoding), ((rows + 1) // 2, (columns + 1) // 2)
        layouts = [(rows, columns), halves, halves]
    else:
        image, fits, levels, layouts = background.copy(), edge.fits, _levels(None), [(rows, 3 * columns)]
    seen, new, out = _flat(frame, plain), _flat(background, plain), _flat(image, np.asarray)
    for plane, layout in enumerate(layouts):
        _copy_person(runs, *layout, levels[plane, 0], levels[plane, 1], seen[plane], out[plane])
    shape = (band, rows, columns, tall, wide, edge.softened, edge.slots)
    alphas = blend_band(*shape, fits, f32(light_wrap), isinstance(frame, Yuv), levels, seen, new, out)

    def matte() -> np.ndarray:
        result = np.zeros(height * width, np.uint8)
        _copy_person(runs, rows, columns, f32(0), f32(255), seen[0], result)
        place_band(band, rows, columns, alphas, result)
        return result.reshape(height, width)

    return image, matte


def _flat(picture: Picture, view: Callable[[np.ndarray], np.ndarray]) -> Planes:
    if isinstance(picture, Yuv):
        y, u, v = (view(plane).ravel() for plane in picture.planes)
        return y, u, v
    return (view(picture).ravel(),) * 3


@cache
def _levels(encoding: Encoding | None) -> np.ndarray:
    """As `blend_band` takes them. None is BGR."""
    if encoding is None:
        return np.array([(1, 0, 0)] * 3, f32)
    return np.column_stack([encoding.to_video, encoding.for_video.black]).astype(f32)


@cache
def _tile_starts(pixels: int, cells: int) -> tuple[np.ndarray, int]:
    """Along one side: the first pixel of each of the `cells + 1` tiles and then the end, and the longest tile."""
    centres = np.ceil((np.arange(cells) + 0.5) * pixels / cells - 0.5)
    starts = np.concatenate(([0], centres, [pixels])).astype(np.int64)
    return starts, int(np.diff(starts).max())


@kernel
def _classify(softened: np.ndarray, rows: np.ndarray, columns: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The runs of the person's tiles as (row, start, end), and the band tiles that hold pixels as (row, column)."""
    height, width = softened.shape
    # A row is padded to whole words, so that runs can be skipped eight tiles at a time.
    words, pairs = np.empty((width + 16) // 8, u64), np.empty(width + 2, u16)
    kinds, inner = words.view(np.uint8), pairs[1:]
    band, count = np.empty(((height + 1) * (width + 1), 2), np.int32), 0
    runs, run_count = np.empty(((height + 1) * (width // 2 + 1), 3), np.int32), 0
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
        column = 0
        while column <= width and rows[row] < rows[row + 1]:
            end, same = column + 1, u64(0x0101010101010101) * kinds[column]
            while kinds[end] == kinds[column]:
                end += 8 if end & 7 == 0 and words[end >> 3] == same else 1
            if kinds[column] == _PERSON_TILE:
                runs[run_count, 0], runs[run_count, 1], runs[run_count, 2] = row, column, end
                run_count += 1
            for tile in range(column, end if kinds[column] == _BAND_TILE else 0):
                if columns[tile] < columns[tile + 1]:
                    band[count, 0], band[count, 1] = row, tile
                    count += 1
            column = end
    return runs[:run_count].copy(), band[:count].copy()


@kernel
def _copy_person(
    runs: np.ndarray, rows: np.ndarray, columns: np.ndarray, gain: f32, offset: f32, source: np.ndarray, out: np.ndarray
) -> None:
    """Both pictures are flat, and `columns` counts their bytes."""
    times = u16(256 * gain + 0.5)
    plus = u16(256 * (offset + 128 * gain) - 128 * times + 128.5)  # exact at 128, so that grey stays grey
    for run in range(len(runs)):
        row, left, right = runs[run, 0], columns[runs[run, 1]], columns[runs[run, 2]]
        for y in range(rows[row], rows[row + 1]):
            for i in range(u64(y * columns[-1] + left), u64(y * columns[-1] + right)):
                out[i] = u16(source[i] * times + plus) >> 8
