"""Blending the tiles of the band, pixel by pixel. It works alike in BGR and in YUV, since a mixture is one in both."""

import numpy as np

from core.compiled import inline, kernel, zeroed
from core.edge import FIT_SIZE, OFFSET, PERSON, ROOM, SLOPE
from core.mixing import Colour, colour, dot, unpacked
from core.yuv import Encoding

f32 = np.float32
u32 = np.uint32
u64 = np.uint64
Planes = tuple[np.ndarray, np.ndarray, np.ndarray]  # flat: Y, U and V, or three times the whole BGR picture
_NEARNESS = 4  # how near the room is, for the light wrap: interpolated across a tile like SLOPE and OFFSET
_BATCH = 64  # band tiles that are blended side by side, one in each lane of the vector unit


def fits_in(encoding: Encoding, fits: np.ndarray) -> np.ndarray:
    """Fits for BGR as fits for YUV."""
    return _convert(fits, encoding.to_bgr, encoding.from_bgr)


@kernel
def _convert(fits: np.ndarray, of_slope: np.ndarray, of_colour: np.ndarray) -> np.ndarray:
    """A product of matrices, but for one of this size BLAS may wake threads that then spin."""
    converted = np.empty((len(fits), FIT_SIZE), f32)
    for n in range(len(fits)):
        slope = fits[n, SLOPE], fits[n, SLOPE + 1], fits[n, SLOPE + 2]
        converted[n, OFFSET] = fits[n, OFFSET] + dot(slope, colour(of_slope, 0, 3))
        for channel in range(3):
            converted[n, SLOPE + channel] = dot(slope, colour(of_slope, 0, channel))
            weights = f32(of_colour[channel, 0]), f32(of_colour[channel, 1]), f32(of_colour[channel, 2])
            for side in (PERSON, ROOM):
                bgr = fits[n, side], fits[n, side + 1], fits[n, side + 2]
                converted[n, side + channel] = dot(bgr, weights) + f32(of_colour[channel, 3])
    return converted


@inline
def _across_tile(corners: np.ndarray, term: int, lane: int, down: f32, across: f32) -> f32:
    top = corners[0, term, lane] + across * (corners[1, term, lane] - corners[0, term, lane])
    bottom = corners[2, term, lane] + across * (corners[3, term, lane] - corners[2, term, lane])
    return top + down * (bottom - top)


@inline
def _load_tile(
    softened: np.ndarray,
    slots: np.ndarray,
    fits: np.ndarray,
    row: int,
    column: int,
    lane: int,
    corners: np.ndarray,
    sides: np.ndarray,
) -> None:
    """Put a tile's four fits into a lane of `corners`, and their mean F and B into the same lane of `sides`."""
    height, width = softened.shape
    fb = fg = fr = bb = bg = br = count = f32(0)
    for corner in range(4):
        y, x = u32(min(max(row - 1 + corner // 2, 0), height - 1)), u32(min(max(column - 1 + corner % 2, 0), width - 1))
        share = f32(softened[y, x]) * f32(1 / 255)
        corners[corner, _NEARNESS, lane] = f32(1) - share
        if 0 < softened[y, x] < 255:
            slot = u32(slots[y, x])
            for term in range(4):
                corners[corner, term, lane] = fits[slot, term]
            fb, fg, fr = fb + fits[slot, PERSON], fg + fits[slot, PERSON + 1], fr + fits[slot, PERSON + 2]
            bb, bg, br = bb + fits[slot, ROOM], bg + fits[slot, ROOM + 1], br + fits[slot, ROOM + 2]
            count += f32(1)
        else:
            for term in range(4):
                corners[corner, term, lane] = share if term == OFFSET else f32(0)
    mean = f32(1) / max(count, f32(1))
    sides[0, lane], sides[1, lane], sides[2, lane] = fb * mean, fg * mean, fr * mean
    sides[3, lane], sides[4, lane], sides[5, lane] = bb * mean, bg * mean, br * mean
    sides[6, lane] = min(count, f32(1))


@kernel
def blend_band(
    band: np.ndarray,
    rows: np.ndarray,
    columns: np.ndarray,
    tall: int,
    wide: int,
    softened: np.ndarray,
    slots: np.ndarray,
    fits: np.ndarray,
    light_wrap: float,
    planar: bool,
    levels: np.ndarray,
    frame: Planes,
    background: Planes,
    image: Planes,
) -> np.ndarray:
    """Returns alpha as (tall, wide, tiles). A tile smaller than the largest repeats its last row or column.

    `levels` has a row for each channel: the gain and offset from the frame to the image, and the image's black.
    """
    width, one, two = np.int32(columns[-1]), u64(1), u64(2)
    gain, offset, black = colour(levels, 0, 0), colour(levels, 0, 1), colour(levels, 0, 2)
    (seen_0, seen_1, seen_2), (new_0, new_1, new_2), (out_0, out_1, out_2) = frame, background, image
    seen_stride = np.int32(2 * len(seen_1) // rows[-1])  # of the frame's U and V, which may have rows to skip
    cells_down, cells_across = f32(softened.shape[0] / rows[-1]), f32(softened.shape[1] / width)
    alphas = np.empty((tall, wide, len(band) + _BATCH), np.uint8)
    corners, sides = zeroed(np.empty((4, 5, _BATCH), f32)), zeroed(np.empty((10, _BATCH), f32))
    limits, origins = zeroed(np.empty((4, _BATCH), np.int32)), zeroed(np.empty((2, _BATCH), f32))
    places, pixels, blended = (
        zeroed(np.empty((3, _BATCH), u32)),
        zeroed(np.empty((2, _BATCH), u32)),
        np.empty(_BATCH, u32),
    )
    for start in range(0, len(band), _BATCH):
        lanes = min(_BATCH, len(band) - start)
        for lane in range(lanes):
            row, column = band[start + lane, 0], band[start + lane, 1]
            _load_tile(softened, slots, fits, row, column, lane, corners, sides)
            for channel in range(3):  # the darker the person, the more of the light wrap shows
                sides[7 + channel, lane] = f32(1) - sides[0 if planar else channel, lane] * f32(1 / 255)
            limits[0, lane], limits[1, lane] = rows[row], rows[row + 1] - 1
            limits[2, lane], limits[3, lane] = columns[column], columns[column + 1] - 1
            origins[0, lane], origins[1, lane] = (cells_down + 1) / 2 - row, (cells_across + 1) / 2 - column
        for dy in range(tall):
            for dx in range(wide):
                for lane in range(_BATCH):
                    y, x = (
                        min(np.int32(limits[0, lane] + dy), limits[1, lane]),
                        min(np.int32(limits[2, lane] + dx), limits[3, lane]),
                    )
                    places[0, lane], places[1, lane] = y * width + x, (y >> 1) * (width >> 1) + (x >> 1)
                    places[2, lane] = (y >> 1) * seen_stride + (x >> 1)
                if planar:
                    for lane in range(lanes):
                        i, j, k = places[0, lane], places[1, lane], places[2, lane]
                        pixels[0, lane] = seen_0[i] | seen_1[k] << 8 | seen_2[k] << 16
                        pixels[1, lane] = new_0[i] | new_1[j] << 8 | new_2[j] << 16
                else:
                    for lane in range(lanes):
                        i = u64(3) * places[0, lane]
                        pixels[0, lane] = seen_0[i] | seen_0[i + one] << 8 | seen_0[i + two] << 16
                        pixels[1, lane] = new_0[i] | new_0[i + one] << 8 | new_0[i + two] << 16
                for lane in range(_BATCH):
                    y, x = (
                        min(np.int32(limits[0, lane] + dy), limits[1, lane]),
                        min(np.int32(limits[2, lane] + dx), limits[3, lane]),
                    )
                    down, across = f32(y) * cells_down + origins[0, lane], f32(x) * cells_across + origins[1, lane]
                    seen, new = unpacked(pixels[0, lane]), unpacked(pixels[1, lane])
                    seen = gain[0] * seen[0] + offset[0], gain[1] * seen[1] + offset[1], gain[2] * seen[2] + offset[2]
                    blended[lane] = _blend(corners, sides, lane, down, across, seen, new, black, f32(light_wrap))
                if planar:  # of four pixels that share a U and a V, the last one sets them
                    for lane in range(lanes):
                        i, j, packed = places[0, lane], places[1, lane], blended[lane]
                        out_0[i], out_1[j], out_2[j] = packed, packed >> 8, packed >> 16
                else:
                    for lane in range(lanes):
                        i, packed = u64(3) * places[0, lane], blended[lane]
                        out_0[i], out_0[i + one], out_0[i + two] = packed, packed >> 8, packed >> 16
                kept = alphas[dy, dx, start:]
                for lane in range(_BATCH):
                    kept[lane] = blended[lane] >> 24
    return alphas


@inline
def _blend(
    corners: np.ndarray,
    sides: np.ndarray,
    lane: int,
    down: f32,
    across: f32,
    seen: Colour,
    new: Colour,
    black: Colour,
    light_wrap: f32,
) -> u32:
    """One pixel: its three channels and alpha, packed from the low byte up."""
    alpha = _across_tile(corners, OFFSET, lane, down, across)
    for channel in range(3):
        alpha += _across_tile(corners, SLOPE + channel, lane, down, across) * seen[channel]
    alpha = min(max(alpha, f32(0)), f32(1))
    # The person's true colour is F plus a share of what alpha F + (1 - alpha) B leaves unexplained.
    # Where F and B are unknown, it is the pixel's own.
    known = sides[6, lane]
    of_seen = alpha + known * (alpha * alpha * (f32(2) - alpha) - alpha)
    of_person, of_room = alpha - alpha * of_seen, (alpha - f32(1)) * of_seen
    wrap = known * alpha * light_wrap * _across_tile(corners, _NEARNESS, lane, down, across)  # screened onto the rim
    packed = u32(np.int32(alpha * f32(255) + f32(0.5))) << u32(24)
    for channel in range(3):
        level = of_seen * seen[channel] + of_person * sides[channel, lane] + of_room * sides[3 + channel, lane]
        level += (f32(1) - alpha) * new[channel] + wrap * sides[7 + channel, lane] * (new[channel] - black[channel])
        packed |= u32(np.int32(min(max(level + f32(0.5), f32(0)), f32(255)))) << u32(8 * channel)
    return u32(packed)


@kernel
def place_band(band: np.ndarray, rows: np.ndarray, columns: np.ndarray, alphas: np.ndarray, matte: np.ndarray) -> None:
    for tile in range(len(band)):
        row, column = band[tile, 0], band[tile, 1]
        for dy in range(rows[row + 1] - rows[row]):
            for dx in range(columns[column + 1] - columns[column]):
                matte[(rows[row] + dy) * columns[-1] + columns[column] + dx] = alphas[dy, dx, tile]
