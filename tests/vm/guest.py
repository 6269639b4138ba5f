"""The guest's devices, and the other programs that use them."""

import os
import subprocess
import sys
import threading
import time
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path

import numpy as np

from app.devices import virtual
from core import Yuv

_CMDLINE = Path("/proc/cmdline")
INSIDE = _CMDLINE.exists() and "greenroom_guest=1" in _CMDLINE.read_text()
OLD_MODULE = not Path("/dev/v4l2loopback").exists()  # the control device came with 0.13

WEBCAM, LOOPBACK = "/dev/video0", "/dev/video10"
SIZE = (320, 180)
PATIENCE = 60  # seconds; the emulated CPU is slow


def run(*command):
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, timeout=PATIENCE).stdout


def load_loopback(*options):
    run("modprobe", "-r", "v4l2loopback")
    run("modprobe", "v4l2loopback", *options)


def load_webcams(count):
    run("modprobe", "-r", "vivid")
    if count:
        each = {"node_types": "0x20001", "num_inputs": "1", "input_types": "0"}  # a webcam and its metadata node
        run("modprobe", "vivid", f"n_devs={count}", *(f"{key}={','.join([v] * count)}" for key, v in each.items()))


@contextmanager
def fresh_devices():
    from app.devices.linux import choice

    for folder in ("/etc/modprobe.d", "/etc/modules-load.d"):
        for config in Path(folder).glob("*.conf"):
            config.unlink()
    load_webcams(1)
    load_loopback("video_nr=10", "exclusive_caps=1", "card_label=Greenroom")
    choice.sent_to.clear()
    with ExitStack() as stack:
        yield stack


@contextmanager
def unprivileged():
    os.seteuid(65534)
    try:
        yield
    finally:
        os.seteuid(0)


def eventually(condition):
    deadline = time.monotonic() + PATIENCE
    while not (result := condition()):
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.05)
    return result


def grey(level, size=SIZE):
    return np.full((size[1], size[0], 3), level, np.uint8)


@contextmanager
def sending(picture, size=SIZE, device=None):
    """Our output, fed with `picture(granted size)` from a thread."""
    stop = threading.Event()

    def feed(output):
        frame = Yuv.from_bgr(picture(output.size))
        while not stop.wait(0.05):
            output.send(frame)

    with closing(virtual.open_virtual_camera(device, size)) as output:
        thread = threading.Thread(target=feed, args=(output,))
        thread.start()
        try:
            yield output
        finally:
            stop.set()
            thread.join()


def sending_grey(level, size=SIZE, device=None):
    return sending(lambda granted: grey(level, granted), size, device)


@contextmanager
def program(*command, **options):
    with subprocess.Popen(command, **options) as process:
        try:
            yield process
        finally:
            process.kill()


_REPEAT = """
import ast, itertools, os, time
for frame in itertools.cycle(ast.literal_eval(input())):
    os.write(1, frame)
    time.sleep(0.05)
"""
_NOISE = np.random.default_rng(0).bytes(SIZE[0] * SIZE[1] * 2)


@contextmanager
def foreign_producer(device=LOOPBACK, fourcc=b"YUYV", frames=(_NOISE,)):
    """Another program, named python, that sends `frames` round and round."""
    from app.devices.linux import v4l2

    with ExitStack() as stack:
        with v4l2.opened(Path(device)) as fd:
            v4l2.start_output(fd, SIZE, fourcc, 30)
            os.write(fd, frames[0])
            process = stack.enter_context(program(sys.executable, "-ISc", _REPEAT, stdin=subprocess.PIPE, stdout=fd))
        process.stdin.write(f"{frames}\n".encode())
        process.stdin.flush()
        yield process


class Watcher:
    """Another program that stays attached and takes frames."""

    def __init__(self, device=LOOPBACK, size=SIZE, bytes_per_pixel=1.5):
        self._frame_bytes = int(size[0] * size[1] * bytes_per_pixel)
        self._command = ("v4l2-ctl", "-d", device, "--stream-mmap", "--stream-to=-")
        self._stack = ExitStack()
        self.frames = 0
        self.colourful = 0  # how many I420 frames had colours like those of the webcam's bars
        self.level = None  # of the newest frame's first pixel, on the scale of `grey`

    def __enter__(self):
        process = self._stack.enter_context(program(*self._command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL))
        reader = threading.Thread(target=self._read, args=(process.stdout,))
        reader.start()
        self._stack.callback(reader.join)
        self._stack.callback(process.kill)
        return self

    def __exit__(self, *_):
        self._stack.close()

    def _read(self, stream):
        while frame := stream.read(self._frame_bytes):
            self.level = (frame[0] - 16) * 255 / 219
            self.colourful += np.ptp(np.frombuffer(frame, np.uint8)[len(frame) * 2 // 3 :: 61]) > 100
            self.frames += 1

    def wait_for_grey(self, level):
        eventually(lambda: self.level is not None and abs(self.level - level) < 2)


def read_with_ffmpeg(size=SIZE):
    """A frame as BGR, converted by code that is not OpenCV's."""
    source = ("-f", "v4l2", "-probesize", "32", "-i", LOOPBACK, "-vf", r"select=gte(n\,2)", "-frames:v", "1")
    raw = run("ffmpeg", "-nostdin", "-v", "error", *source, "-pix_fmt", "bgr24", "-f", "rawvideo", "-")
    return np.frombuffer(raw, np.uint8).reshape(size[1], size[0], 3)
