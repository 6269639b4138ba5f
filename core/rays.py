"""Finding furniture inside the outline.

A ray runs inwards from each cell of the outline, now and in an earlier picture. Where the outline has not moved at all
and a plain strip lies inside it, there are three grounds for calling the strip furniture:

- PROVEN by motion. Its far side has slid, whereas a sleeve would move as a whole. A hand that passes a resting arm does
  not count, because it was not there before. Above the shoulders, where no arm rests, a still outline is enough if most
  of the rest has moved.
- FOREIGN: the networks are not sure of it, and neither the chest nor the hair has its colour.
- LEFT: they are not sure of it, and the head has moved without it.

The last two are for dark strips alone: a bright one that the networks doubt is usually an arm or a hat.
The kernels of piece.py and palette.py have `SURE` compiled in: after changing it, delete numba's cache.
"""

import math

import numpy as np

from core.compiled import inline, kernel, zeroed
from core.heads import on_head
from core.mixing import Colour, apart, cell_colour, dot

f32 = np.float32
Ray = tuple[int, int, float, float]  # the row and column of its start, and its step down and across
LEFT, FOREIGN, PROVEN = range(3)
SURE = 3.8  # a mean vote from which hardly any look has doubted
DARK, _SMOOTH, _LIKE_HAIR = 120, 7, 12  # levels: of a strip, from cell to cell along it, and from the hair
_LEAST_DEPTH, _FELT_DEPTH, _LEAST_SHIFT = 6, 10, 1.0  # cells
PLAIN, _OTHER, _LEAST_CONTRAST = 22, 45, 25  # levels: within a strip, to what slides over it, and at the outline
_VIVID = 2  # times as far from grey as two alike colours may be apart
_STILL, _MOVED = 0.15, 0.6  # changes of the outline, as shares of its contrast
_MOST, _SLANTS = 0.7, 4  # share of the outline, in each of so many directions
_STRIP_START, _DEEPEST, _MOST_SLIDE = 2, 28, 8  # cells along a ray
_HEAD = 1.2  # face sizes: a head that turns keeps its outline, while its hairline slides
_SHOULDERS = 1.0  # face sizes below the highest face
_CROWN = (0.55, 0.7, 0.85)  # face sizes above a face
_CHEST_TOP, _CHIN, _WAIST, _HEM = 1.1, 0.5, 2.0, 0.4  # face sizes below a face; the last, above the picture's bottom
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
def _tint(seen: Colour) -> Colour:
    grey = (seen[0] + seen[1] + seen[2]) / f32(3)
    return seen[0] - grey, seen[1] - grey, seen[2] - grey


@inline
def _matches(colours: np.ndarray, head: np.ndarray, below: float, reach: float, strip: Colour, alike: f32) -> int:
    """How many of seven cells in a row have the strip's colour, or its vivid tint in another light.

    `below` and `reach` are in sizes of the face.
    """
    _, height, width = colours.shape
    count, tint = 0, _tint(strip)
    vivid = dot(tint, tint) > _VIVID**2 * alike
    for column in range(-3, 4):
        row = (int(head[1] + below * head[2]), int(head[0]), 0.0, reach / 3 * head[2])
        v, u = _place(row, column, height, width)
        seen = cell_colour(colours, v, u)
        count += int((apart(_tint(seen), tint) if vivid else apart(seen, strip)) < alike)
    return count


@inline
def _is_worn(colours: np.ndarray, heads: np.ndarray, strip: Colour, plain: f32) -> bool:
    """Whether a chest has the colour: a shoulder can be still while hair slides over it."""
    count = 0
    for head in range(len(heads)):
        for below, reach in _CHEST:
            count += _matches(colours, heads[head], below, reach, strip, plain)
    return count > 1


@inline
def _could_be_own(colours: np.ndarray, head: np.ndarray, row: int, strip: Colour, alike: f32) -> bool:
    """Whether the strip is like the hair, or lies where the chest says nothing about the clothes."""
    height, y, size = colours.shape[1], head[1], head[2]
    found = row > y + _WAIST * size or (y + _CHEST_TOP * size >= height and row > height - _HEM * size)
    for above in _CROWN:
        found |= _matches(colours, head, -above, 0.3, strip, alike) > 0
    return bool(found)


@inline
def _is_doubted(
    colours: np.ndarray, votes: np.ndarray, weights: np.ndarray, ray: Ray, depth: int, dark: float, boost: float
) -> bool:
    """Whether the outer part of a strip is dark and smooth, and nowhere sure to be a person."""
    (height, width), end = votes.shape, min(depth, _FELT_DEPTH)
    v, u = _place(ray, _STRIP_START, height, width)
    last, rough = cell_colour(colours, v, u), 0.0
    doubted = depth >= _LEAST_DEPTH and last[0] + last[1] + last[2] < 3 * dark
    for k in range(_STRIP_START, end):
        v, u = _place(ray, k, height, width)
        rough += math.sqrt(apart(cell_colour(colours, v, u), last))
        last, doubted = cell_colour(colours, v, u), doubted and votes[v, u] < SURE * weights[v, u]
    return bool(doubted and rough * boost < _SMOOTH * (end - _STRIP_START - 1))


@inline
def _nearest(heads: np.ndarray, y: float, x: float) -> np.ndarray:
    best, least = 0, 1e30
    for n in range(len(heads)):
        distance = (heads[n, 0] - x) ** 2 + (heads[n, 1] - y) ** 2
        if distance < least:
            best, least = n, distance
    return heads[best]


@kernel
def cast(
    now: np.ndarray,
    old: np.ndarray,
    gain: np.ndarray,
    softened: np.ndarray,
    band: np.ndarray,
    votes: np.ndarray,
    weights: np.ndarray,
    heads: np.ndarray,
    old_heads: np.ndarray,
    dark: float,
    boost: float,
    noise: float,
    strips: np.ndarray,
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The rim (N, 2), colours (N, 3) and grounds (N,) where rays find furniture. It marks their `strips`."""
    height, width = softened.shape
    same, light = (f32(1), f32(1), f32(1)), (gain[0], gain[1], gain[2])
    plain, other = f32((PLAIN / boost) ** 2 + noise), f32((_OTHER / boost) ** 2 + noise)
    rims, colours, count = np.empty((len(band), 2), np.intp), np.empty((len(band), 3), f32), 0
    grounds = np.empty(len(band), np.uint8)
    moved, edges = zeroed(np.empty(_SLANTS)), zeroed(np.empty(_SLANTS))
    rays, still = np.empty((len(band), 4)), 0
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
                if change < _STILL**2 * contrast + noise:
                    rays[still, 0], rays[still, 1], rays[still, 2], rays[still, 3] = ray
                    still += 1
    shoulders = float(height)
    for head in range(len(heads)):
        shoulders = min(shoulders, heads[head, 1] + _SHOULDERS * heads[head, 2])
    for n in range(still):
        ray = int(rays[n, 0]), int(rays[n, 1]), rays[n, 2], rays[n, 3]
        strip = _on_ray(now, same, ray, _STRIP_START)
        depth, old_depth = _depth(now, same, ray, strip, other), _depth(old, light, ray, strip, other)
        slider, old_slider = _on_ray(now, same, ray, depth + 2), _on_ray(old, light, ray, old_depth + 2)
        slid = 2 <= abs(depth - old_depth) <= _MOST_SLIDE and max(depth, old_depth) < _DEEPEST
        slid = slid and bool(apart(slider, strip) > max(other, 4 * apart(slider, old_slider)))
        slid = slid and _depth(now, same, ray, strip, plain + plain) >= depth - 3  # an edge, and not shading
        left_behind = (
            ray[0] < shoulders and depth > _STRIP_START + 1 and moved[_slant(ray)] > _MOST * (edges[_slant(ray)] + 1)
        )
        proven = (slid or left_behind) and not on_head(heads, ray[0], ray[1], _HEAD)
        doubted = _is_doubted(now, votes, weights, ray, _depth(now, same, ray, strip, plain), dark, boost)
        if not (proven or doubted):
            continue
        worn, own = _is_worn(now, heads, strip, plain), _nearest(heads, float(ray[0]), float(ray[1]))
        was = _nearest(old_heads, np.float64(own[1]), np.float64(own[0])) if len(old_heads) else own
        shifted = abs((own[0] - was[0]) * ray[3] + (own[1] - was[1]) * ray[2]) > _LEAST_SHIFT
        proven = proven and not worn
        foreign = doubted and not worn and not _could_be_own(now, own, ray[0], strip, f32((_LIKE_HAIR / boost) ** 2))
        if proven or foreign or (doubted and shifted and (not worn or ray[0] < own[1] + _CHIN * own[2])):
            grounds[count] = PROVEN if proven else FOREIGN if foreign else LEFT
            for side in range(2):
                v, u = _place(ray, (1 - 2 * side) * _STRIP_START, height, width)
                rims[count, side] = v * width + u
            colours[count, 0], colours[count, 1], colours[count, 2] = strip
            count += 1
            for k in range(depth):
                strips[_place(ray, k, height, width)] = 1
    return rims[:count], colours[:count], grounds[:count]
