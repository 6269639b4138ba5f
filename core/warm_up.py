"""Compiling the kernels, or loading them from numba's cache, before the first real frame needs them."""

from collections.abc import Callable

import numpy as np

from core.band import fits_in
from core.composite import Canvas
from core.config import AUTO
from core.cut import cut, neighbour_difference
from core.edge import Edge
from core.evidence import Evidence
from core.flow import Flow
from core.furniture import Furniture
from core.grid import Grid, lattice
from core.islands import Islands
from core.judge import judge
from core.lamps import follow_lamps
from core.memory import Memory
from core.mirror import mirror
from core.networks import Face
from core.outline import Outline
from core.palette import Palette
from core.room import Room
from core.scgmm import Scgmm
from core.segmenter import Segmenter
from core.shadows import Shadows
from core.stopwatch import Stopwatch
from core.tracer import Tracer
from core.yuv import Yuv

_FACES = [Face(100, 50, 30)]


def warm_up(progress: Callable[[float], None] = lambda done: None) -> None:
    """Run every kernel once. `progress` is told the share that is done."""
    for done, step in enumerate(STEPS, 1):
        step()
        progress(done / len(STEPS))


def _grid() -> Grid:
    return Grid(np.random.default_rng(0).integers(100, 110, (90, 160, 3), np.uint8))


def _mixtures() -> None:
    grid = _grid()
    samples = grid.samples(lattice(grid.width, grid.height, 0))
    Scgmm(samples, samples, AUTO)
    Memory(grid, AUTO).flow.mean(samples)


def _cut() -> None:
    grid = _grid()
    memory, log_odds = Memory(grid, AUTO), np.full((grid.height, grid.width), -99, np.float32)
    log_odds[:4, :4] = 1
    labels = cut(log_odds, grid.colours, 1.0, neighbour_difference(grid.colours) + 1)
    Islands(labels, None, log_odds, log_odds, log_odds, labels)
    memory.drift(grid, grid, labels)


def _judge() -> None:
    grid = _grid()
    evidence = Evidence((grid.height, grid.width), AUTO)
    judge(np.arange(1), np.zeros(1, np.float32), grid, evidence, Memory(grid, AUTO), Room(grid, AUTO))


def _sitter(shirt_end: int) -> Grid:
    """A shirt before a chair."""
    picture = np.full((180, 320, 3), 200, np.uint8)
    picture[:, :230], picture[:, :shirt_end] = 40, 120
    return Grid(picture)


def _labels(grid: Grid) -> np.ndarray:
    return (grid.colours[0] < 200).view(np.uint8)


def _touch_ups() -> None:
    grid = _sitter(219)
    tracer = Tracer(grid, AUTO, Memory(grid, AUTO), Room(grid, AUTO), Evidence((grid.height, grid.width), AUTO))
    tracer.trace(grid, _labels(grid), _FACES)


def _furniture() -> None:
    grid, furniture = _sitter(219), Furniture(_sitter(215))
    evidence, memory, room = Evidence((grid.height, grid.width), AUTO), Memory(grid, AUTO), Room(grid, AUTO)
    furniture.search(grid, Outline.of(_labels(grid), evidence.total, grid, room, AUTO), memory, _FACES)
    furniture.follow(grid, np.ones(3, np.float32), 0.0, 1.0)
    furniture.overrule(grid, evidence, memory, room, _FACES)


def _palette() -> None:
    grid = _grid()
    known = (grid, Evidence((grid.height, grid.width), AUTO), Memory(grid, AUTO), Room(grid, AUTO), _FACES)
    Palette().reopen(*known, grid.whole)
    Palette().discount(*known, grid.whole)


def _lamps() -> None:
    grid = _grid()
    room, memory = Room(grid, AUTO), Memory(grid, AUTO)
    follow_lamps(grid, room, memory, _labels(grid), _labels)
    room.support[:], room.difference[:], memory.votes[:] = 1, 2, -9
    Shadows().follow(grid, room, memory, 0.0)


def _pan() -> None:
    grid = _grid()
    Flow(grid).edges_stayed(_labels(grid), 1.0)
    Room(grid, AUTO).move(np.eye(2, 3))


def _empty_room() -> None:
    """With nobody in view, this reaches the networks and the kernels of motion, room, evidence and edge."""
    segmenter = Segmenter(AUTO, Stopwatch())
    for _ in range(2):
        segmenter.segment(_grid(), AUTO.longest_coast, ())


def _composite() -> None:
    grid = _grid()
    Canvas(grid.frame).draw(grid.frame, Edge.like(0 * grid.colours[0], 0, grid), 0.0)[1]()


def _yuv() -> None:
    frame = Yuv.from_bgr(np.zeros((18, 32, 3), np.uint8))
    grid = Grid(frame)
    fits_in(frame.encoding, Edge.like(grid.colours[0], 0, grid).fits)
    mirror(frame, np.empty((18, 32, 4), np.uint8))


# Processes that share the steps should end together, so the quick ones come last. The first compiles the edge, which
# is in the cache by the time that the fourth needs it.
STEPS = (_empty_room, _judge, _composite, _touch_ups, _furniture, _mixtures, _cut, _yuv, _palette, _lamps, _pan)
