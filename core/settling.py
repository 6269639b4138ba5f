"""A webcam's first frames are often dark or out of focus, and what is learnt from those is not worth keeping."""

from core.cut import neighbour_difference
from core.grid import Grid

_SETTLED = 2.0  # seconds from the start of a scene
_BRIGHTER, _SHARPER = 1.7, 1.6  # than its first frame; someone who leaves can uncover half as much detail again
_FLAT = 0.5  # levels between neighbours: so little detail is noise


class Settling:
    def __init__(self, first: Grid) -> None:
        self._level, self._detail = _clarity(first)
        self._age = 0.0

    def has_cleared(self, grid: Grid, seconds: float) -> bool:
        """Whether this frame, `seconds` after the last, is so much better than the first that it should replace it."""
        self._age += seconds
        if self._age > _SETTLED:
            return False
        level, detail = _clarity(grid)
        return level > _BRIGHTER * self._level or detail > _SHARPER * self._detail


def _clarity(grid: Grid) -> tuple[float, float]:
    return grid.level, neighbour_difference(grid.colours) + _FLAT
