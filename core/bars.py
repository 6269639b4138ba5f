"""Black bars round the picture, as from a phone that is held upright or a 4:3 camera in a 16:9 frame.

The networks take them for dark clothes, and the rules about the picture's border would miss it. So the engine works on
what lies between them.
"""

from dataclasses import replace
from typing import NamedTuple, cast

import numpy as np

from core.framing import View
from core.grid import Box, Shares
from core.strokes import Stroke
from core.yuv import Picture, Yuv, size_of

_BLACK, _FLAT, _LIT = 20, 3, 12  # levels: the lightest bar, its unevenness, and what the picture has above it
_LEAST_LIT = 0.3  # share of the picture's border that must stand out from the bar
_NARROWEST, _WIDEST = 0.02, 0.4  # of one bar, as shares of the frame
_RINGING, _OFF_CENTRE, _STRIDE = 8, 4, 8  # pixels; the first is as far as JPEG smears a border


class Inset(NamedTuple):
    """Where the picture lies in the frame, in even pixels."""

    box: Box
    whole: Box

    def cut[Kind: Picture](self, picture: Kind) -> Kind:
        if not isinstance(picture, Yuv):
            return cast(Kind, self._parts(picture)[0].copy())
        y, u, v = self._parts(picture)
        return cast(Kind, Yuv(y, u, v, picture.encoding))

    def pasted[Kind: Picture](self, picture: Kind, around: Kind) -> Kind:
        """A copy of `around`, which has the frame's size, with the picture in its place."""
        result = around.copy()
        for part, plane in zip(self._parts(result), _planes(picture), strict=True):
            part[:] = plane
        return cast(Kind, result)

    def on_black(self, picture: np.ndarray) -> np.ndarray:
        return self.pasted(picture, np.zeros((self.whole.height, self.whole.width, *picture.shape[2:]), np.uint8))

    def in_frame(self, shares: Shares) -> Shares:
        """A box in shares of the picture as one in shares of the frame."""
        view = self._view()
        return *view.to_frame(*shares[:2]), *view.to_frame(*shares[2:])

    def in_picture(self, stroke: Stroke) -> Stroke:
        view = self._view()
        points = tuple(((x - view.left) / view.width, (y - view.top) / view.height) for x, y in stroke.points)
        return replace(stroke, points=points, radius=stroke.radius / view.height)

    def _view(self) -> View:
        left, top, right, bottom = self.box.shares(self.whole)
        return View(left, top, right - left, bottom - top)

    def _parts(self, picture: Picture) -> list[np.ndarray]:
        half = Box(*(side // 2 for side in self.box))
        return [plane[(half if index else self.box).cells] for index, plane in enumerate(_planes(picture))]


class Bars:
    """Bars count from when their border shows plainly, and for as long as they stay black."""

    def __init__(self) -> None:
        self._inset: Inset | None = None
        self._strokes: dict[Stroke, Stroke] = {}

    def follow(self, frame: Picture) -> Inset | None:
        levels = frame.planes[0] if isinstance(frame, Yuv) else frame[..., 1]
        if levels[0, 0] > _BLACK or levels[-1, -1] > _BLACK:
            self._inset = None
        elif not (self._inset and self._inset.whole[2:] == size_of(frame) and _is_blank(levels, self._inset.box)):
            (left, right), (top, bottom), whole = _between(levels), _between(levels.T), Box(0, 0, *size_of(frame))
            box = Box(left, top, right, bottom)
            self._inset = Inset(box, whole) if box != whole and _is_blank(levels, box) else None
        return self._inset

    def place(self, strokes: tuple[Stroke, ...]) -> tuple[Stroke, ...]:
        """Over the picture. Each stays as it was first placed, or it would be learnt again when bars come or go."""
        known, inset = self._strokes, self._inset
        self._strokes = {each: known.get(each) or (inset.in_picture(each) if inset else each) for each in strokes}
        return tuple(self._strokes.values())


def _planes(picture: Picture) -> tuple[np.ndarray, ...]:
    return picture.planes if isinstance(picture, Yuv) else (picture,)


def _between(levels: np.ndarray) -> tuple[int, int]:
    """The columns between two like bars with sharp borders, or else all of them."""
    width, rows = levels.shape[1], levels[::_STRIDE]
    if np.ptp(rows[:, [0, -1]]) > 2 * _FLAT:  # spares a dim room the search
        return 0, width
    if len(columns := np.flatnonzero((rows > levels[0, 0] + _LIT).mean(0) > _LEAST_LIT)):
        left, right = int(columns[0]), width - 1 - int(columns[-1])
        if abs(left - right) <= _OFF_CENTRE and max(_NARROWEST * width, _RINGING) < min(left, right) < _WIDEST * width:
            return left + left % 2, (width - right) & ~1
    return 0, width


def _is_blank(levels: np.ndarray, box: Box) -> bool:
    """Whether all outside the box is of one level, which not even the darkest room is."""
    left, top, right, bottom = box.grown(_RINGING, Box(0, 0, *size_of(levels)))
    bars, black = (levels[:top], levels[bottom:], levels[:, :left], levels[:, right:]), int(levels[0, 0])
    samples = [bar[::_STRIDE, ::_STRIDE] for bar in bars if bar.size]
    return all(black - _FLAT <= sample.min() and sample.max() <= black + _FLAT for sample in samples)
