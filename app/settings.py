"""What the user chose, and the file that keeps it. Whether the effect is on is never stored."""

import json
import os
from dataclasses import asdict, dataclass, field, replace
from datetime import datetime
from pathlib import Path
from typing import Any

from app.devices.interfaces import DEFAULT_RESOLUTION, RESOLUTIONS, Size
from app.errors import UserError
from app.folders import FOLDERS
from app.media.choice import DEFAULT_CHOICE

VERSION = 1
MODES = ("auto", "classic")


@dataclass(frozen=True)
class Settings:
    background: str = str(DEFAULT_CHOICE)  # as on the command line: a path, a built-in name, blur or #rrggbb
    blur_strength: float = field(default=0.5, metadata={"valid": lambda value: 0 <= value <= 1})
    colour: str = "#2f5d50"  # of the gallery's colour tile
    camera: str = ""  # by name; empty takes the first
    resolution: Size = field(default=DEFAULT_RESOLUTION, metadata={"valid": RESOLUTIONS.__contains__})
    virtual_camera: bool = False
    mode: str = field(default="auto", metadata={"valid": MODES.__contains__})
    only_me: bool = True
    light_wrap: bool = True
    auto_framing: bool = False


class SettingsFile:
    """Reads the file once, then writes changes to it. `notice` is what the user must be told of the reading."""

    def __init__(self) -> None:
        self.path = FOLDERS.user_config_path / "settings.json"
        self.settings = Settings()
        self.notice = ""
        self._writable = True
        try:
            self._read()
        except FileNotFoundError:
            pass
        except OSError as error:
            self._writable = False
            self.notice = f"The settings cannot be read ({error.strerror}), so changes will not be saved."
        self._written = self.settings

    def change(self, **changes: Any) -> None:
        self.settings = replace(self.settings, **changes)

    def save(self) -> None:
        """Replace the file in one step, so that a crash or a full disk leaves the old one whole."""
        settings = self.settings
        if not self._writable or settings == self._written:
            return
        draft = self.path.with_suffix(".tmp")
        try:
            self.path.parent.mkdir(parents=True, exist_ok=True)
            with draft.open("w", encoding="utf-8") as file:
                json.dump({"version": VERSION, **asdict(settings)}, file, indent=2)
                file.flush()
                os.fsync(file.fileno())
            draft.replace(self.path)
        except OSError as error:
            raise UserError(f"The settings could not be saved: {error.strerror}.") from error
        self._written = settings

    def _read(self) -> None:
        try:
            stored = json.loads(self.path.read_bytes())  # from bytes, json knows byte order marks and UTF-16
            if stored["version"] > VERSION:
                self._writable = False
                self.notice = "The settings are from a newer Greenroom. They stay as they are; changes are not saved."
            else:
                self.settings = _checked(stored)
        except ValueError, TypeError, KeyError, RecursionError:
            aside = self.path.replace(_unused_name_beside(self.path))
            self.notice = f"The settings file was damaged, so the defaults are in use. It is kept as {aside}"


def _checked(stored: dict[str, Any]) -> Settings:
    values: dict[str, Any] = {}
    for name, spec in Settings.__dataclass_fields__.items():
        default = getattr(Settings, name)
        value, kind = stored.get(name, default), type(default)
        if (type(value), kind) in ((list, tuple), (int, float)):
            value = kind(value)
        if type(value) is not kind or not spec.metadata.get("valid", lambda _: True)(value):
            raise ValueError(name)
        values[name] = value
    return Settings(**values)


def _unused_name_beside(path: Path) -> Path:
    return path.with_stem(f"{path.stem}-damaged-{datetime.now():%Y%m%d-%H%M%S-%f}")
