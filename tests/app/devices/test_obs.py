"""The output on Windows and macOS, through pyvirtualcam's real Camera class and a fake driver behind it."""

import numpy as np
import pytest
import pyvirtualcam
from cv2 import CAP_AVFOUNDATION, CAP_DSHOW
from pyvirtualcam.util import decode_fourcc

from app.devices import setup
from app.devices.cameras import list_cameras
from app.devices.interfaces import DeviceError, NotSetUpError
from app.devices.virtual import open_virtual_camera
from core import Yuv


@pytest.fixture
def install(monkeypatch):
    """Registers a backend, which fails with `complaint` if one is given. Gives the list of its open cameras."""
    monkeypatch.setattr(pyvirtualcam.camera, "BACKENDS", {})

    def register(name="obs", complaint=None):
        opened = []

        class Driver:
            def __init__(self, *, width, height, fps, fourcc, device):
                if complaint:
                    raise RuntimeError(complaint)
                self.format, self.frames = (width, height, fps, decode_fourcc(fourcc)), []
                self.device = lambda: device or "OBS Virtual Camera"
                opened.append(self)

            def send(self, frame):
                assert frame.flags.c_contiguous
                self.frames.append(frame.copy())

            def close(self):
                opened.remove(self)

        pyvirtualcam.register_backend(name, Driver)
        return opened

    return register


@pytest.mark.parametrize("system", ["Windows", "Darwin"])
def test_frames_arrive_as_i420_also_after_reopening(pretend, install, system):
    pretend(system)
    opened = install()
    frame = Yuv(*(np.full((360 // n, 640 // n), level, np.uint8) for n, level in ((1, 50), (2, 100), (2, 150))))
    for _ in range(2):
        output = open_virtual_camera(None, (640, 360))
        output.send(frame)
        (driver,) = opened
        assert driver.format == (640, 360, 30, pyvirtualcam.PixelFormat.I420.value)
        assert np.array_equal(driver.frames, [np.repeat([50, 50, 50, 50, 100, 150], 320 * 180)])
        assert output.watched()
        output.close()
        output.close()
        assert not opened
        assert output.name == "OBS Virtual Camera"


@pytest.mark.parametrize(("system", "granted"), [("Windows", (1250, 702)), ("Darwin", (1280, 720))])
def test_an_odd_size_becomes_one_that_the_driver_can_take(pretend, install, system, granted):
    pretend(system)
    opened = install()
    output = open_virtual_camera(None, (1251, 703))
    assert output.size == opened[0].format[:2] == granted


@pytest.mark.parametrize(
    ("system", "complaint", "kind", "message"),
    [
        ("Windows", "OBS Virtual Camera device not found! Did you install OBS?", NotSetUpError, "Install OBS Studio"),
        ("Windows", "virtual camera output could not be started", DeviceError, "Stop Virtual Camera"),
        ("Darwin", "OBS Virtual Camera is not installed in your system.", NotSetUpError, "OBS Studio 30.*extension"),
        ("Darwin", "Couldn't start stream", DeviceError, "in use"),
        ("Darwin", "Something\nnew", DeviceError, "Something new"),
    ],
)
def test_failures_name_the_cause_in_one_line(pretend, install, system, complaint, kind, message):
    pretend(system)
    install("obs", complaint)
    if system == "Windows":
        install("unitycapture", "No camera registered. Did you install any camera?")
    with pytest.raises(DeviceError, match=message) as failure:
        open_virtual_camera(None, (640, 360))
    assert type(failure.value) is kind
    assert "\n" not in str(failure.value)


def test_an_unknown_device_is_named(pretend, install):
    pretend("Windows")
    install("obs", "This backend supports only the 'OBS Virtual Camera' device.")
    install("unitycapture", "No camera registered with this name.")
    with pytest.raises(DeviceError, match='named "Mine"'):
        open_virtual_camera("Mine", (640, 360))


def test_a_unity_device_with_its_own_name_is_no_input_once_used(pretend, install):
    pretend("Windows").listed = {CAP_DSHOW: ["Lid", "Mine"]}
    install("obs", "This backend supports only the 'OBS Virtual Camera' device.")
    install("unitycapture")
    assert open_virtual_camera("Mine", (640, 360)).name == "Mine"
    assert [camera.name for camera in list_cameras()] == ["Lid"]


@pytest.mark.parametrize(("system", "backend"), [("Windows", CAP_DSHOW), ("Darwin", CAP_AVFOUNDATION)])
def test_the_guide_leads_to_obs_and_notices_its_camera(pretend, install, system, backend):
    bench, opened = pretend(system), install()
    before = setup.check()
    assert not (before.ready or before.can_run)
    assert "OBS" in before.steps[0]
    assert before.link
    bench.listed = {backend: ["OBS Virtual Camera"]}
    after = setup.check()
    assert after.ready
    assert '"OBS Virtual Camera"' in after.summary
    assert not opened
