"""Reading video files."""

import math
import warnings
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from fractions import Fraction
from pathlib import Path
from typing import Self

import av
import numpy as np
from av.container import InputContainer
from av.rational import AVRational

from app.media import jpeg
from app.media.decoded import Converter, orientation
from app.media.files import DAMAGED, FileError, check_readable
from core.yuv import Picture

MAX_SIDE = 8192
USUAL_RATE = Fraction(30)
MISSING_END = 0.5  # seconds by which intact files may fall short of the length that they state
LONGEST_JITTER = 2  # seconds by which a timestamp may be out of order
EXACT_LENGTH_FORMATS = ("mov", "matroska", "avi")  # MP4 and WebM too; in others the length is a guess
TEXT_CODECS = ("ansi", "bintext", "idf", "xbin")  # FFmpeg would play a text file as a film of a terminal
ODD_COLOURS = "has a colour format that Greenroom cannot read"
NOT_MEDIA = "is not a picture or video that Greenroom can read, or is damaged or cut short"

# `pattern_type` keeps a "%d" in a name from opening other files. Only the demuxer of pictures knows it.
warnings.filterwarnings("ignore", ".*pattern_type", av.UnusedOptionWarning)


class VideoReader:
    """Iterates over (upright BGR uint8 frame, seconds from the file's start). Each iteration starts afresh.

    `rate` is the average number of frames a second and `duration` is in seconds, or None if the file does not say.
    `pixel_aspect` is an upright pixel's width over its height. Raises `UserError` for a bad file.
    Without `exact`, colours are converted several times faster and come out a level or two darker.
    """

    def __init__(self, path: Path, exact: bool = False) -> None:
        check_readable(path)
        self.path = path
        self._container: InputContainer | None = None
        self._converter = Converter(exact)
        with self.reading(NOT_MEDIA), self.open() as container:
            stream = self._video_stream(container)
            if max(stream.cctx.width, stream.cctx.height) > MAX_SIDE:
                size = f"{stream.cctx.width}x{stream.cctx.height}"
                raise FileError(path, f"is too large: {size} is over the limit of {MAX_SIDE} pixels a side")
            self.rate = _fraction(stream.average_rate or stream.guessed_rate, USUAL_RATE)
            self.time_base = _fraction(stream.time_base, 1 / self.rate)
            aspect = _fraction(stream.sample_aspect_ratio, Fraction(1))
            start = container.start_time
            self.duration = container.duration / av.time_base if container.duration else None
            self.frame_count: int | None = stream.frames or round((self.duration or 0) * self.rate) or None
            if self._is_cut_short(container):
                raise FileError(path, DAMAGED)
        with self:
            first = next(self.decode())
        self.start = max(
            Fraction(0), (first.pts or 0) * self.time_base if start is None else Fraction(start, av.time_base)
        )
        # Whole numbers are as exact as fractions, and take far less time for each frame.
        self._ticks_a_second = self.time_base.denominator * self.start.denominator
        self._tick, self._first_tick = (int(time * self._ticks_a_second) for time in (self.time_base, self.start))
        self.pixel_aspect = 1 / aspect if orientation(first)[0] else aspect

    def __iter__(self) -> Iterator[tuple[np.ndarray, float]]:
        return ((self.to_bgr(frame), self.seconds(frame)) for frame in self.decode())

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self.close()

    def close(self) -> None:
        if self._container:
            self._container.close()
            self._container = None

    def open(self) -> InputContainer:
        """The file's streams. A playlist in disguise cannot make FFmpeg reach for the network."""
        options = {"protocol_whitelist": "file", "pattern_type": "none"}
        return av.open(str(self.path.absolute()), container_options=options)

    def decode(self, skip_torn: bool = False) -> Iterator[av.VideoFrame]:
        """The frames as stored, each with a later `pts` than the last, in units of `time_base`."""
        self.close()
        step, last = max(1, round(1 / (self.rate * self.time_base))), None
        with self.reading(DAMAGED):
            self._container = self.open()
            stream = self._video_stream(self._container)
            if stream.cctx.name == "mjpeg":
                stream.cctx.options, stream.cctx.thread_count = dict(jpeg.OPTIONS), 1
            for frame in _frames(self._container.demux(stream), skip_torn):
                if frame.pts is None:  # a raw stream
                    frame.pts = 0 if last is None else last + step
                elif last is not None and frame.pts <= last:
                    if (last - frame.pts) * self.time_base > LONGEST_JITTER:
                        raise FileError(self.path, "has timestamps that run backwards, as in files joined end to end")
                    frame.pts = last + 1
                last = frame.pts
                yield frame
        if last is None:
            raise FileError(self.path, NOT_MEDIA)

    def seconds(self, frame: av.VideoFrame) -> float:
        return ((frame.pts or 0) * self._tick - self._first_tick) / self._ticks_a_second

    def to_bgr(self, frame: av.VideoFrame) -> np.ndarray:
        with self.reading(ODD_COLOURS):
            return self._converter.to_bgr(frame)

    def to_picture(self, frame: av.VideoFrame) -> Picture:
        """YUV where that needs no conversion."""
        with self.reading(ODD_COLOURS):
            return self._converter.to_picture(frame)

    def _video_stream(self, container: InputContainer) -> av.VideoStream:
        for stream in container.streams.video:
            if stream.disposition & av.stream.Disposition.attached_pic:  # an album's cover
                continue
            if not stream.cctx or stream.cctx.name in TEXT_CODECS or not stream.cctx.width:
                raise FileError(self.path, NOT_MEDIA)
            return stream
        raise FileError(self.path, "holds no video")

    def _is_cut_short(self, container: InputContainer) -> bool:
        """Whether the data stops before the stated end. Decoders would just finish early, without a word."""
        if not container.duration or container.format.name.split(",")[0] not in EXACT_LENGTH_FORMATS:
            return False
        stated = container.duration / av.time_base - max(MISSING_END, 2 / float(self.rate))
        # The tail settles it for nearly every intact file, but one long subtitle can start anywhere.
        for position in ((container.start_time or 0) + container.duration, 0):
            with suppress(av.FFmpegError):  # a file that cannot seek is read through
                container.seek(position)
            end, torn = -math.inf, False
            for packet in container.demux():
                if packet.size and (time := packet.dts if packet.pts is None else packet.pts) is not None:
                    end, torn = max(end, float((time + (packet.duration or 0)) * packet.time_base)), packet.is_corrupt
            if torn or end >= stated:
                return torn
        return True

    @contextmanager
    def reading(self, problem: str) -> Iterator[None]:
        """Report FFmpeg's errors as that `problem` with this file."""
        try:
            yield
        except av.FFmpegError as error:
            raise FileError(self.path, problem) from error


def _fraction(ratio: AVRational, unknown: Fraction) -> Fraction:
    return Fraction(ratio.num, ratio.den) if ratio else unknown


def _frames(packets: Iterable[av.Packet[av.VideoStream]], skip_torn: bool) -> Iterator[av.VideoFrame]:
    for packet in packets:
        try:
            yield from packet.decode()
        except av.FFmpegError:
            if not skip_torn:
                raise
