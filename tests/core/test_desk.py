"""A desk in front of the person, and what only looks like one."""

import numpy as np
import pytest

from core.config import AUTO
from core.desk import Desk
from core.evidence import Evidence
from core.grid import Grid
from core.memory import Memory
from core.networks import Face
from core.room import Room
from tests.scenes import Call, scene, shown

WALL, SHIRT, WOOD, SKIN = (170, 180, 175), (150, 70, 40), (50, 80, 120), (120, 150, 210)
FACES = [Face(160, 50, 36)]
ROWS, COLUMNS = np.indices((180, 320))
BODY = (ROWS >= 80) & (abs(COLUMNS - 160) < 70)


def below(row, slope=0.0):
    return row + slope * (COLUMNS - 160) <= ROWS


def picture(*layers, body=BODY):
    frame = np.full((180, 320, 3), WALL, np.uint8)
    for cells, colour in ((body, SHIRT), *layers):
        frame[cells] = colour
    return Grid(frame)


def hidden(grid, outline=BODY, later=None, desk=None):
    """What is overruled of an outline of which the networks are sure."""
    desk, now = desk or Desk(grid), later or grid
    desk.search(grid, outline * np.uint8(255), FACES)
    memory, evidence = Memory(now, AUTO), Evidence(BODY.shape, AUTO)
    memory.vote(now.whole, np.where(outline, 4.1, -4).astype("f"), 1)
    desk.follow(now, np.ones(3, np.float32), 1.0, 0.1)
    desk.overrule(now, evidence, memory, Room(now, AUTO), FACES)
    return (evidence.total < 0) & BODY


@pytest.mark.parametrize(("row", "slope"), [(135, 0), (150, 0.06), (160, -0.09), (174, 0)])
def test_a_desk_before_the_person_goes_and_nothing_above_it(row, slope):
    gone = hidden(picture((below(row, slope), WOOD)))
    assert gone[BODY & below(row + 2, slope)].all()
    assert not gone[~below(row, slope)].any()


@pytest.mark.parametrize("from_the_start", [True, False])
def test_a_hand_on_the_desk_stays(from_the_start):
    hand = below(140) & ~below(168) & (abs(COLUMNS - 130) < 12)
    bare, used = picture((below(150), WOOD)), picture((below(150), WOOD), (hand, SKIN))
    gone = hidden(used if from_the_start else bare, later=used)
    assert gone[BODY & below(152) & ~hand].all()
    assert not gone[hand].any()


NECK = (abs(COLUMNS - 160) < 15) & below(80)
WIDE = below(80) & (COLUMNS > 100)


@pytest.mark.parametrize(
    ("grid", "outline"),
    [
        (picture((below(150) & ~BODY, WOOD)), BODY),
        (picture((below(150) & ~BODY, SHIRT)), BODY),
        (picture((below(150) & BODY, WOOD)), BODY),
        (picture((below(150), WOOD), (below(150) & BODY, SKIN)), BODY),
        (picture((WIDE & (ROWS // 6 % 2 == 1), SKIN), body=WIDE), WIDE),
        (picture((below(150) & (abs(COLUMNS - 160) < 110), WOOD), body=NECK), NECK | (BODY & below(150))),
    ],
    ids=["desk behind", "sofa like the shirt", "trousers", "hem in line with a desk behind", "stripes", "collar"],
)
def test_what_only_looks_like_a_desk_stays(grid, outline):
    assert not hidden(grid, outline)[outline].any()


@pytest.mark.parametrize(("colour", "overruled"), [((140, 140, 140), True), ((105, 140, 190), False)])
def test_a_desk_in_the_colour_of_skin_is_left_to_networks_that_hide_most_of_it(colour, overruled):
    grid = picture((np.s_[30:70, 140:180], SKIN), (below(150), colour))
    assert hidden(grid, BODY & ~below(156)).any() == overruled


def test_a_desk_is_followed_when_it_lies_elsewhere():
    first = picture((below(150), WOOD))
    desk = Desk(first)
    assert hidden(first, desk=desk)[BODY & below(152)].all()
    gone = hidden(picture((below(140), WOOD)), BODY & ~below(150), desk=desk)
    assert gone[BODY & below(142)].all()
    assert not gone[~below(140)].any()


@pytest.mark.parametrize("name", ["collins", "hopper"])
@pytest.mark.parametrize("colour", [(90, 110, 70), (205, 208, 210)])
def test_the_engine_hides_a_desk_from_the_first_frame_on(name, colour):
    frame, truth = scene(name=name)
    frame[-24:], desk = colour, np.zeros_like(truth)
    desk[-20:], truth[-30:] = 255, 0
    call = Call()
    for _ in range(30):
        matte = call.show(frame)
        assert shown(matte, desk) < 0.02
        assert shown(matte, truth) > 0.95
