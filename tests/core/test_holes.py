"""Specks of room inside the people."""

from dataclasses import replace

import cv2
import numpy as np
import pytest

from core import Stroke
from core.config import AUTO
from core.grid import Box
from core.holes import close_holes
from core.networks import Face, PersonNetwork
from tests.scenes import Call, scene


def naive_closing(labels, most):
    count, names = cv2.connectedComponents(np.pad(1 - labels, 1, constant_values=1), connectivity=4)
    small = [name for name in range(1, count) if name != names[0, 0] and np.count_nonzero(names == name) <= most]
    return labels | np.isin(names, small)[1:-1, 1:-1]


@pytest.mark.parametrize("seed", range(5))
def test_exactly_the_small_enclosed_holes_are_filled(seed):
    labels = np.pad(np.random.default_rng(seed).random((60, 80)) > 0.25, ((9, 0), (5, 7))).astype(np.uint8)
    expected = naive_closing(labels, AUTO.hole)
    close_holes(labels, Box.around(labels), [], AUTO)
    assert (labels == expected).all()


def test_a_larger_hole_is_filled_on_a_head_alone():
    labels = np.ones((180, 320), np.uint8)
    labels[40:45, 100:105] = labels[140:145, 100:105] = 0
    close_holes(labels, Box.around(labels), [Face(100, 50, 40)], AUTO)
    assert labels[:90].all()
    assert not labels[140:145, 100:105].any()


def test_a_speck_that_the_networks_miss_makes_no_hole(monkeypatch):
    frame, truth = scene()
    speck = np.s_[300:304, 300:304]
    frame[speck], odds = frame[300, 20], np.where(truth > 127, 6, -6).astype(np.float32)
    odds[speck] = -6
    monkeypatch.setattr(
        PersonNetwork, "log_odds", lambda network, grid, box, *options: odds[::2, ::2][box.cells].copy()
    )
    unjudged = replace(AUTO, judged=False)  # the judge would fill this one by itself
    configs = AUTO, unjudged, replace(unjudged, hole=0)
    usual, filled, left = (Call(config=config).show(frame, 20)[speck].min() for config in configs)
    assert left < 200
    assert usual == filled == 255


def test_a_hide_stroke_keeps_the_smallest_hole_open():
    call, (frame, _) = Call(), scene()
    frame[300:306, 300:304] = (0, 255, 0)
    call.show(frame, 5)
    call.engine.strokes = (Stroke(False, ((302 / 640, 303 / 360),), 0.002),)
    assert call.show(frame, 10)[300:306, 300:304].min() < 32
