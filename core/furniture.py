"""Chair backs and clocks that the networks take for part of the person. Only motion gives them away."""

import math
from dataclasses import dataclass

import cv2
import numpy as np

from core.compiled import kernel
from core.grid import Grid
from core.heads import as_rows, on_head
from core.memory import Memory
from core.mixing import apart, apart_in_any_light, cell_colour
from core.networks import Face
from core.outline import Outline
from core.rays import PLAIN, cast

f32 = np.float32
_SEARCH_PERIOD, _OLDEST, _PATIENCE = 0.4, 4.0, 10.0  # seconds: of the old picture, and for a piece that is not seen
_PROBATION = 0.3  # seconds for which a new piece must go on keeping still
_FACE = 0.8  # face sizes within which nothing is overruled
_DARKEST = 0.6  # the person's shadow on a piece
_LEAST_RAYS, _MOST_PIECES = 10, 6
_SPREAD = np.ones((7, 7), np.uint8)  # round a piece, for what the person may uncover
_VOTE = -4.0  # log-odds


@dataclass
class _Piece:
    colour: np.ndarray  # (3,)
    cells: np.ndarray  # flat indices of where it may show
    rim: np.ndarray  # (N, 2) those of cells just inside and just outside its own outline
    beyond: np.ndarray  # (3, N) the colours of the latter
    unseen: float = 0.0  # seconds
    age: float = 0.0


class Furniture:
    def __init__(self, grid: Grid) -> None:
        self._old, self._light = grid.colours, np.ones(3, f32)  # and the change of light since
        self._age = self._since_search = 0.0  # seconds
        self._pieces: list[_Piece] = []

    def overrule(self, grid: Grid, memory: Memory, faces: list[Face], gain: np.ndarray, seconds: float) -> None:
        """Replace the votes where a piece shows. One whose outline moves was an arm after all, and is forgotten."""
        self._light *= gain
        self._age, self._since_search = self._age + seconds, self._since_search + seconds
        for piece in self._pieces:
            piece.colour *= gain
            piece.beyond *= gain[:, None]
            tolerance = f32((PLAIN / grid.boost) ** 2 + memory.noise)
            in_place, moved = _check_rim(grid.colours, piece.colour, piece.rim, piece.beyond, tolerance)
            if 3 * moved > len(piece.rim):
                piece.unseen = math.inf
            else:
                piece.unseen = 0.0 if in_place > moved else piece.unseen + seconds
                piece.age += seconds
            if piece.age > _PROBATION and piece.unseen < _PATIENCE:
                _vote(grid.colours, piece.colour, piece.cells, as_rows(faces), tolerance, memory.votes, memory.weights)
        self._pieces = [piece for piece in self._pieces if piece.unseen < _PATIENCE]

    def search(self, grid: Grid, outline: Outline, faces: list[Face], noise: float) -> None:
        """Now and then, look for one more piece. `outline` must be this frame's."""
        if self._since_search < _SEARCH_PERIOD:
            return
        self._since_search = 0.0
        if faces:  # or the clothes are not known
            strips, pictures = np.zeros_like(outline.softened), (grid.colours, self._old, self._light)
            heads = as_rows(faces)
            rims, colours = cast(*pictures, outline.softened, outline.band, heads, grid.boost, noise, strips)
            if len(rims) >= _LEAST_RAYS:
                self._add(grid, outline.softened, strips, rims, colours)
        if self._age > _OLDEST:
            self._old, self._light[:], self._age = grid.colours, 1, 0.0

    def _add(self, grid: Grid, shown: np.ndarray, strips: np.ndarray, rims: np.ndarray, colours: np.ndarray) -> None:
        """A piece is what is shown, joined to the strips, of about their colour, and unchanged."""
        colour, plain = np.median(colours, 0), PLAIN / grid.boost
        alike = np.abs(grid.colours - colour[:, None, None]).max(0) < plain
        unchanged = np.abs(grid.colours - self._old * self._light[:, None, None]).max(0) < plain
        _, names = cv2.connectedComponents(cv2.dilate(strips | (alike & unchanged & (shown > 0)), _SPREAD))
        largest = np.bincount(names.take(rims[:, 0])).argmax()
        rim = rims[(names.take(rims[:, 0]) == largest) & (np.abs(colours - colour).max(1) < plain)]
        if len(rim) >= _LEAST_RAYS:
            cells = np.flatnonzero(names == largest)
            self._pieces = [
                *self._pieces[1 - _MOST_PIECES :],
                _Piece(colour, cells, rim, grid.samples(rim[:, 1].copy())[2:]),
            ]


@kernel
def _check_rim(
    colours: np.ndarray, colour: np.ndarray, rim: np.ndarray, beyond: np.ndarray, tolerance: f32
) -> tuple[int, int]:
    """At how many places the outline is as it was, and has moved. The person covers the rest."""
    width, own, in_place, moved = colours.shape[2], (colour[0], colour[1], colour[2]), 0, 0
    for n in range(len(rim)):
        inner = cell_colour(colours, rim[n, 0] // width, rim[n, 0] % width)
        outer = cell_colour(colours, rim[n, 1] // width, rim[n, 1] % width)
        if min(apart(outer, own), apart(inner, (beyond[0, n], beyond[1, n], beyond[2, n]))) < tolerance:
            moved += 1
        elif apart(inner, own) < tolerance:
            in_place += 1
    return in_place, moved


@kernel
def _vote(
    colours: np.ndarray,
    colour: np.ndarray,
    cells: np.ndarray,
    heads: np.ndarray,
    tolerance: f32,
    votes: np.ndarray,
    weights: np.ndarray,
) -> None:
    own = (colour[0], colour[1], colour[2])
    for cell in cells:
        y, x = divmod(cell, votes.shape[1])
        alike = apart_in_any_light(cell_colour(colours, y, x), own, f32(_DARKEST), f32(1)) < tolerance
        if alike and not on_head(heads, y, x, _FACE):
            votes[y, x], weights[y, x] = _VOTE, 1
