"""Chair backs that the networks take for part of the person. Only motion gives them away.

A ray runs inwards from each cell of the outline, now and in a picture some seconds old. It has found furniture if the
outline there has not moved at all, a plain strip lies inside it, and the strip's far side has slid: a sleeve would move
as a whole. A hand that passes a resting arm does not count, because it was not there before.
"""

import math
from dataclasses import dataclass

import cv2
import numpy as np

from core.compiled import inline, kernel
from core.grid import Grid
from core.heads import as_rows, on_head
from core.memory import Memory
from core.mixing import Colour, apart, cell_colour, dot
from core.networks import Face
from core.outline import Outline

f32 = np.float32
_SEARCH_PERIOD, _OLDEST, _PATIENCE = 0.4, 4.0, 10.0  # seconds: of the old picture, and for a piece that is not seen
_LEAST_CONTRAST, _PLAIN, _OTHER = 25, 22, 45  # levels: at the outline, within a strip, and to what slides over it
_STILL = 0.15  # the most that the outline may change, as a share of its contrast
_STRIP_START, _DEEPEST, _MOST_SLIDE = 2, 28, 8  # cells along a ray
_HEAD = 1.2  # face sizes: a head that turns keeps its outline, while its hairline slides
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
            tolerance = f32((_PLAIN / grid.boost) ** 2 + memory.noise)
            in_place, moved = _check_rim(grid.colours, piece.colour, piece.rim, piece.beyond, tolerance)
            if 3 * moved > len(piece.rim):
                piece.unseen = math.inf
            else:
                piece.unseen = 0.0 if in_place > moved else piece.unseen + seconds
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
            rims, colours = _cast(*pictures, outline.softened, outline.band, heads, grid.boost, noise, strips)
            if len(rims) >= _LEAST_RAYS:
                self._add(grid, outline.softened, strips, rims, colours)
        if self._age > _OLDEST:
            self._old, self._light[:], self._age = grid.colours, 1, 0.0

    def _add(self, grid: Grid, shown: np.ndarray, strips: np.ndarray, rims: np.ndarray, colours: np.ndarray) -> None:
        """A piece is what is shown, joined to the strips, of about their colour, and unchanged."""
        colour, plain = np.median(colours, 0), _PLAIN / grid.boost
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


@inline
def _on_ray(planes: np.ndarray, light: Colour, ray: tuple[int, int, float, float], k: int) -> Colour:
    y, x = _place(ray, k, planes.shape[1], planes.shape[2])
    b, g, r = cell_colour(planes, y, x)
    return b * light[0], g * light[1], r * light[2]


@inline
def _place(ray: tuple[int, int, float, float], k: int, height: int, width: int) -> tuple[int, int]:
    y, x, down, across = ray
    return min(max(int(y + k * down + 0.5), 0), height - 1), min(max(int(x + k * across + 0.5), 0), width - 1)


@inline
def _depth(planes: np.ndarray, light: Colour, ray: tuple[int, int, float, float], strip: Colour, other: f32) -> int:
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
        for row in range(3):
            for column in range(-3, 4):
                v, u = _place((int(y + (1 + 0.3 * row) * size), int(x), 0.0, 0.22 * size), column, height, width)
                count += int(apart(cell_colour(colours, v, u), strip) < plain)
    return count > 1


@kernel
def _cast(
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
    plain, other = f32((_PLAIN / boost) ** 2 + noise), f32((_OTHER / boost) ** 2 + noise)
    rims, colours, count = np.empty((len(band), 2), np.intp), np.empty((len(band), 3), f32), 0
    for cell in band:
        y, x = divmod(cell, width)
        if not (80 < softened[y, x] < 175 and 2 <= y < height - 2 and 2 <= x < width - 2):
            continue
        if on_head(heads, y, x, _HEAD):
            continue
        down, across = float(softened[y + 1, x]) - softened[y - 1, x], float(softened[y, x + 1]) - softened[y, x - 1]
        length = math.hypot(down, across) + 1e-3
        ray = (y, x, down / length, across / length)
        strip, change = _on_ray(now, same, ray, _STRIP_START), f32(0)
        contrast = apart(strip, _on_ray(now, same, ray, -_STRIP_START))
        for k in range(-_STRIP_START, _STRIP_START + 1):
            change = max(change, apart(_on_ray(now, same, ray, k), _on_ray(old, light, ray, k)))
        if contrast < (_LEAST_CONTRAST / boost) ** 2 + 10 * noise or change > _STILL**2 * contrast + noise:
            continue
        depth, old_depth = _depth(now, same, ray, strip, other), _depth(old, light, ray, strip, other)
        if not (2 <= abs(depth - old_depth) <= _MOST_SLIDE and max(depth, old_depth) < _DEEPEST):
            continue
        if _depth(now, same, ray, strip, 2 * plain) < depth - 3:  # shading, and no edge
            continue
        slider, old_slider = _on_ray(now, same, ray, depth + 2), _on_ray(old, light, ray, old_depth + 2)
        if 4 * apart(slider, old_slider) < apart(slider, strip) > other and not _is_worn(now, heads, strip, plain):
            for side in range(2):
                v, u = _place(ray, (1 - 2 * side) * _STRIP_START, height, width)
                rims[count, side] = v * width + u
            colours[count, 0], colours[count, 1], colours[count, 2] = strip
            count += 1
            for k in range(depth):
                strips[_place(ray, k, height, width)] = 1
    return rims[:count], colours[:count]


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
        seen = cell_colour(colours, y, x)
        shade = min(max(dot(seen, own) / (dot(own, own) + f32(1)), f32(_DARKEST)), f32(1))
        alike = apart(seen, (shade * own[0], shade * own[1], shade * own[2])) < tolerance
        if alike and not on_head(heads, y, x, _FACE):
            votes[y, x], weights[y, x] = _VOTE, 1
