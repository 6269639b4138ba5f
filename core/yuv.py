"""A picture as cameras, video files and calls hold it: half the bytes of BGR, and no conversion at either end."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import cv2
import numpy as np

Size = tuple[int, int]  # width, height


@dataclass(frozen=True)
class Encoding:
    """How Y, U and V stand for a colour."""

    luma: tuple[float, float, float]  # the weights of blue, green and red
    full_range: bool = False  # 0 to 255 as in JPEG, where video has 16 to 235

    @cached_property
    def from_bgr(self) -> np.ndarray:
        """The (3, 4) matrix for (B, G, R, 1)."""
        luma, spans = np.array(self.luma), (255, 127.5) if self.full_range else (219, 112)
        blue, red = ((np.eye(3)[channel] - luma) / (1 - luma[channel]) for channel in (0, 2))
        return np.column_stack([np.array([spans[0] * luma, spans[1] * blue, spans[1] * red]) / 255, self.black])

    @cached_property
    def to_bgr(self) -> np.ndarray:
        """The (3, 4) matrix for (Y, U, V, 1)."""
        return np.linalg.inv(np.vstack([self.from_bgr, (0, 0, 0, 1)]))[:3].astype(np.float32)

    @property
    def black(self) -> tuple[int, int, int]:
        return 0 if self.full_range else 16, 128, 128

    @cached_property
    def for_video(self) -> Encoding:
        return Encoding(self.luma) if self.full_range else self

    @cached_property
    def to_video(self) -> tuple[tuple[float, float], ...]:
        """For each plane, the gain and offset that lead to `for_video`."""
        gains = (219 / 255, 224 / 255, 224 / 255) if self.full_range else (1.0, 1.0, 1.0)
        blacks = zip(gains, self.black, self.for_video.black, strict=True)
        return tuple((gain, after - gain * before) for gain, before, after in blacks)


BT601, BT709 = Encoding((0.114, 0.587, 0.299)), Encoding((0.0722, 0.7152, 0.2126))


class Yuv:
    """Three uint8 `planes`, of which U and V have half the rows and half the columns of Y.

    U and V may come with as many rows as Y, as a webcam's do. Every other one is then left out, without a copy.
    """

    def __init__(self, y: np.ndarray, u: np.ndarray, v: np.ndarray, encoding: Encoding = BT601) -> None:
        step = 2 if u.shape[:1] == y.shape[:1] else 1
        matching = y.ndim == u.ndim == 2 and y.shape == (len(u) // step * 2, 2 * u.shape[1]) and u.shape == v.shape
        if not (matching and y.size):
            raise ValueError(
                f"U and V must be half as wide as Y, and as high or half so, not {u.shape} and {v.shape} for {y.shape}"
            )
        if not y.dtype == u.dtype == v.dtype == np.uint8:
            raise ValueError(f"the planes must be uint8, not {y.dtype}, {u.dtype} and {v.dtype}")
        self.stored = y, u, v = np.ascontiguousarray(y), np.ascontiguousarray(u), np.ascontiguousarray(v)
        self.planes = y, u[::step], v[::step]
        self.encoding, self.shape = encoding, y.shape

    @classmethod
    def from_i420(cls, i420: np.ndarray, encoding: Encoding = BT601) -> Self:
        """Views of an array of (height * 3 / 2, width) that holds the planes one after another."""
        height = len(i420) * 2 // 3
        u, v = i420[height:].reshape(2, height // 2, -1)
        picture = cls(i420[:height], u, v, encoding)
        picture.i420 = i420
        return picture

    @classmethod
    def from_bgr(cls, picture: np.ndarray, encoding: Encoding = BT601) -> Self:
        """An odd last row or column is repeated."""
        height, width = picture.shape[:2]
        if height % 2 or width % 2:
            picture = cv2.copyMakeBorder(picture, 0, height % 2, 0, width % 2, cv2.BORDER_REPLICATE)
        if encoding == BT601:  # OpenCV has a faster way for this one
            return cls.from_i420(cv2.cvtColor(picture, cv2.COLOR_BGR2YUV_I420))
        y, u, v = cv2.split(cv2.transform(picture, encoding.from_bgr))
        return cls(y, cv2.resize(u, None, fx=0.5, fy=0.5), cv2.resize(v, None, fx=0.5, fy=0.5), encoding)

    @classmethod
    def painted(cls, size: Size, encoding: Encoding, paint: Callable[[int, np.ndarray], object]) -> Self:
        """A new picture of an even size. `paint` gets each plane's number and array, and must fill it."""
        picture = cls.from_i420(np.empty((size[1] * 3 // 2, size[0]), np.uint8), encoding)
        for index, plane in enumerate(picture.planes):
            paint(index, plane)
        return picture

    @cached_property
    def i420(self) -> np.ndarray:
        """See `from_i420`."""
        return np.concatenate(self.planes, axis=None).reshape(-1, self.shape[1])

    def copy(self) -> Yuv:
        return Yuv.from_i420(self.i420.copy(), self.encoding)

    def view(self) -> Yuv:
        """Another object for the same pixels, as an array's `view` is."""
        other = Yuv.__new__(Yuv)
        vars(other).update(vars(self))
        return other

    def for_video(self) -> Yuv:
        """In the range of levels that video has."""
        if not self.encoding.full_range:
            return self
        levels = self.encoding.to_video
        return Yuv.painted(
            size_of(self),
            self.encoding.for_video,
            lambda index, plane: cv2.convertScaleAbs(self.planes[index], plane, *levels[index]),
        )

    def to_bgr(self) -> np.ndarray:
        planes = [cv2.resize(plane, size_of(self)) for plane in self.planes]
        return cv2.transform(cv2.merge(planes), self.encoding.to_bgr)


Picture = np.ndarray | Yuv  # an array is BGR


def as_bgr(picture: Picture) -> np.ndarray:
    return picture.to_bgr() if isinstance(picture, Yuv) else picture


def size_of(picture: Picture) -> Size:
    return picture.shape[1], picture.shape[0]
