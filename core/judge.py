"""The cut's data term in `auto`: a perceptron weighs a cell's evidence with that of three rings of cells round it.

No clue is a colour, only how colours compare. Nor is the last matte one: a judge that is told its own last verdict
learns to repeat it, mistakes included. After changing a clue, train anew with packaging/training.
"""

import numpy as np

from core.compiled import inline, kernel, zeroed
from core.evidence import Evidence
from core.grid import Grid
from core.memory import Memory
from core.mixing import Colour, byte_of, colour, dot, minus, soft, unmix, unpacked
from core.perceptron import BATCH, Perceptron
from core.room import Room

f32 = np.float32
u32 = np.uint32
i32 = np.int32
_OWN, _OF_RING, _RINGS, _OF_MIXING = 15, 9, 3, 6
JUDGE = Perceptron("judge", _OWN + _RINGS * _OF_RING + _OF_MIXING)
TOTAL, _KNOWN = 5, 8  # the clues for the plain sum of the evidence, and for how well the room there is known
_STEPS = ((1, 1), (3, 2), (7, 5))  # for each ring, the step to its four straight and to its four diagonal cells
_SAY = (0.1, 1.0, 0.25)  # that each ring has in the person's and the room's colour
_LIMIT = 8  # log-odds


def judge(
    cells: np.ndarray, colour_odds: np.ndarray, grid: Grid, evidence: Evidence, memory: Memory, room: Room
) -> np.ndarray:
    """The log-odds that cells, given by flat index, show a person. `colour_odds` are the mixtures', weighted."""
    words, clues = np.empty((2, grid.height, grid.width), u32), JUDGE.blank(cells)
    _pack(
        grid.colours, room.colours, room.light, evidence.total, evidence.belief, room.evidence, memory.likeness, words
    )
    own = (memory.weights, memory.flow.backward, room.colours, room.support, room.difference, room.restlessness)
    _describe(cells, colour_odds, words, *own, room.light, grid.boost, memory.noise, room.trust, evidence.speed, clues)
    return JUDGE(clues, cells)


@inline
def _byte(value: f32, place: int) -> u32:
    """From -1 to 1."""
    return u32(i32(min(max(value, f32(-1)), f32(1)) * f32(127) + f32(127.5)) << i32(8 * place))


@inline
def _signed(word: u32, place: int) -> f32:
    return byte_of(word, place) * f32(1 / 127) - f32(1)


@kernel
def _pack(
    colours: np.ndarray,
    room: np.ndarray,
    light: np.ndarray,
    total: np.ndarray,
    belief: np.ndarray,
    novelty: np.ndarray,
    likeness: np.ndarray,
    words: np.ndarray,
) -> None:
    """All that a neighbour tells, in two loads: B, G, R, total; and belief, novelty, likeness, shade."""
    height, width = total.shape
    scale, light_b, light_g, light_r = f32(1 / _LIMIT), light[0], light[1], light[2]
    for y in range(height):
        for x in range(width):
            seen = u32(colours[0, y, x]) | u32(colours[1, y, x]) << u32(8) | u32(colours[2, y, x]) << u32(16)
            words[0, y, x] = seen | _byte(scale * total[y, x], 3)
        for x in range(width):
            now = f32(colours[0, y, x]) + f32(colours[1, y, x]) + f32(colours[2, y, x]) + f32(20)
            then = light_b * room[0, y, x] + light_g * room[1, y, x] + light_r * room[2, y, x] + f32(20)
            odds = _byte(scale * belief[y, x], 0) | _byte(scale * novelty[y, x], 1)
            words[1, y, x] = odds | _byte(likeness[y, x], 2) | _byte(f32(3) * (now - then) / (now + then), 3)


@inline
def _hear(own: np.ndarray, other: np.ndarray, tolerance: f32, say: f32, sums: np.ndarray, sides: np.ndarray) -> None:
    """Add one neighbour of each cell to its ring's sums, and to the weighted colour of the side that it is on."""
    for n in range(BATCH):
        step = minus(unpacked(other[0, n]), unpacked(own[0, n]))
        alike = (tolerance / (tolerance + dot(step, step))) ** 2
        total, novelty = _signed(other[0, n], 3), _signed(other[1, n], 1)
        sums[0, n] += alike
        sums[1, n] += alike * total
        sums[2, n] += alike * novelty
        sums[3, n] += total
        sums[4, n] += max(novelty, f32(0))
        sums[5, n] += min(novelty, f32(0))
        sums[6, n] += _signed(other[1, n], 0)
        sums[7, n] += _signed(other[1, n], 2)
        sums[8, n] += min(
            abs(byte_of(other[1, n], 3) - byte_of(own[1, n], 3)) * f32(1 / 24), f32(1)
        )  # a shadow is even
        person, room = say * max(total, f32(0)) ** 2, say * min(total, f32(0)) ** 2
        for channel in range(3):
            sides[channel, n] += person * step[channel]
            sides[4 + channel, n] += room * step[channel]
        sides[3, n] += person
        sides[7, n] += room


@inline
def _side(sides: np.ndarray, first: int, n: int) -> Colour:
    mean = f32(1) / (sides[first + 3, n] + f32(0.01))
    return sides[first, n] * mean, sides[first + 1, n] * mean, sides[first + 2, n] * mean


@inline
def _note_mix(out: np.ndarray, first: int, n: int, person: Colour, room: Colour, noise: f32) -> None:
    """Both colours are relative to the cell's own."""
    out[first, n], contrast, off_line = unmix((f32(0), f32(0), f32(0)), person, room, noise)
    out[first + 1, n], out[first + 2, n] = soft(contrast, f32(8) * noise), soft(off_line, noise + f32(0.1) * contrast)


@kernel
def _describe(
    cells: np.ndarray,
    colour_odds: np.ndarray,
    words: np.ndarray,
    weights: np.ndarray,
    flow: np.ndarray,
    room: np.ndarray,
    support: np.ndarray,
    difference: np.ndarray,
    restlessness: np.ndarray,
    light: np.ndarray,
    boost: float,
    noise: float,
    trust: float,
    speed: float,
    clues: np.ndarray,
) -> None:
    """Fill `clues`, each of about unit size. Scattered reads come first, so that the arithmetic vectorises."""
    _, height, width = words.shape
    flat, tolerance = words.reshape(2, -1), f32(150 / boost**2 + 2 * noise)
    out, plate = (
        zeroed(np.empty((_OWN + _RINGS * _OF_RING + _OF_MIXING, BATCH), f32)),
        zeroed(np.empty((3, BATCH), f32)),
    )
    sums, sides = np.empty((_OF_RING, BATCH), f32), np.empty((8, BATCH), f32)
    ys, xs, places = zeroed(np.empty(BATCH, i32)), zeroed(np.empty(BATCH, i32)), zeroed(np.empty(BATCH, u32))
    own, other = zeroed(np.empty((2, BATCH), u32)), zeroed(np.empty((2, BATCH), u32))
    for batch in range(len(clues)):
        for n in range(min(BATCH, len(cells) - batch * BATCH)):
            slot = u32(batch * BATCH + n)
            y, x = divmod(u32(cells[slot]), u32(width))
            ys[n], xs[n], own[0, n], own[1, n] = y, x, words[0, y, x], words[1, y, x]
            for channel in range(3):
                plate[channel, n] = room[channel, y, x] * light[channel]
            out[0, n], out[1, n], out[2, n] = colour_odds[slot], weights[y, x], restlessness[y, x]
            out[3, n] = abs(flow[y >> 1, x >> 1, 0]) + abs(flow[y >> 1, x >> 1, 1])
            out[4, n], out[_KNOWN, n] = difference[y, x], support[y, x] * f32(trust)
        for n in range(BATCH):
            out[0, n], out[1, n], out[2, n] = (
                soft(out[0, n], f32(3)),
                soft(out[1, n], f32(0.7)),
                soft(out[2, n], f32(4)),
            )
            out[3, n], out[4, n] = soft(out[3, n], f32(0.7)), soft(out[4, n], f32(1.5))
            out[TOTAL, n], out[6, n], out[7, n] = _signed(own[0, n], 3), _signed(own[1, n], 0), _signed(own[1, n], 1)
            out[9, n], out[10, n] = _signed(own[1, n], 2), _signed(own[1, n], 3)
            out[11, n], out[12, n], out[13, n] = soft(f32(noise * boost**2), f32(30)), trust, soft(f32(speed), f32(1.5))
            out[14, n] = soft(f32(height - ys[n]), f32(15))  # the networks miss shoulders at the bottom

        zeroed(sides)
        for ring in range(_RINGS):
            zeroed(sums)
            for down, across in ((-1, -1), (-1, 0), (-1, 1), (0, -1), (0, 1), (1, -1), (1, 0), (1, 1)):
                step = _STEPS[ring][abs(down * across)]
                for n in range(BATCH):
                    row = min(max(i32(ys[n] + step * down), i32(0)), i32(height - 1))
                    places[n] = row * i32(width) + min(max(i32(xs[n] + step * across), i32(0)), i32(width - 1))
                for n in range(BATCH):
                    other[0, n], other[1, n] = flat[0, places[n]], flat[1, places[n]]
                _hear(own, other, tolerance, f32(_SAY[ring]), sums, sides)
            for clue in range(_OF_RING):
                for n in range(BATCH):  # two of the sums are over the neighbours of like colour
                    count = sums[0, n] + f32(0.3) if 0 < clue < 3 else f32(8)
                    out[_OWN + ring * _OF_RING + clue, n] = sums[clue, n] / count

        first = _OWN + _RINGS * _OF_RING
        for n in range(BATCH):
            person, remembered = _side(sides, 0, n), minus(colour(plate, 0, n), unpacked(own[0, n]))
            _note_mix(out, first, n, person, _side(sides, 4, n), f32(0.3) * tolerance)
            _note_mix(out, first + 3, n, person, remembered, f32(0.3) * tolerance)
        for clue in range(len(out)):
            for n in range(BATCH):
                clues[batch, clue, n] = out[clue, n]
