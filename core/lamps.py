"""A lamp or the sun on one part of the room. It changes the colours, but unlike a person it leaves the pattern."""

from collections.abc import Callable

import cv2
import numpy as np

from core.compiled import inline, kernel, zeroed
from core.grid import Grid
from core.memory import DENIED, Memory
from core.mixing import Colour, apart, cell_colour, dot, times
from core.room import Room

f32 = np.float32
_STEP, _REACH = 4, 3  # cells: between those that are tested, and from each to the four that it is compared with
_LEAST_LIT = 45  # of those tested
_NOISE, _MISFIT = 3.0, 0.05  # what a change of light may leave unexplained: in noises, and as a share of the colour
_GLARE = 8  # levels that are added to each colour, so that the ratio of two dark ones says little
_SOMEONE = 1.0  # log-odds


def follow_lamps(
    grid: Grid, room: Room, memory: Memory, covered: np.ndarray, overview: Callable[[Grid], np.ndarray]
) -> None:
    """If the light on a part of the room has changed, take its new colours, and vote for the room there.

    The `room` must have been compared with this frame. `overview` gives the scout's log-odds for all of it.
    """
    free = (covered == 0) | (memory.votes < DENIED)
    lit = _lit(grid.colours, room.colours, room.light, room.difference, free, f32(_NOISE * memory.noise))
    if cv2.countNonZero(lit) < _LEAST_LIT:
        return
    nobody = overview(grid) < _SOMEONE  # a plain shirt that jumps before a plain wall leaves the pattern too
    lit &= nobody[_STEP // 2 :: _STEP, _STEP // 2 :: _STEP]
    if cv2.countNonZero(lit) >= _LEAST_LIT:
        around = cv2.dilate(lit, np.ones((3, 3), np.uint8)).repeat(_STEP, 0).repeat(_STEP, 1)
        changed, free = room.difference > 1, free & nobody
        room.forget(changed)  # how the light falls behind the people is not known
        room.adopt(grid, free & (around > 0))
        memory.deny(free & (changed | (around > 0)))


@inline
def _glaring(planes: np.ndarray, y: int, x: int, light: Colour) -> Colour:
    blue, green, red = times(cell_colour(planes, y, x), light)
    return blue + f32(_GLARE), green + f32(_GLARE), red + f32(_GLARE)


@kernel
def _lit(
    colours: np.ndarray, room: np.ndarray, pending: np.ndarray, difference: np.ndarray, free: np.ndarray, noise: f32
) -> np.ndarray:
    """For each block, whether its middle differs from the room, and its neighbours by the same three factors."""
    rows, columns = len(free) // _STEP, free.shape[1] // _STEP
    lit = zeroed(np.empty((rows, columns), np.uint8))
    light, same = (pending[0], pending[1], pending[2]), (f32(1), f32(1), f32(1))
    for row in range(1, rows - 1):
        for column in range(1, columns - 1):
            y, x = _STEP * row + _STEP // 2, _STEP * column + _STEP // 2
            if difference[y, x] > 1 and free[y, x]:
                now, then = _glaring(colours, y, x, same), _glaring(room, y, x, light)
                lit[row, column] = 1
                for v, u in ((y - _REACH, x), (y + _REACH, x), (y, x - _REACH), (y, x + _REACH)):
                    seen, old = _glaring(colours, v, u, same), _glaring(room, v, u, light)
                    due = old[0] * now[0] / then[0], old[1] * now[1] / then[1], old[2] * now[2] / then[2]
                    if apart(seen, due) > noise + _MISFIT**2 * dot(seen, seen) or not free[v, u]:
                        lit[row, column] = 0
    return lit
