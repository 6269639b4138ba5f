"""The arithmetic of I = alpha F + (1 - alpha) B, for the kernels of other files.

They have it compiled in: after changing it, delete numba's cache.
"""

import numpy as np

from core.compiled import inline

f32 = np.float32
Colour = tuple[f32, f32, f32]


@inline
def colour(rows: np.ndarray, first: int, n: int) -> Colour:
    return rows[first, n], rows[first + 1, n], rows[first + 2, n]


@inline
def cell_colour(planes: np.ndarray, y: int, x: int) -> Colour:
    return f32(planes[0, y, x]), f32(planes[1, y, x]), f32(planes[2, y, x])


@inline
def byte_of(word: np.uint32, place: int) -> f32:
    return f32(np.int32((word >> np.uint32(8 * place)) & np.uint32(255)))


@inline
def unpacked(word: np.uint32) -> Colour:
    """From the low byte up."""
    return byte_of(word, 0), byte_of(word, 1), byte_of(word, 2)


@inline
def minus(left: Colour, right: Colour) -> Colour:
    return left[0] - right[0], left[1] - right[1], left[2] - right[2]


@inline
def times(left: Colour, right: Colour) -> Colour:
    return left[0] * right[0], left[1] * right[1], left[2] * right[2]


@inline
def dot(left: Colour, right: Colour) -> f32:
    return left[0] * right[0] + left[1] * right[1] + left[2] * right[2]


@inline
def apart(left: Colour, right: Colour) -> f32:
    """The square of their distance."""
    step = minus(left, right)
    return dot(step, step)


@inline
def apart_in_any_light(seen: Colour, own: Colour, darkest: f32, brightest: f32) -> f32:
    """The same, from whichever shade of `own` is nearest."""
    shade = min(max(dot(seen, own) / (dot(own, own) + f32(1)), darkest), brightest)
    return apart(seen, (shade * own[0], shade * own[1], shade * own[2]))


@inline
def soft(value: f32, knee: f32) -> f32:
    """From -1 to 1, and a half at the knee."""
    return value / (abs(value) + knee)


@inline
def limited(value: f32) -> f32:
    return min(max(value, f32(-1.5)), f32(1.5))


@inline
def unmix(seen: Colour, person: Colour, room: Colour, noise: f32) -> tuple[f32, f32, f32]:
    """2 alpha - 1, shrunk where it is uncertain; the square of F - B; and that of I's distance from their line."""
    line, offset = minus(person, room), minus(seen, room)
    contrast, along = dot(line, line), dot(line, offset)
    off_line = max(dot(offset, offset) - along * along / (contrast + f32(1)), f32(0))
    return limited((f32(2) * along - contrast) / (contrast + noise + off_line)), contrast, off_line
