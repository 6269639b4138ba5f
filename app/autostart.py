"""Starting at login, in the way of each system."""

import plistlib
import re
import subprocess
import sys
from pathlib import Path

import platformdirs

from app.errors import UserError
from app.program import own_command
from resources import ICON

LAUNCH_AGENT = "org.greenroom.Greenroom"
RUN_KEY = r"Software\Microsoft\Windows\CurrentVersion\Run"


def enabled() -> bool:
    if sys.platform == "win32":
        return _in_registry()
    return _entry().exists()


def enable(on: bool) -> None:
    try:
        if sys.platform == "win32":
            _write_registry(subprocess.list2cmdline(_command()) if on else None)
        elif on:
            _entry().parent.mkdir(parents=True, exist_ok=True)
            _entry().write_bytes(_launch_agent() if sys.platform == "darwin" else _desktop_entry())
        else:
            _entry().unlink(missing_ok=True)
    except OSError as error:
        raise UserError(f"Starting at login could not be changed: {error.strerror}.") from error


def _command() -> list[str]:
    return [*own_command(), "--minimised"]


def _entry() -> Path:
    if sys.platform == "darwin":
        return Path.home() / "Library" / "LaunchAgents" / f"{LAUNCH_AGENT}.plist"
    return platformdirs.user_config_path() / "autostart" / "greenroom.desktop"


def _launch_agent() -> bytes:
    return plistlib.dumps({"Label": LAUNCH_AGENT, "ProgramArguments": _command(), "RunAtLoad": True})


def _desktop_entry() -> bytes:
    # The Desktop Entry format escapes twice: once for the quoted argument, once for the value.
    quoted = " ".join('"' + re.sub(r'(["`$\\])', r"\\\1", word) + '"' for word in _command())
    command = quoted.replace("\\", "\\\\").replace("%", "%%")
    return f"[Desktop Entry]\nType=Application\nName=Greenroom\nIcon={ICON}\nExec={command}\n".encode()


if sys.platform == "win32":
    import winreg

    def _in_registry() -> bool:
        try:
            with winreg.OpenKey(winreg.HKEY_CURRENT_USER, RUN_KEY) as key:
                return bool(winreg.QueryValueEx(key, "Greenroom"))
        except FileNotFoundError:
            return False

    def _write_registry(command: str | None) -> None:
        with winreg.CreateKey(winreg.HKEY_CURRENT_USER, RUN_KEY) as key:
            if command:
                winreg.SetValueEx(key, "Greenroom", 0, winreg.REG_SZ, command)
            elif _in_registry():
                winreg.DeleteValue(key, "Greenroom")
