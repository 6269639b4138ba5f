"""Small video files, made and read with PyAV alone so that they can judge our own reader and writer."""

from fractions import Fraction

import av
import numpy as np
from av.video.reformatter import Interpolation

MILLISECOND = Fraction(1, 1000)
EXACT = Interpolation.AREA | Interpolation.ACCURATE_RND | Interpolation.FULL_CHR_H_INT
SOUND_RATE = 48_000
CORNER_COLOURS = np.uint8([[(40, 40, 220), (40, 200, 40)], [(220, 60, 40), (128, 128, 128)]])


def corners(width=64, height=48):
    """Four flat quarters, which tell every turn, mirroring and shift of colour apart."""
    return CORNER_COLOURS[np.ix_(np.arange(height) * 2 // height, np.arange(width) * 2 // width)]


def greys(count):
    """Frames whose brightness is ten times their number."""
    return [np.full((48, 64, 3), 10 * number, np.uint8) for number in range(count)]


def differ(one, other):
    assert one.shape == other.shape
    return np.abs(one.astype(int) - other).mean()


def write_clip(path, frames, times=None, *, codec="libx264", pixels="yuv420p", prepare=None, beep=None, **options):
    """`times` are in milliseconds. `prepare(stream)` sets tags. `beep` is (codec, seconds) of a tone amid silence."""
    times = times or range(0, 100 * len(frames), 100)
    with av.open(str(path), "w", container_options=options) as container:
        video = container.add_stream(codec, 10, width=frames[0].shape[1], height=frames[0].shape[0], pix_fmt=pixels)
        video.cctx.time_base = MILLISECOND
        video.cctx.max_b_frames = 0
        if prepare:
            prepare(video)
        if beep:
            _add_beep(container, *beep, length=times[-1] / 1000)
        for picture, time in zip(frames, times, strict=True):
            frame = av.VideoFrame.from_ndarray(picture, "bgr24").reformat(
                format=pixels,
                dst_colorspace={1: "itu709", 9: "bt2020"}.get(video.cctx.colorspace, "itu601"),
                dst_color_range=video.cctx.color_range,
                interpolation=EXACT,
            )
            frame.pts, frame.time_base = time, MILLISECOND
            container.mux(video.encode(frame))
        container.mux(video.encode())
    return path


def _add_beep(container, codec, start, length):
    sound = container.add_stream(codec, SOUND_RATE, layout="mono")
    seconds = np.arange(int(length * SOUND_RATE)) / SOUND_RATE
    wave = 0.8 * np.sin(seconds * 2 * np.pi * 880) * (seconds >= start)
    frame = av.AudioFrame.from_ndarray(wave[None].astype(np.float32), "flt", "mono")
    frame.sample_rate, frame.pts = SOUND_RATE, 0
    container.mux(sound.encode(frame) + sound.encode())


def read_clip(path):
    """The BGR frames as stored, and their times in seconds."""
    with av.open(str(path)) as container:
        frames = list(container.decode(video=0))
        return [frame.to_ndarray(format="bgr24", interpolation=EXACT) for frame in frames], [
            frame.time for frame in frames
        ]


def beep_time(path):
    """How long after the first picture the tone starts."""
    with av.open(str(path)) as container:
        for frame in container.decode(audio=0):
            samples = frame.to_ndarray()[0]
            loud = np.abs(samples) > (0.3 if samples.dtype.kind == "f" else 0.3 * np.iinfo(samples.dtype).max)
            if loud.any():
                return frame.time + loud.argmax() / frame.sample_rate - read_clip(path)[1][0]
    return None
