"""How to start another copy of this program."""

import sys
from pathlib import Path


def own_command() -> list[str]:
    if getattr(sys, "frozen", False):
        return [sys.executable]
    python = Path(sys.executable).with_name("pythonw.exe") if sys.platform == "win32" else sys.executable
    return [str(python), "-P", "-m", "app"]  # -P: never an `app` from the working directory
