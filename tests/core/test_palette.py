"""A strip of wall above a shoulder that the networks half take for the person, and what only looks like one."""

import numpy as np
import pytest

from core.config import AUTO
from core.evidence import DECIDED, Evidence
from core.grid import Grid
from core.memory import Memory
from core.networks import Face
from core.palette import Palette
from core.room import Room

WALL, SHIRT, SCARF = (90, 100, 110), (200, 120, 40), (30, 30, 200)
BODY, STRIP = np.s_[120:, 100:220], np.s_[105:120, 190:220]


def sitter(cells=STRIP, colour=WALL, vote=2.5, novelty=0.0, shirt=SHIRT, light=1.0):
    frame, votes = np.full((180, 320, 3), WALL, np.uint8), np.full((180, 320), -6, np.float32)
    frame[BODY], votes[BODY] = shirt, 4.1
    frame[cells], votes[cells] = colour, vote
    grid = Grid((frame * light).astype(np.uint8))
    memory, room, evidence = Memory(grid, AUTO), Room(grid, AUTO), Evidence(votes.shape, AUTO)
    memory.vote(grid.whole, votes, 4)
    memory.alpha[:], room.evidence[cells] = votes > 0, novelty
    evidence.gather(memory, room, (votes > 0) * np.uint8(255), grid.whole, 0.0, True)
    return grid, evidence, memory, room


def discounted(change=1.0, face_x=160, **looks):
    grid, evidence, memory, room = sitter(**looks)
    palette, belief, total = Palette(), evidence.belief.copy(), evidence.total.copy()
    palette.follow(grid, memory, np.ones(3), 1 / 30, busy=False)
    grid = Grid((grid.frame * change).astype(np.uint8))
    palette.follow(grid, memory, np.full(3, change), 1 / 30, busy=False)
    palette.discount(grid, evidence, memory, room, [Face(face_x, 80, 45)], grid.whole)
    assert ((evidence.belief < belief) == (evidence.total < total)).all()
    return evidence.belief < belief


@pytest.mark.parametrize(("light", "change"), [(1.0, 1.0), (0.3, 1.0), (1.0, 0.5)])
def test_the_strip_and_nothing_else_is_discounted(light, change):
    found = discounted(light=light, change=change)
    assert found[STRIP].all()
    assert found.sum() == found[STRIP].size


@pytest.mark.parametrize(
    "change",
    [
        pytest.param({"vote": 4.1}, id="the networks are sure"),
        pytest.param({"colour": SCARF}, id="the room has no such colour"),
        pytest.param({"shirt": WALL}, id="the clothes have it too"),
        pytest.param({"novelty": 3.0}, id="it hides the remembered room"),
        pytest.param({"cells": np.s_[20:40, 140:180]}, id="a hat"),
        pytest.param({"cells": np.s_[150:, 220:250]}, id="a low shoulder"),
        pytest.param({"cells": np.s_[135:150, 190:210]}, id="a fold in the shirt"),
        pytest.param({"cells": np.s_[85:100, 195:215], "face_x": 205}, id="a shaded cheek"),
    ],
)
def test_what_may_be_the_person_is_not(change):
    assert not discounted(**change).any()


@pytest.mark.parametrize(
    ("cells", "colour", "vote", "reopened"),
    [
        pytest.param(np.s_[130:150, 214:220], WALL, 2.5, True, id="wall inside the outline"),
        pytest.param(np.s_[130:150, 100:106], WALL, 2.5, True, id="on the other side"),
        pytest.param(np.s_[130:150, 214:220], WALL, 4.1, False, id="the networks are sure"),
        pytest.param(np.s_[130:150, 214:220], SCARF, 2.5, False, id="the room has no such colour"),
        pytest.param(np.s_[130:150, 150:156], WALL, 2.5, False, id="deep inside"),
        pytest.param(np.s_[120:126, 214:220], WALL, 2.5, False, id="a hat"),
    ],
)
def test_what_may_have_been_uncovered_does_not_keep_its_label_unasked(cells, colour, vote, reopened):
    grid, evidence, memory, room = sitter(cells, colour, vote)
    palette, decided = Palette(), evidence.total == DECIDED
    palette.follow(grid, memory, np.ones(3), 1 / 30, busy=False)
    palette.reopen(grid, evidence, memory, room, [Face(160, 150, 45)], grid.whole)
    assert decided[BODY].all()
    assert (evidence.total[cells] < AUTO.open_limit).mean() == reopened
    assert (evidence.total[BODY] < DECIDED).sum() == reopened * decided[cells].size
