"""A chair back that is shown with the person, and what only looks like one."""

import cv2
import numpy as np
import pytest

from core.config import AUTO
from core.furniture import Furniture
from core.grid import Grid
from core.memory import Memory
from core.networks import Face
from core.outline import Outline
from core.room import Room
from tests.scenes import Call, away_from, place, room, shown

WALL, CHAIR, SHIRT = (170, 180, 175), (50, 55, 45), (60, 130, 220)
FACES = [Face(160, 50, 36)]
NO_GAIN = np.ones(3, np.float32)


def sitting(chair_end=230, shirt_end=215, shirt=SHIRT, stripe=None):
    """The picture, and labels that take in the chair."""
    frame, labels = np.full((180, 320, 3), WALL, np.uint8), np.zeros((180, 320), np.uint8)
    frame[80:, 110:chair_end], frame[80:, 110:shirt_end], labels[80:, 110:chair_end] = CHAIR, shirt, 1
    if stripe:
        frame[80:, stripe - 10 : stripe] = SHIRT
    return Grid(frame), labels


def overruled(before, now, later=None):
    grid, labels = now
    furniture, memory = Furniture(before[0]), Memory(grid, AUTO)
    furniture.overrule(grid, memory, FACES, NO_GAIN, 1.0)
    furniture.search(grid, Outline.of(labels, labels.astype("f"), grid, Room(grid, AUTO), AUTO), FACES, 1.0)
    furniture.overrule((later or now)[0], memory, FACES, NO_GAIN, 0.5)
    return memory.votes < 0


def test_a_still_strip_over_which_the_shirt_slides_is_overruled():
    expected = np.zeros((180, 320), bool)
    expected[80:, 219:230] = True
    assert (overruled(sitting(), sitting(shirt_end=219)) == expected).all()


@pytest.mark.parametrize(
    "pictures",
    [
        pytest.param((sitting(), sitting()), id="nothing moves"),
        pytest.param((sitting(), sitting(234, 219)), id="a sleeve moves as a whole"),
        pytest.param((sitting(shirt_end=190), sitting(shirt_end=190, stripe=219)), id="a hand passes a resting arm"),
        pytest.param((sitting(shirt=CHAIR, stripe=215), sitting(shirt=CHAIR, stripe=219)), id="hair over a shoulder"),
        pytest.param((sitting(), sitting(shirt_end=219), sitting(225, 214)), id="it was an arm after all"),
    ],
)
def test_no_part_of_the_person_is(pictures):
    assert not overruled(*pictures).any()


@pytest.mark.parametrize("moved", [0, 6])
def test_a_clock_beside_the_head_is_overruled_once_the_rest_of_the_outline_has_moved(moved):
    def standing(left):
        frame, labels = np.full((180, 320, 3), WALL, np.uint8), np.zeros((180, 320), np.uint8)
        for cells, colour in ((np.s_[45:75, 180:215], CHAIR), (np.s_[20:, left : left + 60], SHIRT)):
            frame[cells], labels[cells] = colour, 1
        return Grid(frame), labels

    assert overruled(standing(140 - 2 * moved), standing(140))[50:70, 203:213].all() == bool(moved)


def test_a_chair_back_is_hidden_once_the_user_has_moved():
    call, behind, chair = Call(), room("dunes").copy(), np.zeros((360, 640), np.uint8)
    cv2.ellipse(chair, ((330, 345), (300, 250), 0), 255, cv2.FILLED)
    behind[chair > 0], shares = (150, 70, 40), []
    for x in [0.5] * 15 + [*np.linspace(0.5, 0.488, 20)] + [0.488] * 45:
        frame = behind.copy()
        user = place(frame, "collins", x)
        shares.append(shown(call.show(frame), chair & away_from(user, 3)))
    assert shown(call.result.matte, user) > 0.94
    assert shares[-1] < 0.15 < 0.4 < shares[10]
