"""`greenroom doctor`: what is wrong on this machine, and how to mend it. It must run with any library missing."""

import importlib
import importlib.util
import platform
import re
import subprocess
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path
from typing import NamedTuple

from app import control
from app.devices import cameras, setup
from app.devices.interfaces import DEFAULT_RESOLUTION, CameraInfo, DeviceError
from app.devices.linux import packages
from app.errors import UserError

LIBRARIES = {
    "NumPy": "numpy",
    "OpenCV": "cv2",
    "numba": "numba",
    "PyMaxflow": "maxflow",
    "LiteRT": "ai_edge_litert.interpreter",
    "PyAV": "av",
    "Pillow": "PIL.Image",
    "pillow-heif": "pillow_heif",
    "Qt": "PySide6.QtWidgets",
}


class Finding(NamedTuple):
    ok: bool
    text: str
    advice: tuple[str, ...] = ()


def run() -> int:
    """Print the report. Returns the exit status: 1 if there is a problem."""
    problems = 0
    for title, examine in (("Libraries", _libraries), ("Cameras", _cameras), ("Virtual camera", _virtual_camera)):
        print(title, flush=True)
        try:
            for finding in examine():
                _show(finding)
                problems += not finding.ok
        except ImportError:
            print("  skipped  Mend the libraries first.")
        print()
    print({0: "No problems found.", 1: "1 problem found."}.get(problems, f"{problems} problems found."))
    return 1 if problems else 0


def _show(finding: Finding) -> None:
    print(f"  {'ok' if finding.ok else 'PROBLEM':9}{finding.text}", flush=True)
    for line in finding.advice:
        print(f"{'':11}{line}")


def _libraries() -> Iterator[Finding]:
    linux = platform.system() == "Linux"
    loaded = []
    for name, module in (LIBRARIES if linux else LIBRARIES | {"pyvirtualcam": "pyvirtualcam"}).items():
        missing = _missing_for_window() if linux and name == "Qt" else []
        try:
            importlib.import_module(module)
        except Exception as error:  # a broken library can raise anything
            missing = missing or re.findall(r"(lib[\w.+-]+\.so\.\d+): cannot open", str(error))[:1]
            if not missing:
                reason = str(error).strip().rpartition("\n")[2]
                yield Finding(False, f"{name} does not load: {reason}", ("Reinstall Greenroom.",))
                continue
        if missing:
            yield Finding(False, f"{name} lacks {', '.join(missing)}.", (packages.library_remedy(missing),))
        else:
            loaded.append(name)
    if loaded:
        yield Finding(True, ", ".join(loaded))


def _missing_for_window() -> list[str]:
    """Qt loads its X11 plug-in only when a window opens, aborts if it cannot, and blames the wrong library."""
    try:
        qt = importlib.util.find_spec("PySide6")
        if qt is None or qt.origin is None:
            return []
        plugin = Path(qt.origin).parent / "Qt/plugins/platforms/libqxcb.so"
        report = subprocess.run(["ldd", plugin], capture_output=True, errors="replace").stdout
    except ImportError, OSError:
        return []
    return sorted(set(re.findall(r"(\S+) => not found", report)))


def _cameras() -> Iterator[Finding]:
    cameras.request_permission()
    found = cameras.list_cameras()
    if not found:
        yield Finding(False, "No camera was found.", ("Plug one in, or check its privacy switch.",))
    ours = _camera_of_running_app()
    for camera in found:
        yield Finding(True, f"{ours}: in use by Greenroom") if camera.name == ours else _try_camera(camera)


def _camera_of_running_app() -> str | None:
    try:
        return control.send("status")["source"]
    except UserError:
        return None


def _try_camera(camera: CameraInfo) -> Finding:
    if camera.virtual:  # on v4l2loopback 0.12, a second reader cuts off the first
        return Finding(True, f"{camera.name}: fed by another program")
    try:
        with closing(cameras.open_camera(camera.name, DEFAULT_RESOLUTION)) as source:
            height, width = source.read().shape[:2]
    except DeviceError as error:
        return Finding(False, error.cause, (error.remedy,))
    return Finding(True, f"{camera.name}: {width}x{height}")


def _virtual_camera() -> Iterator[Finding]:
    guide = setup.check()
    steps = (f"{number}. {step}" for number, step in enumerate(guide.steps, 1))
    commands = (f"    {line}" for line in (guide.commands or guide.link).splitlines())
    yield Finding(guide.ready, guide.summary, (*steps, *commands))
