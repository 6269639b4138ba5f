"""Moving the remembered room without blurring it."""

import cv2
import numpy as np
import pytest

from core.grid import Grid
from core.warp import warp
from tests.scenes import room


def waves(x, y):
    return np.array([128 + 60 * np.sin(x / 3 + phase) + 60 * np.cos(y / 2 - x / 7) for phase in range(3)], np.float32)


@pytest.mark.parametrize("seed", range(5))
@pytest.mark.parametrize("shape", [(180, 320), (276, 100)])
def test_each_cell_gets_the_value_from_where_it_came(shape, seed):
    rng, (y, x) = np.random.default_rng(seed), np.indices(shape)
    matrix = np.eye(2, 3) + rng.uniform(-1, 1, (2, 3)) * (0.04, 0.04, 9)
    planes = waves(x, y)
    warp(planes, matrix)
    u, v = np.tensordot(cv2.invertAffineTransform(matrix), [x, y, np.ones(shape)], 1)
    inside = (np.minimum(u, shape[1] - 1 - u) > 4) & (np.minimum(v, shape[0] - 1 - v) > 4)
    assert np.abs(planes - waves(u, v))[:, inside].max() < 0.1


def test_whole_steps_copy_cells_and_repeat_the_border():
    colours = Grid(room()).colours
    planes = colours.astype(np.float32)
    warp(planes, np.array([[1, 0, 5], [0, 1, -2]], float))
    assert planes == pytest.approx(np.pad(colours, ((0, 0), (0, 2), (5, 0)), "edge")[:, 2:, :-5], abs=0.01)


def test_a_second_of_shaking_keeps_the_detail_that_linear_warps_lose():
    colours = Grid(room("library")).colours.astype(np.float32)
    planes, linear = colours.copy(), colours[1]
    for step in [0.7, -0.7] * 15:
        matrix = np.array([[1, 0, step], [0, 1, step / 2]])
        warp(planes, matrix)
        linear = cv2.warpAffine(linear, matrix, (320, 180))
    lost, lost_if_linear = (np.abs(plane - colours[1])[16:-16, 16:-16].mean() for plane in (planes[1], linear))
    assert lost < 0.5 * lost_if_linear
    assert 0 <= planes.min() <= planes.max() <= 255
