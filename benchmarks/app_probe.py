"""The real app, with meters on it. `whole_app.py` runs it as `app_probe.py SCENARIO SECONDS LAUNCHED_AT OPTIONS...`.

The virtual camera is a stand-in that does a real one's work.
"""

import json
import os
import re
import sys
import threading
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from tempfile import TemporaryFile
from typing import Any

from PySide6.QtCore import QCoreApplication, QTimer

from app import cli
from app.devices import virtual
from app.window import application
from app.window.preview_view import PreviewView

SCENARIO, SECONDS, LAUNCHED_AT, OPTIONS = sys.argv[1], float(sys.argv[2]), float(sys.argv[3]), sys.argv[4:]
figures: dict[str, float] = {}
arrivals: list[float] = []
latencies: list[float] = []
previews: list[float] = []


class StandIn:
    name, watching = "Stand-in", True

    def __init__(self, device: str | None, size: tuple[int, int]) -> None:
        self.size, self._buffer = size, TemporaryFile(dir="/dev/shm")  # noqa: SIM115

    def send(self, frame: Any) -> None:
        os.pwrite(self._buffer.fileno(), frame.i420.data, 0)

    def watched(self) -> bool:
        return StandIn.watching

    def close(self) -> None:
        self._buffer.close()


def after(owner: object, name: str, meter: Callable[..., object]) -> None:
    """Call `meter` with the result of every call of `owner.name`."""
    original = getattr(owner, name)

    def metered(*arguments: Any) -> Any:
        meter(result := original(*arguments))
        return result

    setattr(owner, name, metered)


def mark(event: str) -> None:
    figures.setdefault(event, time.time() - LAUNCHED_AT)
    figures.setdefault(f"{event} cpu", time.process_time())


def meter_the_loop() -> None:
    from app.live import broadcast, capture, file_source, guard, loop

    arrived_at: dict[int, float] = {}
    in_hand: list[float | None] = [None]

    def arrive(frame: object) -> None:
        arrivals.append(time.perf_counter())
        arrived_at[id(frame)] = arrivals[-1]

    def take(frame: object) -> None:
        in_hand[0] = arrived_at.pop(id(frame), None)

    after(file_source.FileSource, "read", arrive)
    after(capture.Capture, "take", take)
    after(broadcast.Broadcast, "send", lambda _: in_hand[0] and latencies.append(time.perf_counter() - in_hand[0]))
    after(guard, "clear", lambda shot: shot.result and mark("first composite"))
    after(loop.Previewer, "make", lambda _: previews.append(0))


def thread_seconds() -> dict[str, float]:
    return {each.name: time.clock_gettime(time.pthread_getcpuclockid(each.ident)) for each in threading.enumerate()}


def measure(name: str, seconds: float) -> Iterator[float]:
    yield 1.0
    began, cpu, frames, sent, shown = (
        time.perf_counter(),
        time.process_time(),
        *map(len, (arrivals, latencies, previews)),
    )
    by_thread = thread_seconds()
    yield seconds
    for thread, used in thread_seconds().items():
        figures[f"{name} {thread}"] = 100 * (used - by_thread.get(thread, 0)) / (time.perf_counter() - began)
    figures[f"{name} cpu"] = 100 * (time.process_time() - cpu) / (time.perf_counter() - began)
    figures[f"{name} previews"] = len(previews) - shown
    figures[f"{name} frames"] = len(arrivals) - frames
    if took := sorted(latencies[sent:]):
        figures[f"{name} dropped"] = max(0, len(arrivals) - frames - len(took) - 1)  # one may be on its way
        figures[f"{name} latency"] = 1000 * took[int(0.99 * len(took))]


def scenario(window: Any) -> Iterator[float]:
    """Yields the seconds to wait, and runs on the GUI thread."""
    while "window" not in figures:
        yield 0.01
    while "first composite" not in figures:
        before = time.perf_counter()
        yield 0.01
        figures["longest freeze"] = max(figures.get("longest freeze", 0), time.perf_counter() - before)
    if SCENARIO != "launch":
        yield from measure("shown", SECONDS)
    if SCENARIO == "steady":
        window.hide()
        yield from measure("hidden", min(SECONDS, 15))
        StandIn.watching = False
        yield 3.5
        yield from measure("released", min(SECONDS, 15))
        StandIn.watching, asked, sent = True, time.perf_counter(), len(latencies)
        while len(latencies) == sent:
            yield 0.01
        figures["back"] = time.perf_counter() - asked
    figures["memory"] = int(re.findall(r"VmHWM:\s*(\d+)", Path("/proc/self/status").read_text())[0]) * 1024 / 1e6
    print(json.dumps(figures), flush=True)
    QCoreApplication.exit()


def play(steps: Iterator[float]) -> None:
    if (seconds := next(steps, None)) is not None:
        QTimer.singleShot(round(1000 * seconds), lambda: play(steps))


if __name__ == "__main__":
    virtual.open_virtual_camera = StandIn
    boot = application.Session._boot
    application.Session._boot = lambda *arguments: (meter_the_loop(), boot(*arguments))  # not before: it imports much
    after(PreviewView, "paintEvent", lambda _: mark("window"))
    after(application, "MainWindow", lambda window: play(scenario(window)))
    sys.exit(cli.main([*OPTIONS, "--virtual-camera"]))
