"""The chosen background as a picture of the frame's size and kind, made anew only when it must be."""

import numpy as np

from core.background import Background, Blur, Colour, cover
from core.bars import Inset
from core.blur import blurred_room
from core.edge import Edge
from core.grid import Grid
from core.yuv import Encoding, Picture, Size, Yuv, size_of

_NEUTRAL, _BLACK = Colour(40, 44, 52), Colour(0, 0, 0)


class Backdrop:
    around: Picture  # for the whole of the last frame that had black bars. Beside a blurred room they stay black
    _fitted: Picture

    def __init__(self) -> None:
        self._background: Background = _NEUTRAL
        self._fitted_for: object = None

    def choose(self, background: Background) -> None:
        old = self._background
        comparable = isinstance(background, Blur | Colour) and type(background) is type(old)
        if not (background == old if comparable else background is old):
            self._background, self._fitted_for = background, None

    def behind(self, grid: Grid, edge: Edge, inset: Inset | None, coasted: bool) -> Picture:
        """For the grid's frame. It is one object for as long as it stays the same."""
        background, frame = self._background, grid.frame
        size, encoding = size_of(frame), frame.encoding.for_video if isinstance(frame, Yuv) else None
        stale = self._fitted_for != (size, encoding, inset)
        if stale and inset:
            self.around = _fitted(_BLACK if isinstance(background, Blur) else background, inset.whole[2:], encoding)
        if isinstance(background, Blur):
            if stale or not coasted:
                self._fitted = blurred_room(grid, edge.softened, background.strength)
        elif stale:
            self._fitted = inset.cut(self.around) if inset else _fitted(background, size, encoding)
        self._fitted_for = size, encoding, inset
        return self._fitted


def _fitted(background: np.ndarray | Colour, size: Size, encoding: Encoding | None) -> Picture:
    if isinstance(background, Colour):
        background = np.array([[(background.blue, background.green, background.red)]], np.uint8)
    picture = np.ascontiguousarray(cover(background, size))
    return Yuv.from_bgr(picture, encoding) if encoding else picture
