"""Loose hair, through which the room shows further in than the edge's band reaches.

From the outline of each crown, rays run towards the middle of the head. Where a ray crosses rough cells whose colours
are all mixtures of the room's and of the solid hair's further in, those cells get the alpha of that mixture. Skin, hats
and highlights are smooth or of another colour, and stay as they are.
"""

import math

import numpy as np

from core.compiled import inline, kernel, plain
from core.edge import FIT_SIZE
from core.grid import Grid
from core.mixing import apart, cell_colour, colour, dot, minus
from core.outline import BEHIND, Outline
from core.perceptron import BATCH
from core.touch_up import SOLID, Arrays, TouchUp, lay, mix, trust_in
from core.yuv import Yuv

f32 = np.float32
_MIDDLE, _WIDEST, _LOWEST = 0.2, 1.3, 0.5  # face sizes: the head's middle above the face's, and where the crown ends
_DEPTH, _DEEPEST = 0.22, 16  # of a ray, in face sizes and in cells
_OUTSIDE = 2  # cells before the outline, where a ray starts
# Each pair runs from no trust in a ray to full trust.
_CONTRAST = (200.0, 260.0)  # levels between hair and room
_MISFIT = (0.07, 0.04)  # of the worst cell from their line, as a share of the contrast
_ROUGHNESS = (0.055, 0.08)  # the mean difference in alpha between a cell and its pixels
_ROUGHEST = 0.14  # what one cell may count for
_LENGTH = (0.3, 0.8)  # cells' worth of room inside the outline


def loosen_hair(touch_up: TouchUp, outline: Outline, heads: np.ndarray, grid: Grid) -> None:
    frame = grid.frame
    if isinstance(frame, Yuv):
        pixels, gain = frame.planes[0][..., None], frame.encoding.to_bgr[1, 0]
    else:
        pixels, gain = frame, f32(1)
    _loosen(heads, plain(pixels), gain, grid.colours, outline.softened, outline.band, outline.sides, tuple(touch_up))


@inline
def _roughness(pixels: np.ndarray, colours: np.ndarray, y: int, x: int) -> f32:
    """How far a cell's pixels lie from their mean, in the middle channel: green, or the only one."""
    tall, wide, channel = pixels.shape[0] / colours.shape[1], pixels.shape[1] / colours.shape[2], pixels.shape[2] // 2
    upper, lower = int((y + 0.25) * tall), int((y + 0.75) * tall)
    left, right = int((x + 0.25) * wide), int((x + 0.75) * wide)
    a, b = f32(pixels[upper, left, channel]), f32(pixels[upper, right, channel])
    c, d = f32(pixels[lower, left, channel]), f32(pixels[lower, right, channel])
    mean = (a + b + c + d) / f32(4)
    return (abs(a - mean) + abs(b - mean) + abs(c - mean) + abs(d - mean)) / f32(4)


@kernel
def _loosen(
    heads: np.ndarray,
    pixels: np.ndarray,
    gain: f32,
    colours: np.ndarray,
    shares: np.ndarray,
    band: np.ndarray,
    sides: np.ndarray,
    touch_up: Arrays,
) -> None:
    height, width = shares.shape
    ray, fit = np.empty((_OUTSIDE + _DEEPEST, 2), np.intp), np.empty(FIT_SIZE, f32)
    for head in range(len(heads)):
        size = heads[head, 2]
        middle_x, middle_y = heads[head, 0], heads[head, 1] - _MIDDLE * size
        length = _OUTSIDE + min(int(_DEPTH * size), _DEEPEST)
        for slot in range(len(band)):
            y, x = divmod(band[slot], width)
            if y >= int(heads[head, 1] - _LOWEST * size):
                break
            radius = math.hypot(middle_x - x, middle_y - y)
            if not (80 < shares[y, x] < 175 and length < radius < _WIDEST * size):
                continue
            room = hair = colour(sides[slot // BATCH], BEHIND, slot % BATCH)
            for k in range(length):
                way = (k - _OUTSIDE) / radius
                ray[k, 0] = min(max(int(y + way * (middle_y - y) + 0.5), 0), height - 1)
                ray[k, 1] = min(max(int(x + way * (middle_x - x) + 0.5), 0), width - 1)
                seen = cell_colour(colours, ray[k, 0], ray[k, 1])
                if shares[ray[k, 0], ray[k, 1]] == 255 and apart(seen, room) > apart(hair, room):
                    hair = seen
            line, contrast = minus(hair, room), apart(hair, room)
            if contrast <= _CONTRAST[0] ** 2:
                continue
            slope = (line[0] / contrast, line[1] / contrast, line[2] / contrast)
            alpha_per_level = gain * abs(slope[0] + slope[1] + slope[2])
            end, misfit, roughness, open_length = _OUTSIDE, f32(0), f32(0), f32(0)
            while end < length:
                offset = minus(cell_colour(colours, ray[end, 0], ray[end, 1]), room)
                alpha = dot(slope, offset)
                if alpha > SOLID and end > _OUTSIDE:
                    break
                misfit = max(misfit, dot(offset, offset) / contrast - max(alpha, f32(0)) ** 2)
                if end > _OUTSIDE + 1:  # any edge is mixed as far as this, and rough at both ends
                    levels = _roughness(pixels, colours, ray[end - 1, 0], ray[end - 1, 1])
                    roughness += min(levels * alpha_per_level, f32(_ROUGHEST))
                    open_length += 1 - alpha
                end += 1
            trust = trust_in(open_length, _LENGTH) * trust_in(roughness / max(end - _OUTSIDE - 2, 1), _ROUGHNESS)
            trust *= trust_in(math.sqrt(contrast), _CONTRAST) * trust_in(math.sqrt(misfit), _MISFIT)
            if trust == 0:
                continue
            mix(hair, room, fit)
            for k in range(3 * min(end + 1, length)):  # three cells wide, so that no speck is left between two rays
                v, u = ray[k // 3, 0], min(max(ray[k // 3, 1] + k % 3 - 1, 0), width - 1)
                lay(fit, trust, v, u, touch_up)
