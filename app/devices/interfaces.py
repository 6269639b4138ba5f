"""What the live loop needs from a camera and from a virtual camera. Light to import."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Protocol

from app.errors import UserError

if TYPE_CHECKING:
    from core.yuv import Picture, Yuv

Size = tuple[int, int]  # width, height

FRAME_RATE = 30
RESOLUTIONS: tuple[Size, ...] = ((640, 360), (640, 480), (960, 540), (1280, 720), (1920, 1080))
DEFAULT_RESOLUTION: Size = (1280, 720)


class DeviceError(UserError):
    """A device cannot be used just now. Trying again later may work."""

    def __init__(self, cause: str, remedy: str) -> None:
        super().__init__(f"{cause} {remedy}")
        self.cause = cause
        self.remedy = remedy


class NoCameraError(DeviceError):
    """No webcam is connected, or not the one that was asked for."""


class NotSetUpError(DeviceError):
    """There is no virtual camera to send to; `setup.check` says how to get one."""


@dataclass(frozen=True)
class CameraInfo:
    name: str  # unique in a list of cameras; store this, since addresses shift on plugging
    routes: tuple[tuple[str, int | str], ...] = ()  # OpenCV backend and its index or path, the best first
    place: str = ""  # where it is plugged in, if known; tells twins apart
    virtual: bool = False  # known to be fed by another program


@dataclass(frozen=True)
class Guide:
    """Where the virtual camera's set-up stands and what is left to do, all as plain text."""

    ready: bool
    summary: str  # one sentence: what was found
    steps: tuple[str, ...] = ()  # what the user does, in order; when ready, optional improvements
    commands: str = ""  # Linux: shell lines to show, ready to paste into a terminal
    can_run: bool = False  # `setup.run` can carry out the commands
    link: str = ""  # a download page to offer


def ready_summary(name: str) -> str:
    return f'The virtual camera is ready: choose "{name}" as the camera in your call program.'


class Source(Protocol):
    """A stream of frames. One thread opens, reads and closes it."""

    @property
    def name(self) -> str: ...

    def read(self) -> Picture:
        """Wait for the next frame: a new picture, whose size may differ from the one asked for.

        Raises DeviceError within a few seconds if none comes; close the source then, and open it again.
        """

    def skip(self) -> None:
        """Like `read`, for a frame that nobody needs: it is not decoded."""

    def close(self) -> None: ...


class Output(Protocol):
    """A camera that other programs can choose. One thread opens, feeds and closes it."""

    @property
    def name(self) -> str:
        """The name that call programs list."""

    @property
    def size(self) -> Size:
        """The size really granted. It differs from the one asked for when a watching program holds another."""

    def send(self, frame: Yuv) -> None:
        """Hand over a BT601 frame of exactly `size`. Raises DeviceError if the device has gone."""

    def watched(self) -> bool:
        """Whether a program is taking frames right now; True where that cannot be known. Never blocks."""

    def close(self) -> None: ...
