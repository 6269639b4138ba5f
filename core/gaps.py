"""Gaps that are too narrow for the cut, as between an arm and the body.

Along a row, a gap is a valley: a floor of the room's colour between two steep, level rims that are alike. So is a
stripe on a sleeve, and a valley counts only if the networks doubt it or it runs on from one that they do.
"""

import math

import numpy as np

from core.compiled import inline, kernel
from core.edge import FIT_SIZE
from core.grid import Grid
from core.memory import Memory
from core.mixing import Colour, apart, apart_in_any_light, cell_colour
from core.room import KNOWN, Room
from core.touch_up import Arrays, TouchUp, laid, lay, mix, trust_in

f32 = np.float32
_SHOULDERS, _CHEST, _ARM = 1.0, 0.6, 2.0  # face sizes: below a face, to each side of a tie, and across an arm
_WIDEST, _MOST_MIXED = 5, 2  # cells from the floor to a rim, and on the slope between them
_RISE, _LEVEL = 30, 0.2  # levels at which the floor ends, and how uneven a rim may be as a share of its height
_MOST_FOLDS = 3  # rows on end without level rims, across which a gap runs on
_INSIDE, _LEAST_WEIGHT = 128, 0.2  # of the softened outline, and of votes
_DARKEST, _BRIGHTEST = 0.35, 1.5  # a fold's shadow and its highlight
_PURE = 0.3  # a floor this near to the room is the room, in the person's shadow
# Each pair runs from no trust in a valley to full trust. The last three are shares of the contrast.
_BELIEF, _CLARITY = (2.5, 1.8), (70.0, 95.0)  # log-odds; levels between the room and any shade of a rim
_UNLIKE, _SURE_FLOOR, _FLOOR = (1.0, 0.75), (0.35, 0.25), (0.7, 0.6)  # between the rims; between floor and room


def open_gaps(
    touch_up: TouchUp, shares: np.ndarray, kept: np.ndarray, heads: np.ndarray, grid: Grid, memory: Memory, room: Room
) -> None:
    """`shares` is the softened outline, and `kept` marks what Keep strokes claim."""
    maps = (shares, kept, memory.votes, memory.weights, room.colours, room.support)
    _open(heads, grid.colours, grid.boost, *maps, tuple(touch_up))


@inline
def _beside(shares: np.ndarray, y: int, x: int, reach: int) -> int:
    """The nearest column outside the outline, or -1."""
    for k in range(2 * reach):
        u = x + (k // 2 if k % 2 else -k // 2)
        if 0 <= u < shares.shape[1] and shares[y, u] == 0:
            return u
    return -1


@inline
def _rim(colours: np.ndarray, y: int, x: int, step: int) -> int:
    """Its column, or -1."""
    floor, mixed = cell_colour(colours, y, x), 0
    for u in range(x + step, x + (_WIDEST + 1) * step, step):
        if mixed > _MOST_MIXED or not 2 <= u < colours.shape[2] - 2:
            break
        seen = cell_colour(colours, y, u)
        height = apart(seen, floor)
        if height > _RISE**2:
            near = apart(seen, cell_colour(colours, y, u + step))
            far = apart(seen, cell_colour(colours, y, u + 2 * step))
            if max(near, f32(0.5) * far) < _LEVEL**2 * height:
                return u
            mixed += 1
    return -1


@inline
def _lowest(colours: np.ndarray, y: int, x: int, room: Colour) -> int:
    """Of a column and its two neighbours, the one that is most like the room."""
    best = x
    for u in range(x - 1, x + 2):
        if apart(cell_colour(colours, y, u), room) < apart(cell_colour(colours, y, best), room):
            best = u
    return best


@inline
def _clarity(rim: Colour, room: Colour) -> float:
    return math.sqrt(apart_in_any_light(room, rim, f32(_DARKEST), f32(_BRIGHTEST)))


@inline
def _mark_doubted(
    shares: np.ndarray, votes: np.ndarray, weights: np.ndarray, heads: np.ndarray, doubted: np.ndarray
) -> None:
    """In one row: the cells between two that are shown, which the networks doubt, and which are on no chest."""
    here, after = shares[_WIDEST:], shares[2 * _WIDEST :]
    sums, heard, marks = votes[_WIDEST:], weights[_WIDEST:], doubted[_WIDEST:]
    for i in range(len(after)):
        between = (min(shares[i], after[i]) >= _INSIDE) & (here[i] > 0)
        marks[i] = between & (heard[i] > f32(_LEAST_WEIGHT)) & (sums[i] < f32(_BELIEF[0]) * heard[i])
    for head in range(len(heads)):
        middle, half = heads[head, 0], _CHEST * heads[head, 2]
        for i in range(max(int(middle - half), 0), min(int(middle + half) + 1, len(doubted))):
            doubted[i] = 0


@inline
def _follow(
    rows: range,
    column: int,
    room: Colour,
    trust: f32,
    boost: float,
    colours: np.ndarray,
    shares: np.ndarray,
    kept: np.ndarray,
    fit: np.ndarray,
    touch_up: Arrays,
) -> None:
    """Open a valley that starts in the first of the rows, for as long as it can be trusted."""
    x, left, right, folds = column, -1, -1, _MOST_FOLDS
    one = other = room
    for y in rows:
        x = _lowest(colours, y, x, room)
        first, last = _rim(colours, y, x, -1), _rim(colours, y, x, 1)
        if min(first, last) >= 0 and min(shares[y, first], shares[y, last]) >= _INSIDE:
            left, right, folds = first, last, 0
            one, other = cell_colour(colours, y, left), cell_colour(colours, y, right)
        else:
            folds += 1
        if folds > _MOST_FOLDS or not left < x < right or kept[y, x] or (y == rows.start and x != column):
            return
        floor = cell_colour(colours, y, x)
        contrast = math.sqrt(min(apart(one, room), apart(other, room))) + 1
        unlike, depth = math.sqrt(apart(one, other)) / contrast, math.sqrt(apart(floor, room)) / contrast
        clarity = min(_clarity(one, room), _clarity(other, room)) * boost
        own = trust_in(clarity, _CLARITY) * trust_in(unlike, _UNLIKE)
        trust = min(trust, own * trust_in(depth, _SURE_FLOOR if y == rows.start or folds else _FLOOR))
        if trust == 0:
            return
        for u in range(left, right + 1):
            mix(one if u < x else other, floor if depth < _PURE else room, fit)
            lay(fit, trust, y, u, touch_up)


@kernel
def _open(
    heads: np.ndarray,
    colours: np.ndarray,
    boost: float,
    shares: np.ndarray,
    kept: np.ndarray,
    votes: np.ndarray,
    weights: np.ndarray,
    remembered: np.ndarray,
    support: np.ndarray,
    touch_up: Arrays,
) -> None:
    (height, width), fit = shares.shape, np.empty(FIT_SIZE, f32)
    top, reach, doubted = height, 0, np.empty(width, np.uint8)
    for head in range(len(heads)):
        top, reach = min(top, int(heads[head, 1] + _SHOULDERS * heads[head, 2])), max(reach, int(_ARM * heads[head, 2]))
    for row in range(top + top % 2, height, 2):
        _mark_doubted(shares[row], votes[row], weights[row], heads, doubted)
        for column in range(_WIDEST, width - _WIDEST):
            if not doubted[column]:
                continue
            doubt = trust_in(votes[row, column] / weights[row, column], _BELIEF)
            if laid(row, column, touch_up) >= doubt:
                continue
            known = support[row, column] > KNOWN
            source = column if known else _beside(shares, row, column, reach)  # walls and furniture run level
            if source < 0:
                continue
            room = cell_colour(remembered, row, column) if known else cell_colour(colours, row, source)
            for step in range(-1, 2, 2):
                rows = range(row, top - 1 if step < 0 else height, step)
                _follow(rows, column, room, doubt, boost, colours, shares, kept, fit, touch_up)
