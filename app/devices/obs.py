"""What Windows and macOS share: cameras as OpenCV lists them, and OBS's virtual camera through pyvirtualcam."""

from collections import Counter
from typing import TYPE_CHECKING

import cv2

from app.devices.interfaces import (
    FRAME_RATE,
    CameraInfo,
    DeviceError,
    Guide,
    NotSetUpError,
    Output,
    Size,
    ready_summary,
)

if TYPE_CHECKING:  # the window asks this module for cameras before the engine is loaded
    from core import Yuv

DOWNLOAD_PAGE = "https://obsproject.com/download"
OUTPUT_NAMES = ("OBS Virtual Camera", "Unity Video Capture")  # in the order that pyvirtualcam tries them
NOT_INSTALLED = "No virtual camera is installed."

# pyvirtualcam reports every failure as the text of a RuntimeError, with a line for each backend.
_BUSY = ("could not be started", "already in use", "Couldn't start stream", "Multiple cameras are not supported")
_ABSENT = ("device not found", "is not installed", "No camera registered", "Stream not found")

_names_sent_to: set[str] = set()  # a Unity Capture device can have any name


class PyVirtualCamera:
    """An `Output`."""

    def __init__(self, device: str | None, size: Size, how_to_install: str) -> None:
        import pyvirtualcam

        try:
            self._camera = pyvirtualcam.Camera(*size, FRAME_RATE, fmt=pyvirtualcam.PixelFormat.I420, device=device)
        except RuntimeError as error:
            raise _explain(str(error), device, how_to_install) from error
        self.name: str = self._camera.device
        self.size = size
        _names_sent_to.add(self.name)

    def send(self, frame: Yuv) -> None:
        try:
            self._camera.send(frame.i420.ravel())
        except RuntimeError as error:
            raise DeviceError(f"The virtual camera failed: {error}.", "Switch it off and on again.") from error

    def watched(self) -> bool:
        return True  # neither driver tells

    def close(self) -> None:
        self._camera.close()


def _explain(report: str, device: str | None, how_to_install: str) -> DeviceError:
    if any(words in report for words in _BUSY):
        return DeviceError("The virtual camera is in use by another program.", "In OBS, press Stop Virtual Camera.")
    if device not in (None, *OUTPUT_NAMES):
        return DeviceError(f'There is no virtual camera named "{device}".', "Leave the name out to use OBS's.")
    if any(words in report for words in _ABSENT):
        return NotSetUpError(NOT_INSTALLED, how_to_install)
    return DeviceError(f"The virtual camera did not start: {' '.join(report.split())}.", "Reinstall OBS Studio.")


class ObsSystem:
    """The common part of a `System`."""

    backends: tuple[str, ...]  # OpenCV's, the best first
    setup_steps: tuple[str, ...]

    def find_cameras(self) -> list[CameraInfo]:
        return [camera for camera in self._list_all() if camera.name not in (*OUTPUT_NAMES, *_names_sent_to)]

    def find_by_path(self, path: str) -> None:
        return None

    def is_connected(self, camera: CameraInfo) -> bool:
        return any(other.place == camera.place for other in self._list_all())

    def open_output(self, device: str | None, size: Size) -> Output:
        return PyVirtualCamera(device, size, " ".join(self.setup_steps))

    def check_setup(self) -> Guide:
        present = {camera.name for camera in self._list_all()}
        for name in OUTPUT_NAMES:
            if name in present:
                return Guide(True, ready_summary(name))
        return Guide(False, NOT_INSTALLED, self.setup_steps, link=DOWNLOAD_PAGE)

    def _list_all(self) -> list[CameraInfo]:
        """Each backend numbers the cameras in its own way, so match them by name, and twins by their order."""
        routes: dict[tuple[str, int], list[tuple[str, int]]] = {}
        for backend in self.backends:
            seen: Counter[str] = Counter()
            for device in cv2.videoio_registry.enumerateDevices(getattr(cv2, f"CAP_{backend}")):
                seen[device.cam_name] += 1
                routes.setdefault((device.cam_name, seen[device.cam_name]), []).append((backend, device.cam_idx))
        return [CameraInfo(name, tuple(ways), place=f"{name}/{nth}") for (name, nth), ways in routes.items()]
