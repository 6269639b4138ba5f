"""Which colours are the people's and which the room's, wherever they show, as the networks' firm votes tell.

The mixtures cannot say: they learn whatever is shown, so a strip of wall above a shoulder gets a component of its own.
"""

import math

import numpy as np

from core.compiled import inline, kernel, zeroed
from core.evidence import DECIDED, Evidence
from core.grid import Box, Grid
from core.heads import as_rows, on_head
from core.memory import Memory
from core.networks import Face
from core.rays import SURE
from core.room import NOVEL, Room

f32 = np.float32
_BINS, _BIN_LEVELS, _STRIDE = 22, 12, 3  # for each channel; the last, in cells between samples
_PERIOD, _LONGEST_PERIOD = 0.2, 0.7  # seconds between counts
_LEAST_SAMPLES = 50
_RARE, _COMMONER = 0.04, 2.0  # a colour is the room's under this share of the people, and so much more of the room
_OF_ROOM, _OF_PEOPLE = 1, 2
_LEAST_WEIGHT, _SHOWN, _ROOM_VOTE = 0.3, 0.99, -2.0
_DOUBTED, _DISCOUNT = 3.75, 3.0  # log-odds
_RIM = 10  # cells along a row, from the outline
_BROW, _WAIST = 0.5, 2.0  # face sizes above a face, and below it
_ENOUGH = 3  # cells of a column to count as a part of someone
_HEAD = 0.7  # face sizes from the middle of a face


class Palette:
    def __init__(self) -> None:
        self._owners = np.zeros(_BINS**3, np.uint8)
        self._scale, self._age = f32(0), math.inf  # bins a level, and seconds

    def follow(self, grid: Grid, memory: Memory, gain: np.ndarray, seconds: float, busy: bool) -> None:
        """Follow the light, and now and then take the colours anew: if possible, not in a `busy` frame."""
        self._scale /= f32(gain[1])
        self._age += seconds
        if self._age < (_LONGEST_PERIOD if busy else _PERIOD):
            return
        self._scale, counts = f32(grid.brightening / _BIN_LEVELS), np.zeros((2, _BINS**3), f32)
        totals = _count(grid.colours, self._scale, memory.votes, memory.weights, memory.alpha, counts)
        self._owners[:] = 0
        if min(totals) >= _LEAST_SAMPLES:
            for step in (1, _BINS, _BINS**2):  # a blur along each channel; the outermost bins hardly ever meet
                half = counts * 0.5
                counts[:, step:] += half[:, :-step]
                counts[:, :-step] += half[:, step:]
            people, room = counts[0] / totals[0], counts[1] / totals[1]
            self._owners[people > room] = _OF_PEOPLE
            self._owners[(people < _RARE) & (room > _COMMONER * people)] = _OF_ROOM
            self._age = 0.0

    def reopen(self, grid: Grid, evidence: Evidence, memory: Memory, room: Room, faces: list[Face], box: Box) -> None:
        """Leave doubted cells of the room's colours to the judge, if they lie just inside the outline, within `box`.

        When someone moves away from an edge in the room, the outline can stay on it. It then seems calm, and the wall
        that comes into view inside it would keep the person's label. Above the brow it may be a hat.
        """
        brow = min((int(face.y - _BROW * face.size) for face in faces), default=box.top)
        maps = (memory.alpha, room.evidence, evidence.belief, evidence.total)
        _reopen(grid.colours, self._scale, self._owners, *box._replace(top=max(brow, box.top)), *maps)

    def discount(self, grid: Grid, evidence: Evidence, memory: Memory, room: Room, faces: list[Face], box: Box) -> None:
        """Believe less in doubted cells of the room's colours that rest on someone's shoulders, within `box`.

        Higher up they may be a hat, and with none of the person below them they may be the shoulder itself.
        With some of the person above them they are shaded skin or a fold, and would become a hole.
        """
        if faces:
            top, bottom = min(face.y for face in faces), max(face.y + _WAIST * face.size for face in faces)
            zone = Box(box.left, int(top), box.right, int(bottom)).grown(0, grid.whole)
            maps = (memory.weights, memory.alpha, room.evidence, evidence.belief, evidence.total)
            _discount(grid.colours, self._scale, self._owners, as_rows(faces), *zone, *maps)


@inline
def _bin(colours: np.ndarray, scale: f32, y: int, x: int) -> int:
    index = 0
    for channel in range(3):
        index = index * _BINS + min(int(colours[channel, y, x] * scale), _BINS - 1)
    return index


@kernel
def _count(
    colours: np.ndarray, scale: f32, votes: np.ndarray, weights: np.ndarray, alpha: np.ndarray, counts: np.ndarray
) -> tuple[int, int]:
    """Add the people's and the room's samples to the two rows of `counts`, and return how many each has."""
    people = room = 0
    for y in range(1, votes.shape[0], _STRIDE):
        for x in range(1, votes.shape[1], _STRIDE):
            weight = weights[y, x]
            if weight > _LEAST_WEIGHT and votes[y, x] > SURE * weight and alpha[y, x] > _SHOWN:
                counts[0, _bin(colours, scale, y, x)] += 1
                people += 1
            elif votes[y, x] < _ROOM_VOTE * weight:
                counts[1, _bin(colours, scale, y, x)] += 1
                room += 1
    return people, room


@kernel
def _reopen(
    colours: np.ndarray,
    scale: f32,
    owners: np.ndarray,
    left: int,
    top: int,
    right: int,
    bottom: int,
    alpha: np.ndarray,
    room: np.ndarray,
    belief: np.ndarray,
    total: np.ndarray,
) -> None:
    last = alpha.shape[1] - 1
    for y in range(top, bottom):
        for x in range(np.uint64(left), np.uint64(right)):
            if total[y, x] == DECIDED and belief[y, x] < _DOUBTED:
                beside = min(alpha[y, max(int(x) - _RIM, 0)], alpha[y, min(int(x) + _RIM, last)])
                if beside < 0.5 and owners[_bin(colours, scale, y, x)] == _OF_ROOM:
                    total[y, x] = belief[y, x] + room[y, x]


@kernel
def _discount(
    colours: np.ndarray,
    scale: f32,
    owners: np.ndarray,
    heads: np.ndarray,
    left: int,
    top: int,
    right: int,
    bottom: int,
    weights: np.ndarray,
    alpha: np.ndarray,
    room: np.ndarray,
    belief: np.ndarray,
    total: np.ndarray,
) -> None:
    width, first, last = belief.shape[1], np.uint64(left), np.uint64(max(left, right))
    below = zeroed(np.empty(width, np.uint8))  # for each column, its cells in the people's colours so far
    shoulder = zeroed(np.empty(width, np.int32))  # and the row by which it has enough of them
    for y in range(bottom - 1, top - 1, -1):
        for x in range(first, last):
            if below[x] < _ENOUGH and belief[y, x] > 0:
                below[x] += alpha[y, x] > _SHOWN and owners[_bin(colours, scale, y, x)] == _OF_PEOPLE
                shoulder[x] = y if below[x] == _ENOUGH else 0

    above = zeroed(np.empty(width, np.int32))  # for each column, the cells left alone since the last one of the room
    for y in range(top, bottom):
        for x in range(first, last):
            if belief[y, x] <= 0:
                above[x] = 0
            elif above[x] < _ENOUGH and y < shoulder[x]:
                doubted = belief[y, x] < _DOUBTED and weights[y, x] > _LEAST_WEIGHT and room[y, x] < NOVEL
                if doubted and owners[_bin(colours, scale, y, x)] == _OF_ROOM and not on_head(heads, y, x, _HEAD):
                    belief[y, x] -= _DISCOUNT
                    total[y, x] = min(total[y, x], belief[y, x] + room[y, x])
                else:
                    above[x] += 1
