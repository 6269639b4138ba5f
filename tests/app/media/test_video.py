from fractions import Fraction

import av
import numpy as np
import pytest
from av.video.reformatter import ColorPrimaries, ColorRange, ColorTrc

from app.errors import UserError
from app.media.video import VideoReader
from tests.clips import corners, differ, greys, write_clip
from tests.footage import carphone_frames


def first_frame(path):
    with VideoReader(path) as reader:
        return next(iter(reader))[0]


def tags(**values):
    return lambda stream: [setattr(stream.cctx, name, value) for name, value in values.items()]


@pytest.mark.parametrize("degrees", [0, 90, 180, 270])
@pytest.mark.parametrize("mirrored", [False, True])
def test_a_rotation_tag_is_followed(tmp_path, degrees, mirrored):
    path = write_clip(tmp_path / "phone.mp4", [corners()], prepare=lambda s: s.set_display_rotation(degrees, mirrored))
    shown = np.rot90(corners(), degrees // 90)
    frame = first_frame(path)
    assert differ(frame, np.fliplr(shown) if mirrored else shown) < 4
    assert frame.flags.c_contiguous


@pytest.mark.parametrize("pixels", ["yuv420p", "yuv420p10le", "yuv444p"])
@pytest.mark.parametrize("colour_range", [ColorRange.MPEG, ColorRange.JPEG])
@pytest.mark.parametrize("matrix", [1, 6, 9], ids=["BT.709", "BT.601", "BT.2020"])
def test_depth_range_and_matrix_give_the_same_colours(tmp_path, pixels, colour_range, matrix):
    prepare = tags(color_range=colour_range, colorspace=matrix)
    path = write_clip(tmp_path / "clip.mp4", [corners(256, 192)], pixels=pixels, prepare=prepare)
    assert differ(first_frame(path), corners(256, 192)) < 3


def test_hdr_reference_white_is_white(tmp_path):
    hlg = tags(colorspace=9, color_trc=ColorTrc.ARIB_STD_B67, color_primaries=ColorPrimaries.BT2020)
    three_quarters = np.full((48, 64, 3), 191, np.uint8)
    assert (
        first_frame(write_clip(tmp_path / "hdr.mov", [three_quarters], pixels="yuv420p10le", prepare=hlg)).min() > 235
    )


def test_times_are_the_frames_own_and_each_pass_starts_afresh(tmp_path):
    with VideoReader(write_clip(tmp_path / "uneven.mkv", greys(4), [5000, 5020, 5300, 5310])) as reader:
        for _ in range(2):
            assert [seconds for _, seconds in reader] == pytest.approx([0, 0.02, 0.3, 0.31])


def test_a_raw_stream_gets_rising_times(tmp_path):
    with VideoReader(write_clip(tmp_path / "raw.h264", greys(5))) as reader:
        steps = np.diff([seconds for _, seconds in reader])
    assert len(steps) == 4
    assert steps.min() > 0.01


@pytest.mark.parametrize("share", [0.05, 0.5, 0.9])
@pytest.mark.parametrize(
    ("name", "options"),
    [
        ("clip.mp4", {}),
        ("clip.mp4", {"movflags": "faststart"}),
        ("clip.mkv", {}),
        ("clip.avi", {"codec": "mjpeg", "pixels": "yuvj420p", "prepare": tags(time_base=Fraction(1, 10))}),
    ],
)
def test_a_truncated_video_is_refused_on_opening(tmp_path, name, options, share):
    path = write_clip(tmp_path / name, carphone_frames(), **options)
    VideoReader(path)
    path.write_bytes(path.read_bytes()[: int(path.stat().st_size * share)])
    with pytest.raises(UserError, match="cut short"):
        VideoReader(path)


def test_files_joined_end_to_end_are_named_as_such(tmp_path):
    path = write_clip(tmp_path / "joined.ts", greys(20) * 2)
    path.write_bytes(path.read_bytes() * 2)
    with VideoReader(path) as reader, pytest.raises(UserError, match="run backwards"):
        list(reader)


def test_a_video_past_the_limit_is_refused(tmp_path):
    with pytest.raises(UserError, match="8200x16 is over the limit"):
        VideoReader(write_clip(tmp_path / "wide.mp4", [corners(8200, 16)]))


def test_sound_alone_is_refused(tmp_path):
    with av.open(str(path := tmp_path / "song.wav"), "w") as container:
        frame = av.AudioFrame.from_ndarray(np.zeros((1, 800), np.int16), "s16", "mono")
        frame.sample_rate = 8000
        container.mux(container.add_stream("pcm_s16le", 8000).encode(frame))
    with pytest.raises(UserError, match="holds no video"):
        VideoReader(path)
