"""A webcam's first frames, and people who are missed in them."""

import cv2
import numpy as np
import pytest

from core.networks import PersonNetwork
from tests.scenes import Call, away_from, iou, room, scene, shown


@pytest.mark.parametrize(
    "spoil",
    [
        lambda frame, left: cv2.convertScaleAbs(frame, alpha=0.87**left),
        lambda frame, left: cv2.GaussianBlur(frame, (0, 0), 2 * left),
    ],
    ids=["dark", "blurred"],
)
def test_a_shoulder_that_was_missed_in_poor_first_frames_is_not_learnt_as_the_room(monkeypatch, spoil):
    call, (frame, truth) = Call(), scene()
    shoulder = np.zeros_like(truth)
    shoulder[280:, :280] = truth[280:, :280]

    def look(network, grid, box, *options):
        return np.where((truth - shoulder * (call.count < 8))[::2, ::2][box.cells] > 127, 4, -6).astype(np.float32)

    monkeypatch.setattr(PersonNetwork, "log_odds", look)
    for left in range(12, 0, -1):
        call.show(spoil(frame, left))
    assert shown(call.show(frame, 2), shoulder) > 0.95


def missed_at_first(monkeypatch, frame):
    call = Call()
    with monkeypatch.context() as patch:
        patch.setattr(
            PersonNetwork, "log_odds", lambda _, grid, box, *options: np.full((box.height, box.width), -6, "f")
        )
        assert not call.show(frame, 20).any()
    return call


def test_someone_who_was_missed_and_keeps_still_is_found(monkeypatch):
    frame, truth = scene()
    assert iou(missed_at_first(monkeypatch, frame).show(frame, 9), truth) > 0.93


@pytest.mark.parametrize("step", [0.01, -0.015])
def test_someone_who_was_missed_leaves_no_outline_of_the_room_behind(monkeypatch, step):
    call = missed_at_first(monkeypatch, scene()[0])
    for count in range(1, 16):
        frame, truth = scene(0.5 + step * count)
        matte = call.show(frame)
        assert shown(matte, away_from(truth, 12)) < 0.01
    assert iou(matte, truth) > 0.9


def test_a_caption_that_the_networks_take_for_someone_stays_hidden(monkeypatch):
    call, frame, caption = Call(), room().copy(), np.zeros((360, 640), np.uint8)
    call.show(frame, 20)
    caption[60:150, 150:490] = 255
    frame[caption > 0] = (20, 60, 250)

    def look(network, grid, box, *options):
        return np.where(caption[::2, ::2][box.cells], 6, -6).astype(np.float32)

    monkeypatch.setattr(PersonNetwork, "log_odds", look)
    assert not any(call.show(frame).any() for _ in range(15))
