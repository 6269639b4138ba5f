import numpy as np
import pytest

from core import Yuv
from core.framing import Framing, View, fit

LEFT, RIGHT = (0.15, 0.4, 0.45, 1.0), (0.55, 0.4, 0.85, 1.0)


def follow(framing, boxes, start=0):
    return [framing.update(box, (start + index) / 30) for index, box in enumerate(boxes)]


def test_it_closes_in_on_the_person_and_keeps_their_head():
    view = follow(Framing(View()), [(0.35, 0.4, 0.65, 1.0)] * 200)[-1]
    assert view.width == view.height < 0.7
    assert view.left + view.width / 2 == pytest.approx(0.5)
    assert view.top < 0.4


def test_it_rests_while_the_box_trembles_and_through_a_gesture():
    noise, framing = np.random.default_rng(0), Framing(View())
    follow(framing, [LEFT] * 200)
    boxes = [tuple(LEFT + noise.uniform(-0.015, 0.015, 4)) for _ in range(200)]
    boxes[100:112] = [(0.15, 0.1, 0.9, 1.0)] * 12
    assert len(set(follow(framing, boxes, start=200))) == 1


def test_it_glides_without_overshoot_and_never_leaves_the_frame():
    views = follow(Framing(View()), [LEFT] * 200 + [RIGHT] * 200)
    steps = np.diff([view.left for view in views[200:]])
    assert steps.min() >= 0
    assert 0 < steps.max() < 0.02
    assert np.abs(np.diff(steps)).max() < 0.005
    assert all(min(view.left, view.top) >= 0 and max(view.left, view.top) + view.width <= 1 + 1e-9 for view in views)
    assert views[-1].left < RIGHT[0] < RIGHT[2] < views[-1].left + views[-1].width


@pytest.mark.parametrize("frame", [(640, 480), (720, 1280)])
def test_it_keeps_the_head_when_the_output_has_another_shape(frame):
    widest = fit(frame, (1280, 720))
    view = follow(Framing(widest), [(0.3, 0.08, 0.7, 1.0)] * 200)[-1]
    assert 0 <= view.top < 0.05
    assert view.left + view.width / 2 == pytest.approx(0.5)
    assert view.width / view.height == pytest.approx(widest.width / widest.height)


def test_with_nobody_there_it_returns_to_exactly_the_whole_frame():
    assert follow(Framing(View()), [LEFT] * 100 + [None] * 200)[-1] == View()


def test_a_cut_shows_the_point_that_the_view_maps_to():
    image = np.zeros((200, 400, 3), np.uint8)
    image[118:122, 298:302] = 255
    view = View(0.3, 0.2, 0.6, 0.6).within(fit((400, 200), (320, 240)))
    rows, columns = np.nonzero(view.cut(Yuv.from_bgr(image), (320, 240)).to_bgr()[..., 0] > 127)
    assert view.to_frame((columns.mean() + 0.5) / 320, (rows.mean() + 0.5) / 240) == pytest.approx(
        (0.75, 0.6), abs=0.002
    )


@pytest.mark.parametrize("frame", [(640, 480), (1280, 720), (2000, 500), (720, 1280)])
def test_fitting_never_distorts_and_only_an_upright_frame_gets_bars(frame):
    view = fit(frame, (320, 180))
    assert (view.width * frame[0]) / (view.height * frame[1]) == pytest.approx(16 / 9)
    white = np.full((frame[1], frame[0], 3), 255, np.uint8)
    assert (view.cut(Yuv.from_bgr(white), (320, 180)).to_bgr().min() == 0) == (frame[0] < frame[1])
