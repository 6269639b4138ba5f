"""A desk or a laptop's lid in front of the people, which the networks often take for more of their clothes."""

from itertools import islice

import cv2
import numpy as np

from core.desk_edges import CLEAR, DeskEdge, desk_edges
from core.evidence import DECIDED, Evidence
from core.grid import Box, Grid
from core.heads import as_rows
from core.memory import Memory
from core.networks import Face
from core.piece import FACE, Piece
from core.room import Room

_KEEN_SEARCHES = 5  # after so many in vain, only one in so many is made
_MOST_EDGES = 2  # to look below in one search
_SOME, _MORE_THAN_ARMS = 0.05, 0.5  # shares of what lies below the people that is shown
_LIKE_SKIN, _DARKEST_SKIN, _BRIGHTEST_SKIN = 30, 0.6, 1.6  # levels from a face's colour, in a light between these
_LEVEL, _PLAIN = 12, 0.7  # levels from the surface's usual colour, and the share of it that must be so near
_DARKEST, _BRIGHTEST = 0.7, 1.4  # the light on the surface
_BROAD_LIGHT, _UNEVEN = 61, 0.07  # cells over which that light is even, and to within what share
_HELD, _BELIEVED, _MATCHED = 6, 2.0, -2.0  # cells above the edge; log-odds of the networks and of the room


class Desk:
    def __init__(self, grid: Grid) -> None:
        self._surface: Piece | None = None
        self._edge = np.zeros(grid.width)  # its row in each column
        self._in_vain = 0  # searches

    def search(self, grid: Grid, softened: np.ndarray, faces: list[Face]) -> bool:
        """Whether it has found a surface that the last cut did not know of. `softened` is that cut's outline."""
        self._in_vain = 0 if self._surface else self._in_vain + 1
        if self._in_vain > _KEEN_SEARCHES and self._in_vain % _KEEN_SEARCHES:
            return False
        for edge in islice(desk_edges(grid, softened, faces), _MOST_EDGES):
            if not self._is_wanted(grid, edge, softened, faces):
                break
            if surface := _surface_below(grid, edge):
                known, self._surface, self._edge = self._surface, surface, edge.rows
                return not known
        return False

    def _is_wanted(self, grid: Grid, edge: DeskEdge, softened: np.ndarray, faces: list[Face]) -> bool:
        """Wood is left to the networks unless they show most of it: they tell it from arms better than colours do."""
        below = np.arange(grid.height)[:, None] > edge.rows[edge.before]
        shown = np.mean(softened[:, edge.before][below] > 127)
        if self._surface:
            return bool(shown > _MORE_THAN_ARMS or np.abs(edge.rows - self._edge)[edge.before].max() > 1)
        return bool(shown > _MORE_THAN_ARMS or (shown > _SOME and not _is_like_skin(grid, edge, faces)))

    def move(self, matrix: np.ndarray, grid: Grid) -> None:
        """Follow the camera by a 2x3 transform."""
        if self._surface:
            self._surface.move(matrix, grid)
            self._edge = matrix[1, 0] * np.arange(grid.width) + matrix[1, 1] * self._edge + matrix[1, 2]

    def follow(self, grid: Grid, gain: np.ndarray, noise: float, seconds: float) -> None:
        if self._surface and not self._surface.stays(grid, gain, noise, seconds):
            self._surface = None

    def clear_of(self, cells: np.ndarray) -> np.ndarray:
        """Those of some cells, given by flat index, that lie well above it."""
        if not self._surface:
            return cells
        rows, columns = np.divmod(cells, len(self._edge))
        return cells[rows < self._edge[columns] - _HELD]

    def overrule(self, grid: Grid, evidence: Evidence, memory: Memory, room: Room, faces: list[Face]) -> None:
        """The people go on behind the edge, so clothes in the desk's colour are kept from fraying above it."""
        if self._surface:
            rows = (np.ceil(self._edge).astype(np.intp) - np.arange(1, _HELD + 1)[:, None]).clip(0, grid.height - 1)
            cells = rows * grid.width + np.arange(grid.width)
            held = (evidence.belief.take(cells) > _BELIEVED) & (room.evidence.take(cells) > _MATCHED)
            evidence.total.put(cells[held], DECIDED)
            self._surface.overrule(grid, evidence, memory, room, as_rows(faces))


def _is_like_skin(grid: Grid, edge: DeskEdge, faces: list[Face]) -> bool:
    rows = (edge.rows[edge.samples] + CLEAR).astype(np.intp).clip(0, grid.height - 1)
    own = grid.colours[:, rows, edge.samples].mean(1)
    for x, y, size, _ in faces:
        middle = Box.centred(x, y, size / 2, size / 2).moved_into(grid.whole)
        skin = grid.colours[:, *middle.cells].mean((1, 2))
        light = np.clip(own @ skin / (skin @ skin + 1), _DARKEST_SKIN, _BRIGHTEST_SKIN)
        if np.linalg.norm(own - light * skin) < _LIKE_SKIN / grid.boost:
            return True
    return False


def _surface_below(grid: Grid, edge: DeskEdge) -> Piece | None:
    """None unless it looks the same before the people as beside them.

    Where something lies on it, such as a hand, it gets its usual colour, so that the hand is not taken for it.
    """
    first, before = np.ceil(edge.rows).astype(np.intp).clip(CLEAR), edge.before
    rows = first + np.arange(grid.height - first[before].min())[:, None]  # (depth, width)
    inside = rows < grid.height
    cells = np.minimum(rows, grid.height - 1) * grid.width + np.arange(grid.width)
    seen = grid.colours.reshape(3, -1).take(cells, 1).astype(np.float32)
    usual = np.median(seen[..., edge.samples], 2, keepdims=True)
    light = ((seen * usual).sum(0) / ((usual**2).sum(0) + 1)).clip(_DARKEST, _BRIGHTEST)
    percent = (np.median(light, 0) * 100).astype(np.uint8)
    shade = cv2.medianBlur(percent[None], _BROAD_LIGHT)[0] / np.float32(100)  # or an arm would pass for a shadow
    light = light.clip(shade * (1 - _UNEVEN), shade * (1 + _UNEVEN))
    level = np.abs(seen - light * usual).max(0) < _LEVEL / grid.boost
    if not inside[1:, before].any() or level[1:, before][inside[1:, before]].mean() < _PLAIN:
        return None
    below = np.minimum(first[before] + CLEAR - 1, grid.height - 1)
    rim = np.column_stack([below, first[before] - CLEAR]) * grid.width + before[:, None]
    shades = np.ascontiguousarray(np.where(level, seen, shade * usual)[:, inside])
    return Piece.of(grid, cells[inside], shades, np.ones(shades.shape[1], bool), FACE, rim)
