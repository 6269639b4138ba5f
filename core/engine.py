"""A frame in, the composite out."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import cast

import cv2
import numpy as np

from core.backdrop import Backdrop
from core.background import Background, Blur, Colour
from core.bars import Bars, Inset
from core.composite import Canvas
from core.config import DEFAULTS, Config
from core.flicker import Flicker
from core.grain import Grain
from core.grid import Box, Grid, Shares
from core.inspection import draw_ellipses
from core.segmenter import Segmenter
from core.stopwatch import Stopwatch
from core.strokes import Stroke
from core.yuv import Picture, Yuv, size_of

_USUAL_INTERVAL, _LONGEST_INTERVAL = 1 / 30, 1.0  # seconds
_LIGHT_WRAP = 0.35
_GREEN, _RED = np.array((60, 200, 40)), np.array((50, 50, 240))


@dataclass(frozen=True, eq=False)
class Overlay:
    """Outside `strips`, a composite is exactly its `backdrop`, which is one object for as long as it stays the same."""

    backdrop: Picture
    strips: np.ndarray  # (N, 4) int32: left, top, right and bottom in pixels

    @property
    def part(self) -> Shares | None:
        """Round all the strips."""
        if not len(self.strips):
            return None
        corners = *self.strips[:, :2].min(0).tolist(), *self.strips[:, 2:].max(0).tolist()
        return Box(*corners).shares(Box(0, 0, *size_of(self.backdrop)))


class Result[Kind: (np.ndarray, Yuv)]:
    def __init__(self, image: Kind, matte: Callable[[], np.ndarray], box: Shares | None, overlay: Overlay) -> None:
        self.image: Kind = image  # the composite, of the frame's size and kind; YUV is in the range of video
        self.box = box  # round the people; None when nobody is there
        self.overlay = overlay
        self._complete_matte = matte

    @cached_property
    def matte(self) -> np.ndarray:
        """The alpha that made `image`: uint8 of the frame's size, 255 = person."""
        return self._complete_matte()


class Engine:
    """Replaces the background in the frames of one video. Use it from one thread at a time."""

    def __init__(self, mode: str = "auto", config: Config | None = None) -> None:
        """A mode names a configuration in `core.config.DEFAULTS`; `config` takes its place."""
        if mode not in DEFAULTS:
            raise ValueError(f"mode must be one of {', '.join(DEFAULTS)}, not {mode!r}")
        self.mode = mode
        self.only_me = True  # hide people far behind the user
        self.light_wrap = True
        self.reuse_image = False  # draw each composite over the last, which spares a copy of the background
        self.strokes: tuple[Stroke, ...] = ()
        self._stopwatch = Stopwatch()
        self._segmenter = Segmenter(config or DEFAULTS[mode], self._stopwatch)
        self._bars, self._backdrop, self._flicker, self._grain = Bars(), Backdrop(), Flicker(), Grain()
        self._canvas: Canvas | None = None
        self._timestamp = -math.inf
        self._last: tuple[Result, tuple[int, int], Inset | None] | None = None

    @property
    def stage_seconds(self) -> dict[str, float]:
        """The time that each stage has taken so far."""
        return dict(self._stopwatch.seconds)

    def set_background(self, background: Background) -> None:
        """A BGR picture of any size, a Blur or a Colour. Setting the same one again costs nothing."""
        if not isinstance(background, Blur | Colour):
            _check_picture(background, "background")
        self._backdrop.choose(background)

    def process[Kind: (np.ndarray, Yuv)](self, frame: Kind, timestamp: float) -> Result[Kind]:
        """`frame` is BGR uint8 or a Yuv, of any size; `timestamp` is in seconds."""
        if not isinstance(frame, Yuv):
            _check_picture(frame, "frame")
        self._stopwatch.start()
        interval, self._timestamp = timestamp - self._timestamp, timestamp
        seconds = min(interval, _LONGEST_INTERVAL) if interval > 0 else _USUAL_INTERVAL
        inset = self._bars.follow(frame)
        grid = Grid(inset.cut(frame) if inset else frame)
        self._flicker.remove(grid)
        self._grain.remove(grid)
        self._stopwatch.lap("shrink")

        people = self._segmenter.people
        people.only_me = self.only_me
        edge = self._segmenter.segment(grid, seconds, self._bars.place(self.strokes))
        backdrop, canvas = self._backdrop.behind(grid, edge, inset, self._segmenter.coasted), self._canvas
        if not (self.reuse_image and canvas and canvas.background is backdrop):
            canvas = Canvas(backdrop)
        self._canvas = canvas if self.reuse_image else None
        image, matte = canvas.draw(grid.frame, self._flicker.put_back(edge), _LIGHT_WRAP * self.light_wrap)

        box, overlay = people.box, Overlay(backdrop, canvas.strips)
        result = Result(cast(Kind, image), matte, box and box.shares(grid.whole), overlay)
        self._last = (result, (grid.width, grid.height), inset)
        if inset:
            result = _in_frame(result, inset, self._backdrop.around)
        self._stopwatch.lap("composite")
        return result

    def inspect(self) -> np.ndarray:
        """The last frame's matte, with the person's components in green and the room's in red."""
        if self._last is None:
            raise RuntimeError("there is nothing to inspect before the first frame")
        result, grid_size, inset = self._last
        picture = cv2.cvtColor(cv2.convertScaleAbs(result.matte, alpha=0.75, beta=24), cv2.COLOR_GRAY2BGR)
        if mixtures := self._segmenter.circle.mixtures:
            draw_ellipses(picture, mixtures.room, grid_size, _RED)
            draw_ellipses(picture, mixtures.person, grid_size, _GREEN)
        return inset.on_black(picture) if inset else picture


def _in_frame(result: Result, inset: Inset, around: Picture) -> Result:
    """The result for what lies between black bars as one for the frame."""
    box, overlay = result.box and inset.in_frame(result.box), Overlay(around, np.array([inset.box], np.int32))
    return Result(inset.pasted(result.image, around), lambda: inset.on_black(result.matte), box, overlay)


def _check_picture(picture: object, name: str) -> None:
    if not isinstance(picture, np.ndarray):
        raise TypeError(f"the {name} must be a NumPy array, not {type(picture).__name__}")
    if picture.dtype != np.uint8 or picture.ndim != 3 or picture.shape[2] != 3 or not picture.size:
        raise ValueError(
            f"the {name} must be BGR uint8 of shape (height, width, 3), not {picture.dtype} {picture.shape}"
        )
