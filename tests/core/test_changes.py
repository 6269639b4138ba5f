"""A part of the room changes during a call."""

import cv2
import numpy as np
import pytest

from core import Stroke
from core.config import AUTO
from core.grid import Grid
from core.lamps import follow_lamps
from core.memory import Memory
from core.network_scout import NetworkScout
from core.networks import Face, PersonNetwork
from core.people import People
from core.room import Room
from core.voters import Voters
from tests.scenes import Call, away_from, iou, place, room, scene, shown

WARM, COLD = (1.1, 1.5, 1.8), (1.7, 1.4, 1.2)
NOBODY = np.zeros((180, 320), np.uint8)


def under_a_lamp(picture, gain, columns=slice(330, 520)):
    lit = picture.copy()
    lit[:, columns] = cv2.multiply(picture[:, columns], (*gain, 0))
    return lit


def dim(name):
    return cv2.convertScaleAbs(room(name), alpha=0.55)


def after_the_change(mode, before, after):
    """The worst share of the room that shows, and the worst IoU, in the half second after it."""
    call, frames = Call(mode), (before.copy(), after.copy())
    truth, _ = (place(frame, "collins", 0.45) for frame in frames)
    call.show(frames[0], 30)
    mattes = [call.show(frames[1]) for _ in range(15)]
    return max(shown(matte, away_from(truth)) for matte in mattes), min(iou(matte, truth) for matte in mattes)


@pytest.mark.parametrize("mode", ["auto", "classic"])
@pytest.mark.parametrize(("name", "gain"), [("lounge", WARM), ("studio", WARM), ("library", COLD)])
def test_light_that_falls_on_the_wall_does_not_show_it(mode, name, gain):
    leak, overlap = after_the_change(mode, dim(name), under_a_lamp(dim(name), gain))
    assert leak < (0.01 if mode == "auto" else 0.03)
    assert overlap > (0.9 if mode == "auto" else 0.75)


@pytest.mark.parametrize("showing", ["mountains", "library"])
def test_a_screen_that_comes_on_behind_someone_is_not_shown(showing):
    on = dim("lounge")
    on[30:230, 330:560] = cv2.resize(room(showing), (230, 200))
    leak, overlap = after_the_change("auto", dim("lounge"), on)
    assert leak < 0.03
    assert overlap > 0.85


def test_a_large_thing_that_is_kept_does_not_make_the_room_be_forgotten(monkeypatch):
    call, frame, forgotten = Call(), room().copy(), []
    frame[120:340, 420:600] = (200, 60, 20)
    place(frame, "collins", 0.45)
    call.show(frame, 20)
    monkeypatch.setattr(Room, "forget", lambda *arguments: forgotten.append(arguments))
    call.engine.strokes = (Stroke(True, ((0.8, 0.55), (0.8, 0.72)), radius=0.35),)
    assert call.show(frame, 30)[190:270, 470:555].min() == 255
    assert not forgotten


def test_a_network_that_misses_the_known_face_rules_nothing_out(monkeypatch):
    monkeypatch.setattr(
        PersonNetwork, "log_odds", lambda network, grid, box, *options: np.full((box.height, box.width), -9, "f")
    )
    scout = NetworkScout(AUTO, people := People())
    people.meet([Face(160, 60, 30)])
    assert scout.overview(Grid(scene()[0])).min() > 0


def test_the_face_of_a_small_figure_with_spread_arms_is_soon_found():
    frame, truth = scene(scale=0.45)
    grid, people = Grid(frame), People()
    scout, memory, figure = NetworkScout(AUTO, people), Memory(grid, AUTO), truth[::2, ::2] > 127
    figure[165:170, 10:-10] = True
    people.admit(figure, memory)
    for _ in range(15):
        scout.look(grid, memory, Room(grid, AUTO), 1 / 30, pace=0.5, shaken=False)
    (face,) = people.faces
    assert figure[int(face.y), int(face.x)]


def followed(before, after, log_odds=-6.0):
    """The room's evidence and the votes once lamps have been looked for."""
    remembered, grid = Room(Grid(before), AUTO), Grid(after)
    remembered.support[:], memory = 1, Memory(grid, AUTO)
    remembered.compare(grid, np.ones(3, np.float32), 1.0)
    follow_lamps(grid, remembered, memory, NOBODY, lambda _: np.full(NOBODY.shape, log_odds, np.float32))
    remembered.weigh(NOBODY)
    return remembered.evidence[20:160, 175:250], memory.votes[20:160, 175:250]


def test_the_room_takes_on_a_lamps_light_but_not_a_thing_in_front_of_it():
    evidence, votes = followed(dim("library"), under_a_lamp(dim("library"), COLD))
    assert evidence.max() <= 0
    assert (votes < 0).mean() > 0.5
    hidden = dim("library")
    hidden[:, 330:520] = np.random.default_rng(0).integers(100, 256, (45, 19, 3)).repeat(8, 0).repeat(10, 1)
    evidence, votes = followed(dim("library"), hidden)
    assert (evidence > 0).mean() > 0.9
    assert not votes.any()


def test_a_plain_shirt_before_a_plain_wall_is_no_lamp():
    wall = np.full((360, 640, 3), 120, np.uint8)
    evidence, votes = followed(wall, under_a_lamp(wall, (0.3, 0.3, 1.2)), log_odds=4.0)
    assert evidence.min() > 0
    assert not votes.any()


def test_a_jump_of_the_light_leaves_the_edge_as_it_was():
    call, (frame, truth) = Call(), scene()
    before = call.show(frame, 40)
    change = max(cv2.norm(call.show(frame, gain=(0.45, 0.6, 0.8)), before, cv2.NORM_L1) for _ in range(6))
    assert change < 0.005 * truth.sum()


def test_someone_who_moves_before_a_slow_camera_gets_a_network_on_over_two_frames_in_three(monkeypatch):
    call, runs, ask = Call(), [], Voters.ask
    monkeypatch.setattr(Voters, "ask", lambda *arguments, **options: runs.append(n) or ask(*arguments, **options))
    monkeypatch.setattr(Voters, "faces_at", lambda *arguments: runs.append(n) or [])
    for n in range(-5, 15):
        call.engine.process(scene(0.3 + max(n, 0) / 40)[0], 1 + n / 12)
    assert len(set(runs) & set(range(15))) > 12
