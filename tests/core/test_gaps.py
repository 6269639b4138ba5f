"""A sliver of the wall between arm and body, and what only looks like one."""

import numpy as np
import pytest

from core.composite import Canvas
from core.config import AUTO
from core.evidence import Evidence
from core.grid import Grid
from core.memory import Memory
from core.networks import Face
from core.room import Room
from core.tracer import Tracer

WALL, SHIRT = (190, 200, 195), (20, 110, 190)


def traced(left=830, width=8, sliver=WALL, shirt=SHIRT, belief=1.0, kept=False):
    """The matte of a figure that was cut whole, and where its sliver is. The networks say `belief` of part of that."""
    frame, where = np.full((720, 1280, 3), WALL, np.uint8), np.s_[440:640, left : left + width]
    frame[320:, 400:900], frame[where] = shirt, sliver
    grid, labels = Grid(frame), np.zeros((180, 320), np.uint8)
    memory, evidence = Memory(grid, AUTO), Evidence(labels.shape, AUTO)
    labels[80:, 100:225] = 1
    evidence.kept[:], evidence.total[:] = kept, np.where(labels, 9, -9)
    log_odds = evidence.total.copy()
    log_odds[130:136, left // 4 - 1 : left // 4 + 5] = belief
    memory.vote(grid.whole, log_odds, 1.0)
    tracer = Tracer(grid, AUTO, memory, Room(grid, AUTO), evidence)
    tracer.trace(grid, labels, [Face(160, 50, 36)])
    return Canvas(frame).draw(frame, tracer.shown, 0.0)[1](), where


@pytest.mark.parametrize(("left", "width"), [(828, 4), (831, 7), (450, 12)])
def test_a_gap_that_the_networks_doubt_in_one_place_is_opened_along_its_length_and_no_wider(left, width):
    matte, where = traced(left, width)
    assert matte[where].mean() < 25
    matte[where] = 255
    assert matte[340:, 420:880].min() > 200


@pytest.mark.parametrize(
    "likeness",
    [
        pytest.param({"belief": 4.0}, id="a stripe that the networks are sure of"),
        pytest.param({"sliver": (200, 60, 20)}, id="a stripe of another colour"),
        pytest.param({"shirt": (128, 135, 131)}, id="a highlight"),
        pytest.param({"left": 640}, id="a tie"),
        pytest.param({"kept": True}, id="part of a kept object"),
    ],
)
def test_what_only_looks_like_a_gap_stays(likeness):
    matte, where = traced(**likeness)
    assert matte[where].min() == 255
