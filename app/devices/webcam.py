"""An open webcam, read through OpenCV."""

import time
from contextlib import suppress

import cv2

from app.devices import system
from app.devices.interfaces import FRAME_RATE, CameraInfo, DeviceError, NoCameraError, Size
from app.media.jpeg import JpegDecoder
from core.yuv import Picture

START_SECONDS = 4.0  # a sensor may take this long to wake
STALL_SECONDS = 2.0
RETRY_SECONDS = 0.05
MJPG = cv2.VideoWriter.fourcc(*"MJPG")

cv2.utils.logging.setLogLevel(cv2.utils.logging.LOG_LEVEL_ERROR)  # it would warn at every retry; we name the cause


class Webcam:
    """A `Source`. Opening waits for the first frame, because Windows opens a busy camera without complaint."""

    def __init__(self, camera: CameraInfo, size: Size) -> None:
        self.name = camera.name
        self._camera = camera
        self._system = system.current()
        for backend, address in camera.routes:
            self._capture = cv2.VideoCapture(address, getattr(cv2, f"CAP_{backend}"))
            self._first = self._start(backend, size)
            if self._first is not None:
                return
            self.close()
        self._require_connected()
        raise self._system.explain_failure(camera)

    def read(self) -> Picture:
        frame, self._first = self._first, None
        if frame is None:
            frame = self._wait_for_frame(STALL_SECONDS)
        if frame is None:
            self._require_connected()
            raise DeviceError(
                f'The camera "{self.name}" has stopped sending pictures.', "If it stays so, unplug it and plug it in."
            )
        return frame

    def skip(self) -> None:
        with suppress(cv2.error):
            if self._capture.grab():
                return
        self.read()  # which waits for the camera, or names its fault

    def close(self) -> None:
        self._capture.release()

    def _start(self, backend: str, size: Size) -> Picture | None:
        if not self._capture.isOpened():
            return None
        for setting, value in _settings(backend, size):
            self._capture.set(setting, value)  # the answer means nothing: only the frames tell what was granted
        # OpenCV would decode to BGR, which takes longer, and which the call does not want.
        jpegs = backend == "V4L2" and self._capture.get(cv2.CAP_PROP_FOURCC) == MJPG
        self._decoder = JpegDecoder() if jpegs and self._capture.set(cv2.CAP_PROP_CONVERT_RGB, 0) else None
        return self._wait_for_frame(START_SECONDS)

    def _wait_for_frame(self, seconds: float) -> Picture | None:
        """One failed read is no failure: cameras deliver the odd torn JPEG, and pause to set their exposure."""
        deadline = time.monotonic() + seconds
        while True:
            if (frame := self._try_to_read()) is not None:
                return frame
            if time.monotonic() >= deadline or not self._system.is_connected(self._camera):
                return None
            time.sleep(RETRY_SECONDS)

    def _try_to_read(self) -> Picture | None:
        try:
            delivered, frame = self._capture.read()
        except cv2.error:
            return None
        if not delivered:
            return None
        return self._decoder.decode(frame.tobytes()) if self._decoder else frame

    def _require_connected(self) -> None:
        if not self._system.is_connected(self._camera):
            raise NoCameraError(f'The camera "{self.name}" was disconnected.', "Plug it in again.")


def _settings(backend: str, size: Size) -> list[tuple[int, int]]:
    """What to ask for, in the order that the backend needs. Without MJPG, USB 2 carries 720p at 10 frames a second."""
    mjpg = (cv2.CAP_PROP_FOURCC, MJPG)
    width, height = (cv2.CAP_PROP_FRAME_WIDTH, size[0]), (cv2.CAP_PROP_FRAME_HEIGHT, size[1])
    rate = (cv2.CAP_PROP_FPS, FRAME_RATE)
    if backend == "V4L2":
        return [mjpg, width, height, rate]  # the sizes on offer depend on the format
    if backend == "DSHOW":
        return [rate, width, height, mjpg]  # each of the others resets the format
    return [width, height, rate]  # Media Foundation and AVFoundation choose the format themselves
