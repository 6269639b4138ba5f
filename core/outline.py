"""The band round a cut, with the person's colour F and the room's colour B beside each of its cells."""

import math
from typing import NamedTuple

import cv2
import numpy as np

from core.compiled import inline, kernel
from core.config import Config
from core.grid import Box, Grid
from core.perceptron import BATCH
from core.room import Room
from core.scan import marked

f32 = np.float32
u32 = np.uint32
# The rows of `sides`. BEHIND is the remembered room where that is KNOWN, and otherwise the same as BESIDE.
# The kernels of edge.py have them compiled in: after changing them, delete numba's cache.
INSIDE, BEHIND, BESIDE, INSIDE_VARIANCE, BESIDE_VARIANCE, KNOWN, SHARE, ODDS, _ROWS = 0, 3, 6, 9, 10, 11, 12, 13, 14
_BAND_WIDTH = 3.4  # cells over which the softened outline rises from 0 to 1
_IMPURE = 100  # of 255 in the softened outline: a sample so far from its own side has overshot


class Outline(NamedTuple):
    softened: np.ndarray  # (H, W) uint8: the cut's labels, blurred
    band: np.ndarray  # (N,) the flat indices of the cells that are neither 0 nor 255
    neighbours: np.ndarray  # (N, 2) those of the next cell inwards and outwards
    sides: np.ndarray  # (batches, rows, BATCH) float32

    @classmethod
    def of(cls, labels: np.ndarray, odds: np.ndarray, grid: Grid, room: Room, config: Config) -> Outline:
        """`odds` is the data term from which the labels were cut."""
        softened = np.zeros(labels.shape, np.uint8)
        if box := Box.around(labels):
            part = box.grown(5, grid.whole).cells
            cv2.GaussianBlur(labels[part] * np.uint8(255), (5, 5), config.edge_blur, softened[part])
        band = marked(((softened > 0) & (softened < 255)).view(np.uint8).ravel())
        neighbours, sides = np.empty((len(band), 2), u32), np.zeros((-(-len(band) // BATCH), _ROWS, BATCH), f32)
        least_support, depth = f32(config.edge_support / max(room.trust, 1e-3)), f32(config.edge_depth)
        outline = cls(softened, band, neighbours, sides)
        _find_sides(odds, grid.colours, room.colours, room.support, least_support, depth, *outline)
        return outline


@inline
def _step(y: f32, x: f32, down: f32, across: f32, distance: f32, shape: tuple[int, ...]) -> tuple[u32, u32]:
    row = min(max(y + down * distance + f32(0.5), f32(0)), f32(shape[0] - 1))
    column = min(max(x + across * distance + f32(0.5), f32(0)), f32(shape[1] - 1))
    return u32(row), u32(column)


@inline
def _sample(
    softened: np.ndarray, colours: np.ndarray, y: f32, x: f32, down: f32, across: f32, distance: f32, pure: int
) -> tuple[f32, f32, f32, f32, u32, u32]:
    """The colour some way along a direction, how much it varies, and where it was found."""
    v, u = _step(y, x, down, across, distance, softened.shape)
    while distance > f32(1) and abs(np.int32(softened[v, u]) - pure) > _IMPURE:  # past a finger or a narrow gap
        distance -= f32(1)
        v, u = _step(y, x, down, across, distance, softened.shape)
    v2, u2 = _step(y, x, down, across, distance + f32(1.2), softened.shape)
    b, g, r = f32(colours[0, v, u]), f32(colours[1, v, u]), f32(colours[2, v, u])
    return b, g, r, (b - colours[0, v2, u2]) ** 2 + (g - colours[1, v2, u2]) ** 2 + (r - colours[2, v2, u2]) ** 2, v, u


@kernel
def _find_sides(
    odds: np.ndarray,
    colours: np.ndarray,
    room: np.ndarray,
    support: np.ndarray,
    least_support: f32,
    depth: f32,
    softened: np.ndarray,
    band: np.ndarray,
    neighbours: np.ndarray,
    sides: np.ndarray,
) -> None:
    height, width = softened.shape
    for slot in range(len(band)):
        y, x = divmod(u32(band[slot]), u32(width))
        batch, n = divmod(u32(slot), u32(BATCH))
        share = f32(softened[y, x]) * f32(1 / 255)
        across = f32(softened[y, min(int(x) + 1, width - 1)]) - f32(softened[y, max(int(x) - 1, 0)])
        down = f32(softened[min(int(y) + 1, height - 1), x]) - f32(softened[max(int(y) - 1, 0), x])
        length = f32(math.sqrt(across * across + down * down + f32(1e-3)))
        across, down, inside = across / length, down / length, (share - f32(0.5)) * f32(_BAND_WIDTH)
        for side in range(2):
            v, u = _step(f32(y), f32(x), down, across, f32(1 - 2 * side), softened.shape)
            neighbours[slot, side] = v * width + u
        b, g, r, variance, _, _ = _sample(softened, colours, f32(y), f32(x), down, across, depth - inside, 255)
        sides[batch, INSIDE, n], sides[batch, INSIDE + 1, n], sides[batch, INSIDE + 2, n] = b, g, r
        sides[batch, INSIDE_VARIANCE, n] = variance
        b, g, r, variance, v, u = _sample(softened, colours, f32(y), f32(x), -down, -across, depth + inside, 0)
        sides[batch, BESIDE, n], sides[batch, BESIDE + 1, n], sides[batch, BESIDE + 2, n] = b, g, r
        sides[batch, BESIDE_VARIANCE, n] = variance
        known = support[y, x] > least_support
        if known:  # but for the person's shadow, which is the same as on the sample beside it
            shade = (b + g + r + f32(5)) / (room[0, v, u] + room[1, v, u] + room[2, v, u] + f32(5))
            shade = min(max(shade, f32(0.7)), f32(1.4)) if support[v, u] > least_support else f32(1)
            b, g, r = shade * room[0, y, x], shade * room[1, y, x], shade * room[2, y, x]
        sides[batch, BEHIND, n], sides[batch, BEHIND + 1, n], sides[batch, BEHIND + 2, n] = b, g, r
        sides[batch, KNOWN, n], sides[batch, SHARE, n], sides[batch, ODDS, n] = known, share, odds[y, x]
