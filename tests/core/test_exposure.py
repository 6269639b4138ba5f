"""Tinted lamps and bright windows."""

import numpy as np
import pytest

from core.exposure import backlight_lift, white_balance
from core.grid import Grid
from tests.scenes import Call, iou, scene


def backlit(frame, truth, dimming):
    return (frame * (1 - (1 - dimming) * truth[..., None] / 255)).astype(np.uint8)


def lift_for(frame, truth):
    return backlight_lift(Grid(frame), truth[::2, ::2] / np.float32(255))


@pytest.mark.parametrize("lamp", [(0.7, 0.9, 1.0), (1.0, 0.9, 0.75)])
def test_the_networks_see_the_same_colours_under_any_lamp(lamp):
    frame = scene(behind="city")[0]
    plain, tinted = (
        np.multiply(white_balance(Grid((frame * light).astype(np.uint8))), light) for light in (1.0, np.array(lamp))
    )
    assert tinted / tinted.mean() == pytest.approx(plain / plain.mean(), abs=0.02)


def test_a_green_wall_is_not_turned_grey():
    gains = white_balance(Grid(np.full((360, 640, 3), (40, 200, 40), np.uint8)))
    assert 1 < gains[0] / gains[1] < 2


def test_only_people_in_the_shade_are_lifted():
    frame, truth = scene()
    assert lift_for(frame, truth) == lift_for(frame, 0 * truth) == 1
    assert 1.2 < lift_for(backlit(frame, truth, 0.45), truth) < lift_for(backlit(frame, truth, 0.1), truth) <= 3


@pytest.mark.parametrize("name", ["collins", "hopper"])
def test_someone_against_the_light_is_shown_whole(name):
    frame, truth = scene(name=name)
    assert iou(Call().show(backlit(frame, truth, 0.3), 15), truth) > 0.93


def test_white_is_the_brightest_fifth_of_each_channel():
    grid = Grid(np.random.default_rng(0).integers(0, (256, 230, 200), (180, 320, 3), np.uint8))
    white = np.sort(grid.colours[:, ::6, ::6].reshape(3, -1))[:, -324:].mean(1) + 1
    assert white_balance(grid) == pytest.approx(white.mean() / white)
