import threading
from contextlib import closing
from fractions import Fraction

import numpy as np
import pytest
from PIL import Image

from app.errors import UserError
from app.media.backdrops import LiveLoop, Loop, open_backdrop, thumbnail
from app.media.choice import BlurChoice, ColourChoice, FileChoice, open_choice, parse_choice
from app.media.pictures import write_picture
from core import Blur, Colour
from resources import BACKGROUNDS, SAMPLE
from tests.clips import corners, differ, greys, write_clip
from tests.footage import carphone_frames

SIZE = (32, 18)


def number_at(backdrop, seconds):
    return round(backdrop.frame_at(seconds, SIZE).mean() / 10)


def test_a_still_fills_any_size_and_is_fitted_once(tmp_path):
    write_picture(path := tmp_path / "still.png", corners(400, 200))
    with closing(open_backdrop(path)) as backdrop:
        assert backdrop.frame_at(0, SIZE) is backdrop.frame_at(9, SIZE)
        assert differ(backdrop.frame_at(0, (50, 100)), corners(50, 100)) < 1


@pytest.mark.parametrize("ending", [".gif", ".webp", ".png", ".avif"])
def test_an_animation_loops_with_its_own_delays(tmp_path, ending):
    first, *others = (Image.fromarray(frame) for frame in greys(3))
    first.save(path := tmp_path / f"moving{ending}", save_all=True, append_images=others, duration=[100, 300, 100])
    with closing(open_backdrop(path)) as backdrop:
        assert [number_at(backdrop, t) for t in (0, 0.15, 0.35, 0.45, 0.55, 0.7, 500.45)] == [0, 1, 1, 2, 0, 1, 2]


@pytest.mark.parametrize("ending", [".gif", ".webp", ".png", ".avif"])
def test_a_truncated_animation_is_refused_on_opening(tmp_path, ending):
    first, *others = (Image.fromarray(frame) for frame in carphone_frames()[:60:10])
    first.save(path := tmp_path / f"moving{ending}", save_all=True, append_images=others)
    path.write_bytes(path.read_bytes()[: path.stat().st_size * 3 // 4])
    with pytest.raises(UserError, match="cut short"):
        open_backdrop(path, live=True)


def test_a_video_loops_frame_for_frame(tmp_path):
    with closing(open_backdrop(write_clip(tmp_path / "loop.mp4", greys(5)))) as backdrop:
        assert [number_at(backdrop, step / 10) for step in range(60)] == [0, 1, 2, 3, 4] * 12
        assert backdrop.frame_at(0.11, SIZE) is backdrop.frame_at(0.15, SIZE)


def test_wide_pixels_are_not_distorted(tmp_path):
    square = np.zeros((48, 64, 3), np.uint8)
    square[12:36, 26:38] = 255
    wide = lambda stream: setattr(stream.cctx, "sample_aspect_ratio", Fraction(2))  # noqa: E731
    bright = thumbnail(write_clip(tmp_path / "dvd.mp4", [square], prepare=wide), (48, 48))[..., 0] > 127
    assert bright.any(axis=0).sum() == bright.any(axis=1).sum() == 24


def test_a_live_loop_does_not_wait_for_its_decoder_and_outlives_its_failure():
    decoding, may_decode, ended = threading.Event(), threading.Event(), threading.Event()
    first, second = greys(2)

    def reel():
        try:
            yield first.view, 0.1
            decoding.set()
            may_decode.wait()
            yield second.view, 0.3
            raise UserError("cut short")
        finally:
            ended.set()

    with closing(LiveLoop(Loop(reel))) as live:
        clock = iter(np.arange(1000, 2000, 0.2))
        while not decoding.wait(0.01):
            live.frame_at(next(clock), SIZE)
        assert number_at(live, next(clock)) == 0
        assert live.frame_at(next(clock), (20, 30)).shape == (30, 20, 3)
        may_decode.set()
        while not ended.wait(0.01):
            live.frame_at(next(clock), SIZE)
        assert number_at(live, next(clock)) == 1


def test_closing_a_live_backdrop_ends_its_thread():
    before = set(threading.enumerate())
    backdrop = open_backdrop(SAMPLE, live=True)
    (thread,) = set(threading.enumerate()) - before
    backdrop.frame_at(0, SIZE)
    backdrop.close()
    thread.join(30)
    assert not thread.is_alive()


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("empty.png", b"", "is empty"),
        ("notes.txt", b"Some words.\n" * 500, "is not a picture or video"),
        ("notes.jpg", b"Some words.\n" * 500, "is not a picture or video"),
        ("noise.mp4", np.random.default_rng(0).bytes(50_000), "is not a picture or video"),
        ("two\nlines.png", None, "does not exist"),
        (".", None, "is a folder"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_file_gets_one_line_with_the_cause(tmp_path, name, content, cause):
    if content is not None:
        (tmp_path / name).write_bytes(content)
    with pytest.raises(UserError, match=cause) as refusal:
        open_backdrop(tmp_path / name)
    assert "\n" not in str(refusal.value)


@pytest.mark.parametrize("name", BACKGROUNDS)
def test_built_in_pictures_load_by_name(name):
    choice = parse_choice(name.upper())
    assert str(choice) == name
    assert open_choice(choice).frame_at(0, (1920, 1080)).std() > 10


def test_choices_parse_print_and_load(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write_picture(tmp_path / "My room.png", corners())
    choices = [parse_choice(text) for text in ("Blur", "#FF8000", "My room.png")]
    assert choices == [BlurChoice(), ColourChoice(255, 128, 0), FileChoice(tmp_path / "My room.png")]
    assert [parse_choice(str(choice)) for choice in choices] == choices
    assert open_choice(BlurChoice(0.2)).frame_at(0, SIZE) == Blur(0.2)
    assert open_choice(choices[1]).frame_at(0, SIZE) == Colour(red=255, green=128, blue=0)


@pytest.mark.parametrize("text", ["", "#12345", "nowhere.jpg", "~nobody-at-all/x", "x" * 5000, "a\0b"], ids=range(6))
def test_an_unknown_choice_lists_what_is_possible(text):
    with pytest.raises(UserError, match=r"does not exist.*blur.*#rrggbb.*lounge"):
        parse_choice(text)
