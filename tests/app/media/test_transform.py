import os
import sys
import threading

import av
import numpy as np
import pytest

from app.errors import UserError
from app.media.pictures import write_picture
from app.media.transform import transform_file
from app.media.writer import VIDEO_FORMATS
from core import Yuv
from tests.clips import beep_time, corners, differ, greys, read_clip, write_clip
from tests.footage import carphone_path

UNEVEN = [0, 33, 50, 400, 433, 1500, 1510, 1600]


def unchanged(frame, seconds):
    return [frame]


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


@pytest.mark.parametrize("ending", VIDEO_FORMATS)
def test_every_frame_keeps_its_time(tmp_path, ending):
    seen = []

    def note(frame, seconds):
        seen.append(seconds)
        return [frame]

    transform_file(write_clip(tmp_path / "in.mp4", greys(8), UNEVEN), [out := tmp_path / f"out{ending.upper()}"], note)
    frames, times = read_clip(out)
    assert times == pytest.approx(seen) == [time / 1000 for time in UNEVEN]
    assert np.abs([frame.mean() - 10 * number for number, frame in enumerate(frames)]).max() < 2


@pytest.mark.parametrize("ending", [".mp4", ".webm"])
@pytest.mark.parametrize("size", [(129, 97), (1280, 720)])
def test_any_size_comes_out_exact_and_in_true_colour(tmp_path, ending, size):
    targets = [tmp_path / f"colour{ending}", tmp_path / f"grey{ending}"]
    transform_file(
        write_clip(tmp_path / "in.mp4", greys(2)), targets, lambda *_: [corners(*size), corners(*size)[..., 0]]
    )
    assert differ(read_clip(targets[0])[0][1], corners(*size)) < 3
    assert differ(read_clip(targets[1])[0][1], corners(*size)[..., [0, 0, 0]]) < 3


@pytest.mark.parametrize("pixels", ["yuv420p", "yuv422p", "yuv444p"])
@pytest.mark.parametrize(("weights", "levels"), [(1, 1), (1, 2), (2, 0), (6, 2), (9, 1)])
def test_yuv_that_passes_straight_through_keeps_its_colours(tmp_path, pixels, weights, levels):
    def tag(stream):
        stream.cctx.colorspace, stream.cctx.color_range = weights, levels

    def in_range(frame, seconds):
        assert isinstance(frame, Yuv) == (pixels == "yuv420p" and weights != 9)
        return [frame.for_video() if isinstance(frame, Yuv) else frame]

    source = write_clip(tmp_path / "in.mp4", [corners(200, 120)], pixels=pixels, prepare=tag)
    transform_file(source, [out := tmp_path / "out.mp4"], in_range, yuv=True)
    assert differ(read_clip(out)[0][0], corners(200, 120)) < 2.5


def test_a_phone_video_comes_out_upright_with_no_tag(tmp_path):
    source = write_clip(tmp_path / "in.mov", [corners()], prepare=lambda stream: stream.set_display_rotation(-90))
    transform_file(source, [out := tmp_path / "out.mp4"], unchanged)
    assert differ(read_clip(out)[0][0], np.rot90(corners(), -1)) < 5
    with av.open(str(out)) as container:
        assert next(container.decode(video=0)).rotation == 0


@pytest.mark.parametrize("ending", [".mp4", ".mov", ".mkv", ".webm"])
@pytest.mark.parametrize(
    ("name", "codec"), [("in.mp4", "aac"), ("in.mov", "pcm_s16le"), ("in.mkv", "libopus"), ("in.ts", "mp2")]
)
def test_the_sound_stays_in_step(tmp_path, name, codec, ending):
    source = write_clip(tmp_path / name, greys(12), beep=(codec, 0.6))
    transform_file(source, [out := tmp_path / f"out{ending}"], unchanged)
    assert beep_time(out) == pytest.approx(beep_time(source), abs=0.005)


def test_sound_that_fits_is_copied_and_only_to_the_first_target(tmp_path):
    def sound(path):
        with av.open(str(path)) as container:
            return b"".join(bytes(packet) for packet in container.demux() if packet.stream.type == "audio")

    source = write_clip(tmp_path / "in.mp4", greys(12), beep=("aac", 0.6))
    transform_file(source, [tmp_path / "out.mp4", tmp_path / "matte.mp4"], lambda frame, _: [frame, frame])
    assert sound(tmp_path / "out.mp4") == sound(source) != sound(tmp_path / "matte.mp4") == b""


def test_the_input_is_never_a_target(tmp_path):
    source = write_clip(tmp_path / "in.mp4", greys(2))
    os.link(source, tmp_path / "link.mp4")
    before = contents(tmp_path)
    for target in (source, tmp_path / "link.mp4", tmp_path / ".." / tmp_path.name / "in.mp4"):
        with pytest.raises(UserError, match="is the input"):
            transform_file(source, [tmp_path / "out.mp4", target], unchanged)
    assert contents(tmp_path) == before


@pytest.mark.parametrize(
    ("source", "targets", "cause"),
    [
        ("in.mp4", ["out.mp4", "out.mp4"], "is named twice"),
        ("in.mp4", ["out.png"], "cannot hold a video"),
        ("in.png", ["out.mp4"], "cannot hold a still picture"),
        ("in.mp4", ["missing/out.mp4"], "cannot be written"),
        ("in.mp4", ["folder.mp4"], "cannot be written"),
    ],
)
def test_a_bad_target_is_refused_before_any_work(tmp_path, source, targets, cause):
    write_clip(tmp_path / "in.mp4", greys(2))
    write_picture(tmp_path / "in.png", corners())
    (tmp_path / "folder.mp4").mkdir()
    with pytest.raises(UserError, match=cause):
        transform_file(tmp_path / source, [tmp_path / name for name in targets], lambda *_: pytest.fail("too late"))


def test_an_interrupted_run_leaves_everything_as_it_was(tmp_path):
    def interrupt(frame, seconds):
        if seconds > 2:
            raise KeyboardInterrupt
        return [frame]

    (tmp_path / "out.mp4").write_bytes(b"precious")
    with pytest.raises(KeyboardInterrupt):
        transform_file(carphone_path(), [tmp_path / "out.mp4"], interrupt)
    assert contents(tmp_path) == {"out.mp4": b"precious"}
    assert not [thread for thread in threading.enumerate() if thread.name.startswith("transform")]


@pytest.mark.skipif(sys.platform == "win32", reason="needs a limit on file size")
@pytest.mark.parametrize("name", ["out.mp4", "out.mkv", "out.png"])
def test_a_full_disk_leaves_everything_as_it_was(tmp_path, name):
    import resource

    noise = np.random.default_rng(0).integers(0, 256, (720, 1280, 3), np.uint8)
    source = write_clip(tmp_path / "in.mp4", greys(3))
    if name.endswith(".png"):
        write_picture(source := tmp_path / "in.png", corners())
    (tmp_path / name).write_bytes(b"precious")
    before, limits = contents(tmp_path), resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (200_000, limits[1]))
    try:
        with pytest.raises(UserError, match=f'"{name}" cannot be written: File too large'):
            transform_file(source, [tmp_path / name], lambda *_: [noise])
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    assert contents(tmp_path) == before


@pytest.mark.parametrize("ending", [".mkv", ".mp4", ".webm"])
def test_titles_that_are_not_utf_8_do_no_harm(tmp_path, ending):
    plain, source = write_clip(tmp_path / "plain.mkv", greys(8), beep=("aac", 0.3)), tmp_path / "in.mkv"
    with av.open(str(plain)) as old, av.open(str(source), "w") as new:
        streams = {stream: new.add_stream_from_template(stream, opaque=True) for stream in old.streams}
        for each in (new, *streams.values()):
            each.metadata["title"] = "Caf# talk"
        for packet in old.demux():
            if packet.size:
                packet.stream = streams[packet.stream]
                new.mux(packet)
    assert source.read_bytes().count(b"Caf#") == 3
    source.write_bytes(source.read_bytes().replace(b"Caf#", "Café".encode("latin-1")))

    transform_file(source, [out := tmp_path / f"out{ending}"], unchanged)
    assert len(read_clip(out)[0]) == 8
    assert beep_time(out) == pytest.approx(0.3, abs=0.05)
