"""Sending frames to a v4l2loopback device."""

import errno
import os

import numpy as np

from app.devices.interfaces import FRAME_RATE, DeviceError, Size
from app.devices.linux import choice, nodes, v4l2
from core.yuv import Yuv, size_of

_I420 = b"YU12"  # Chrome's first choice, and the fewest bytes
_YUYV = b"YUYV"  # a watcher that stays on after OBS has stopped holds the device to this
_TAKEN = (errno.EBUSY, errno.EINVAL, errno.EAGAIN)  # from the driver's versions, and from our own lock


class LoopbackOutput:
    """An `Output`."""

    def __init__(self, node: nodes.Loopback, size: Size) -> None:
        self.name = node.name
        self._watched = True
        self._fd = -1
        try:
            self._start(node, size)
        except OSError as error:
            self.close()
            raise (choice.busy(node) if error.errno in _TAKEN else self._failure(error)) from error
        choice.sent_to.add(node.path)

    def _start(self, node: nodes.Loopback, size: Size) -> None:
        self._fd = os.open(node.path, os.O_RDWR | os.O_NONBLOCK)
        nodes.mark_as_ours(self._fd)
        self.size, fourcc = v4l2.start_output(self._fd, size, _I420, FRAME_RATE)
        width, height = self.size
        if fourcc not in (_I420, _YUYV) or width % 2 or height % 2:
            self.close()
            raise DeviceError(
                f'The virtual camera "{self.name}" is held in an unusual format by {nodes.users(node.path)}.',
                "Switch the camera off in that program for a moment.",
            )
        self._yuyv = np.empty((height // 2, 2, 2 * width), np.uint8) if fourcc == _YUYV else None
        black = Yuv.from_bgr(np.zeros((height, width, 3), np.uint8))
        os.write(self._fd, self._packed(black).data)  # other programs list the device only from its first frame
        v4l2.subscribe_to_watchers(self._fd)

    def send(self, frame: Yuv) -> None:
        if size_of(frame) != self.size:
            raise ValueError(f"a frame of size {size_of(frame)} does not fit an output of size {self.size}")
        try:
            os.write(self._fd, self._packed(frame).data)
        except OSError as error:
            raise self._failure(error) from error

    def watched(self) -> bool:
        if (watchers := v4l2.latest_watchers(self._fd)) is not None:
            self._watched = watchers > 0
        return self._watched

    def close(self) -> None:
        fd, self._fd = self._fd, -1
        if fd >= 0:
            os.close(fd)

    def _packed(self, frame: Yuv) -> np.ndarray:
        if (pairs := self._yuyv) is None:  # of rows, which share their U and V
            return frame.i420
        y, u, v = frame.planes
        pairs[..., ::2], pairs[..., 1::4], pairs[..., 3::4] = y.reshape(len(pairs), 2, -1), u[:, None], v[:, None]
        return pairs

    def _failure(self, error: OSError) -> DeviceError:
        return DeviceError(f'The virtual camera "{self.name}" failed: {error.strerror}.', "Run greenroom doctor.")
