"""The light in which the person networks see a picture: they know people best as a well-set camera shows them."""

from functools import cache

import numpy as np

from core.compiled import kernel, zeroed
from core.grid import Grid

_STRIDE = 6  # cells between those that are metered
_WHITE = 0.2  # the share of each channel, from the top, that is taken to be white
_MOST_TINT = 1.4  # a greater one is more likely the wall's colour than the lamp's
_HIGHLIGHTS, _HIGHLIGHT_LEVEL, _MOST_LIFT = 0.02, 170, 3.0  # share of the people, and what it is lifted to
_LEAST_METERED = 20


def white_balance(grid: Grid) -> list[float]:
    """Gains for blue, green and red that take out a lamp's tint, and lift a dim picture."""
    white = _brightest(grid.colours, _everywhere(grid.height, grid.width), _WHITE).tolist()
    return [grid.brightening * min(max(sum(white) / 3 / level, 1 / _MOST_TINT), _MOST_TINT) for level in white]


def backlight_lift(grid: Grid, alpha: np.ndarray) -> float:
    """The further gain for people who are dark against a bright room. That room then burns out, which helps too."""
    highlight = grid.brightening * max(_brightest(grid.colours, alpha, _HIGHLIGHTS).tolist())
    return float(min(max(_HIGHLIGHT_LEVEL / highlight, 1), _MOST_LIFT))


@cache
def _everywhere(height: int, width: int) -> np.ndarray:
    return np.ones((height, width), np.float32)


@kernel
def _brightest(colours: np.ndarray, alpha: np.ndarray, share: float) -> np.ndarray:
    """For each channel, 1 more than the mean of its top `share` where `alpha` is 1. Too few cells count as white."""
    counts, metered, levels = zeroed(np.empty((3, 256), np.int32)), 0, np.empty(3)
    for y in range(0, alpha.shape[0], _STRIDE):
        for x in range(0, alpha.shape[1], _STRIDE):
            if alpha[y, x] == 1:
                metered += 1
                for channel in range(3):
                    counts[channel, colours[channel, y, x]] += 1
    for channel in range(3):
        left, total = share * metered, 0.0
        for level in range(255, -1, -1):
            taken = min(left, counts[channel, level])
            left, total = left - taken, total + taken * level
        levels[channel] = 1 + (total / (share * metered) if metered >= _LEAST_METERED else 255)
    return levels
