"""Everything that the window shows and the loop obeys, as one immutable value. Light to import."""

import threading
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Any

from app.devices.interfaces import Size
from app.settings import Settings

if TYPE_CHECKING:
    from app.devices.setup import Guide
    from app.media.choice import Scenery
    from core import Stroke


class Phase(StrEnum):
    """Where a camera or the virtual camera stands."""

    OFF = "off"
    STARTING = "starting"
    LIVE = "live"
    MISSING = "missing"
    FAILED = "failed"


@dataclass(frozen=True)
class Device:
    phase: Phase = Phase.OFF
    name: str = ""
    size: Size | None = None
    cause: str = ""
    remedy: str = ""

    @property
    def problem(self) -> str:
        return f"{self.cause} {self.remedy}".strip()


class Tool(StrEnum):
    """What the preview is being used for. No tool changes what others see until a stroke is drawn."""

    NONE = "none"
    INSPECT = "inspect"
    KEEP = "keep"
    HIDE = "hide"


@dataclass(frozen=True)
class State:
    # What the user wants.
    settings: Settings = field(default_factory=Settings)
    scenery: Scenery | None = None  # `settings.background`, once it is loaded
    effect: bool = True
    away: bool = False
    file: Path | None = None  # played in place of a camera
    output_device: str | None = None
    tool: Tool = Tool.NONE
    strokes: tuple[Stroke, ...] = ()
    preview_size: Size | None = None  # in device pixels; None while the window cannot be seen
    at_login: bool = False
    summons: int = 0  # how often a second launch has asked for the window
    headless: bool = False
    quitting: bool = False

    # What is going on.
    source: Device = Device(Phase.STARTING)
    output: Device = Device()
    cameras: tuple[str, ...] = ()
    gallery: tuple[Path, ...] = ()
    prepared: float = 0.0  # the engine can be used at 1
    loading: str = ""  # the name of a file that is becoming the background
    engine_problem: str = ""
    notice: str = ""  # stays until it is dismissed
    guide: Guide | None = None  # None while the set-up is being checked or run
    setting_up: bool = False
    guide_problem: str = ""

    @property
    def room_visible(self) -> bool:
        return not self.effect and not self.away

    @property
    def compositing(self) -> bool:
        """Whether the engine is wanted on each frame."""
        return self.effect and not self.away


class Store:
    """Holds the current State. Any thread may update it; listeners are called on that thread."""

    def __init__(self, state: State) -> None:
        self.state = state
        self.lock = threading.Condition()  # hold it for an update that depends on the state before
        self._listeners: list[Callable[[], None]] = []

    def listen(self, listener: Callable[[], None]) -> None:
        """`listener` must return at once."""
        self._listeners.append(listener)

    def wait_for(self, condition: Callable[[State], object], timeout: float | None = None) -> bool:
        with self.lock:
            return bool(self.lock.wait_for(lambda: condition(self.state), timeout))

    def update(self, **changes: Any) -> None:
        with self.lock:
            if all(getattr(self.state, name) == value for name, value in changes.items()):
                return
            state = replace(self.state, **changes)
            # A tool needs the engine and the preview; the room must not greet the user when they are back.
            self.state = state if state.compositing and state.preview_size else replace(state, tool=Tool.NONE)
            self.lock.notify_all()
        for listener in self._listeners:
            listener()
