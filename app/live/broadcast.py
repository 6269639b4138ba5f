"""The virtual camera, kept open and fed for as long as the user wants it."""

from contextlib import suppress

from app.devices import virtual
from app.devices.interfaces import NotSetUpError, Output, Size
from app.live.background import card
from app.live.capture import failure
from app.live.state import Device, Phase, State
from core import Yuv

RETRY = 2.0  # seconds between attempts to open
HEARTBEAT = 1.0  # seconds between repeats of one picture while nobody watches
PROBE = 0.3  # seconds; a program that watches for less is only looking for cameras
LINGER = 3.0  # seconds for which a watcher may be gone, as it is between a call's lobby and the call


class Audience:
    """Whether anyone watches, with brief visits and brief absences ignored."""

    def __init__(self) -> None:
        self.present = False
        self._differs_since: float | None = None

    def update(self, watched: bool, now: float) -> None:
        if watched == self.present:
            self._differs_since = None
        elif self._differs_since is None:
            self._differs_since = now
        elif now - self._differs_since >= (PROBE if watched else LINGER):
            self.present, self._differs_since = watched, None


class Broadcast:
    """Used by one thread. No fault of the device gets out: it shows in `status`, and the device is opened again."""

    def __init__(self) -> None:
        self.status = Device()
        self.audience = Audience()
        self._output: Output | None = None
        self._opened_for: tuple[str | None, Size] | None = None
        self._retry_at = self._sent_at = 0.0
        self._sent: Yuv | None = None
        self._watched = False

    def follow(self, state: State, now: float) -> None:
        wanted = (state.output_device, state.settings.resolution)
        on = state.settings.virtual_camera and not state.setting_up
        try:
            self._watched = self._output is not None and self._output.watched()
            self.audience.update(self._watched, now)
            # A new resolution waits until the call is over.
            outdated = self._output and wanted != self._opened_for and not (self._watched or self.audience.present)
            if outdated or not on:
                self.close()
            if on and self._output is None and now >= self._retry_at:
                self._output, self._opened_for = virtual.open_virtual_camera(*wanted), wanted
                self._sent = None
                self.status = Device(Phase.LIVE, self._output.name, self._output.size)
        except Exception as error:
            self._fail(error, now)

    def send(self, picture: Yuv, now: float) -> None:
        repeated = picture is self._sent and not self._watched and now - self._sent_at < HEARTBEAT
        if self._output and not repeated:
            try:
                self._output.send(picture)
                self._sent, self._sent_at = picture, now
            except Exception as error:
                self._fail(error, now)

    def close(self) -> None:
        output, self._output, self.status, self._retry_at = self._output, None, Device(), 0.0
        if output:
            with suppress(Exception):
                output.send(card(output.size))  # a call goes on showing the last frame that it got
            with suppress(Exception):
                output.close()

    def _fail(self, error: Exception, now: float) -> None:
        self.close()
        self.status, self._retry_at = failure(error, missing=NotSetUpError), now + RETRY
