"""Hard shadows, as a desk lamp casts them on a wall close behind someone.

They are too deep and too tinted for the room's usual allowance, and a wider one would miss dark hair and clothes. But
one lamp's shadows all scale the colours by the same three factors, which can be learnt where the scout sees nobody.
"""

import math

import numpy as np

from core.compiled import kernel
from core.grid import Grid
from core.memory import DENIED, Memory
from core.mixing import apart, colour, dot, minus, times
from core.room import KNOWN, Room

f32 = np.float32
_SOME = np.s_[..., 1::4, 1::4]  # the cells that are learnt from
_LEAST_SHADED, _LEAST_SHARE = 17, 0.4  # of those must agree on the factors: so many, and of all that have changed
_SURE, _LEAST_SURE = -3.5, 8  # log-odds, and so many must propose them: beside a head the networks doubt a shadow
_AGREEMENT = 0.12  # of each factor
_MOST_TINT, _DARKEST = 0.3, 0.2  # the factors' spread, as a share of the largest; and the least of them
_BLACK = 2  # levels that are added to each colour, so that it can divide
_DEEPEST = 1.4  # of the learnt shadow, as where another lamp's falls on it
_GRAIN, _MISFIT = 8.0, 0.07  # what a shadow may leave unexplained beside the noise: squared, and of the colour
_MATCH = 0.8  # the difference that is left to a cell that a shadow explains. Clothes can look so too
_PERIOD, _LIFETIME = 0.5, 60.0  # seconds


class Shadows:
    def __init__(self) -> None:
        self._factors, self._age = np.ones(3, f32), math.inf

    def follow(self, grid: Grid, room: Room, memory: Memory, seconds: float) -> None:
        """Lower the `room`'s difference from this frame wherever a known kind of shadow has come or gone."""
        self._age += seconds
        if self._age > _PERIOD and (factors := _common_factors(grid, room, memory)) is not None:
            self._factors, self._age = factors, 0.0
        if self._age < _LIFETIME:
            planes = grid.colours.reshape(3, -1), room.colours.reshape(3, -1)
            _excuse(*planes, room.light, self._factors, f32(_GRAIN + memory.noise), room.difference.ravel())


def _common_factors(grid: Grid, room: Room, memory: Memory) -> np.ndarray | None:
    changed = (room.difference[_SOME] > 1) & (memory.votes[_SOME] < DENIED)
    if np.count_nonzero(changed) < _LEAST_SHADED:
        return None
    changed &= room.support[_SOME] > KNOWN
    sure = memory.votes[_SOME][changed] < _SURE * memory.weights[_SOME][changed]
    if np.count_nonzero(sure) < _LEAST_SURE:
        return None
    remembered = room.colours[_SOME][:, changed] * room.light[:, None]
    ratios = (grid.colours[_SOME][:, changed] + f32(_BLACK)) / (remembered + _BLACK)
    ratios = np.where(ratios[1] > 1, 1 / ratios, ratios)  # the room may have been learnt in the shadow
    factors = np.sort(ratios[:, sure])[:, np.count_nonzero(sure) // 2].copy()
    agreeing = np.count_nonzero(abs(ratios / factors[:, None] - 1).max(0) < _AGREEMENT)
    plausible = factors.min() > max(_DARKEST, (1 - _MOST_TINT) * factors.max())
    return factors if plausible and agreeing >= max(_LEAST_SHADED, _LEAST_SHARE * ratios.shape[1]) else None


@kernel
def _excuse(
    colours: np.ndarray, room: np.ndarray, light: np.ndarray, factors: np.ndarray, noise: f32, difference: np.ndarray
) -> None:
    gain, loss = (light[0], light[1], light[2]), (factors[0] - f32(1), factors[1] - f32(1), factors[2] - f32(1))
    for i in range(len(difference)):
        now, then = (f32(colours[0, i]), f32(colours[1, i]), f32(colours[2, i])), times(colour(room, 0, i), gain)
        lit, shaded = (then, now) if then[1] > now[1] else (now, then)
        line, step = times(lit, loss), minus(shaded, lit)
        depth = min(max(dot(line, step) / (dot(line, line) + f32(1)), f32(0)), f32(_DEEPEST))
        explained = apart(step, times(line, (depth, depth, depth))) < noise + f32(_MISFIT**2) * dot(shaded, shaded)
        difference[i] = min(difference[i], f32(_MATCH)) if explained else difference[i]
