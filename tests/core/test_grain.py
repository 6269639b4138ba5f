"""The grain of a dim picture."""

import cv2
import numpy as np
import pytest

from core.grain import Grain
from core.grid import Grid
from tests.scenes import room, scene


def dim(frame):
    return cv2.convertScaleAbs(frame, alpha=0.3)


def smoothed(frames, deviation):
    """For each frame, its grid's colours without noise, with it, and with it removed."""
    grain, rng = Grain(), np.random.default_rng(0)
    for frame in frames:
        grid = Grid(cv2.add(frame, rng.normal(0, deviation, frame.shape), dtype=cv2.CV_8U))
        before = grid.colours.copy()
        grain.remove(grid)
        yield Grid(frame).colours.astype(int), before, grid.colours


def test_it_averages_out():
    *_, (clean, before, after) = smoothed([dim(room())] * 10, 8)
    assert np.abs(after - clean).mean() < 0.65 * np.abs(before - clean).mean()


def test_also_after_a_frozen_picture():
    grain, rng = Grain(), np.random.default_rng(0)
    frame = cv2.resize(dim(room()), (320, 180))
    noisy = [cv2.add(frame, rng.normal(0, 4, frame.shape), dtype=cv2.CV_8U) for _ in range(7)]
    for picture in noisy[:2] + [frame] * 800 + noisy * 25:
        grain.remove(grid := Grid(picture))
    assert (grid.colours != Grid(picture).colours).mean() > 0.5


def test_someone_who_moves_leaves_no_ghost():
    frames = [dim(scene(x)[0]) for x in [0.4] * 8 + [0.6]]
    *_, (last, _, _), (clean, before, after) = smoothed(frames, 8)
    moved = cv2.erode((np.abs(clean - last).sum(0) > 40).view(np.uint8), None) > 0
    assert moved.mean() > 0.03
    assert (after == before)[:, moved].all()


@pytest.mark.parametrize(
    "frames",
    [
        [room()] * 20,
        [np.roll(room("library"), 3 * n, 1) for n in range(20)],
        [room()] * 16 + [dim(room())] + [room()] * 3,
    ],
    ids=["still", "pan", "flash"],
)
def test_a_clean_picture_is_left_alone(frames):
    assert all((before == after).all() for _, before, after in smoothed(frames, 1.5))


def test_it_starts_afresh_when_the_shape_changes():
    *_, (_, before, after) = smoothed([dim(room())] * 5 + [dim(room())[:, :200]], 8)
    assert (before == after).all()
