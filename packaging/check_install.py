"""Check that an installed Greenroom does its main jobs: `python packaging/check_install.py PATH/TO/greenroom`.

It runs outside the checkout, in an empty home folder and with nothing on the PATH. The window opens on the
screen if there is one. This script itself needs the checkout's environment.
"""

import json
import os
import subprocess
import sys
import time
from pathlib import Path
from subprocess import PIPE
from tempfile import TemporaryDirectory

import numpy as np

from app.media.video import VideoReader
from resources import BACKGROUNDS, SAMPLE

FACE, FLAG = np.s_[260:400, 560:680], np.s_[50:400, 20:200]  # in the sample
PATIENCE = 120  # seconds


class Installation:
    def __init__(self, program: Path, home: Path) -> None:
        self.program, self.home = program, home
        screen = {name: os.environ[name] for name in ("DISPLAY", "XAUTHORITY") if name in os.environ}
        self.variables = {"HOME": str(home), "XDG_RUNTIME_DIR": str(home), "PATH": str(home / "nothing")}
        self.variables |= screen or {"QT_QPA_PLATFORM": "offscreen"}

    def start(self, *arguments: str | Path, folder: str = ".", **variables: str) -> subprocess.Popen[str]:
        (cwd := self.home / folder).mkdir(exist_ok=True)
        command = [self.program, *arguments]
        environment = self.variables | variables
        return subprocess.Popen(command, cwd=cwd, env=environment, stdout=PIPE, stderr=PIPE, text=True)

    def run(self, *arguments: str | Path, **options: str) -> str:
        return finish(self.start(*arguments, **options))


def finish(process: subprocess.Popen[str]) -> str:
    """Qt only prints what goes wrong in a widget, so a clean exit is not enough."""
    output, errors = process.communicate(timeout=PATIENCE)
    clean = "Traceback" not in errors and "Warning:" not in errors
    assert process.returncode == 0 and clean, f"{process.args} failed:\n{errors}"
    return output


def check_render(greenroom: Installation) -> None:
    greenroom.run("render", SAMPLE, "out.mp4", "--background", "#00ff00")
    pairs = zip(VideoReader(SAMPLE), VideoReader(greenroom.home / "out.mp4"), strict=True)
    for (before, _), (after, seconds) in pairs:
        assert np.abs(after[FLAG] - np.array([0, 255, 0])).mean() < 8, f"the room shows at {seconds:.2f} s"
        assert np.abs(after[FACE].astype(int) - before[FACE]).mean() < 8, f"the face is lost at {seconds:.2f} s"


def check_pictures(greenroom: Installation) -> None:
    """Each format has a library of its own, which a bundle could have left out."""
    source = BACKGROUNDS["city"]
    for ending in ("heic", "avif", "webp", "tif", "png"):
        greenroom.run("render", source, f"out.{ending}", "--background", "library")
        source = greenroom.home / f"out.{ending}"


def check_kernels_are_cached(greenroom: Installation) -> None:
    log = greenroom.run("render", BACKGROUNDS["city"], "out.png", folder="elsewhere", NUMBA_DEBUG_CACHE="1")
    assert "data loaded" in log and "data saved" not in log, "kernels were compiled again"


def check_window(greenroom: Installation) -> None:
    window, deadline = greenroom.start("--source", "sample"), time.monotonic() + PATIENCE
    try:
        status = {}
        while not (status.get("ready") and status["source_state"] == "live"):
            assert window.poll() is None, f"the window closed: {window.communicate()[1]}"
            assert time.monotonic() < deadline, f"no picture in the window: {status}"
            time.sleep(2)
            status = json.loads(greenroom.start("status", "--json").communicate()[0] or "{}")
        assert status["effect"]
        greenroom.run("quit")
        finish(window)
    finally:
        window.kill()


if __name__ == "__main__":
    with TemporaryDirectory() as home:
        for check in (check_render, check_pictures, check_kernels_are_cached, check_window):
            check(Installation(Path(sys.argv[1]).absolute(), Path(home)))
            print("ok:", check.__name__.removeprefix("check_").replace("_", " "), flush=True)
