"""The two mixtures together."""

import numpy as np
import pytest

from core.config import AUTO
from core.scgmm import Scgmm


@pytest.mark.parametrize(("hurried", "updates"), [(False, 4), (True, 10)])
def test_a_new_colour_gets_a_component_even_if_every_frame_is_hurried(hurried, updates):
    rng = np.random.default_rng(0)

    def blob(middle, count):
        return rng.normal(middle, 4, (count, 5)).T.astype(np.float32).copy()

    person, room = blob((160, 120, 200, 60, 60), 300), blob((40, 60, 120, 120, 120), 300)
    mug, mixtures, known = blob((200, 150, 20, 220, 20), 12), Scgmm(person, room, AUTO), []
    for _ in range(updates):
        mixtures.update(np.hstack([person, mug]), room, hurried)
        known.append(bool((np.abs(mixtures.person.means[:, 2:] - (20, 220, 20)).max(1) < 10).any()))
    assert known == [False] * (updates - 1) + [True]
