"""Pictures whose contrast is low, or changes."""

import cv2
import numpy as np
import pytest

from core.config import AUTO
from core.grid import Grid
from core.room import Room
from core.tone import follow_tone
from tests.scenes import Call, away_from, iou, room, scene, shown

NO_GAIN = np.ones(3, np.float32)
PERSON = np.s_[60:, 120:200]  # cells


def graded(frame, slope, offset=0):
    return cv2.convertScaleAbs(frame, alpha=slope, beta=offset)


def followed(before, now, gain=NO_GAIN):
    """The remembered colours in the light of `now`, in which someone in green covers the middle."""
    remembered, grid = Room(Grid(before), AUTO), Grid(now)
    covered = np.zeros(remembered.support.shape, np.uint8)
    remembered.support[:], covered[PERSON], grid.colours[:, *PERSON] = 1, 1, np.reshape((20, 160, 20), (3, 1, 1))
    follow_tone(grid, remembered, covered, gain, 1.0)
    return remembered.colours * gain[:, None, None]


@pytest.mark.parametrize("gain", [NO_GAIN, np.float32([0.9, 1.0, 1.1])])
@pytest.mark.parametrize(("slope", "offset"), [(0.85, 25), (1.15, -12)])
def test_the_room_behind_someone_takes_on_a_new_contrast(slope, offset, gain):
    before = graded(room("library"), 0.7, 20)
    now = graded(before, slope, offset)
    assert np.abs(followed(before, now, gain) - Grid(now).colours)[:, *PERSON].mean() < 1


def with_a_door(frame):
    frame = frame.copy()
    frame[:, :150] = (70, 105, 140)
    return frame


@pytest.mark.parametrize(
    "now",
    [room("library"), np.roll(room("library"), 3, 1), with_a_door(room("library"))],
    ids=["same", "out of register", "door"],
)
def test_other_changes_leave_it_alone(now):
    assert (followed(room("library"), now) == Grid(room("library")).colours).all()


@pytest.mark.parametrize(("slope", "offset"), [(0.04, 0), (0.05, 180)], ids=["dark", "plain"])
@pytest.mark.parametrize("x", [0.2, 0.8, 1.0])
def test_so_does_someone_who_comes_in_before_a_faint_room(slope, offset, x):
    before, (frame, truth) = graded(room(), slope, offset), scene(x)
    assert (followed(before, np.where(truth[..., None] > 127, frame, before)) == Grid(before).colours).all()


def test_haze_and_darkness_are_told_from_a_clear_picture():
    frame, _ = scene()
    clear, dim, hazy = (Grid(each) for each in (frame, graded(frame, 0.3), graded(frame, 0.3, 90)))
    assert (clear.black, dim.black, hazy.black) == (0, 0, pytest.approx(90, abs=3))
    assert Grid(graded(room(), 0.1, 190)).black == 0  # a pale room
    assert clear.boost == hazy.brightening == 1
    assert hazy.boost == pytest.approx(dim.brightening, rel=0.1)


def test_a_lit_face_in_a_dark_room_is_not_burnt_out():
    frame, truth = scene(scale=0.4)
    dark = graded(frame, 0.05)
    assert Grid(dark).brightening == 6
    assert Grid(np.where(truth[..., None] > 127, frame, dark)).brightening == 3


@pytest.mark.parametrize(("slope", "offset", "least"), [(0.25, 100, 0.97), (0.07, 0, 0.92)], ids=["haze", "darkness"])
def test_someone_who_moves_in_a_faint_picture_is_followed(slope, offset, least):
    call = Call()
    for step in range(50):
        frame, truth = scene(0.5 + 0.15 * np.sin(step / 9), behind="library")
        assert iou(call.show(graded(frame, slope, offset)), truth) > least


def test_what_someone_uncovers_under_glare_is_not_shown():
    call = Call()
    call.show(room(), 20)
    for step in range(70):
        frame, truth = scene(max(1.1 - 0.03 * step, 0.6) - 0.012 * max(step - 45, 0))
        glare = np.clip((step - 25) / 15, 0, 1)
        assert shown(call.show(graded(frame, 1 - 0.25 * glare, 50 * glare)), away_from(truth)) < 0.01
