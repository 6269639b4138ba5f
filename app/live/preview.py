"""The picture in the window. It is made after the output has had its frame, and goes nowhere else."""

from dataclasses import dataclass

import cv2
import numpy as np

from app.devices.interfaces import Size
from core.framing import View
from core.mirror import mirrored
from core.yuv import Yuv, size_of

MIRROR = View(left=1, width=-1)
HIDDEN_TINT = np.array([[0.45, 0, 0, 45], [0, 0.45, 0, 12], [0, 0, 0.45, 22]])  # darker and towards violet


@dataclass(frozen=True)
class Preview:
    pixels: np.ndarray  # BGRA and already of the size on screen, so that painting is one copy
    view: View

    def to_frame(self, x: float, y: float) -> tuple[float, float]:
        """Where a point of the preview lies in the camera's frame, both in [0, 1]."""
        x, y = MIRROR.within(self.view).to_frame(x, y)
        return min(max(x, 0.0), 1.0), min(max(y, 0.0), 1.0)


def make_preview(picture: Yuv, view: View, room: Size, compiled: bool) -> Preview:
    """`picture`, which shows `view` of the frame, mirrored and as large as fits into `room`.

    Until the kernels are `compiled`, OpenCV does the work.
    """
    width, height = size_of(picture)
    scale = min(room[0] / width, room[1] / height)
    if scale < 0.5:  # bilinear sampling alone would skip pixels
        picture = View().cut(picture, (width // 4 * 2 or 2, height // 4 * 2 or 2))
    size = round(width * scale) or 1, round(height * scale) or 1
    if compiled:
        return Preview(mirrored(picture, size), view)
    return Preview(cv2.flip(cv2.resize(cv2.cvtColor(picture.i420, cv2.COLOR_YUV2BGRA_I420), size), 1), view)


def reveal(frame: Yuv, matte: np.ndarray) -> Yuv:
    """The real room with its hidden parts dimmed, so that the user can find what to keep."""
    room = cv2.cvtColor(frame.for_video().i420, cv2.COLOR_YUV2BGR_I420)
    return Yuv.from_bgr(cv2.copyTo(room, matte & 128, cv2.transform(room, HIDDEN_TINT)))
