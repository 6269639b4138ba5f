"""Picture and video files as backgrounds: a frame of the right size for any moment."""

import math
import threading
from collections.abc import Callable, Generator
from contextlib import closing, suppress
from functools import partial
from pathlib import Path
from typing import Protocol

import av
import cv2
import numpy as np

from app.errors import UserError
from app.media.pictures import check_animation, kind_of, read_animation, read_picture
from app.media.video import VideoReader
from core import cover
from core.yuv import Size, size_of

# Each frame, built only if it is shown, with the time at which it gives way to the next.
Reel = Generator[tuple[Callable[[], np.ndarray], float]]

ENOUGH_PIXELS = 2160  # each way; more would only take memory
LONGEST_STEP = 0.25  # seconds; after a pause, or on a slow machine, a live video does not race to catch up


class Backdrop(Protocol):
    def frame_at(self, seconds: float, size: Size) -> np.ndarray:
        """BGR uint8 of `size` (width, height). It is the same array for as long as the picture is the same."""

    def close(self) -> None: ...


def open_backdrop(path: Path, live: bool = False) -> Backdrop:
    """Any still, animation or video; what moves plays in a loop. Raises `UserError` for a bad file.

    Opening takes time. After it, a `live` backdrop never waits for a decoder and never raises.
    """
    kind = kind_of(path)
    if kind == "still":
        return Still(read_picture(path, ENOUGH_PIXELS))
    if kind == "animation":
        check_animation(path)
        loop = Loop(partial(_animation_reel, path))
    else:
        loop = Loop(partial(_video_reel, VideoReader(path)))
    return LiveLoop(loop) if live else loop


def thumbnail(path: Path, size: Size) -> np.ndarray:
    """The file's first frame as BGR uint8 of `size`."""
    if kind_of(path) != "video":
        return cover(read_picture(path, 2 * max(size)), size)
    with closing(open_backdrop(path)) as backdrop:
        return backdrop.frame_at(0, size)


class Still:
    def __init__(self, picture: np.ndarray) -> None:
        self._picture = self._fitted = picture

    def frame_at(self, seconds: float, size: Size) -> np.ndarray:
        fitted = self._fitted  # read once: in a live loop, two threads may ask for different sizes
        if size_of(fitted) != size:
            fitted = self._fitted = np.ascontiguousarray(cover(self._picture, size))
        return fitted

    def close(self) -> None:
        pass


class Loop:
    """Plays a reel over and over, decoding as it goes so that a long one takes no more memory than a short one."""

    def __init__(self, open_reel: Callable[[], Reel]) -> None:
        self._open_reel = open_reel
        self._length = math.inf  # known once the reel has run out
        self._start: float
        self._end: float
        self._build: Callable[[], np.ndarray]
        self._rewind()
        self.current = Still(self._build())

    def frame_at(self, seconds: float, size: Size) -> np.ndarray:
        before = self._build
        while not self._start <= (position := max(seconds, 0) % self._length) < self._end:
            if position < self._start:
                self._reel.close()
                self._rewind()
            elif following := next(self._reel, None):
                self._start, (self._build, self._end) = self._end, following
            else:
                self._length = self._end
        if self._build is not before:
            self.current = Still(self._build())
        return self.current.frame_at(seconds, size)

    def close(self) -> None:
        self._reel.close()

    def _rewind(self) -> None:
        self._reel = self._open_reel()
        self._start, (self._build, self._end) = 0.0, next(self._reel)


class LiveLoop:
    """A loop that is decoded on a thread of its own. Each call gets the newest frame and asks for the next."""

    def __init__(self, loop: Loop) -> None:
        self._ready = loop.current
        self._request: tuple[float, Size] | None = None
        self._wake = threading.Event()
        self._closed = False
        threading.Thread(target=self._play, args=(loop,), name="backdrop", daemon=True).start()

    def frame_at(self, seconds: float, size: Size) -> np.ndarray:
        frame = self._ready.frame_at(seconds, size)
        self._request = seconds, size
        self._wake.set()
        return frame

    def close(self) -> None:
        self._closed = True
        self._wake.set()

    def _play(self, loop: Loop) -> None:
        position, last = 0.0, math.inf
        with closing(loop), suppress(UserError):  # a file that breaks midway stays on its last good frame
            while self._wake.wait():
                self._wake.clear()
                if self._closed or not self._request:
                    return
                seconds, size = self._request
                position, last = position + min(max(seconds - last, 0), LONGEST_STEP), seconds
                loop.frame_at(position, size)
                self._ready = loop.current


def _animation_reel(path: Path) -> Reel:
    end = 0.0
    for picture, delay in read_animation(path):
        end += delay
        yield picture.view, end


def _video_reel(reader: VideoReader) -> Reel:
    with reader:
        frames = reader.decode()
        frame = next(frames)
        # A little early, so that rounding in timestamps does not hold a frame for two.
        origin = reader.seconds(frame) + 0.1 / reader.rate
        for following in frames:
            yield partial(_undistorted, reader, frame), max(reader.seconds(following) - origin, 1e-6)
            frame = following
        yield partial(_undistorted, reader, frame), reader.seconds(frame) - origin + 1.1 / reader.rate


def _undistorted(reader: VideoReader, frame: av.VideoFrame) -> np.ndarray:
    picture, aspect = reader.to_bgr(frame), reader.pixel_aspect
    return picture if aspect == 1 else cv2.resize(picture, None, fx=float(aspect), fy=1)
