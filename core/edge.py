"""From the cut's hard outline to a soft one: alpha in a narrow band, from I = alpha F + (1 - alpha) B.

A perceptron decides how far to trust that equation, the cut and the frame before. After changing a clue, train anew
with packaging/training.
"""

from typing import NamedTuple

import numpy as np

from core.compiled import Numbers, kernel, zeroed
from core.config import Config
from core.grid import Grid
from core.memory import Memory
from core.mixing import colour, dot, limited, minus, soft, unmix
from core.outline import BEHIND, BESIDE, BESIDE_VARIANCE, INSIDE, INSIDE_VARIANCE, KNOWN, ODDS, SHARE, Outline
from core.perceptron import BATCH, Perceptron

f32 = np.float32
u32 = np.uint32
# The numbers that a band cell holds: alpha = SLOPE . pixel + OFFSET, and the person's and the room's colour there.
# The kernels of composite.py have them compiled in: after changing them, delete numba's cache.
SLOPE, OFFSET, PERSON, ROOM, FIT_SIZE = 0, 3, 4, 7, 10
_CLUES = 24
MATTER = Perceptron("edge", _CLUES)
LAST_SHOWN = 15  # the clue that holds the cell's alpha in the frame before, less a half


class Edge(NamedTuple):
    """The matte on the grid, in a form that can be evaluated at any resolution."""

    softened: np.ndarray  # (H, W) uint8: 0 is room, 255 is person, anything between has a fit
    slots: np.ndarray  # (H, W) int32: such a cell's row in `fits`
    fits: np.ndarray  # (N, FIT_SIZE) float32
    alphas: np.ndarray  # (N,) float32, for the cells of the outline's band
    colours: np.ndarray  # of the grid that it was fitted to

    @classmethod
    def like(cls, softened: np.ndarray, count: int, grid: Grid) -> Edge:
        """With room for so many fits."""
        slots, fits = np.empty(softened.shape, np.int32), np.zeros((count, FIT_SIZE), f32)
        return cls(softened.copy(), slots, fits, np.empty(count, f32), grid.colours)

    @classmethod
    def blurred(cls, outline: Outline, grid: Grid) -> Edge:
        """Alphas without fits, to stand for the frame before a first one. Hard labels would leave their steps in it."""
        edge = cls.like(outline.softened, len(outline.band), grid)
        edge.slots.put(outline.band, np.arange(len(outline.band)))
        edge.alphas[:] = outline.softened.take(outline.band) / 255
        return edge


def refine(
    grid: Grid, outline: Outline, last: Edge, memory: Memory, config: Config, coasting: bool, hidden: np.ndarray
) -> Edge:
    """`last` is the edge of the frame before. Cells whose flat indices are `hidden` get no alpha."""
    softened, band, neighbours, sides = outline
    clues, slopes = MATTER.blank(band), np.empty((len(sides), 4, BATCH), f32)
    noise = f32(config.edge_noise**2 + config.edge_sensor_noise * memory.noise)
    remembered = (memory.likeness, last.softened, last.slots, last.alphas, last.colours)
    _describe(config.numbers, band, neighbours, sides, grid.colours, *remembered, noise, coasting, clues, slopes)
    edge, estimates = Edge.like(softened, len(band), grid), MATTER(clues, band)
    if len(hidden):
        estimates[np.isin(band, hidden, kind="table")] = 0
    _fit(band, sides, estimates, slopes, f32(config.edge_clip), *edge[:4])
    return edge


@kernel
def _describe(
    numbers: Numbers,
    band: np.ndarray,
    neighbours: np.ndarray,
    sides: np.ndarray,
    colours: np.ndarray,
    likeness: np.ndarray,
    last_softened: np.ndarray,
    last_slots: np.ndarray,
    last_alphas: np.ndarray,
    last_colours: np.ndarray,
    noise: f32,
    coasting: bool,
    clues: np.ndarray,
    slopes: np.ndarray,
) -> None:
    """Fill `clues`, each of about unit size, and `slopes`: how alpha follows a pixel's colour within its cell."""
    config = numbers[0]
    one, half, width = f32(1), f32(0.5), u32(likeness.shape[1])
    texture, misfit, detail = config.edge_texture, config.edge_misfit, config.edge_detail**2
    now, before, taken = colours.reshape(3, -1), last_colours.reshape(3, -1), zeroed(np.empty((14, BATCH), f32))
    out, slope = np.empty((_CLUES, BATCH), f32), np.empty((4, BATCH), f32)
    for batch in range(len(sides)):
        for n in range(min(BATCH, len(band) - batch * BATCH)):
            slot = u32(batch * BATCH + n)
            i, inner, outer = u32(band[slot]), neighbours[slot, 0], neighbours[slot, 1]
            for channel in range(3):
                taken[channel, n], taken[3 + channel, n] = now[channel, i], before[channel, i]
                taken[6 + channel, n], taken[9 + channel, n] = now[channel, inner], now[channel, outer]
            y, x = divmod(i, width)
            shown = last_softened[y, x]
            taken[12, n] = last_alphas[u32(last_slots[y, x])] if 0 < shown < 255 else f32(shown > 0)
            taken[13, n] = likeness[y, x]
        side = sides[batch]
        for n in range(BATCH):
            seen, person, room = colour(taken, 0, n), colour(side, INSIDE, n), colour(side, BEHIND, n)
            share, known, line = side[SHARE, n], side[KNOWN, n], minus(person, room)
            alpha, contrast, off_line = unmix(seen, person, room, noise)
            spread = share * side[INSIDE_VARIANCE, n] + (one - share) * (one - known) * side[BESIDE_VARIANCE, n]
            variance = noise + texture * spread + misfit * off_line
            gain = one / (contrast + variance / (detail * f32(4) * share * (one - share) + f32(1e-6)))
            slope[0, n], slope[1, n], slope[2, n] = gain * line[0], gain * line[1], gain * line[2]
            slope[3, n] = gain * dot(line, seen)

            clarity, beside = soft(contrast, f32(6) * variance), colour(side, BESIDE, n)
            out[0, n], out[1, n], out[2, n] = share - half, soft(side[ODDS, n], f32(3)), known
            out[3, n], out[4, n], out[5, n] = alpha, clarity, alpha * clarity
            out[6, n], out[7, n] = soft(contrast, f32(8) * noise), soft(off_line, noise)
            out[8, n] = soft(side[INSIDE_VARIANCE, n], noise + f32(0.1) * contrast)
            out[9, n] = soft(side[BESIDE_VARIANCE, n], noise + f32(0.1) * contrast)
            from_room, from_person = minus(seen, room), minus(seen, person)
            out[10, n] = known * (f32(0.7) - soft(dot(from_room, from_room), noise))
            out[11, n], out[12, n] = (
                one - soft(dot(from_person, from_person), noise),
                unmix(seen, person, beside, noise)[0],
            )
            out[13, n] = unmix(colour(taken, 6, n), person, room, noise)[0]
            out[14, n] = unmix(colour(taken, 9, n), person, beside, noise)[0]
            out[19, n], out[21, n] = out[13, n] * clarity, out[14, n] * clarity
            change, shown = minus(seen, colour(taken, 3, n)), taken[12, n] - half
            stillness = one - soft(dot(change, change), noise)
            out[LAST_SHOWN, n], out[16, n], out[17, n] = shown, stillness, (shown - out[0, n]) * stillness
            out[18, n], out[20, n] = limited(dot(line, change) / (contrast + noise)), taken[13, n]
            out[22, n], out[23, n] = coasting, soft(noise, f32(60))
        for row in range(_CLUES):
            for n in range(BATCH):
                clues[batch, row, n] = out[row, n]
        for row in range(4):
            for n in range(BATCH):
                slopes[batch, row, n] = slope[row, n]


@kernel
def _fit(
    band: np.ndarray,
    sides: np.ndarray,
    estimates: np.ndarray,
    slopes: np.ndarray,
    clip: f32,
    softened: np.ndarray,
    slots: np.ndarray,
    fits: np.ndarray,
    alphas: np.ndarray,
) -> None:
    stretch = f32(1) / (f32(1) - f32(2) * clip)  # so that noise leaves no haze beside the edge
    shares, places = softened.reshape(-1), slots.reshape(-1)
    for slot in range(len(band)):
        i, alpha = u32(band[slot]), min(max(estimates[slot], f32(0)), f32(1))
        batch, n = divmod(u32(slot), u32(BATCH))
        alphas[slot], places[i], share = alpha, slot, sides[batch, SHARE, n]
        if (alpha < clip and share < f32(0.25)) or (alpha > f32(1) - clip and share > f32(0.85)):
            shares[i] = 255 if share > f32(0.5) else 0  # pure after all, so it costs nothing at full resolution
            continue
        fits[slot, OFFSET] = (alpha - clip - slopes[batch, 3, n]) * stretch
        for channel in range(3):
            fits[slot, SLOPE + channel] = slopes[batch, channel, n] * stretch
            fits[slot, PERSON + channel] = sides[batch, INSIDE + channel, n]
            fits[slot, ROOM + channel] = sides[batch, BEHIND + channel, n]
