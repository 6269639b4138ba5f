"""Many frames through the live loop as fast as it takes them, to show that nothing grows or wears. For Linux.

python benchmarks/soak.py [--frames 200000]

A person cut out of the built-in sample sways, comes and goes in a room whose light changes, while backgrounds, modes
and switches change at random. Now and then the same calm scene is played, and the output scored against the
true matte of that composed scene. One engine lasts the whole second half.
"""

import argparse
import os
import random
import re
import threading
import time
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory
from types import SimpleNamespace

import cv2
import numpy as np

import core
from app.devices import cameras, virtual
from app.live import loop
from app.live.remote import obey
from app.live.session import Session
from app.media.pictures import read_picture
from app.media.video import VideoReader
from resources import BACKGROUNDS, SAMPLE

SIZE = (1280, 720)
KEY, KEY_BGR = "#ff00ff", (255, 0, 255)
EPISODE = 150  # frames
CHECKS = 10


class Studio:
    """Both the camera and the virtual camera. It films a frame only once the one before has come out."""

    name, size = "Studio", SIZE

    def __init__(self) -> None:
        with VideoReader(SAMPLE) as reader:
            self._person = core.cover(next(iter(reader))[0], SIZE)
        engine = core.Engine()
        self._matte = [engine.process(self._person, index / 30).matte.copy() for index in range(15)][-1] & 128
        self._room = core.cover(read_picture(BACKGROUNDS["library"]), SIZE)
        self._turn = threading.Condition()
        self._frame: np.ndarray | None = None
        self._output = self._room.copy()
        self._done = False
        self.seconds = 0.0

    def film(self, shift: int | None, light: float = 1.0) -> tuple[np.ndarray, np.ndarray]:
        """The output for the person at `shift`, or for the empty room, and the true matte."""
        matte = np.zeros_like(self._matte) if shift is None else np.roll(self._matte, shift, axis=1)
        frame = cv2.copyTo(np.roll(self._person, shift or 0, axis=1), matte, self._room.copy())
        with self._turn:
            self._frame, self._done = cv2.convertScaleAbs(frame, alpha=light), False
            self.seconds += 1 / 30
            self._turn.notify_all()
            assert self._turn.wait_for(lambda: self._done, 30), "the loop has stopped"
        return self._output, matte > 0

    def read(self) -> np.ndarray:
        with self._turn:
            self._turn.wait_for(lambda: self._frame is not None)
            frame, self._frame = self._frame, None
        return frame

    def skip(self) -> None:
        self.read()

    def send(self, picture: core.Yuv) -> None:
        with self._turn:
            cv2.cvtColor(picture.i420, cv2.COLOR_YUV2BGR_I420, self._output)
            self._done = self._frame is None
            self._turn.notify_all()

    def watched(self) -> bool:
        return True

    def close(self) -> None:
        pass


def sway(reach: float) -> Iterator[int]:
    return (round(reach * np.sin(2 * np.pi * index / EPISODE)) for index in range(EPISODE))


def eventful_episode(studio: Studio, session: Session, chance: random.Random, new_engines: bool) -> None:
    background = chance.choice(["blur", "#336699", str(SAMPLE), *list(BACKGROUNDS)[:3]])
    session.choose_background(background, remember=False).result()
    session.change(auto_framing=chance.random() < 0.3)
    if new_engines:  # a pause or a change of mode brings one
        obey(session, {"command": chance.choice(["on"] * 6 + ["off", "away"])})
        session.change(mode=chance.choice(["auto", "classic"]))
    lights = np.linspace(chance.uniform(0.5, 1.3), chance.uniform(0.5, 1.3), EPISODE)
    absent = range(30, chance.choice([0, 0, 100]))
    for index, shift in enumerate(sway(chance.uniform(0, 250))):
        studio.film(None if index in absent else shift, lights[index])


def calm_episode(studio: Studio, session: Session) -> float:
    """The matte's error, in percent of the frame."""
    session.choose_background(KEY, remember=False).result()
    session.change(mode="auto", auto_framing=False)
    obey(session, {"command": "on"})
    for shift in sway(60):  # the view glides back meanwhile
        studio.film(shift)
    errors = []
    for shift in sway(60):
        output, truth = studio.film(shift)
        errors.append(np.mean((cv2.inRange(output, np.subtract(KEY_BGR, 3), np.add(KEY_BGR, 3)) == 0) != truth))
    return 100 * float(np.mean(errors))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--frames", type=int, default=200_000)
    frames = parser.parse_args().frames
    core.warm_up()
    studio, chance = Studio(), random.Random(0)
    cameras.open_camera = virtual.open_virtual_camera = lambda *_: studio
    loop.time = SimpleNamespace(monotonic=lambda: studio.seconds)  # the engine sees 30 frames a second
    loop.TICK = 60  # no repeated frames, which would put the output one frame behind its true matte

    with TemporaryDirectory() as folder:
        os.environ.update(XDG_CONFIG_HOME=folder, XDG_DATA_HOME=folder)
        session = Session()
        session.change(virtual_camera=True)
        session.set_preview_size((800, 450))
        session.start().result()
        session.store.wait_for(lambda state: state.prepared == 1)
        print(f"{'frames':>8} {'seconds':>8} {'memory MB':>10} {'threads':>8} {'handles':>8} {'matte error %':>14}")
        began = time.perf_counter()
        for check in range(CHECKS + 1):
            while 30 * studio.seconds < check * frames / CHECKS - 2 * EPISODE:
                eventful_episode(studio, session, chance, new_engines=check <= CHECKS // 2)
            error = calm_episode(studio, session)
            memory = int(re.findall(r"VmRSS:\s*(\d+)", Path("/proc/self/status").read_text())[0]) * 1024 / 1e6
            threads, handles = (len(list(Path("/proc/self", part).iterdir())) for part in ("task", "fd"))
            elapsed = time.perf_counter() - began
            print(
                f"{30 * studio.seconds:8.0f} {elapsed:8.0f} {memory:10.0f} {threads:8} {handles:8} {error:14.3f}",
                flush=True,
            )
        session.close()


if __name__ == "__main__":
    main()
