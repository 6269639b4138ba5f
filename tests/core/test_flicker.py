"""Bands from a lamp that pulses with the mains."""

from itertools import pairwise

import cv2
import numpy as np
import pytest

from core.flicker import Flicker
from core.grid import Grid
from tests.scenes import Call, room, scene


def banded(frame, n, depth=0.08):
    """As a camera at 30 frames a second sees a lamp on 50 Hz."""
    gains = 1 + depth * np.sin(np.linspace(0, 20, len(frame)) + n * 2 * np.pi * 100 / 30)
    return (frame * gains[:, None, None]).clip(0, 255).round().astype(np.uint8)


def evened(frames):
    """For each frame, its grid's colours before and after."""
    flicker = Flicker()
    for frame in frames:
        grid = Grid(frame)
        before = grid.colours.copy()
        flicker.remove(grid)
        yield before, grid.colours


@pytest.mark.parametrize("start", [0, 30])
def test_bands_are_taken_out_of_the_grid(start):
    frame = scene()[0]
    *_, (before, after) = evened(banded(frame, n, 0.06 * (n >= start)) for n in range(start + 60))
    clean = Grid(frame).colours.astype(int)
    assert np.abs(after - clean).mean() < 0.25 * np.abs(before - clean).mean()


def test_a_camera_that_nods_and_a_change_of_light_are_left_alone():
    frames = (
        cv2.convertScaleAbs(np.roll(room("library"), round(12 * np.sin(n / 4)), 0), alpha=0.5 if n > 20 else 1)
        for n in range(50)
    )
    assert all((before == after).all() for before, after in evened(frames))


def test_the_grid_is_left_alone_once_the_bands_have_gone_or_its_shape_has_changed():
    frames = [banded(room(), n) for n in range(20)]
    for rest in ([room()] * 60, [room()[:, :200]]):
        *_, (before, after) = evened(frames + rest)
        assert (before == after).all()


def test_the_outline_holds_still_under_bands():
    call, (frame, truth) = Call(), scene()
    mattes = [call.show(banded(frame, n)) for n in range(45)]
    changes = [cv2.norm(*pair, cv2.NORM_L1) for pair in pairwise(mattes[15:])]
    assert np.mean(changes) < 0.002 * truth.sum()
