"""The picture in the window. It is made after the output has had its frame, and goes nowhere else."""

from dataclasses import dataclass

import cv2
import numpy as np

from app.devices.interfaces import Size
from core.engine import Overlay
from core.framing import View
from core.mirror import mirror
from core.yuv import Yuv, size_of

MIRROR = View(left=1, width=-1)
HIDDEN_TINT = np.array([[0.45, 0, 0, 45], [0, 0.45, 0, 12], [0, 0, 0.45, 22]])  # darker and towards violet


@dataclass(frozen=True)
class Preview:
    pixels: np.ndarray  # BGRA and already of the size on screen, so that painting is one copy
    view: View
    changed: tuple[int, int, int, int] | None = None  # left, top, right, bottom, if `pixels` are the last ones redrawn

    def to_frame(self, x: float, y: float) -> tuple[float, float]:
        """Where a point of the preview lies in the camera's frame, both in [0, 1]."""
        x, y = MIRROR.within(self.view).to_frame(x, y)
        return min(max(x, 0.0), 1.0), min(max(y, 0.0), 1.0)


class Previewer:
    """Before a still background it redraws only where the people are and were."""

    def __init__(self) -> None:
        self._last: tuple[Yuv, Size, Overlay | None, Preview] | None = None

    def make(self, picture: Yuv, view: View, room: Size, overlay: Overlay | None, compiled: bool) -> Preview:
        """`picture`, which shows `view` of the frame, mirrored and as large as fits into `room`.

        Until the kernels are `compiled`, OpenCV does the work.
        """
        before, room_before, under, last = self._last or (None, None, None, None)
        if last and picture is before and room == room_before:  # as the background alone is, frame after frame
            return last
        width, height = size_of(picture)
        scale = min(room[0] / width, room[1] / height)
        size = round(width * scale) or 1, round(height * scale) or 1
        # Below a half, bilinear sampling alone would skip pixels.
        source = picture if scale >= 0.5 else View().cut(picture, (width // 4 * 2 or 2, height // 4 * 2 or 2))
        if not compiled:
            preview = Preview(cv2.flip(cv2.resize(cv2.cvtColor(source.i420, cv2.COLOR_YUV2BGRA_I420), size), 1), view)
        elif last and room == room_before and overlay and under and overlay.backdrop is under.backdrop:
            strips = np.concatenate((under.strips, overlay.strips))
            if source is not picture:
                strips = (strips * np.tile(np.divide(size_of(source), (width, height)), 2)).round().astype(np.int32)
            preview = Preview(last.pixels, view, mirror(source, last.pixels, strips))
        else:
            preview = Preview(np.empty((size[1], size[0], 4), np.uint8), view)
            mirror(source, preview.pixels)
        self._last = picture, room, overlay, preview
        return preview


def reveal(frame: Yuv, matte: np.ndarray) -> Yuv:
    """The real room with its hidden parts dimmed, so that the user can find what to keep."""
    room = cv2.cvtColor(frame.for_video().i420, cv2.COLOR_YUV2BGR_I420)
    return Yuv.from_bgr(cv2.copyTo(room, matte & 128, cv2.transform(room, HIDDEN_TINT)))
