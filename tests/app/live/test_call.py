"""The call goes on, whatever the devices do."""

import threading
from contextlib import closing

import av
import cv2
import numpy as np
import pytest

import core
from app.live import capture, compositor, file_source, loop, status
from app.live import session as session_module
from app.live.background import card
from app.live.broadcast import Audience
from app.live.capture import Camera, Capture
from app.live.state import Phase
from tests.clips import greys
from tests.footage import carphone_frames, carphone_path
from tests.rig import as_received, received_colour, shows_mark, sides, until

BLUE = received_colour((200, 0, 0))


def background_alone(picture):
    return picture.shape == (360, 640, 3) and (picture == BLUE).all()


def composite(picture):
    return picture.shape == (360, 640, 3) and (sides(picture) == BLUE).all() and (picture != BLUE).mean() > 0.05


def test_others_get_the_unmirrored_frame_while_the_effect_is_off(rig, call):
    until(lambda: composite(rig.next_sent()))
    call.set_effect(False)
    assert np.array_equal(rig.next_sent(), as_received(rig.frame))
    call.set_effect(True)
    assert not shows_mark(sides(rig.next_sent()))


def test_away_is_the_background_alone_and_under_blur_the_card(rig, call):
    call.set_away(True)
    assert background_alone(rig.next_sent())
    call.choose_background("blur").result()
    assert np.array_equal(rig.next_sent(), as_received(card((640, 360))))


def test_while_away_the_camera_stays_open_but_nothing_is_decoded(rig, call, monkeypatch):
    monkeypatch.setattr(loop, "TICK", 5)  # so that the camera alone keeps the output going
    call.set_away(True)
    for _ in range(3):  # a read that had already begun is still decoded
        rig.next_sent()
    decoded = rig.decoded
    assert all(background_alone(rig.next_sent()) for _ in range(5))
    assert (rig.decoded, call.state.source.phase, len(rig.open_cameras)) == (decoded, Phase.LIVE, 1)
    call.set_away(False)
    until(lambda: composite(rig.next_sent()))


def test_the_output_is_fed_while_the_engine_is_still_compiling(rig, session, monkeypatch):
    compiled = threading.Event()
    monkeypatch.setattr(core, "warm_up", lambda progress: (progress(0.4), compiled.wait()))
    session.start().result()
    until(lambda: session.state.source.phase is Phase.LIVE)
    assert background_alone(rig.next_sent())
    assert (session.state.prepared, rig.decoded) == (0.4, 1)
    session.set_effect(False)
    until(lambda: np.array_equal(rig.next_sent(), as_received(rig.frame)))
    session.set_effect(True)
    compiled.set()
    until(lambda: composite(rig.next_sent()))


@pytest.mark.parametrize(("fault", "cause"), [("unplug", "No camera"), ("busy", "busy"), ("stall", "stopped sending")])
@pytest.mark.parametrize("away", [False, True])
def test_a_lost_webcam_is_named_and_comes_back_by_itself(rig, call, monkeypatch, fault, cause, away):
    monkeypatch.setattr(capture, "STALE", 0.2)
    call.set_away(away)
    rig.next_sent()
    if fault == "stall":
        rig.flowing.clear()
    else:
        rig.plugged, rig.busy = [], fault == "busy"
        until(lambda: not rig.open_cameras)
        rig.plugged = ["Desk camera"] if rig.busy else []
    until(lambda: cause in status.summary(call.state))
    assert background_alone(rig.next_sent())
    rig.plugged, rig.busy = ["Desk camera"], False
    rig.flowing.set()
    call.set_away(False)
    until(lambda: composite(rig.next_sent()) and not status.trouble(call.state))


def test_unplugging_does_not_switch_another_camera_on(rig, call):
    rig.plugged = ["Bedroom camera"]
    until(lambda: call.state.source.phase is Phase.MISSING)
    for _ in range(3):
        rig.next_sent()
    assert not rig.open_cameras


@pytest.mark.parametrize("size", [(320, 240), (1280, 720), (203, 361)])
def test_the_output_keeps_its_size_when_the_webcam_changes_its_own(rig, call, size):
    rig.frame = core.cover(rig.frame, size)
    until(lambda: call.state.source.size == tuple(side + side % 2 for side in size))
    assert rig.next_sent().shape == (360, 640, 3)


def test_a_new_resolution_reaches_the_output_only_after_the_call(rig, call):
    call.change(resolution=(960, 540))
    until(lambda: [camera.size for camera in rig.open_cameras] == [(960, 540)])
    assert rig.next_sent().shape == (360, 640, 3)
    rig.watching = False
    until(lambda: rig.next_sent().shape == (540, 960, 3))


def test_a_failed_engine_is_named_and_replaced(rig, call, monkeypatch):
    monkeypatch.setattr(compositor, "RETRY", 0.05)
    with monkeypatch.context() as patch:
        patch.setattr(core.Engine, "process", lambda *_: 1 / 0)
        until(lambda: "effect failed" in status.summary(call.state))
        assert background_alone(rig.next_sent())
    until(lambda: composite(rig.next_sent()) and not status.trouble(call.state))


def test_a_failed_virtual_camera_is_opened_again(rig, call):
    rig.broken = True
    until(lambda: "has gone" in status.summary(call.state))
    rig.broken = False
    until(lambda: composite(rig.next_sent()))
    assert len(rig.open_outputs) == 1


def test_the_camera_is_released_while_nobody_watches(rig, call):
    rig.watching = False
    until(lambda: not rig.open_cameras)
    assert background_alone(rig.next_sent())
    rig.watching = True
    until(lambda: composite(rig.next_sent()))


def test_probes_are_ignored_and_a_real_watcher_is_served_within_half_a_second():
    audience = Audience()
    for tick in range(100):
        audience.update(tick % 30 < 2, tick / 10)  # a fifth of a second in every three
        assert not audience.present
    for tick in range(100, 105):
        audience.update(True, tick / 10)
    assert audience.present
    for tick in range(105, 120):
        audience.update(False, tick / 10)
    assert audience.present
    for tick in range(120, 160):
        audience.update(tick == 140, tick / 10)
    assert not audience.present


def test_the_call_is_left_with_the_card(rig, call):
    call.set_effect(False)
    rig.next_sent()
    call.close()
    assert np.array_equal(rig.sent[-1], as_received(card((640, 360))))
    assert not rig.open_outputs
    until(lambda: not rig.open_cameras)


def test_quitting_waits_for_neither_a_stuck_webcam_nor_a_stuck_output(rig, call, monkeypatch):
    monkeypatch.setattr(session_module, "PATIENCE", 0.1)
    stuck = threading.Event()
    rig.flowing.clear()
    rig.open_outputs[0].send = lambda frame: (stuck.set(), rig.flowing.wait())
    assert stuck.wait(10)
    closing = threading.Thread(target=call.close)
    closing.start()
    closing.join(10)
    assert not closing.is_alive()


def test_a_slow_reader_gets_the_newest_frame(rig):
    feed = Capture(Camera("", (640, 360)), needed=lambda: True)
    until(lambda: feed.status.phase is Phase.LIVE)
    rig.frame = np.zeros((8, 8, 3), np.uint8)
    until(lambda: feed.status.size == (8, 8))
    assert feed.take(1).shape == (8, 8)
    feed.stop(wait=10)


def test_a_file_plays_in_a_loop_at_its_own_rate(monkeypatch):
    class Clock:
        now = 0.0

        def monotonic(self):
            return self.now

        def sleep(self, seconds):
            self.now += seconds

    monkeypatch.setattr(file_source, "time", clock := Clock())
    source, frames = file_source.FileSource(carphone_path()), carphone_frames()
    played = [source.read() for _ in range(2 * len(frames))]
    source.close()
    assert all(
        cv2.absdiff(picture.to_bgr(), frame).mean() < 2 for picture, frame in zip(played, frames * 2, strict=True)
    )
    assert clock.now == pytest.approx(len(played) / 29.97, rel=0.001)


@pytest.mark.parametrize("effect", [False, True])
@pytest.mark.parametrize(
    ("codec", "layout", "weights"),
    [("mjpeg", "yuvj422p", 5), ("mjpeg", "yuvj420p", 5), ("mjpeg", "yuvj444p", 5), ("libx264", "yuv420p", 1)],
)
def test_a_recording_reaches_the_call_with_its_colours(rig, call, tmp_path, codec, layout, weights, effect):
    with av.open(str(tmp_path / "webcam.mkv"), "w") as container:
        stream = container.add_stream(codec, 30, {"qmax": "2"}, width=640, height=360, pix_fmt=layout)
        stream.cctx.colorspace = weights
        frame = av.VideoFrame.from_ndarray(rig.frame, "bgr24").reformat(format=layout, dst_colorspace=weights)
        container.mux([*stream.encode(frame), *stream.encode()])
    call.use_file(tmp_path / "webcam.mkv")
    call.set_effect(effect)
    until(lambda: call.state.source.name == "webcam.mkv" and (not effect or composite(rig.next_sent())))
    sent = rig.next_sent()
    for part in (np.s_[100:140, 305:345], np.s_[310:350, 250:290]):  # her face, and her orange suit
        assert sent[part].mean((0, 1)) == pytest.approx(rig.frame[part].mean((0, 1)), abs=3)


def test_a_recording_plays_on_over_a_torn_frame(tmp_path):
    with av.open(str(tmp_path / "webcam.avi"), "w") as container:
        stream = container.add_stream("mjpeg", 100, width=64, height=48, pix_fmt="yuvj420p")
        for index, grey in enumerate(greys(4)):
            packet = av.Packet(b"torn" * 50 if index == 2 else cv2.imencode(".jpg", grey)[1].tobytes())
            packet.stream, packet.pts, packet.dts = stream, index, index
            container.mux(packet)
    with closing(file_source.FileSource(tmp_path / "webcam.avi")) as source:
        assert [round(source.read().to_bgr().mean() / 10) for _ in range(5)] == [0, 1, 3, 0, 1]


def test_a_still_picture_serves_as_the_camera(rig, call, tmp_path):
    cv2.imwrite(tmp_path / "me.png", rig.frame)
    call.use_file(tmp_path / "me.png")
    until(lambda: call.state.source.name == "me.png" and not rig.open_cameras and composite(rig.next_sent()))


def test_a_background_that_has_gone_gives_the_card_and_a_notice(rig, session, tmp_path):
    session.change(background=str(tmp_path / "gone.jpg"))
    session.start().exception()
    until(lambda: session.state.source.phase is Phase.LIVE and session.state.prepared == 1)
    assert "gone.jpg" in session.state.notice
    assert np.array_equal(sides(rig.next_sent()), sides(as_received(card((640, 360)))))
