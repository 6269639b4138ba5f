"""A source read on a thread of its own, of which only the newest frame is kept."""

import logging
import threading
import time
from collections.abc import Callable
from contextlib import closing
from dataclasses import dataclass, replace
from pathlib import Path

from app.devices import cameras
from app.devices.interfaces import DeviceError, NoCameraError, Size, Source
from app.errors import UserError
from app.live.file_source import FileSource
from app.live.state import Device, Phase
from core.yuv import BT601, Picture, Yuv, size_of

RETRY = 1.0  # seconds between attempts to open
STALE = 1.0  # seconds after which the last frame no longer stands in for a late one
HANDOVER = 1.0  # seconds to wait for the capture before to let go of the camera


@dataclass(frozen=True)
class Camera:
    name: str  # empty takes the first
    resolution: Size


class Capture:
    """Opens `wanted`, and opens it again after every failure, until stopped. With None it reads nothing.

    While frames are not `needed`, it hands out None for each, which spares decoding them.
    """

    def __init__(
        self, wanted: Camera | Path | None, needed: Callable[[], bool], previous: Capture | None = None
    ) -> None:
        self.wanted = wanted
        self._needed = needed
        self.status = Device(Phase.STARTING if wanted else Phase.OFF)
        self._frame: Yuv | None = None
        self._arrived_at = 0.0
        self._fresh = threading.Event()
        self._lock = threading.Lock()
        self._stopped = threading.Event()
        # A daemon, because a driver may never return from a read.
        self._thread = threading.Thread(target=self._run, args=(previous,), name="capture", daemon=True)
        self._thread.start()

    def take(self, timeout: float) -> Yuv | None:
        """The next frame, or after `timeout` the last one again, or None if there is no recent one."""
        self._fresh.wait(timeout)
        with self._lock:
            fresh = self._fresh.is_set()
            self._fresh.clear()
            if not fresh and self.status.phase is Phase.LIVE and time.monotonic() - self._arrived_at > STALE:
                self._frame = None
                self.status = replace(self.status, phase=Phase.FAILED, cause="The camera has stopped sending pictures.")
            return self._frame

    def stop(self, wait: float = 0.0) -> None:
        self._stopped.set()
        self._thread.join(wait)

    def _run(self, previous: Capture | None) -> None:
        if previous:
            previous.stop(HANDOVER)
        wanted = self.wanted
        while wanted and not self._stopped.is_set():
            try:
                with closing(_open(wanted)) as source:
                    if isinstance(wanted, Camera) and not wanted.name:
                        wanted = replace(wanted, name=source.name)  # an unplugging must not switch another one on
                    while not self._stopped.is_set():
                        self._pass_on(source)
            except Exception as error:
                self._offer(None, failure(error, missing=NoCameraError))
                self._stopped.wait(RETRY)

    def _pass_on(self, source: Source) -> None:
        status = self.status
        if status.phase is Phase.LIVE and not self._needed():  # only a real frame shows that the source works
            source.skip()
            self._offer(None, status)
        else:
            frame = _as_calls_want_it(source.read())
            self._offer(frame, Device(Phase.LIVE, source.name, size_of(frame)))

    def _offer(self, frame: Yuv | None, status: Device) -> None:
        with self._lock:
            self._frame, self._arrived_at, self.status = frame, time.monotonic(), status
            self._fresh.set()


def failure(error: Exception, missing: type[DeviceError]) -> Device:
    if isinstance(error, DeviceError):
        phase = Phase.MISSING if isinstance(error, missing) else Phase.FAILED
        return Device(phase, cause=error.cause, remedy=error.remedy)
    if isinstance(error, UserError):
        return Device(Phase.FAILED, cause=str(error))
    logging.error("A device failed", exc_info=error)
    return Device(Phase.FAILED, cause=f"A device failed ({type(error).__name__}).", remedy="Trying again.")


def _as_calls_want_it(frame: Picture) -> Yuv:
    """A virtual camera has no way to say that it uses other weights than BT.601's."""
    if not isinstance(frame, Yuv):
        return Yuv.from_bgr(frame)
    return frame if frame.encoding.luma == BT601.luma else Yuv.from_bgr(frame.to_bgr())


def _open(wanted: Camera | Path) -> Source:
    if isinstance(wanted, Path):
        return FileSource(wanted)
    return cameras.open_camera(wanted.name or None, wanted.resolution)
