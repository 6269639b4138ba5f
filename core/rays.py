"""Finding furniture inside the outline.

A ray runs inwards from each cell of the outline, now and in a picture some seconds old. It has found furniture if the
outline there has not moved at all, a plain strip lies inside it, and the strip's far side has slid: a sleeve would move
as a whole. A hand that passes a resting arm does not count, because it was not there before. Above the
shoulders, where no arm rests, a still outline is enough if most of the rest has moved.
"""

import math

import numpy as np

from core.compiled import inline, kernel
from core.heads import on_head
from core.mixing import Colour, apart, cell_colour

f32 = np.float32
Ray = tuple[int, int, float, float]  # the row and column of its start, and its step down and across
PLAIN, _OTHER, _LEAST_CONTRAST = 22, 45, 25  # levels: within a strip, to what slides over it, and at the outline
_STILL, _MOVED = 0.15, 0.6  # changes of the outline, as shares of its contrast
_MOST, _SLANTS = 0.7, 4  # share of the outline, in each of so many directions
_STRIP_START, _DEEPEST, _MOST_SLIDE = 2, 28, 8  # cells along a ray
_HEAD = 1.2  # face sizes: a head that turns keeps its outline, while its hairline slides
_SHOULDERS = 1.0  # face sizes below the highest face
_CHEST = ((1.0, 0.5), (1.4, 0.7), (1.9, 0.85), (2.5, 0.85))  # face sizes below a face, and to each side


@inline
def _on_ray(planes: np.ndarray, light: Colour, ray: Ray, k: int) -> Colour:
    y, x = _place(ray, k, planes.shape[1], planes.shape[2])
    b, g, r = cell_colour(planes, y, x)
    return b * light[0], g * light[1], r * light[2]


@inline
def _place(ray: Ray, k: int, height: int, width: int) -> tuple[int, int]:
    y, x, down, across = ray
    return min(max(int(y + k * down + 0.5), 0), height - 1), min(max(int(x + k * across + 0.5), 0), width - 1)


@inline
def _slant(ray: Ray) -> int:
    """An edge that moves along itself seems still, so it is compared only with edges that slant as it does."""
    return round(math.atan2(ray[2], ray[3]) / math.pi * _SLANTS) % _SLANTS


@inline
def _depth(planes: np.ndarray, light: Colour, ray: Ray, strip: Colour, other: f32) -> int:
    k = _STRIP_START
    while k < _DEEPEST and apart(_on_ray(planes, light, ray, k), strip) < other:
        k += 1
    return k


@inline
def _is_worn(colours: np.ndarray, heads: np.ndarray, strip: Colour, plain: f32) -> bool:
    """Whether a chest has the colour: a shoulder can be still while hair slides over it."""
    _, height, width = colours.shape
    count = 0
    for head in range(len(heads)):
        x, y, size = heads[head, 0], heads[head, 1], heads[head, 2]
        for below, reach in _CHEST:
            for column in range(-3, 4):
                v, u = _place((int(y + below * size), int(x), 0.0, reach / 3 * size), column, height, width)
                count += int(apart(cell_colour(colours, v, u), strip) < plain)
    return count > 1


@kernel
def cast(
    now: np.ndarray,
    old: np.ndarray,
    gain: np.ndarray,
    softened: np.ndarray,
    band: np.ndarray,
    heads: np.ndarray,
    boost: float,
    noise: float,
    strips: np.ndarray,
) -> tuple[np.ndarray, np.ndarray]:
    """The rim (N, 2) and colours (N, 3) where rays find furniture. Their strips are marked in `strips`."""
    height, width = softened.shape
    same, light = (f32(1), f32(1), f32(1)), (gain[0], gain[1], gain[2])
    plain, other = f32((PLAIN / boost) ** 2 + noise), f32((_OTHER / boost) ** 2 + noise)
    rims, colours, count = np.empty((len(band), 2), np.intp), np.empty((len(band), 3), f32), 0
    rays, moved, edges = [], np.zeros(_SLANTS), np.ones(_SLANTS)
    for cell in band:
        y, x = divmod(cell, width)
        if 80 < softened[y, x] < 175 and 2 <= y < height - 2 and 2 <= x < width - 2:
            down, across = (
                float(softened[y + 1, x]) - softened[y - 1, x],
                float(softened[y, x + 1]) - softened[y, x - 1],
            )
            length = math.hypot(down, across) + 1e-3
            ray, change = (y, x, down / length, across / length), f32(0)
            contrast = apart(_on_ray(now, same, ray, _STRIP_START), _on_ray(now, same, ray, -_STRIP_START))
            for k in range(-_STRIP_START, _STRIP_START + 1):
                change = max(change, apart(_on_ray(now, same, ray, k), _on_ray(old, light, ray, k)))
            if contrast > (_LEAST_CONTRAST / boost) ** 2 + 10 * noise:
                edges[_slant(ray)] += 1
                moved[_slant(ray)] += change > _MOVED**2 * contrast
                if change < _STILL**2 * contrast + noise and not on_head(heads, y, x, _HEAD):
                    rays.append(ray)
    shoulders = float(height)
    for head in range(len(heads)):
        shoulders = min(shoulders, heads[head, 1] + _SHOULDERS * heads[head, 2])
    for ray in rays:
        strip = _on_ray(now, same, ray, _STRIP_START)
        depth, old_depth = _depth(now, same, ray, strip, other), _depth(old, light, ray, strip, other)
        slider, old_slider = _on_ray(now, same, ray, depth + 2), _on_ray(old, light, ray, old_depth + 2)
        slid = 2 <= abs(depth - old_depth) <= _MOST_SLIDE and max(depth, old_depth) < _DEEPEST
        slid = slid and bool(apart(slider, strip) > max(other, 4 * apart(slider, old_slider)))
        slid = slid and _depth(now, same, ray, strip, plain + plain) >= depth - 3  # an edge, and not shading
        left_behind = (
            ray[0] < shoulders and depth > _STRIP_START + 1 and moved[_slant(ray)] > _MOST * edges[_slant(ray)]
        )
        if (slid or left_behind) and not _is_worn(now, heads, strip, plain):
            for side in range(2):
                v, u = _place(ray, (1 - 2 * side) * _STRIP_START, height, width)
                rims[count, side] = v * width + u
            colours[count, 0], colours[count, 1], colours[count, 2] = strip
            count += 1
            for k in range(depth):
                strips[_place(ray, k, height, width)] = 1
    return rims[:count], colours[:count]
