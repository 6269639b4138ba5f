"""From a decoder's frame to the picture that a player would show."""

from functools import cache

import av
import cv2
import numpy as np
from av.video.reformatter import ColorPrimaries, ColorRange, ColorTrc, Interpolation, VideoReformatter

from core.yuv import BT601, BT709, Encoding, Picture, Yuv

HDR_CURVES = (ColorTrc.ARIB_STD_B67, ColorTrc.SMPTE2084)
EXACT = Interpolation.BILINEAR | Interpolation.ACCURATE_RND | Interpolation.FULL_CHR_H_INT
_EXACT_FORMATS = {"yuv420p", "yuvj420p"}
_QUICK_FORMATS = _EXACT_FORMATS | {"yuv422p", "yuvj422p"}  # dropping rows of U and V is good enough for a call
_ENCODINGS = {1: BT709, 2: BT601, 5: BT601, 6: BT601}  # by colour space tag; 2 is none, which FFmpeg reads so too


class Converter:
    """Keeps the conversion tables of one video from frame to frame."""

    def __init__(self, exact: bool) -> None:
        # FFmpeg's exact conversion takes half as long into planes as into packed pixels.
        self._format, self._interpolation = ("gbrp", EXACT) if exact else ("bgr24", Interpolation.BILINEAR)
        self._usable = _EXACT_FORMATS if exact else _QUICK_FORMATS
        self._reformatter = VideoReformatter()

    def to_picture(self, frame: av.VideoFrame) -> Picture:
        """The frame's own planes if they can be shown as they are; else BGR."""
        name, encoding = frame.format.name, _ENCODINGS.get(frame.colorspace)
        odd = frame.width % 2 or frame.height % 2
        if name not in self._usable or not encoding or odd or frame.color_trc in HDR_CURVES or any(orientation(frame)):
            return self.to_bgr(frame)
        y, u, v = planes_of(frame)
        full_range = name.startswith("yuvj") or frame.color_range == ColorRange.JPEG
        return Yuv(y, u, v, _full(encoding) if full_range else encoding)

    def to_bgr(self, frame: av.VideoFrame) -> np.ndarray:
        """Upright, contiguous BGR uint8."""
        hdr = frame.color_trc in HDR_CURVES  # phones record it by default, and unconverted it looks washed out
        converted = self._reformatter.reformat(
            frame,
            format=self._format,
            dst_color_trc=ColorTrc.BT709 if hdr else None,
            dst_color_primaries=ColorPrimaries.BT709 if hdr else None,
            interpolation=self._interpolation,
            threads=1,
        )
        if self._format == "gbrp":
            green, blue, red = planes_of(converted)
            picture: np.ndarray = cv2.merge([blue, green, red])
        else:
            picture = converted.to_ndarray()
        turned, flip_rows, flip_columns = orientation(frame)
        if turned:
            picture = cv2.transpose(picture)
        if flip_rows or flip_columns:
            picture = cv2.flip(picture, -1 if flip_rows and flip_columns else int(flip_columns))
        return np.ascontiguousarray(picture)


@cache
def _full(encoding: Encoding) -> Encoding:
    """One object for all frames, since it keeps its matrices."""
    return Encoding(encoding.luma, full_range=True)


def planes_of(frame: av.VideoFrame) -> list[np.ndarray]:
    """Views of a planar frame of 8 bits."""
    return [
        np.ndarray((plane.height, plane.width), np.uint8, memoryview(plane), strides=(plane.line_size, 1))
        for plane in frame.planes
    ]


def orientation(frame: av.VideoFrame) -> tuple[bool, bool, bool]:
    """Whether to transpose, then reverse the rows, then the columns. Phones tag rotation and mirroring this way."""
    matrix = frame.side_data.get("DISPLAYMATRIX")
    if matrix is None:
        return False, False, False
    a, b, _, c, d = np.frombuffer(bytes(matrix), np.int32)[:5].tolist()  # x' = ax + cy, y' = bx + dy
    return (True, b < 0, c < 0) if abs(b) > abs(a) else (False, d < 0, a < 0)
