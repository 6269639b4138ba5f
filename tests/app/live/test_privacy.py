"""Random commands and faults against a marked room, with every output frame checked."""

import random
from collections import Counter
from contextlib import suppress
from types import SimpleNamespace

import cv2
import numpy as np
import pytest
from PIL import Image

import core
from app.errors import UserError
from app.live import guard
from app.live.loop import Loop
from app.live.remote import obey
from app.live.session import Session
from app.live.state import Phase, Tool
from core import Yuv
from tests.rig import as_received, marked_room, shows_mark, sides

PERSON = (0, 140, 255)
SIZES = ((96, 54), (64, 48), (130, 70), (54, 98))
MOST_RED = 100  # no background here has more, and all that the camera sees has, however blurred


class KeyingEngine:
    """Quick enough for a thousand runs: the person is whatever has the person's colour."""

    failing = False

    def __init__(self, mode):
        self._fail_if_told()

    def set_background(self, background):
        self._background = background

    def process(self, frame, seconds):
        self._fail_if_told()
        frame = as_received(frame)
        match self._background:
            case core.Blur():
                image = cv2.blur(frame, (33, 33))
            case core.Colour(red, green, blue):
                image = np.full_like(frame, (blue, green, red))
            case picture:
                image = picture.copy()
        self._matte = cv2.inRange(frame, np.subtract(PERSON, 3), np.add(PERSON, 3))
        box = (0.4, 0.4, 0.6, 1.0) if self._matte.any() else None
        image = Yuv.from_bgr(cv2.copyTo(frame, self._matte, image))
        return SimpleNamespace(image=image, matte=self._matte, box=box, overlay=None)

    def inspect(self):
        return marked_room(self._matte.shape[::-1])  # so that it is noticed, should it ever reach the output

    def _fail_if_told(self):
        if KeyingEngine.failing:
            raise RuntimeError("injected")


class BrokenScenery:
    def frame_at(self, seconds, size):
        raise OSError("injected")

    def close(self):
        pass


class Run:
    """One launch. It keeps its own account of what the user has asked for."""

    def __init__(self, seed, rig, backgrounds, seen):
        self.random, self.rig, self.backgrounds, self.seen = random.Random(seed), rig, backgrounds, seen
        self.effect, self.away, self.now = True, False, 0.0
        self.size, self.camera_works, self.person_there = SIZES[0], True, True
        KeyingEngine.failing, rig.broken, rig.granted = False, False, SIZES[0]
        self.session = Session()
        self.session.change(remember=False, virtual_camera=True)
        self.session.set_preview_size((64, 36))
        self.loop = Loop(self.session.store, lambda preview: None)

    def play(self):
        actions = [self.switch, self.switch, self.choose, self.adjust, self.use_tool, self.upset, self.upset]
        ready_after = self.random.randrange(4)
        try:
            for turn in range(20):
                self.session.store.update(prepared=float(turn >= ready_after))
                self.step()
                self.random.choice(actions)()
        finally:
            self.session.close()
            self.loop.close()
        self.effect, self.away = True, True  # the frame that a call is left with has nothing of the camera
        self.check_sent()

    def step(self):
        frame = marked_room(self.size)
        if self.person_there:
            frame[self.size[1] // 3 :, self.size[0] // 3 : -self.size[0] // 3] = PERSON
        self.now += self.random.choice((0.03, 0.03, 3.0))
        self.loop.step(Yuv.from_bgr(frame) if self.camera_works else None, self.now)
        if self.session.state.output.phase is Phase.LIVE:
            assert self.rig.sent, "the call got no frame"
            assert self.rig.sent[-1].shape == (*self.rig.open_outputs[0].size[::-1], 3)
        self.check_sent()

    def check_sent(self):
        while self.rig.sent:
            picture = self.rig.sent.popleft()
            from_camera = picture[..., 2].max() > MOST_RED
            assert not (shows_mark(picture) and self.effect), "leak: the room shows"
            assert not (from_camera and self.away), "leak: the camera shows while away"
            self.seen["room" if shows_mark(picture) else "composite" if from_camera else "background"] += 1

    def switch(self):
        command = self.random.choice(("on", "on", "off", "toggle", "away"))
        obey(self.session, {"command": command})
        self.effect = {"on": True, "off": False, "toggle": not self.effect, "away": self.effect}[command]
        self.away = {"toggle": self.away, "away": not self.away}.get(command, False)

    def choose(self):
        with suppress(UserError):
            self.session.choose_background(self.random.choice(self.backgrounds), remember=False).result()

    def adjust(self):
        name, values = self.random.choice(
            [
                ("mode", ("auto", "classic")),
                ("camera", ("One", "Two")),
                ("resolution", SIZES),
                ("auto_framing", (True, False)),
                ("virtual_camera", (True, True, False)),
            ]
        )
        self.session.change(remember=False, **{name: self.random.choice(values)})

    def use_tool(self):
        self.session.set_tool(self.random.choice(list(Tool)))

    def upset(self):
        happens = self.random.random() < 0.5
        match self.random.randrange(6):
            case 0:
                KeyingEngine.failing = happens
            case 1:
                self.camera_works = not happens
            case 2:
                self.person_there = not happens
            case 3:
                self.size, self.rig.granted = self.random.choice(SIZES), self.random.choice(SIZES)
            case 4:
                self.rig.broken = happens
            case 5:
                self.session.store.update(scenery=BrokenScenery())


@pytest.fixture
def play(rig, monkeypatch, tmp_path, caplog):
    monkeypatch.setattr(core, "Engine", KeyingEngine)
    caplog.set_level("CRITICAL")
    Image.new("RGB", (80, 60), (20, 60, 200)).save(tmp_path / "blue.png")
    (tmp_path / "damaged.png").write_bytes((tmp_path / "blue.png").read_bytes()[:60])
    backgrounds = ["blur", "blur", "#105090", *(str(tmp_path / f"{name}.png") for name in ("blue", "damaged", "gone"))]

    def play(runs):
        seen = Counter()
        for seed in range(runs):
            Run(seed, rig, backgrounds, seen).play()
        return seen

    return play


def test_the_room_shows_only_while_the_effect_is_off(play):
    seen = play(1000)
    assert min(seen["room"], seen["composite"], seen["background"]) > 1000


def passes_the_frame_on_failure(frame, state, compositor, size, now, clear=guard.clear):
    shot = clear(frame, state, compositor, size, now)
    return shot if shot.result or frame is None or state.away else guard.Shot(frame)


def blurs_the_person_when_away(frame, state, compositor, size, now, clear=guard.clear):
    if frame is not None and state.away and state.settings.background == "blur":
        return guard.Shot(Yuv.from_bgr(cv2.blur(as_received(frame), (33, 33))))
    return clear(frame, state, compositor, size, now)


@pytest.mark.parametrize("unguarded", [passes_the_frame_on_failure, blurs_the_person_when_away])
def test_the_same_runs_find_the_leak_when_the_guard_is_removed(play, monkeypatch, unguarded):
    monkeypatch.setattr(guard, "clear", unguarded)
    with pytest.raises(AssertionError, match="leak"):
        play(1000)


def test_no_frame_from_launch_to_quit_shows_the_room_with_the_real_engine(rig, call):
    for change in (
        lambda: call.choose_background("blur").result(),
        lambda: call.change(mode="classic"),
        lambda: call.change(mode="auto"),
        lambda: call.choose_background("#0000c8").result(),
    ):
        change()
        rig.next_sent()
    call.close()
    assert not any(shows_mark(sides(picture)) for picture in rig.sent.copy())


@pytest.mark.parametrize("when", ["between two frames", "during a pause", "during a pause, with strokes"])
def test_a_person_who_has_gone_leaves_no_hole_in_the_background(rig, session, when):
    session.store.update(prepared=1.0)
    loop = Loop(session.store, lambda preview: None)
    for index in range(30):
        if index == 20 and "strokes" in when:
            session.paint([(0.1, 0.5)], 0.02)
        loop.step(Yuv.from_bgr(rig.frame), index / 30)
    strokes = session.state.strokes
    rig.sent.clear()
    for index in range(20):
        loop.step(Yuv.from_bgr(marked_room((640, 360))), (60 if "pause" in when else 1) + index / 30)
    loop.close()
    assert len(rig.sent) > 20
    assert not any(map(shows_mark, rig.sent.copy()))
    assert session.state.strokes == strokes


def test_every_launch_starts_with_the_effect_on(session):
    session.set_effect(False)
    session.close()
    assert Session().state.effect
