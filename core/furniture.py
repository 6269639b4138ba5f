"""Chair backs, headrests, clocks and desks that the networks take for part of the person."""

import math

import cv2
import numpy as np

from core.desk import Desk
from core.evidence import Evidence
from core.grid import Box, Grid
from core.heads import as_rows
from core.memory import Memory
from core.networks import Face
from core.outline import Outline
from core.piece import LEAST_RAYS, Piece
from core.rays import DARK, PLAIN, cast
from core.room import Room

_SEARCH_PERIOD, _OLDEST = 0.4, 4.0  # seconds; the second is of the picture that a frame is compared with
_MOST_AT_ONCE, _MOST_PIECES = 2, 6  # a chair shows on both sides
_HAIR_WIDTH, _HAIR_HEIGHT, _HAIR_RISE = 3.4, 2.4, 0.5  # face sizes, round a head that may be turned


class Furniture:
    def __init__(self, grid: Grid) -> None:
        self.pending = False  # a piece has been found that no cut knows of
        self._old, self._light = grid.colours, np.ones(3, np.float32)  # and the change of light since
        self._old_heads, self._pan = as_rows([]), np.eye(3)  # the latter is the camera's move since
        self._age, self._since_search = 0.0, math.inf  # seconds
        self._pieces: list[Piece] = []
        self._desk = Desk(grid)

    def move(self, matrix: np.ndarray, grid: Grid) -> None:
        """Follow the camera by a 2x3 transform."""
        self._pan[:2] = matrix @ self._pan
        self._desk.move(matrix, grid)
        for piece in self._pieces:
            piece.move(matrix, grid)

    def follow(self, grid: Grid, gain: np.ndarray, noise: float, seconds: float) -> None:
        """Call once for each frame that is cut."""
        self._light *= gain
        self._age, self._since_search = self._age + seconds, self._since_search + seconds
        self._pieces = [piece for piece in self._pieces if piece.stays(grid, gain, noise, seconds)]
        self._desk.follow(grid, gain, noise, seconds)

    def overrule(self, grid: Grid, evidence: Evidence, memory: Memory, room: Room, faces: list[Face]) -> None:
        self.pending = False
        self._desk.overrule(grid, evidence, memory, room, faces)
        for piece in self._pieces:
            piece.overrule(grid, evidence, memory, room, as_rows(faces))

    def search(self, grid: Grid, outline: Outline, memory: Memory, faces: list[Face]) -> None:
        """Now and then, look for more pieces. `outline` must be this frame's."""
        if self._since_search < _SEARCH_PERIOD:
            return
        self._since_search, heads = 0.0, as_rows(faces)
        if faces:  # or the clothes are not known
            self.pending |= self._desk.search(grid, outline.softened, faces)
            self._find(grid, outline, memory, heads)
        if self._age > _OLDEST or not len(self._old_heads):
            self._old, self._old_heads, self._light[:], self._age = grid.colours, heads, 1, 0.0
            self._pan = np.eye(3)

    def _as_seen_now(self, grid: Grid) -> tuple[np.ndarray, np.ndarray]:
        """The old picture and its heads, from where the camera is now."""
        pan, size = self._pan[:2], (grid.width, grid.height)
        if (pan == np.eye(2, 3)).all():
            return self._old, self._old_heads
        heads = self._old_heads.copy()
        heads[:, :2] = heads[:, :2] @ pan[:, :2].T + pan[:, 2]
        return np.array([cv2.warpAffine(plane, pan, size) for plane in self._old]), heads

    def _find(self, grid: Grid, outline: Outline, memory: Memory, heads: np.ndarray) -> None:
        old, old_heads = self._as_seen_now(grid)
        strips, pictures = np.zeros_like(outline.softened), (grid.colours, old, self._light)
        band = self._desk.clear_of(outline.band)  # along a desk, any outline is still
        known = (outline.softened, band, memory.votes, memory.weights, heads, old_heads)
        rims, colours, grounds = cast(*pictures, *known, DARK / grid.brightening, grid.boost, memory.noise, strips)
        if len(rims) < LEAST_RAYS:
            return
        changes = [
            cv2.absdiff(now, cv2.convertScaleAbs(old, alpha=light))
            for now, old, light in zip(*pictures[:2], self._light.tolist(), strict=True)
        ]
        still = (np.max(changes, 0) < PLAIN / grid.boost) & (outline.softened > 0)
        for x, y, size, _ in heads.tolist():  # dark hair hardly changes as it moves, and often touches a dark chair
            hair = Box.centred(x, y - _HAIR_RISE * size, _HAIR_WIDTH * size, _HAIR_HEIGHT * size)
            still[hair.grown(0, grid.whole).cells] = False
        still = strips | still
        for _ in range(_MOST_AT_ONCE):
            if len(rims) >= LEAST_RAYS:
                piece, used = Piece.grow(grid, memory, still, rims, colours, grounds)
                rims, colours, grounds = rims[~used], colours[~used], grounds[~used]
                if piece:
                    self._pieces, self.pending = [*self._pieces[1 - _MOST_PIECES :], piece], True
