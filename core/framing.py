"""Auto-framing: a view that follows the people as a calm camera operator would."""

from dataclasses import dataclass

import cv2
import numpy as np

from core.grid import Shares
from core.yuv import Size, Yuv, size_of

SMALLEST_VIEW = 0.55  # of the widest; closer than this a webcam's picture turns soft
HEADROOM = 0.10  # of the view, above the people
SIDE_ROOM = 0.10  # of the view, on each side of them
TOLERANCE = 0.06  # of the frame: smaller moves of the ideal view are ignored
PATIENCE = 0.6  # seconds for which a larger move must last, so that a gesture moves nothing
SETTLING = 1.0  # seconds for which the aim goes on following, so that it rests where the people do
GLIDE = 0.3  # seconds, the time constant of each of two smoothing stages
ARRIVED = 1e-4  # of the frame: a fraction of a pixel


@dataclass(frozen=True)
class View:
    """A part of a frame, in shares of the frame's width and height. It may reach beyond the frame."""

    left: float = 0.0
    top: float = 0.0
    width: float = 1.0
    height: float = 1.0

    def to_frame(self, x: float, y: float) -> tuple[float, float]:
        """Where a point of the view, in [0, 1], lies in the frame."""
        return self.left + x * self.width, self.top + y * self.height

    def within(self, outer: View) -> View:
        """This view, taken as a part of `outer`."""
        return View(*outer.to_frame(self.left, self.top), self.width * outer.width, self.height * outer.height)

    def cut(self, image: Yuv, size: Size) -> Yuv:
        """The view of `image` at an even `size`, placed to a fraction of a pixel; black beyond the image."""
        if self == View() and size == size_of(image):
            return image
        black = image.encoding.black
        return Yuv.painted(size, image.encoding, lambda index, out: self._cut(image.planes[index], black[index], out))

    def _cut(self, plane: np.ndarray, black: int, out: np.ndarray) -> None:
        (width, height), size = size_of(plane), size_of(out)
        if self == View():
            cv2.resize(plane, size, out)
            return
        step_x, step_y = self.width * width / size[0], self.height * height / size[1]
        to_plane = np.array(
            [[step_x, 0, self.left * width + (step_x - 1) / 2], [0, step_y, self.top * height + (step_y - 1) / 2]]
        )
        border = cv2.BORDER_CONSTANT if self.width > 1 else cv2.BORDER_REPLICATE
        cv2.warpAffine(plane, to_plane, size, out, cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP, border, (black,))


def fit(frame_size: tuple[int, int], size: tuple[int, int]) -> View:
    """The view that gives a frame the shape of `size`, undistorted.

    The middle of the frame fills it, except that an upright frame gets bars: cropping would cut through the face.
    """
    stretch = (size[0] * frame_size[1]) / (size[1] * frame_size[0])
    if stretch > 1 and frame_size[0] > frame_size[1]:
        return View(0, (1 - 1 / stretch) / 2, 1, 1 / stretch)
    return View((1 - stretch) / 2, 0, stretch, 1)


class Framing:
    """Turns the people's box in each frame into a view that rests while they do, and glides when they move.

    Every view has the shape of `widest`.
    """

    def __init__(self, widest: View) -> None:
        self.widest = widest
        self._whole = np.array([widest.left, widest.top, 1.0])  # left, top, and the size as a share of the widest
        self._aim = self._leader = self._view = self._whole
        self._astray_for = 0.0
        self._following_for = 0.0
        self._seconds: float | None = None

    def update(self, box: Shares | None, seconds: float) -> View:
        """With no box the view glides back to the widest."""
        elapsed = 0.0 if self._seconds is None else min(max(seconds - self._seconds, 0.0), 0.1)
        self._seconds = seconds
        if box is None and self._view is self._aim is self._whole:  # as it is all day with auto-framing off
            self._astray_for = self._following_for = 0.0
            return self.widest
        ideal = self._ideal(box)
        astray = np.abs(ideal - self._aim).max() > (TOLERANCE if box else 0)
        self._astray_for = self._astray_for + elapsed if astray else 0.0
        if self._astray_for > PATIENCE:
            self._following_for = SETTLING
        if self._following_for > 0:
            self._following_for -= elapsed
            self._aim = ideal

        # Two stages in a row start and stop gently, and never overshoot the frame's edge.
        share = 1 - np.exp(-elapsed / GLIDE)
        self._leader = self._leader + share * (self._aim - self._leader)
        self._view = self._view + share * (self._leader - self._view)
        if np.abs(self._view - self._aim).max() < ARRIVED:
            self._view = self._aim
        left, top, size = map(float, self._view)
        return View(left, top, size * self.widest.width, size * self.widest.height)

    def _ideal(self, box: Shares | None) -> np.ndarray:
        widest = self.widest
        if box is None:
            return self._whole
        left, top, right, bottom = box
        needed = max((right - left) / (1 - 2 * SIDE_ROOM) / widest.width, (bottom - top) / widest.height)
        size = min(max(needed, SMALLEST_VIEW), 1.0)
        extent = size * np.array([widest.width, widest.height])
        corner = np.clip([(left + right - extent[0]) / 2, top - HEADROOM * extent[1]], 0, 1 - extent)
        return np.array([*np.where(extent > 1, (1 - extent) / 2, corner), size])
