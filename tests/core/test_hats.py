"""Networks that lose a hat for a while, and what must not pass for one."""

from dataclasses import replace

import numpy as np
import pytest

from core.config import AUTO
from core.networks import PersonNetwork
from tests.scenes import Call, away_from, place, room, scene, shown


def hat_after_a_lapse(monkeypatch, config):
    """A white hat before a white wall, which the networks see for half a second and then miss for as long."""
    frame, hat = np.full((360, 640, 3), 235, np.uint8), np.zeros((360, 640), np.uint8)
    person = place(frame, "collins", 0.5)
    top = np.flatnonzero(person.max(1) > 127)[0]
    hat[top + 5 : top + 45, 290:340] = 255
    frame[: top + 45] = 235
    frame[hat > 0] = 240

    def look(network, grid, box, *options, log_odds=PersonNetwork.log_odds):
        odds = log_odds(network, grid, box, *options)
        odds[hat[::2, ::2][box.cells] > 0] = 5 if call.count < 15 else -5
        return odds

    call = Call(config=config)
    with monkeypatch.context() as patch:
        patch.setattr(PersonNetwork, "log_odds", look)
        return shown(call.show(frame, 35), hat)


def test_what_was_shown_on_a_head_outlasts_a_lapse(monkeypatch):
    spared, plain = (hat_after_a_lapse(monkeypatch, config) for config in (AUTO, replace(AUTO, hat_vote=1.0)))
    assert plain < 0.5 < 0.8 < spared


@pytest.mark.parametrize("after", ["a duck", "leaving"])
def test_the_place_where_the_head_was_is_no_hat(after):
    call, frame, truth = Call(), room().copy(), np.zeros((360, 640), np.uint8)
    call.show(scene()[0], 20)
    if after == "a duck":
        for bottom in np.linspace(1, 1.25, 8):
            truth = place(frame := room().copy(), "collins", 0.5, bottom=bottom)
            call.show(frame)
    assert shown(call.show(frame, 3), away_from(truth)) < 0.002
