"""Stand-ins at the outer edge: the system's name, and OpenCV's cameras."""

import platform
from types import SimpleNamespace

import cv2
import numpy as np
import pytest
import pyvirtualcam  # noqa: F401  it picks its native backends by the system's name, so load it before that is faked

from app.devices import cameras, obs, webcam


class Bench:
    """The cameras that OpenCV sees, and what it was asked to do with them."""

    def __init__(self):
        self.listed = {}  # names by backend
        self.refusing = set()  # backends that do not open
        self.silent = set()  # backends that open, but give no frame
        self.mishaps = []  # what the next reads do instead of giving a frame
        self.jpegs = False  # whether MJPG is granted
        self.captures = []

    def enumerate(self, backend):
        return [SimpleNamespace(cam_idx=i, cam_name=name) for i, name in enumerate(self.listed.get(backend, ()))]

    def open(self, index, backend):
        self.captures.append(Capture(self, index, backend))
        return self.captures[-1]


class Capture:
    def __init__(self, bench, index, backend):
        self.bench, self.index, self.backend = bench, index, backend
        self.asked, self.released = {}, False

    def isOpened(self):
        return self.backend not in self.bench.refusing

    def set(self, setting, value):
        self.asked[setting] = value
        return True

    def get(self, setting):
        return self.asked.get(setting, 0) if self.bench.jpegs else 0

    def read(self):
        if self.bench.mishaps:
            return self.bench.mishaps.pop(0)()
        if self.backend in self.bench.silent:
            return False, None
        return True, np.full((36, 64, 3), self.index if isinstance(self.index, int) else 0, np.uint8)

    def grab(self):
        return self.read()[0]

    def release(self):
        self.released = True


@pytest.fixture
def pretend(monkeypatch):
    """`pretend("Windows")` makes this that system, and gives its bench of cameras."""
    bench = Bench()
    clock = SimpleNamespace(now=0.0, monotonic=lambda: clock.now)
    clock.sleep = lambda seconds: setattr(clock, "now", clock.now + seconds)
    monkeypatch.setattr(webcam, "time", clock)
    monkeypatch.setattr(cv2, "VideoCapture", bench.open)
    monkeypatch.setattr(cv2.videoio_registry, "enumerateDevices", bench.enumerate)
    monkeypatch.setattr(cameras, "_given_names", {})
    monkeypatch.setattr(obs, "_names_sent_to", set())
    monkeypatch.setenv("OPENCV_AVFOUNDATION_SKIP_AUTH", "0")

    def become(system):
        monkeypatch.setattr(platform, "system", lambda: system)
        return bench

    return become
