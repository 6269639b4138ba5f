"""Decoding a webcam's MJPEG."""

import av

from app.media.decoded import Converter
from core.yuv import Picture

OPTIONS = {"idct": "xvid"}  # takes a fifth off the whole decoding, and is within a level of FFmpeg's default


class JpegDecoder:
    def __init__(self) -> None:
        self._context = av.CodecContext.create("mjpeg", "r")
        self._context.options, self._context.thread_count = dict(OPTIONS), 1
        self._converter = Converter(exact=False)

    def decode(self, data: bytes) -> Picture | None:
        """None for a torn one."""
        try:
            frames = self._context.decode(av.Packet(data)) if data else []
            return self._converter.to_picture(frames[0]) if frames else None
        except av.FFmpegError:
            return None
