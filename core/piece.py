"""One piece of furniture: where it lies, whether it stays there, and its say against the networks."""

from dataclasses import dataclass

import cv2
import numpy as np

from core.compiled import kernel
from core.evidence import Evidence
from core.grid import Grid
from core.heads import on_head
from core.memory import Memory
from core.mixing import apart, apart_in_any_light, cell_colour, colour
from core.rays import DARK, FOREIGN, PLAIN, PROVEN, SURE
from core.room import Room

f32 = np.float32
LEAST_RAYS = 10
_LEAST_BRIGHT_RAYS = 20  # light from the side draws a bright strip along a sleeve, whose far side slides
_PATIENCE = 10.0  # seconds for which a piece may stay unseen
_HEAD, FACE = 0.8, 0.55  # face sizes. The second is for a piece that is not of the hair's colour
_MATCH = 13  # levels
_DARKEST, _DARKEST_IF_SURE, _BRIGHTEST = 0.6, 0.9, 1.1  # the person's shadow on a piece
_TOUCH, _SPREAD = np.ones((3, 3), np.uint8), np.ones((7, 7), np.uint8)  # the latter for what the person may uncover
_BELIEF, _SAY = -4.0, -7.0  # log-odds. The second leaves the judge its word


@dataclass
class Piece:
    cells: np.ndarray  # (N,) flat indices of where it may show
    shades: np.ndarray  # (3, N) its colours there
    firm: np.ndarray  # (N,) whether it holds there even against networks that are sure
    spared: float  # face sizes within which it never does
    rim: np.ndarray  # (M, 2) flat indices of cells just inside and just outside its own outline
    sides: np.ndarray  # (6, M) their colours
    unseen: float = 0.0  # seconds
    places: np.ndarray | None = None  # (2, N + 2M) where `cells` and `rim` lie exactly, once the camera has moved

    @classmethod
    def of(
        cls, grid: Grid, cells: np.ndarray, shades: np.ndarray, firm: np.ndarray, spared: float, rim: np.ndarray
    ) -> Piece:
        return cls(cells, shades, firm, spared, rim, np.vstack([grid.samples(side.copy())[2:] for side in rim.T]))

    @classmethod
    def grow(
        cls,
        grid: Grid,
        memory: Memory,
        still: np.ndarray,
        rims: np.ndarray,
        colours: np.ndarray,
        grounds: np.ndarray,
    ) -> tuple[Piece | None, np.ndarray]:
        """From the largest group of what `cast` found. Also returns which rays that was.

        A piece is what is shown and `still`, joined to the rays, and of about their colour. Unless motion has proven
        it, it stops where the networks are sure, or it would spread into clothes and hair of its colour.
        """
        plain = PLAIN / grid.boost
        groups = np.abs(colours - colours[:: len(colours) // 16 + 1, None]).max(2) < plain
        group = groups[groups.sum(1).argmax()]
        own = np.median(colours[group], 0)
        proven = np.count_nonzero(grounds[group] == PROVEN) >= LEAST_RAYS
        # The same distance parts the rays from the clothes. A limit on each channel would reach into those.
        body = still & (np.square(grid.colours - own[:, None, None]).sum(0) < plain**2 + memory.noise)
        core = body if proven else body & (memory.votes < SURE * memory.weights)
        _, names = cv2.connectedComponents(cv2.dilate(core, _SPREAD))
        reached = names.take(rims[:, 0])
        largest = np.bincount(reached[group]).argmax()
        group &= reached == largest
        least = LEAST_RAYS if own.mean() * grid.brightening < DARK else _LEAST_BRIGHT_RAYS
        if not largest or np.count_nonzero(group) < least:
            return None, group

        cells, rim = np.flatnonzero(names == largest), rims[group]
        seen, inside = grid.samples(cells)[2:], (body & cv2.dilate(core, _TOUCH)).take(cells) > 0
        shades = np.where(inside, seen, np.median(seen[:, inside], 1, keepdims=True))
        firm = proven | (inside & (np.count_nonzero(grounds[group] >= FOREIGN) >= LEAST_RAYS))
        spared = FACE if np.count_nonzero(grounds[group] == FOREIGN) >= LEAST_RAYS else _HEAD
        return cls.of(grid, cells, shades, firm, spared, rim), group

    def move(self, matrix: np.ndarray, grid: Grid) -> None:
        """Follow the camera by a 2x3 transform."""
        if self.places is None:
            self.places = np.array(np.divmod(np.append(self.cells, self.rim), grid.width)[::-1], float)
        self.places = matrix[:, :2] @ self.places + matrix[:, 2:]
        columns, rows = np.rint(self.places).astype(np.intp)
        cells = np.ravel_multi_index((rows, columns), (grid.height, grid.width), "clip")
        self.cells, self.rim = cells[: len(self.cells)], cells[len(self.cells) :].reshape(-1, 2)

    def stays(self, grid: Grid, gain: np.ndarray, noise: float, seconds: float) -> bool:
        """Bring it up to this frame. One whose outline moves was an arm after all."""
        self.shades *= gain[:, None]
        self.sides *= np.tile(gain, 2)[:, None]
        in_place, moved = _check_rim(grid.colours, self.rim, self.sides, f32((PLAIN / grid.boost) ** 2 + noise))
        self.unseen = 0.0 if in_place > moved else self.unseen + seconds
        return 3 * moved <= len(self.rim) and self.unseen < _PATIENCE

    def overrule(self, grid: Grid, evidence: Evidence, memory: Memory, room: Room, heads: np.ndarray) -> None:
        """Replace the evidence where it shows. The votes stay, so that they tell when the person comes before it."""
        tolerance = f32((_MATCH / grid.boost) ** 2 + memory.noise)
        maps = (memory.votes, memory.weights, room.evidence, evidence.belief, evidence.total)
        _overrule(grid.colours, self.cells, self.shades, self.firm, heads, self.spared, tolerance, *maps)


@kernel
def _check_rim(colours: np.ndarray, rim: np.ndarray, sides: np.ndarray, tolerance: f32) -> tuple[int, int]:
    """At how many places the outline is as it was, and has moved. The person covers the rest."""
    width, in_place, moved = colours.shape[2], 0, 0
    for n in range(len(rim)):
        inner = cell_colour(colours, rim[n, 0] // width, rim[n, 0] % width)
        outer = cell_colour(colours, rim[n, 1] // width, rim[n, 1] % width)
        own, beyond = colour(sides, 0, n), colour(sides, 3, n)
        if min(apart(outer, own), apart(inner, beyond)) < tolerance:
            moved += 1
        elif apart(inner, own) < tolerance:
            in_place += 1
    return in_place, moved


@kernel
def _overrule(
    colours: np.ndarray,
    cells: np.ndarray,
    shades: np.ndarray,
    firm: np.ndarray,
    heads: np.ndarray,
    spared: float,
    tolerance: f32,
    votes: np.ndarray,
    weights: np.ndarray,
    room: np.ndarray,
    belief: np.ndarray,
    total: np.ndarray,
) -> None:
    for n in range(len(cells)):
        y, x = divmod(cells[n], votes.shape[1])
        sure = votes[y, x] >= f32(SURE) * weights[y, x]
        if sure and (not firm[n] or on_head(heads, y, x, spared)):
            continue
        darkest = f32(_DARKEST_IF_SURE if sure else _DARKEST)
        if apart_in_any_light(cell_colour(colours, y, x), colour(shades, 0, n), darkest, f32(_BRIGHTEST)) < tolerance:
            belief[y, x], total[y, x] = _BELIEF, min(total[y, x], f32(_SAY) + room[y, x])
