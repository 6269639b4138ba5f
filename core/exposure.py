"""The light in which the networks are shown a picture: they know faces best as a well-set camera gives them."""

import numpy as np

from core.grid import Grid

_STRIDE = 6  # cells between those that are metered
_WHITE = 0.2  # the share of each channel, from the top, that is taken to be white
_MOST_TINT = 1.4  # a greater one is more likely the wall's colour than the lamp's
_HIGHLIGHTS, _HIGHLIGHT_LEVEL, _MOST_LIFT = 0.01, 170, 3.0  # share of the people, and what it is lifted to
_LEAST_METERED = 20


def white_balance(grid: Grid) -> np.ndarray:
    """Gains for blue, green and red that take out a lamp's tint, and lift a dim picture."""
    levels = np.sort(grid.colours[:, ::_STRIDE, ::_STRIDE].reshape(3, -1), kind="stable")  # a radix sort
    white = levels[:, -round(_WHITE * levels.shape[1]) :].sum(1, np.float32) + 1
    return grid.boost * (white.sum() / 3 / white).clip(1 / _MOST_TINT, _MOST_TINT)


def backlight_lift(grid: Grid, alpha: np.ndarray) -> float:
    """The further gain for people who are dark against a bright room. That room then burns out, which helps too."""
    shown = alpha[::_STRIDE, ::_STRIDE] == 1
    levels = np.sort(grid.colours[:, ::_STRIDE, ::_STRIDE].max(0)[shown], kind="stable")
    if len(levels) < _LEAST_METERED:
        return 1.0
    highlight = grid.boost * (int(levels[-1 - int(_HIGHLIGHTS * len(levels))]) + 1)
    return min(max(_HIGHLIGHT_LEVEL / highlight, 1.0), _MOST_LIFT)
