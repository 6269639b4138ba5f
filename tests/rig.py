"""Webcams and a virtual camera that a test can plug, stall, break and watch."""

import threading
import time
from collections import deque

import cv2
import numpy as np

from app.devices import cameras, virtual
from app.devices.interfaces import CameraInfo, DeviceError, NoCameraError, NotSetUpError
from app.live import broadcast, capture, loop, session
from core import Yuv
from core.yuv import BT601
from tests.footage import astronaut

MARK = (255, 0, 255)


def marked_room(size):
    """A grey wall with magenta lines, which nothing else in the tests has, and which any blur washes out."""
    room = np.full((size[1], size[0], 3), 150, np.uint8)
    room[:, np.arange(size[0]) % 16 < 5] = MARK
    return room


def shows_mark(picture):
    return bool(cv2.inRange(np.ascontiguousarray(picture[..., :3]), (200, 0, 200), (255, 60, 255)).any())


def person_in_marked_room():
    """640x360: a real portrait in the middle, and the marked room on both sides of it."""
    frame = marked_room((640, 360))
    frame[:, 190:470] = astronaut()[:360, 90:370]
    return frame


def sides(picture):
    width = picture.shape[1] // 10
    return np.hstack([picture[:, :width], picture[:, -width:]])[: picture.shape[0] // 2, :, :3]


def as_received(picture):
    """What a call program makes of a Yuv, or of a BGR picture that is sent to it."""
    return cv2.cvtColor((picture if isinstance(picture, Yuv) else Yuv.from_bgr(picture)).i420, cv2.COLOR_YUV2BGR_I420)


def received_colour(bgr):
    return as_received(np.full((2, 2, 3), bgr, np.uint8))[0, 0]


def until(condition, timeout=20):
    deadline = time.monotonic() + timeout
    while not condition():
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.002)


class Rig:
    def __init__(self, monkeypatch):
        self.plugged = ["Desk camera"]
        self.busy = False
        self.flowing = threading.Event()
        self.flowing.set()
        self.frame = person_in_marked_room()
        self.decoded = 0
        self.open_cameras = []
        self.installed = True
        self.broken = False
        self.granted = None
        self.watching = True
        self.open_outputs = []
        self.sent = deque(maxlen=200)
        self.count = 0
        monkeypatch.setattr(cameras, "list_cameras", lambda: [CameraInfo(name) for name in self.plugged])
        monkeypatch.setattr(cameras, "open_camera", lambda name, size: Webcam(self, name, size))
        monkeypatch.setattr(virtual, "open_virtual_camera", lambda device, size: VirtualCamera(self, size))
        # Shorter waits, so that the tests are quick.
        for module, name in ((capture, "RETRY"), (broadcast, "RETRY"), (session, "CAMERA_POLL"), (loop, "TICK")):
            monkeypatch.setattr(module, name, 0.03)
        monkeypatch.setattr(broadcast, "LINGER", 0.05)
        monkeypatch.setattr(broadcast, "HEARTBEAT", 0.05)
        monkeypatch.setattr(broadcast, "PROBE", 0.05)

    def next_sent(self):
        """A frame that was begun after this call."""
        wanted = self.count + 2
        until(lambda: self.count >= wanted)
        return self.sent[-1]


class Webcam:
    def __init__(self, rig, name, size):
        self.rig, self.name, self.size = rig, name or next(iter(rig.plugged), ""), size
        self._check()
        if rig.busy:
            raise DeviceError("The camera is busy.", "Close the other program.")
        rig.open_cameras.append(self)

    def read(self):
        self.skip()
        self.rig.decoded += 1
        return self.rig.frame.copy()

    def skip(self):
        time.sleep(0.02)
        self.rig.flowing.wait()
        self._check()

    def close(self):
        self.rig.open_cameras.remove(self)

    def _check(self):
        if self.name not in self.rig.plugged:
            raise NoCameraError("No camera was found.", "Plug one in.")


class VirtualCamera:
    name = "Greenroom"

    def __init__(self, rig, size):
        if not rig.installed:
            raise NotSetUpError("No virtual camera is set up.", "Install one.")
        self.rig, self.size = rig, rig.granted or size
        rig.open_outputs.append(self)

    def send(self, frame):
        if self.rig.broken:
            raise DeviceError("The virtual camera has gone.", "Load it again.")
        assert frame.encoding == BT601
        self.rig.sent.append(as_received(frame))
        self.rig.count += 1

    def watched(self):
        return self.rig.watching

    def close(self):
        self.rig.open_outputs.remove(self)
