"""Writing a video with the timing, and the sound, of the one that it was made from."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import cast

import av
import cv2
import numpy as np
from av.video.reformatter import ColorPrimaries, ColorRange, ColorTrc

from app.media.decoded import planes_of
from app.media.sound import Sound
from app.media.video import VideoReader
from core import cover
from core.yuv import BT601, BT709, Picture, Yuv, as_bgr, size_of


@dataclass(frozen=True)
class Format:
    muxer: str
    codec: str
    options: dict[str, str]
    sound_codecs: tuple[str, ...]  # prefixes of those that players expect here; others are converted to the first


# Slower presets give a smaller file, not a better picture. With B-frames, MP4 misstates when an uneven video ends.
H264 = {"preset": "ultrafast", "crf": "20", "bf": "0", "x264-params": "cabac=1:deblock=0,0"}
VP9 = {"deadline": "realtime", "cpu-used": "7", "row-mt": "1", "crf": "24", "b": "0"}
MP4 = Format("mp4", "libx264", H264, ("aac", "ac3", "eac3", "alac"))
VIDEO_FORMATS = {
    ".mp4": MP4,
    ".m4v": MP4,
    ".mov": Format("mov", "libx264", H264, (*MP4.sound_codecs, "pcm_s16le", "pcm_s16be", "pcm_s24", "pcm_f32")),
    ".mkv": Format("matroska", "libx264", H264, (*MP4.sound_codecs, "mp3", "opus", "vorbis", "flac", "pcm_s16le")),
    ".webm": Format("webm", "libvpx-vp9", VP9, ("opus", "vorbis")),
}
HD_SIDE = 720  # players that ignore tags assume BT.709 colour from this size on, and BT.601 below it
TAGS = {BT709: 1, BT601: 6}


@dataclass(frozen=True)
class Timing:
    """When a frame is shown and for how long, in units of the reader's `time_base`."""

    pts: int
    duration: int


class VideoWriter:
    """Takes BGR, grey or YUV frames. The first sets size and encoding. The file is whole once `finish` has returned."""

    def __init__(self, path: Path, source: VideoReader, with_sound: bool) -> None:
        self._format, self._source = VIDEO_FORMATS[path.suffix.lower()], source
        self._container = av.open(str(path.absolute()), "w", self._format.muxer)
        self._stream = cast(
            av.VideoStream, self._container.add_stream(self._format.codec, source.rate, self._format.options)
        )
        self._sound = Sound(source, self._container, self._format.sound_codecs) if with_sound else None
        self._durations: dict[int | None, int] = {}  # encoders drop them, and the last one is the end of the video

    def write(self, picture: Picture, timing: Timing) -> None:
        if not self._stream.cctx.is_open:
            self._configure(picture)
        frame = self._to_frame(picture)
        frame.pts = timing.pts - round(self._source.start / self._source.time_base)
        frame.time_base = self._source.time_base
        self._durations[frame.pts] = timing.duration
        self._encode(frame)
        if self._sound:
            self._sound.copy_until(frame.time or 0.0)

    def finish(self) -> None:
        self._encode(None)
        if self._sound:
            self._sound.finish()
        self._container.close()

    def close(self) -> None:
        """Let go of the files, finished or not."""
        if self._sound:
            self._sound.close()
        with suppress(av.FFmpegError, OSError):  # whatever stopped the writing has been raised already
            self._container.close()

    def _configure(self, picture: Picture) -> None:
        context, (width, height) = self._stream.cctx, size_of(picture)
        usual = BT709 if min(width, height) >= HD_SIDE else BT601
        # With the source's own, the person looks as before in any player, whether it reads tags or not.
        self._encoding = picture.encoding if isinstance(picture, Yuv) else usual
        context.width, context.height = width, height
        # H.264 cannot halve the colour of an odd size, and every pixel is to be kept.
        context.pix_fmt = "yuv444p" if (width % 2 or height % 2) and self._format.codec == "libx264" else "yuv420p"
        context.time_base = self._stream.time_base = self._source.time_base
        context.sample_aspect_ratio = self._source.pixel_aspect
        context.colorspace = TAGS[self._encoding]
        context.color_range, context.color_primaries = ColorRange.MPEG, ColorPrimaries.BT709
        context.color_trc = ColorTrc.BT709
        context.thread_type = "FRAME"

    def _to_frame(self, picture: Picture) -> av.VideoFrame:
        """OpenCV converts in a quarter of the time that FFmpeg takes to round as exactly."""
        size = self._stream.cctx.width, self._stream.cctx.height
        channels: Sequence[np.ndarray]
        if isinstance(picture, Yuv) and (size_of(picture), picture.encoding) == (size, self._encoding):
            channels = picture.planes
        else:
            picture = cover(as_bgr(picture), size)
            if picture.ndim == 2:
                picture = cv2.cvtColor(picture, cv2.COLOR_GRAY2BGR)
            channels = cv2.split(cv2.transform(picture, self._encoding.from_bgr))
        frame = av.VideoFrame(*size, str(self._stream.cctx.pix_fmt))
        for plane, channel in zip(planes_of(frame), channels, strict=True):
            cv2.resize(channel, plane.shape[::-1], plane)
        return frame

    def _encode(self, frame: av.VideoFrame | None) -> None:
        for packet in self._stream.encode(frame):
            packet.duration = self._durations.pop(packet.pts, 0)
            self._container.mux(packet)
