"""Hats, heads, and the room between two heads."""

from dataclasses import replace

import numpy as np
import pytest

from core import crops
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


def networks_see(monkeypatch, truth):
    """Make them right about every cell. `truth` is a function that gives the matte."""

    def look(network, grid, box, *options):
        return np.where(truth()[::2, ::2][box.cells] > 127, 6, -4).astype(np.float32)

    monkeypatch.setattr(PersonNetwork, "log_odds", look)


def test_a_head_has_no_hole_where_it_matches_the_room_behind_it(monkeypatch):
    call, behind, (there, head) = Call(), room().copy(), scene(0.6)
    top = np.flatnonzero(head.max(1) > 127)[0]
    middle = round(np.flatnonzero(head[top + 50] > 127).mean())
    patch = np.s_[top + 30 : top + 70, middle - 20 : middle + 20]
    behind[patch] = there[patch]
    networks_see(monkeypatch, lambda: truth)
    for x in [0.3] * 20 + [*np.linspace(0.3, 0.6, 25)] + [0.6] * 15:
        truth = place(frame := behind.copy(), "collins", x)
        matte = call.show(frame)
    assert matte[patch].min() == 255


def heads_before_hair(apart):
    """Two people, a room in their hair's colour between them, their matte, and the part of that room which shows."""
    single, head = scene()
    top = np.flatnonzero(head.max(1) > 127)[0]
    frame, gap = room().copy(), np.zeros_like(head)
    frame[top + 20 :, 290:370] = np.median(single[top + 10 : top + 25][head[top + 10 : top + 25] == 255], 0)
    truth = np.maximum(*(place(frame, "collins", 0.5 + side * apart) for side in (-1, 1)))
    gap[top + 30 : top + 170, 290:370] = 255
    return frame, truth, gap & away_from(truth, 4)


def test_a_room_in_the_colour_of_hair_is_hidden_between_two_heads(monkeypatch):
    call = Call()
    networks_see(monkeypatch, lambda: truth)
    for apart in [0.08] * 20 + [*np.linspace(0.08, 0.125, 8)] + [0.125] * 8:
        frame, truth, gap = heads_before_hair(apart)
        matte = call.show(frame)
    assert shown(matte, gap) < 0.03
    assert shown(matte, truth) > 0.98


def with_close_ups(monkeypatch, frame, from_afar, close_up, config=AUTO):
    """The matte after two seconds in which the networks give one map of log-odds in close-ups, and another else."""
    close_ups = []

    def crop(*arguments, close_up=crops.close_up):
        close_ups.append(close_up(*arguments))
        return close_ups[-1]

    def look(network, grid, box, *options):
        odds = close_up if close_ups and box is close_ups[-1] else from_afar
        return odds[::2, ::2][box.cells].astype(np.float32)

    with monkeypatch.context() as patch:
        patch.setattr(crops, "close_up", crop)
        patch.setattr(PersonNetwork, "log_odds", look)
        return Call(config=config).show(frame, 60)


def clear_of_the_outline(truth):
    """The cut-outs are model-labelled, and take in a rim of their own room."""
    return away_from(255 - truth, 3)


def test_a_close_up_finds_the_room_that_passes_for_hair_from_afar(monkeypatch):
    frame, truth, gap = heads_before_hair(0.125)
    right = np.where(truth > 127, 6, -6)
    wrong = np.where(gap > 0, 2, right)
    heeded, unheeded = (
        with_close_ups(monkeypatch, frame, wrong, right, config) for config in (AUTO, replace(AUTO, parting_vote=0.0))
    )
    assert shown(heeded, gap) < 0.1 < 0.4 < shown(unheeded, gap)
    assert shown(heeded, clear_of_the_outline(truth)) > 0.998


def test_a_close_up_makes_no_hole_in_a_face(monkeypatch):
    frame, truth, _ = heads_before_hair(0.125)
    top, cheek = np.flatnonzero(truth.max(1) > 127)[0], np.zeros_like(truth)
    cheek[top + 58 : top + 100, 242:268] = 255  # with an eye
    right = np.where(truth > 127, 6, -6)
    assert shown(with_close_ups(monkeypatch, frame, right, np.where(cheek > 0, -6, right)), cheek) > 0.99


def test_views_from_afar_do_not_close_that_gap_however_sure_they_are(monkeypatch):
    frame, truth, gap = heads_before_hair(0.125)
    frame[gap > 0] = 25
    matte = with_close_ups(monkeypatch, frame, np.where((truth > 127) | (gap > 0), 6, -6), np.where(truth > 127, 6, -2))
    assert shown(matte, gap) < 0.15
    assert shown(matte, clear_of_the_outline(truth)) > 0.998
