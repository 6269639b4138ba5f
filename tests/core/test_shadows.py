"""A lamp casts someone's hard shadow on the wall behind them."""

import cv2
import numpy as np
import pytest

from core.config import AUTO
from core.grid import Grid
from core.memory import Memory
from core.room import Room
from core.shadows import Shadows
from tests.scenes import Call, away_from, iou, place, room, shown

WARM_LAMP, COLD_LAMP = (0.52, 0.44, 0.4), (0.38, 0.42, 0.46)
SHADED, BESIDE = np.s_[40:140, 60:120], np.s_[40:140, 200:260]  # cells


def with_a_shadow(x, behind, factors):
    frame = room(behind).copy()
    cast = cv2.GaussianBlur(place(frame.copy(), "collins", x + 0.14, 1.1), (0, 0), 2)[..., None] / 255
    frame[:] = frame * (1 + cast * (np.array(factors) - 1))
    return frame, place(frame, "collins", x)


@pytest.mark.parametrize(("behind", "factors"), [("library", WARM_LAMP), ("studio", COLD_LAMP)])
def test_a_hard_shadow_that_comes_in_with_someone_is_not_shown(behind, factors):
    call = Call()
    call.show(room(behind), 40)
    for step in range(50):
        frame, truth = with_a_shadow(max(1.1 - 0.03 * step, 0.4), behind, factors)
        matte = call.show(frame)
        assert shown(matte, away_from(truth)) < 0.025
        assert step <= 10 or iou(matte, truth) > 0.9


def scaled(*parts):
    """The library, with some cells' colours multiplied."""
    grid = Grid(room("library"))
    grid.colours = grid.colours // 2 + 70
    for cells, factors in parts:
        grid.colours[:, *cells] = grid.colours[:, *cells] * np.reshape(factors, (3, 1, 1))
    return grid


def changed(shadows, before, after, vote=-6.0, seconds=1 / 30):
    """The cells that still count as changed. The scout has voted on the SHADED ones."""
    remembered, memory = Room(before, AUTO), Memory(after, AUTO)
    remembered.support[:], memory.votes[SHADED], memory.weights[SHADED] = 1, vote, 1
    remembered.compare(after, np.ones(3, np.float32), 1.0)
    shadows.follow(after, remembered, memory, seconds)
    return remembered.difference > 1


@pytest.mark.parametrize("order", [1, -1])
def test_a_shadow_that_comes_or_goes_is_also_known_where_the_scout_has_not_looked(order):
    pictures = scaled(), scaled((SHADED, WARM_LAMP), (BESIDE, WARM_LAMP))
    assert not changed(Shadows(), *pictures[::order]).any()


@pytest.mark.parametrize("factors", [(0.1, 0.1, 0.1), (0.35, 0.45, 0.6)])
def test_dark_hair_and_skin_are_still_new_beside_a_shadow(factors):
    still_new = changed(Shadows(), scaled(), scaled((SHADED, WARM_LAMP), (BESIDE, factors)))
    assert not still_new[SHADED].any()
    assert still_new[BESIDE].all()


@pytest.mark.parametrize(("factors", "vote"), [(WARM_LAMP, 3.0), (WARM_LAMP, -2.0), ((0.3, 0.4, 0.6), -6.0)])
def test_no_shadow_is_learnt_from_what_may_be_someone(factors, vote):
    assert changed(Shadows(), scaled(), scaled((SHADED, factors)), vote)[SHADED].all()


def test_a_shadow_is_learnt_though_the_scout_is_sure_of_only_a_little_of_it():
    vote = np.full((180, 320), -2.0)[SHADED]
    vote[:12, :16] = -6
    assert not changed(Shadows(), scaled(), scaled((SHADED, WARM_LAMP)), vote).any()


def test_a_shadow_is_remembered_for_a_while_only():
    shadows, later = Shadows(), scaled((BESIDE, WARM_LAMP))
    changed(shadows, scaled(), scaled((SHADED, WARM_LAMP)))
    assert not changed(shadows, scaled(), later, seconds=20).any()
    assert changed(shadows, scaled(), later, seconds=100)[BESIDE].all()
