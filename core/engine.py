"""A frame in, the composite out."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import cast

import cv2
import numpy as np

from core.background import Background, Blur, Colour, cover
from core.blur import blurred_room
from core.brushes import Stroke
from core.composite import Canvas
from core.config import DEFAULTS, Config
from core.edge import Edge
from core.grid import Box, Grid, Shares
from core.inspection import draw_ellipses
from core.segmenter import Segmenter
from core.stopwatch import Stopwatch
from core.yuv import Picture, Yuv, size_of

_USUAL_INTERVAL, _LONGEST_INTERVAL = 1 / 30, 1.0  # seconds
_LIGHT_WRAP = 0.35
_NEUTRAL = Colour(40, 44, 52)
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
        self._background: Background = _NEUTRAL
        self._fitted: Picture | None = None
        self._fitted_for: object = None
        self._canvas: Canvas | None = None
        self._timestamp = -math.inf
        self._last: tuple[Result, tuple[int, int]] | None = None

    @property
    def stage_seconds(self) -> dict[str, float]:
        """The time that each stage has taken so far."""
        return dict(self._stopwatch.seconds)

    def set_background(self, background: Background) -> None:
        """A BGR picture of any size, a Blur or a Colour. Setting the same one again costs nothing."""
        if isinstance(background, Blur | Colour):
            if type(background) is type(self._background) and background == self._background:
                return
        elif background is self._background:
            return
        else:
            _check_picture(background, "background")
        self._background, self._fitted = background, None

    def process[Kind: (np.ndarray, Yuv)](self, frame: Kind, timestamp: float) -> Result[Kind]:
        """`frame` is BGR uint8 or a Yuv, of any size; `timestamp` is in seconds."""
        if not isinstance(frame, Yuv):
            _check_picture(frame, "frame")
        self._stopwatch.start()
        interval, self._timestamp = timestamp - self._timestamp, timestamp
        seconds = min(interval, _LONGEST_INTERVAL) if interval > 0 else _USUAL_INTERVAL
        grid = Grid(frame)
        self._stopwatch.lap("shrink")

        people = self._segmenter.people
        people.only_me = self.only_me
        edge = self._segmenter.segment(grid, seconds, self.strokes)
        backdrop, canvas = self._backdrop(grid, edge), self._canvas
        if not (self.reuse_image and canvas and canvas.background is backdrop):
            canvas = Canvas(backdrop)
        self._canvas = canvas if self.reuse_image else None
        image, matte = canvas.draw(grid.frame, edge, _LIGHT_WRAP * self.light_wrap)
        self._stopwatch.lap("composite")

        box, overlay = people.box, Overlay(backdrop, canvas.strips)
        result = Result(cast(Kind, image), matte, box and box.shares(grid.whole), overlay)
        self._last = (result, (grid.width, grid.height))
        return result

    def inspect(self) -> np.ndarray:
        """The last frame's matte, with the person's components in green and the room's in red."""
        if self._last is None:
            raise RuntimeError("there is nothing to inspect before the first frame")
        result, grid_size = self._last
        picture = cv2.cvtColor(cv2.convertScaleAbs(result.matte, alpha=0.75, beta=24), cv2.COLOR_GRAY2BGR)
        if mixtures := self._segmenter.circle.mixtures:
            draw_ellipses(picture, mixtures.room, grid_size, _RED)
            draw_ellipses(picture, mixtures.person, grid_size, _GREEN)
        return picture

    def _backdrop(self, grid: Grid, edge: Edge) -> Picture:
        background, frame = self._background, grid.frame
        size, encoding = size_of(frame), frame.encoding.for_video if isinstance(frame, Yuv) else None
        stale = self._fitted is None or self._fitted_for != (size, encoding)
        if isinstance(background, Blur):
            if stale or not self._segmenter.coasted:
                self._fitted = blurred_room(grid, edge.softened, background.strength)
        elif stale:
            if isinstance(background, Colour):
                background = np.array([[(background.blue, background.green, background.red)]], np.uint8)
            fitted = np.ascontiguousarray(cover(background, size))
            self._fitted = Yuv.from_bgr(fitted, encoding) if encoding else fitted
        assert self._fitted is not None
        self._fitted_for = size, encoding
        return self._fitted


def _check_picture(picture: object, name: str) -> None:
    if not isinstance(picture, np.ndarray):
        raise TypeError(f"the {name} must be a NumPy array, not {type(picture).__name__}")
    if picture.dtype != np.uint8 or picture.ndim != 3 or picture.shape[2] != 3 or not picture.size:
        raise ValueError(
            f"the {name} must be BGR uint8 of shape (height, width, 3), not {picture.dtype} {picture.shape}"
        )
