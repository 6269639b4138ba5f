"""Carrying a video's sound tracks over to a new file, in step with the frames."""

import math
from collections.abc import Iterator
from typing import cast

import av
from av.container import OutputContainer

from app.media.files import DAMAGED
from app.media.video import VideoReader

CONVERTED_RATE = 48_000  # the one rate that both AAC and Opus take
BITS_A_CHANNEL = 96_000


class Sound:
    """A track in one of `codecs` is copied untouched. Any other is converted to the first of them."""

    def __init__(self, source: VideoReader, output: OutputContainer, codecs: tuple[str, ...]) -> None:
        self._source, self._output = source, output
        self._input = source.open()
        self._tracks: dict[av.AudioStream, av.AudioStream] = {}
        self._converted: set[av.AudioStream] = set()
        for track in self._input.streams.audio:
            if not track.cctx:  # such as the spatial track that phones record beside the ordinary one
                continue
            if track.cctx.codec.canonical_name.startswith(codecs):
                self._tracks[track] = output.add_stream_from_template(track, opaque=True)
            else:
                self._tracks[track] = self._add_encoder(track, codecs[0])
                self._converted.add(track)
            self._tracks[track].metadata.update(track.metadata)
        self._packets = self._read()
        self._reached = -math.inf

    def copy_until(self, seconds: float) -> None:
        while self._reached < seconds and (packet := next(self._packets, None)) is not None:
            self._reached = float((packet.pts or 0) * packet.time_base)
            self._output.mux(packet)

    def finish(self) -> None:
        self.copy_until(math.inf)

    def close(self) -> None:
        self._input.close()

    def _add_encoder(self, track: av.AudioStream, codec: str) -> av.AudioStream:
        layout = f"{track.cctx.channels}c"  # the usual layout of that many channels
        name, bit_rate = "libopus" if codec == "opus" else codec, BITS_A_CHANNEL * track.cctx.channels
        encoder = self._output.add_stream(name, CONVERTED_RATE, layout=layout, bit_rate=bit_rate)
        return cast(av.AudioStream, encoder)

    def _read(self) -> Iterator[av.Packet]:
        if not self._tracks:
            return
        last: dict[av.AudioStream, int] = {}
        with self._source.reading(DAMAGED):
            for packet in self._input.demux(list(self._tracks)):
                track = cast(av.AudioStream, packet.stream)
                if packet.pts is not None:
                    pts = packet.pts - round(self._source.start / packet.time_base)
                    # Recorders now and then repeat a time, which muxers refuse.
                    packet.pts = packet.dts = last[track] = max(pts, last.get(track, pts - 1) + 1)
                if track in self._converted:
                    for frame in track.decode(packet):
                        yield from self._tracks[track].encode(frame)
                elif packet.size:
                    packet.stream = self._tracks[track]
                    yield packet
            for track in self._converted:
                yield from self._tracks[track].encode(None)
