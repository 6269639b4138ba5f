"""A chair back that is shown with the person, and what only looks like one."""

import cv2
import numpy as np
import pytest

from core.config import AUTO
from core.evidence import Evidence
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


def overruled(before, now, later=None, vote=4.1, faces=FACES, old_faces=None):
    """`vote` is the networks' on what has the chair's colour, or on all that is dark; they are sure of the rest."""
    furniture = Furniture(before[0])
    for (grid, labels), seen in ((before, old_faces or faces), (now, faces)):
        memory, evidence, behind = Memory(grid, AUTO), Evidence(labels.shape, AUTO), Room(grid, AUTO)
        memory.vote(grid.whole, np.where(grid.colours[1] < 100, vote, 4.1).astype("f"), 1)
        furniture.follow(grid, NO_GAIN, 1.0, 1.0)
        furniture.search(grid, Outline.of(labels, labels.astype("f"), grid, behind, AUTO), memory, seen)
    furniture.follow((later or now)[0], NO_GAIN, 1.0, 0.5)
    furniture.overrule((later or now)[0], evidence, memory, behind, faces)
    return evidence.total < 0


def chair(left=215):
    cells = np.zeros((180, 320), bool)
    cells[80:, left:230] = True
    return cells


def test_a_still_strip_over_which_the_shirt_slides_is_overruled():
    assert (overruled(sitting(), sitting(shirt_end=219)) == chair(219)).all()


def test_a_dark_strip_that_the_networks_doubt_is_overruled_without_any_motion():
    assert (overruled(sitting(), sitting(), vote=2) == chair()).all()


def test_also_through_haze():
    grid, labels = sitting()
    hazy = Grid(cv2.convertScaleAbs(grid.frame, alpha=0.3, beta=70)), labels
    assert (overruled(hazy, hazy, vote=2) == chair()).all()


def painted(cells, colour, **pose):
    grid, labels = sitting(**pose)
    frame = np.ascontiguousarray(grid.colours.transpose(1, 2, 0))
    frame[cells] = colour
    return Grid(frame), labels


@pytest.mark.parametrize(("shirt_end", "vote"), [(219, 4.1), (215, 2)])
def test_a_piece_does_not_spread_into_hair_that_touches_it(shirt_end, vote):
    def with_hair(shirt_end):
        grid, labels = painted(np.s_[:80, 196:222], CHAIR, shirt_end=shirt_end)
        labels[:80] = 1
        return grid, labels

    hidden = overruled(with_hair(215), with_hair(shirt_end), vote=vote, faces=[Face(170, 50, 36)])
    assert hidden[90:, 220:230].all()
    assert not hidden[:65].any()


def test_nor_into_a_dark_shirt_that_differs_a_little_in_each_channel():
    shirt = tuple(np.add(CHAIR, (-19, -19, 19)))
    hidden = overruled(sitting(shirt=shirt), sitting(shirt=shirt), vote=2)
    assert hidden[90:, 216:230].all()
    assert not hidden[:, :215].any()


def with_a_bright_strip(shirt, strip, rows):
    """What is overruled once the shirt has slid over a strip beside it, which shows in so many rows."""
    before, now = (painted(np.s_[100 : 100 + rows, left:230], strip, shirt_end=230, shirt=shirt) for left in (215, 219))
    return overruled(before, now)


def test_the_lit_side_of_a_coloured_shirt_is_no_furniture():
    assert not with_a_bright_strip((80, 130, 20), (150, 200, 85), rows=80).any()
    assert with_a_bright_strip((80, 130, 20), (85, 150, 200), rows=80).any()


def test_a_short_highlight_on_a_grey_sleeve_is_no_furniture():
    assert not with_a_bright_strip((120, 120, 120), (240, 240, 240), rows=7).any()
    assert with_a_bright_strip((120, 120, 120), (240, 240, 240), rows=40).any()


HAIR = np.s_[15:35, 140:180]


@pytest.mark.parametrize(
    "picture",
    [
        pytest.param(painted(np.s_[80:, 140:180], CHAIR), id="the chest has its colour"),
        pytest.param(painted(HAIR, CHAIR), id="the hair has its colour"),
        pytest.param(painted(chair(), (220, 90, 230)), id="it is bright"),
        pytest.param(painted(chair() & (np.indices((180, 320)).sum(0) % 2 == 0), (60, 65, 55)), id="it is rough"),
    ],
)
def test_but_not_if_it_could_be_the_person_s(picture):
    assert not overruled(picture, picture, vote=2).any()


def test_nor_if_it_could_be_a_shoulder_under_a_chest_that_is_out_of_view():
    grid, labels = painted(np.s_[:166], WALL)
    labels[:166] = 0
    assert not overruled((grid, labels), (grid, labels), vote=2, faces=[Face(160, 130, 50)]).any()


@pytest.mark.parametrize(("shift", "vote", "found"), [(3, 2, True), (0, 2, False), (3, 4.1, False)])
def test_a_doubted_headrest_in_the_hair_s_colour_is_overruled_once_the_head_has_moved(shift, vote, found):
    picture = painted(HAIR, CHAIR)
    hidden = overruled(picture, picture, vote=vote, old_faces=[Face(160 - shift, 50, 36)])
    assert (hidden == (chair() & found)).all()


@pytest.mark.parametrize(("hair", "hidden"), [(SHIRT, True), (CHAIR, False)])
def test_beside_the_jaw_a_piece_holds_against_sure_networks_unless_the_hair_could_be_there(hair, hidden):
    grid, labels = painted(HAIR, hair)
    furniture, memory, behind = Furniture(grid), Memory(grid, AUTO), Room(grid, AUTO)
    memory.vote(grid.whole, np.where(chair(), 2, 4.1).astype("f"), 1)
    outline = Outline.of(labels, labels.astype("f"), grid, behind, AUTO)
    for faces in ([Face(157, 50, 36)], FACES):
        furniture.follow(grid, NO_GAIN, 1.0, 1.0)
        furniture.search(grid, outline, memory, faces)
    memory.vote(grid.whole, np.full(labels.shape, 4.1, "f"), 100)
    furniture.overrule(grid, evidence := Evidence(labels.shape, AUTO), memory, behind, [Face(200, 75, 36)])
    assert (evidence.total[85:90, 220:223] < 0).all() == hidden


def test_a_doubted_piece_does_not_spread_into_what_the_networks_are_sure_of():
    grid, labels = painted(np.s_[160:, 120:215], CHAIR)  # a belt
    furniture, memory, behind = Furniture(grid), Memory(grid, AUTO), Room(grid, AUTO)
    memory.vote(grid.whole, np.where(chair(), 2, 4.1).astype("f"), 1)
    furniture.search(grid, Outline.of(labels, labels.astype("f"), grid, behind, AUTO), memory, FACES)
    furniture.overrule(grid, evidence := Evidence(labels.shape, AUTO), memory, behind, FACES)
    assert (evidence.total[chair()] < 0).all()
    assert not evidence.total[:, :213].any()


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


def test_a_piece_moves_with_the_camera():
    (grid, labels), furniture = sitting(), Furniture(sitting()[0])
    memory, behind = Memory(grid, AUTO), Room(grid, AUTO)
    memory.vote(grid.whole, np.where(chair(), 2, 4.1).astype("f"), 1)
    furniture.search(grid, Outline.of(labels, labels.astype("f"), grid, behind, AUTO), memory, FACES)
    for _ in range(20):  # each step alone would round to nothing
        furniture.move(np.array([[1, 0, 0.4], [0, 1, 0]]), grid)
    panned, evidence = sitting(238, 223)[0], Evidence(labels.shape, AUTO)
    furniture.follow(panned, NO_GAIN, 1.0, 0.5)
    furniture.overrule(panned, evidence, memory, behind, FACES)
    assert ((evidence.total < 0) == np.roll(chair(), 8, 1)).all()


@pytest.mark.parametrize("moved", [0, 6])
def test_a_clock_beside_the_head_is_overruled_once_the_rest_of_the_outline_has_moved(moved):
    def standing(left):
        frame, labels = np.full((180, 320, 3), WALL, np.uint8), np.zeros((180, 320), np.uint8)
        for cells, colour in ((np.s_[45:75, 180:215], CHAIR), (np.s_[20:, left : left + 60], SHIRT)):
            frame[cells], labels[cells] = colour, 1
        return Grid(frame), labels

    assert overruled(standing(140 - 2 * moved), standing(140))[50:70, 203:213].all() == bool(moved)


def share_of_chair_shown(colour, places, wobble=0):
    """In each frame, as the user goes to these places before it and the camera sways by so many pixels."""
    call, behind, back = Call(), room("dunes").copy(), np.zeros((360, 640), np.uint8)
    cv2.ellipse(back, ((330, 345), (300, 250), 0), 255, cv2.FILLED)
    behind[back > 0], shares = colour, []
    for n, x in enumerate(places):
        frame = behind.copy()
        user, sway = place(frame, "collins", x), np.array([[1, 0, wobble * np.sin(n / 7)], [0, 1, 0]])
        frame, user, seen = (
            cv2.warpAffine(each, sway, (640, 360), borderMode=cv2.BORDER_REFLECT) for each in (frame, user, back)
        )
        shares.append(shown(call.show(frame), seen & away_from(user, 3)))
    assert shown(call.result.matte, user) > 0.94
    return shares


def test_a_pale_chair_back_is_hidden_once_the_user_has_moved():
    shares = share_of_chair_shown((200, 150, 90), [0.5] * 15 + [*np.linspace(0.5, 0.488, 20)] + [0.488] * 45)
    assert shares[-1] < 0.15 < 0.4 < shares[10]


def test_a_dark_one_that_the_networks_doubt_goes_from_the_first_frame_on():
    shares = share_of_chair_shown((150, 70, 40), [0.5] * 15)
    assert shares[0] < 0.5
    assert shares[-1] < 0.15


def test_and_stays_away_while_the_camera_sways():
    assert max(share_of_chair_shown((150, 70, 40), [0.5] * 60, wobble=12)[15:]) < 0.2
