"""A file in place of a camera."""

import math
import time
from collections.abc import Generator
from pathlib import Path

from app.devices.interfaces import FRAME_RATE
from app.media.pictures import kind_of, read_picture
from app.media.video import VideoReader
from core.yuv import Picture, Yuv

LONGEST_WAIT = 0.5  # seconds; a longer gap in a file would pass for a stalled camera
LONGEST_LAG = 0.1  # seconds that are made up for; after a longer delay the file plays on from where it is
ENOUGH_PIXELS = 1080  # of a still, each way


class FileSource:
    """Plays a video in a loop at its own rate, or repeats a still picture."""

    def __init__(self, path: Path) -> None:
        self.name = path.name
        self._frames = _still(path) if kind_of(path) == "still" else _looped(path)
        self._due, self._gap = time.monotonic(), 0.0

    def read(self) -> Picture:
        # Decoded at the last moment, as a webcam's is, a frame reaches the engine while it is still in the CPU's cache.
        _sleep_until(self._due + min(self._gap, 1 / FRAME_RATE))
        frame, gap = next(self._frames)
        self._gap = min(gap, LONGEST_WAIT)
        self._due = max(self._due + self._gap, time.monotonic() - LONGEST_LAG)
        _sleep_until(self._due)
        return frame

    def skip(self) -> None:
        """The file pauses."""
        time.sleep(1 / FRAME_RATE)
        self._due = time.monotonic()

    def close(self) -> None:
        self._frames.close()


def _sleep_until(moment: float) -> None:
    if (seconds := moment - time.monotonic()) > 0:
        time.sleep(seconds)


def _looped(path: Path) -> Generator[tuple[Picture, float]]:
    """Each frame with the seconds since the one before."""
    with VideoReader(path) as reader:
        while True:
            before = math.inf
            for frame in reader.decode(skip_torn=True):  # as a webcam's recording has them
                seconds = reader.seconds(frame)
                yield reader.to_picture(frame), seconds - before if seconds > before else float(1 / reader.rate)
                before = seconds


def _still(path: Path) -> Generator[tuple[Picture, float]]:
    picture = Yuv.from_bgr(read_picture(path, ENOUGH_PIXELS))
    while True:
        yield picture, 1 / FRAME_RATE
