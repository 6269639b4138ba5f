"""Loose hair, through which the room shows further in than the edge's band reaches.

From the outline of each crown, rays run towards the middle of the head. Where a ray crosses rough cells whose colours
are all mixtures of the room's and of the solid hair's further in, those cells get the alpha of that mixture. Skin, hats
and highlights are smooth or of another colour, and stay as they are.
"""

import math

import numpy as np

from core.compiled import inline, kernel
from core.edge import FIT_SIZE, OFFSET, PERSON, ROOM, SLOPE, Edge
from core.grid import Grid
from core.heads import as_rows
from core.mixing import Colour, apart, cell_colour, colour, dot, minus
from core.networks import Face
from core.outline import BEHIND, Outline
from core.perceptron import BATCH

f32 = np.float32
_MIDDLE, _WIDEST, _LOWEST = 0.2, 1.3, 0.5  # face sizes: the head's middle above the face's, and where the crown ends
_DEPTH, _DEEPEST = 0.22, 16  # of a ray, in face sizes and in cells
_OUTSIDE = 2  # cells before the outline, where a ray starts
_SOLID = 0.9  # alpha
# Each pair runs from no trust in a ray to full trust.
_CONTRAST = (200, 260)  # levels between hair and room
_MISFIT = (0.07, 0.04)  # of the worst cell from their line, as a share of the contrast
_ROUGHNESS = (0.055, 0.08)  # the mean difference in alpha between a cell and its pixels
_ROUGHEST = 0.14  # what one cell may count for
_LENGTH = (0.3, 0.8)  # cells' worth of room inside the outline
_MOST_CELLS = 3000


def loosened(edge: Edge, outline: Outline, grid: Grid, faces: list[Face]) -> Edge:
    """The edge to composite with. It is no basis for the next frame's: its new cells have fits but no `alphas`."""
    if not faces:
        return edge
    softened, slots = edge.softened.copy(), edge.slots  # only slots that `edge` does not use are written
    heads, seen = as_rows(faces), (grid.frame, grid.colours)
    fits = _loosen(heads, *seen, outline.softened, outline.band, outline.sides, softened, slots, edge.fits)
    return edge._replace(softened=softened, fits=fits)


@inline
def _trust(value: float | f32, ends: tuple[float, float]) -> f32:
    return min(max(f32((value - ends[0]) / (ends[1] - ends[0])), f32(0)), f32(1))


@inline
def _roughness(frame: np.ndarray, colours: np.ndarray, y: int, x: int, slope: Colour) -> f32:
    tall, wide = frame.shape[0] / colours.shape[1], frame.shape[1] / colours.shape[2]
    mean, total = cell_colour(colours, y, x), f32(0)
    for down, across in ((0.25, 0.25), (0.25, 0.75), (0.75, 0.25), (0.75, 0.75)):
        v, u = int((y + down) * tall), int((x + across) * wide)
        total += abs(dot(slope, minus((f32(frame[v, u, 0]), f32(frame[v, u, 1]), f32(frame[v, u, 2])), mean)))
    return total / f32(4)


@kernel
def _loosen(
    heads: np.ndarray,
    frame: np.ndarray,
    colours: np.ndarray,
    shares: np.ndarray,
    band: np.ndarray,
    sides: np.ndarray,
    softened: np.ndarray,
    slots: np.ndarray,
    old_fits: np.ndarray,
) -> np.ndarray:
    height, width = shares.shape
    fits, count = np.empty((len(old_fits) + _MOST_CELLS, FIT_SIZE), f32), len(old_fits)
    for slot in range(count):
        for term in range(FIT_SIZE):
            fits[slot, term] = old_fits[slot, term]
    ray, fit = np.empty((_OUTSIDE + _DEEPEST, 2), np.int32), np.empty(FIT_SIZE, f32)
    trusted = np.zeros(len(fits), f32)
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
            end, misfit, roughness, open_length = _OUTSIDE, f32(0), f32(0), f32(0)
            while end < length:
                offset = minus(cell_colour(colours, ray[end, 0], ray[end, 1]), room)
                alpha = dot(slope, offset)
                if alpha > _SOLID and end > _OUTSIDE:
                    break
                misfit = max(misfit, dot(offset, offset) / contrast - max(alpha, f32(0)) ** 2)
                if end > _OUTSIDE + 1:  # any edge is mixed as far as this, and rough at both ends
                    roughness += min(
                        _roughness(frame, colours, ray[end - 1, 0], ray[end - 1, 1], slope), f32(_ROUGHEST)
                    )
                    open_length += 1 - alpha
                end += 1
            trust = _trust(open_length, _LENGTH) * _trust(roughness / max(end - _OUTSIDE - 2, 1), _ROUGHNESS)
            trust *= _trust(math.sqrt(contrast), _CONTRAST) * _trust(math.sqrt(misfit), _MISFIT)
            if trust == 0:
                continue
            fit[OFFSET] = -dot(slope, room) / _SOLID
            for channel in range(3):
                fit[SLOPE + channel], fit[PERSON + channel] = slope[channel] / _SOLID, hair[channel]
                fit[ROOM + channel] = room[channel]
            for k in range(3 * min(end + 1, length)):  # three cells wide, so that no speck is left between two rays
                v, u = ray[k // 3, 0], min(max(ray[k // 3, 1] + k % 3 - 1, 0), width - 1)
                if softened[v, u] == 255 and count < len(fits):
                    softened[v, u], slots[v, u] = 254, count
                    for term in range(FIT_SIZE):
                        fits[count, term] = fit[term] if term >= PERSON else f32(term == OFFSET)
                    count += 1
                own = slots[v, u]
                if 0 < softened[v, u] < 255 and trust > trusted[own]:
                    step, trusted[own] = (trust - trusted[own]) / (1 - trusted[own]), trust
                    for term in range(FIT_SIZE):
                        fits[own, term] += step * (fit[term] - fits[own, term])
    return fits
