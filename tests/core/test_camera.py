"""Keeping the remembered room in line with a camera that moves."""

import cv2
import numpy as np
import pytest

from core.camera import Camera
from core.config import AUTO
from core.flow import Flow
from core.grid import Grid
from core.room import Room
from tests.scenes import place, room, scene

CORNERS = np.array([(40, 280, 40, 280), (30, 30, 150, 150), (1, 1, 1, 1)])


def shifted(x, y=0):
    return np.array([[1, 0, x], [0, 1, y]], float)


def followed(picture, views, busy=False, gain=1.0, sitter=False, noise=lambda: 0):
    """The sum of the room's moves. `views` are in cells; a `sitter` holds the camera, and so stays put."""
    covered, grids = np.zeros((180, 320), np.uint8), []
    covered[30:, 110:210] = sitter
    for n, view in enumerate([shifted(0), *views]):
        frame = cv2.warpAffine(picture, view * (1, 1, 2), (640, 360), None, 1, cv2.BORDER_REFLECT)
        if sitter:
            frame[60:, 220:420] = room("library")[60:, 220:420]
        grids.append(Grid(cv2.convertScaleAbs(frame + noise(), alpha=gain**n)))
    camera, memory, flow, total = Camera(0.1), Room(grids[0], AUTO), Flow(grids[0]), np.eye(3)
    belief = np.where(covered, 6, -6).astype(np.float32)
    memory.learn(grids[0], covered, belief, belief, 0.0)
    for grid in grids[1:]:
        flow.update(grid, gain)
        gains = np.full(3, gain, np.float32)
        if (move := camera.follow(grid, memory, flow, covered, gains, 0.25, busy)) is not None:
            memory.move(move)
            total = np.vstack([move, (0, 0, 1)]) @ total
        memory.compare(grid, gains, 1.0)
        memory.weigh(covered)
        memory.learn(grid, covered, belief, belief, 0.0)
    return total[:2]


def test_one_step_is_measured_to_a_tenth_of_a_cell():
    assert followed(room("library"), [shifted(4, 2)]) == pytest.approx(shifted(4, 2), abs=0.1)
    assert (followed(room("library"), [shifted(0)]) == shifted(0)).all()


@pytest.mark.parametrize("busy", [False, True])
@pytest.mark.parametrize(("path", "moved"), [([0.25, 0] * 6, 0), (np.arange(1, 13) / 4, 3)])
def test_it_is_followed_when_it_creeps_but_not_when_it_trembles(path, moved, busy):
    assert followed(room("library"), map(shifted, path), busy)[0, 2] == pytest.approx(moved, rel=0.15)


@pytest.mark.parametrize("gain", [1.0, 0.97])
@pytest.mark.parametrize("name", ["library", "lounge"])
def test_errors_do_not_add_up_while_a_camera_in_the_hand_turns_and_sways(name, gain):
    views = [
        cv2.getRotationMatrix2D((160, 90), 2 * np.sin(n / 4), 1 + n / 400) + np.array([0, 0, 9 * np.sin(n / 3)])
        for n in range(1, 25)
    ]
    assert np.abs((followed(room(name), views, gain=gain, sitter=True) - views[-1]) @ CORNERS).max() < 0.6


def test_long_straight_edges_are_enough():
    """No small patch of them says how far it has moved along its edge, but two slopes together do."""
    rows, columns = np.indices((360, 640))
    planks = (170 + 50 * np.sin((rows - 0.5 * abs(columns - 320)) / 7)).astype(np.uint8)
    views = [shifted(0.9 * n, -0.6 * n) for n in range(1, 9)]
    assert np.abs((followed(np.dstack([planks] * 3), views, sitter=True) - views[-1]) @ CORNERS).max() < 0.6


def test_a_blank_wall_moves_nothing():
    assert (followed(np.full((360, 640, 3), 200, np.uint8), [shifted(3)] * 3, sitter=True) == shifted(0)).all()


def test_nor_does_the_noise_on_a_plain_one():
    rng = np.random.default_rng(0)
    wall = np.broadcast_to(np.linspace(90, 140, 640)[:, None], (360, 640, 3))
    moved = followed(wall.astype(np.uint8), [shifted(0)] * 30, noise=lambda: rng.normal(0, 20, wall.shape))
    assert (moved == shifted(0)).all()


@pytest.mark.parametrize("pan", [0, 2, 8])
def test_someone_who_moves_before_a_plain_wall_is_not_taken_for_a_moving_camera(pan):
    wall = np.full((360, 640, 3), 200, np.uint8)
    wall[20:80, 60:140] = room("library")[100:160, 60:140]
    before, now = wall.copy(), np.roll(wall, 2 * pan, 1)
    covered = cv2.dilate(place(before, "hopper", 0.5, 1.2), np.ones((7, 7), np.uint8))[::2, ::2] > 0
    place(now, "hopper", 0.52, 1.2)
    flow = Flow(Grid(before))
    flow.update(Grid(now), 1.0)
    assert np.median(np.linalg.norm(flow.backward[~covered[::2, ::2]], axis=1)) > 0.2  # the wall seems to move
    assert (flow.typical_speed(covered.view(np.uint8)) > AUTO.shake) == bool(pan)


@pytest.mark.parametrize(("shake", "step"), [(2.0, (2, -1)), (0.0, (0, 0))])
def test_someone_who_sits_still_moves_with_the_room(shake, step):
    """Or what stays with them would be taken to have been left behind, and learnt as the room."""
    frame, truth = scene(behind="library")
    before, now = Grid(frame), Grid(np.roll(frame, (2 * step[1], 2 * step[0]), (0, 1)))
    camera, flow, covered = Camera(0.1), Flow(before), (truth[::2, ::2] > 0).view(np.uint8)
    flow.update(now, 1.0)
    camera.follow(now, Room(before, AUTO), flow, covered, np.ones(3, np.float32), shake, busy=False)
    assert camera.step == pytest.approx(step, abs=0.3)
    assert camera.step == pytest.approx(flow.mean(now.samples(np.flatnonzero(covered))), abs=0.3)
