"""Frames with black bars round the picture."""

import cv2
import numpy as np
import pytest

from core import Blur, Colour, Engine, Stroke, Yuv
from core.bars import Bars
from core.yuv import as_bgr
from tests.scenes import Call, iou, room, scene

PILLARS, LETTERBOX, BOTH = (0, 0, 200, 200), (60, 60, 0, 0), (40, 40, 80, 80)  # top, bottom, left, right


def barred(picture, bars, level=0):
    return cv2.copyMakeBorder(picture, *bars, cv2.BORDER_CONSTANT, value=(level,) * 3)


def process(frames, background):
    engine = Engine()
    engine.set_background(background)
    engine.reuse_image = True
    return engine, [engine.process(frame, index / 30) for index, frame in enumerate(frames)][-1]


@pytest.mark.parametrize("kind", [np.asarray, Yuv.from_bgr])
@pytest.mark.parametrize("bars", [PILLARS, LETTERBOX, BOTH])
def test_bars_change_nothing_between_them(bars, kind):
    frames, green = [scene(x)[0] for x in (0.5, 0.51, 0.52)], Colour(0, 200, 0)
    _, clean = process(map(kind, frames), green)
    engine, result = process([kind(barred(frame, bars)) for frame in frames], green)
    (top, _, left, _), (height, width) = bars, result.matte.shape
    assert (result.matte == barred(clean.matte, bars)).all()
    between = np.s_[top + 2 : height - top - 2, left + 2 : width - left - 2]
    assert (as_bgr(result.image)[between] == as_bgr(clean.image)[2:-2, 2:-2]).all()
    assert as_bgr(result.image)[0, 0].tolist() == pytest.approx((0, 200, 0), abs=2)
    assert np.multiply(result.box, (width, height) * 2) == pytest.approx(
        np.multiply(clean.box, (640, 360) * 2) + (left, top) * 2
    )
    assert engine.inspect().shape == (height, width, 3)


def test_a_picture_fills_the_whole_frame_and_a_blur_leaves_the_bars_black():
    frame = barred(scene()[0], PILLARS)
    behind = room(size=frame.shape[1::-1])
    assert (process([frame], behind)[1].image[:, :280] == behind[:, :280]).all()
    blurred = process([frame], Blur())[1].image
    assert not blurred[:, :200].any()
    assert (blurred[:, 200:-200] == process([scene()[0]], Blur())[1].image).all()


@pytest.mark.parametrize("level", [0, 16])
def test_they_are_found_through_jpeg(level):
    frame = barred(scene()[0], (0, 0, 133, 135), level)
    inset = Bars().follow(cv2.imdecode(cv2.imencode(".jpg", frame, (cv2.IMWRITE_JPEG_QUALITY, 60))[1], 1))
    assert inset.box == pytest.approx((133, 0, 773, 360), abs=2)


def test_they_last_through_darkness_and_end_when_something_shows_in_them():
    bars, frame = Bars(), barred(scene()[0], PILLARS)
    inset = bars.follow(frame)
    assert inset
    assert bars.follow(0 * frame) == inset
    frame[100:200, 50:100] = 90
    assert bars.follow(frame) is None


@pytest.mark.parametrize("seed", range(3))
def test_a_dark_room_has_none(seed):
    frame, truth = scene()
    spotlit = frame * (truth[..., None] > 127)
    curtains = barred(frame, PILLARS, 8) + np.random.default_rng(seed).integers(0, 8, (360, 1040, 1), np.uint8)
    for picture in (spotlit, curtains, barred(frame, (0, 0, 0, 200)), 0 * frame, np.zeros((1, 1, 3), np.uint8)):
        assert Bars().follow(picture) is None


def test_the_person_stays_when_bars_come_and_go():
    (frame, truth), engine = scene(), Engine()
    narrow = [barred(picture[:, 120:-120], (0, 0, 120, 120)) for picture in (frame, truth)]
    for index, (picture, matte) in enumerate([(frame, truth), narrow, narrow, (frame, truth)]):
        assert iou(engine.process(picture, index / 30).matte, matte) > 0.9


def test_a_stroke_acts_where_it_is_drawn_and_is_not_learnt_again_without_the_bars():
    frame, _ = scene(0.35)
    frame[200:260, 500:540], frame[200:260, 590:640] = (20, 20, 230), (230, 20, 20)
    narrow, call = barred(frame[:, 80:-80], (0, 0, 80, 80)), Call()
    call.engine.strokes = (Stroke(True, ((520 / 640, 0.6), (520 / 640, 0.68))),)
    for index in range(3):
        matte = call.engine.process(narrow, index / 30 - 1).matte
    assert matte[210:250, 508:532].min() == 255
    assert not call.show(frame, 3)[200:260, 500:].any()
