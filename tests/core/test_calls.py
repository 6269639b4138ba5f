"""What happens in a call, on composed scenes."""

import cv2
import numpy as np
import pytest

from core import Stroke
from core.config import AUTO
from core.grid import Grid
from core.networks import Face, FaceDetector, PersonNetwork
from core.room import Room
from resources import BACKGROUNDS
from tests.scenes import Call, away_from, iou, place, room, scene, shown

both_modes = pytest.mark.parametrize("mode", ["auto", "classic"])
GOOD = {"auto": 0.92, "classic": 0.75}


@both_modes
@pytest.mark.parametrize("name", BACKGROUNDS)
def test_an_empty_room_is_never_shown(mode, name):
    call = Call(mode)
    assert not any(call.show(room(name)).any() for _ in range(12))


@both_modes
def test_someone_who_leaves_is_gone_and_is_back_within_five_frames(mode):
    call = Call(mode)
    call.show(scene()[0], 10)
    for x in np.linspace(0.5, 1.3, 25):
        call.show(scene(x)[0])
    assert not call.show(room(), 5).any()
    frame, truth = scene(0.4)
    assert iou(call.show(frame, 5), truth) > GOOD[mode] - 0.05


@both_modes
@pytest.mark.parametrize("behind", ["lounge", "library", "city"])
def test_someone_who_vanishes_leaves_no_hole(mode, behind):
    call = Call(mode)
    call.show(scene(behind=behind)[0], 20)
    assert not any(call.show(room(behind)).any() for _ in range(8))


@both_modes
@pytest.mark.parametrize("gain", [0.3, (0.45, 0.6, 0.8)])
def test_a_change_of_light_is_followed_at_once(mode, gain):
    call, (frame, truth) = Call(mode), scene()
    call.show(frame, 15)
    assert min(iou(call.show(frame, gain=gain), truth) for _ in range(10)) > GOOD[mode]


def test_a_lamp_that_lights_half_the_room_does_not_show_it():
    call, (frame, truth) = Call(), scene()
    call.show(frame, 30)
    lit = (frame * np.linspace(0.35, 1.3, 640)[:, None]).clip(0, 255).astype(np.uint8)
    assert max(shown(call.show(lit), away_from(truth)) for _ in range(15)) < 0.01


@both_modes
def test_a_moving_camera_does_not_show_the_room(mode):
    call, (frame, truth) = Call(mode), scene(behind="library")
    call.show(frame, 20)
    for n in range(30):
        matrix = cv2.getRotationMatrix2D((320, 180), 2 * np.sin(n / 4), 1 + n / 200)
        matrix[0, 2] += 14 * np.sin(n / 5)
        moved, moved_truth = (
            cv2.warpAffine(each, matrix, (640, 360), borderMode=cv2.BORDER_REFLECT) for each in (frame, truth)
        )
        assert iou(call.show(moved), moved_truth) > GOOD[mode] - 0.05


@pytest.mark.parametrize(("step", "trusted"), [(2, True), (20, False)])
def test_the_remembered_room_stands_down_while_the_camera_sweeps(step, trusted):
    grid = Grid(room())
    behind, nobody = Room(grid, AUTO), np.zeros((grid.height, grid.width), np.uint8)
    behind.support[:] = 1
    changed = room().copy()
    changed[200:, :80] = (255, 0, 255)
    behind.compare(Grid(changed), np.ones(3, np.float32), 1.0)
    behind.weigh(nobody, step)
    assert behind.evidence.any() == trusted


def test_a_face_with_no_body_that_appears_on_a_screen_is_nobody(monkeypatch):
    call, lit, figure = Call(), room().copy(), np.full((180, 320), -6, np.float32)
    call.show(room(), 30)
    lit[100:164, 280:344], figure[50:82, 140:172] = (255, 0, 255), 6
    monkeypatch.setattr(FaceDetector, "find", lambda detector, grid, box, least_score: [Face(156, 66, 34, 0.6)])
    monkeypatch.setattr(PersonNetwork, "log_odds", lambda network, grid, box, *options: figure[box.cells].copy())
    assert not any(call.show(lit).any() for _ in range(10))


def test_classic_does_not_believe_a_face_that_fades_in_a_wider_view(monkeypatch):
    def find(detector, grid, box, least_score):
        face = Face(160, 80, 30, 0.8 if box.width < 100 else 0.6)
        return [face] if face.score > least_score else []

    monkeypatch.setattr(FaceDetector, "find", find)
    assert not Call("classic").show(room(), 5).any()


@pytest.mark.parametrize(("wide_score", "is_person"), [(0.6, False), (0.9, True)])
def test_nor_does_auto_a_small_one_such_as_a_pet_has(monkeypatch, wide_score, is_person):
    figure = np.full((180, 320), -6, np.float32)
    figure[140:, 148:172] = 6

    def find(detector, grid, box, least_score):
        face = Face(160, 149, 15, 0.8 if box.width < 50 else wide_score)
        return [face] if face.score > least_score else []

    monkeypatch.setattr(FaceDetector, "find", find)
    monkeypatch.setattr(PersonNetwork, "log_odds", lambda network, grid, box, *options: figure[box.cells].copy())
    assert Call().show(room(), 5).any() == is_person


def test_someone_motionless_has_a_still_outline_and_is_not_absorbed():
    call, (frame, truth) = Call(), scene()
    early = call.show(frame, 60)
    for _ in range(600):  # ten minutes, at a frame a second
        call.count += 14
        call.show(frame)
    assert iou(call.show(frame, 30), early) > 0.98
    assert cv2.absdiff(call.show(frame), call.show(frame)).mean() < 0.3
    assert iou(call.result.matte, truth) > GOOD["auto"]


def test_someone_who_covers_their_face_stays():
    call, (frame, truth) = Call(), scene()
    call.show(frame, 15)
    cv2.ellipse(frame, ((315, 160), (85, 95), 0), (130, 160, 215), cv2.FILLED)
    assert iou(call.show(frame, 150), truth) > 0.9


@both_modes
@pytest.mark.parametrize("arrives_later", [False, True])
def test_two_people_are_both_kept(mode, arrives_later):
    call, (frame, first) = Call(mode), scene(0.22, scale=0.9)
    if arrives_later:
        call.show(frame, 20)
    second = place(frame, "hopper", 0.8, 0.7)
    matte = call.show(frame, 45 if arrives_later else 1)
    assert min(shown(matte, first), shown(matte, second)) > GOOD[mode] - 0.1


def passing_by(only_me, bottom=0.62):
    """For each frame, the shares shown of someone walking far behind the user, and of the user."""
    call, shares = Call(), []
    call.engine.only_me = only_me
    call.show(scene()[0], 20)
    for x in np.linspace(-0.05, 1.05, 130):
        frame = room().copy()
        stranger = place(frame, "hopper", x, 0.3, bottom)
        user = place(frame, "collins", 0.5)
        matte, visible = call.show(frame), np.minimum(stranger, away_from(user, 4))
        if np.count_nonzero(visible > 127) > 1000:
            shares.append((shown(matte, visible), shown(matte, user)))
    return np.array(shares).T


@pytest.mark.parametrize("bottom", [0.5, 0.55, 0.62, 1.0])
def test_only_me_hides_someone_passing_behind(bottom):
    stranger, user = passing_by(True, bottom)
    assert stranger.mean() < 0.03
    assert user.min() > 0.95


def test_without_only_me_they_are_shown():
    assert np.median(passing_by(only_me=False)[0]) > 0.6


def with_object(x, object_x):
    """The user, and a textured blue box on a stand."""
    (frame, user), mask = scene(x), np.zeros((360, 640), np.uint8)
    left = round(640 * object_x)
    mask[200:290, left - 25 : left + 25] = 255
    stripes = np.where((np.arange(360) // 6 % 2)[:, None, None], (190, 70, 20), (150, 50, 10))
    frame[:] = np.where(mask[..., None], stripes, frame)
    return frame, user, cv2.erode(mask, np.ones((7, 7), np.uint8))


@both_modes
def test_a_keep_stroke_keeps_an_object_as_it_moves_until_it_is_undone(mode):
    call, (frame, user, thing) = Call(mode), with_object(0.35, 0.8)
    assert shown(call.show(frame, 15), thing) < 0.05
    call.engine.strokes = (Stroke(True, ((0.8, 0.6), (0.8, 0.75))),)
    for n in range(60):
        frame, user, thing = with_object(0.35 + 0.05 * np.sin(n / 9), 0.8 - 0.08 * np.sin(n / 8))
        matte = call.show(frame)
        assert shown(matte, thing) > 0.9
        assert shown(matte, away_from(np.maximum(user, thing), 14)) < (0.01 if mode == "auto" else 0.06)
    call.show(frame, 30)
    call.engine.strokes = ()
    assert shown(call.show(frame, 30), thing) < 0.05


@both_modes
def test_a_hide_stroke_hides_an_object_as_it_moves_until_it_is_undone(mode):
    def held(x):
        frame, user = scene(x)
        thing = cv2.circle(np.zeros_like(user), (round(640 * x), 320), 24, 255, cv2.FILLED)
        frame[thing > 0] = (60, 170, 30)
        return (
            frame,
            np.minimum(cv2.erode(user, np.ones((9, 9), np.uint8)), away_from(thing)),
            cv2.erode(thing, np.ones((7, 7), np.uint8)),
        )

    call, (frame, user, thing) = Call(mode), held(0.5)
    before = shown(call.show(frame, 15), user)
    assert shown(call.result.matte, thing) > 0.95
    call.engine.strokes = (Stroke(False, ((0.5, 0.89),), 0.03),)
    for n in range(60):
        frame, user, thing = held(0.5 + 0.08 * np.sin(n / 8))
        matte = call.show(frame)
        assert shown(matte, thing) < 0.1
        assert shown(matte, user) > before - 0.06
    call.engine.strokes = ()
    assert shown(call.show(frame, 30), thing) > 0.95


def test_a_kept_object_is_not_shown_in_an_empty_room():
    call, (frame, user, _) = Call(), with_object(0.35, 0.8)
    call.show(frame, 10)
    call.engine.strokes = (Stroke(True, ((0.8, 0.7),)), Stroke(True, ()), Stroke(False, ((7.0, -3.0),)))
    call.show(frame, 10)
    assert not call.show(np.where(user[..., None] > 0, room(), frame), 5).any()


def test_a_large_kept_object_beside_the_user_does_not_cost_the_user():
    call, (frame, user) = Call(), scene(0.6, scale=0.7)
    frame[60:, :300] = (190, 70, 20)
    call.show(frame, 10)
    call.engine.strokes = tuple(Stroke(True, ((0.02, y), (0.45, y)), 0.1) for y in (0.3, 0.5, 0.7, 0.9))
    assert min(shown(call.show(frame), user) for _ in range(40)) > 0.9
    assert call.result.matte[100:, 20:280].mean() > 230


@pytest.mark.parametrize(("top", "kept"), [(90, True), (0, False)])
def test_a_short_keep_stroke_takes_all_of_a_large_plain_thing_but_not_of_what_may_be_a_wall(top, kept):
    call, frame, thing = Call(), scene(0.28, scale=0.8)[0], np.zeros((360, 640), np.uint8)
    thing[top:300, 400:590] = 255
    frame[thing > 0] = (190, 70, 20)
    call.show(frame, 10)
    call.engine.strokes = (Stroke(True, ((0.76, 0.5), (0.78, 0.56))),)
    matte = call.show(frame, 5)
    assert shown(matte, thing) > 0.98 if kept else shown(matte, thing) < 0.05
    assert not matte[:, 330:][away_from(thing)[:, 330:] > 0].any()


def test_a_keep_stroke_does_not_creep_over_a_wall_of_its_colour():
    call, frame = Call(), scene(0.3)[0]
    call.show(frame, 10)
    call.engine.strokes = (Stroke(True, ((0.62, 0.1), (0.66, 0.15))),)
    first = call.show(frame, 3)[:120, 340:]
    for n in range(120):
        frame = scene(0.3 + 0.05 * np.sin(n / 7))[0]
        frame[20:70, 380 + n % 40 : 395 + n % 40] = (120, 150, 210)  # a hand passes over it
        call.show(frame)
    assert first.any()
    assert shown(call.show(scene(0.3)[0], 10)[:120, 340:], away_from(first, 6)) < 0.005


def test_something_new_inside_a_calm_outline_makes_no_hole():
    call, (frame, _) = Call(), scene()
    call.show(frame, 30)
    for n in range(12):
        blinking = frame.copy()
        blinking[310:322, 300 + 3 * n : 312 + 3 * n] = room()[20, 320]  # of the wall's own colour
        cv2.circle(blinking, (60, 60), 30, (0, 0, 255 * (n % 2)), cv2.FILLED)  # so that every frame is cut
        assert call.show(blinking)[300:330, 290:360].min() == 255
