"""Whatever is done to YUV must look like the same done to BGR."""

import av
import cv2
import numpy as np
import pytest

from core import Blur, Colour, Engine
from core.grid import Box, Grid
from core.mirror import mirror
from core.yuv import BT601, BT709, Encoding, Yuv
from tests.clips import EXACT, corners, differ
from tests.footage import carphone_frames
from tests.scenes import iou, room, scene

JPEG = Encoding(BT601.luma, full_range=True)
encodings = pytest.mark.parametrize("encoding", [BT601, BT709, JPEG], ids=["601", "709", "JPEG"])


def random_yuv(height, width, encoding):
    """The colour changes from row to row, and only slowly along one."""
    rng = np.random.default_rng(0)
    u, v = (rng.integers(90, 160, (height // 2, 1)) + np.arange(width // 2) // 8 for _ in range(2))
    return Yuv(rng.integers(0, 256, (height, width), np.uint8), np.uint8(u), np.uint8(v), encoding)


@encodings
def test_colours_are_encoded_as_ffmpeg_does_it(encoding):
    tags = {"dst_colorspace": 1 if encoding == BT709 else 5, "dst_color_range": 1 + encoding.full_range}
    expected = av.VideoFrame.from_ndarray(corners(), "bgr24").reformat(format="yuv420p", interpolation=EXACT, **tags)
    picture = Yuv.from_bgr(corners(), encoding)
    assert differ(picture.i420, expected.to_ndarray()) < 0.6
    assert np.median(cv2.absdiff(picture.for_video().to_bgr(), corners())) <= 1
    assert not picture.for_video().encoding.full_range


@pytest.mark.parametrize(
    ("luma", "chroma", "kind"),
    [((4, 4), (4, 4), "u1"), ((3, 4), (3, 2), "u1"), ((5, 4), (2, 2), "u1"), ((4, 4), (2, 2), "f4")],
)
def test_planes_that_do_not_belong_together_are_refused(luma, chroma, kind):
    with pytest.raises(ValueError, match="must be"):
        Yuv(np.zeros(luma, kind), np.zeros(chroma, kind), np.zeros(chroma, kind))


@encodings
@pytest.mark.parametrize("size", [(2, 2), (640, 480), (1280, 720), (1920, 1080)])
def test_the_grid_and_its_crops_are_those_of_the_same_picture_in_bgr(size, encoding):
    picture = Yuv.from_bgr(room("library", size), encoding)
    planar, packed = Grid(picture), Grid(picture.to_bgr())
    assert differ(planar.colours, packed.colours) < 1
    assert differ(*(grid.crop(Box(-9, 31, 120, 150), (96, 80)) for grid in (planar, packed))) < 1.5


@encodings
@pytest.mark.parametrize("background", [Colour(250, 240, 30), Blur(), room("dunes")], ids=["colour", "blur", "picture"])
@pytest.mark.parametrize("size", [(640, 480), (962, 542)])
def test_the_composite_is_that_of_the_same_picture_in_bgr(size, background, encoding):
    picture, results = Yuv.from_bgr(scene(size=size)[0], encoding), []
    for frame in (picture, picture.to_bgr()):
        engine = Engine()
        engine.set_background(background)
        results.append(engine.process(frame, 0))
    planar, packed = results
    assert planar.image.encoding == encoding.for_video
    assert iou(planar.matte, packed.matte) > 0.99
    errors = cv2.absdiff(planar.image.to_bgr(), packed.image)
    mixed = (planar.matte % 255 > 0) & (cv2.absdiff(planar.matte, packed.matte) < 8)
    assert errors.mean() < 1.5
    assert np.median(errors[mixed]) <= 4


def test_in_real_video_the_person_s_pixels_are_untouched_and_none_of_the_room_is_left():
    engine, green = Engine(), Yuv.from_bgr(np.full((144, 176, 3), (0, 200, 0), np.uint8))
    engine.set_background(Colour(0, 200, 0))
    for index, frame in enumerate(map(Yuv.from_bgr, carphone_frames()[:20])):
        result = engine.process(frame, index / 30)
        for shown, seen, new in zip(result.image.planes, frame.planes, green.planes, strict=True):
            matte = cv2.resize(result.matte, shown.shape[::-1], interpolation=cv2.INTER_AREA)
            person = cv2.erode(matte, np.ones((9, 9), np.uint8)) == 255
            assert person.mean() > 0.1
            assert (shown == seen)[person].mean() > 0.999
            assert (shown == new)[matte == 0].all()


@encodings
@pytest.mark.parametrize("shape", [(2, 2), (2, 14), (38, 64), (180, 320)])
@pytest.mark.parametrize("size", [(1, 1), (33, 20), (200, 113), (320, 180)])
def test_a_mirrored_picture_is_sampled_bilinearly(shape, size, encoding):
    picture = random_yuv(*shape, encoding)
    planes = np.dstack([cv2.resize(plane.astype(np.float32), size) for plane in picture.planes])
    expected = cv2.transform(planes, encoding.to_bgr).clip(0, 255)[:, ::-1]
    mirror(picture, pixels := np.zeros((size[1], size[0], 4), np.uint8))
    assert np.abs(pixels[..., :3] - expected).max() < 5
    assert differ(pixels[..., :3], expected) < 1
    assert (pixels[..., 3] == 255).all()


@pytest.mark.parametrize("size", [(640, 360), (322, 242)])
def test_every_other_row_of_a_webcams_colours_is_left_out(size):
    frame = Yuv.from_bgr(scene(size=size)[0])
    y, u, v = frame.planes
    tall_u, tall_v = (np.stack([plane, 255 - plane], 1).reshape(len(y), -1) for plane in (u, v))
    tall = Yuv(y, tall_u, tall_v)
    assert np.array_equal(tall.i420, frame.i420)
    result, expected = (Engine().process(each, 0) for each in (tall, frame))
    assert expected.matte.any()
    assert np.array_equal(result.image.i420, expected.image.i420)
