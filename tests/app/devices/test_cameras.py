"""Webcams on Windows and macOS, against a fake OpenCV. tests/vm tries Linux on real devices."""

import os
import subprocess
import sys

import cv2
import pytest
from cv2 import CAP_AVFOUNDATION, CAP_DSHOW, CAP_MSMF

from app.devices.cameras import list_cameras, open_camera, request_permission
from app.devices.interfaces import DeviceError, NoCameraError

SIZE = (1280, 720)


@pytest.fixture
def windows(pretend):
    bench = pretend("Windows")
    bench.listed = {CAP_MSMF: ["Lid", "C920"], CAP_DSHOW: ["OBS Virtual Camera", "DroidCam", "C920", "Lid"]}
    return bench


def names():
    return [camera.name for camera in list_cameras()]


def test_each_camera_is_listed_once_and_our_output_never(windows):
    assert names() == ["Lid", "C920", "DroidCam"]
    with pytest.raises(NoCameraError):
        open_camera("OBS Virtual Camera", SIZE)


def test_twins_get_names_of_their_own(windows):
    windows.listed = {CAP_MSMF: ["C920", "C920", "C920 (2)"]}
    assert len(set(names())) == 3
    assert [open_camera(name, SIZE).read()[0, 0, 0] for name in names()] == [0, 1, 2]


def test_a_name_follows_its_camera_when_the_indices_shift(windows):
    windows.listed[CAP_MSMF].insert(0, "New")
    assert open_camera("C920", SIZE).read()[0, 0, 0] == 2


def test_media_foundation_comes_first_and_is_not_told_a_format(windows):
    source = open_camera(None, SIZE)
    (capture,) = windows.captures
    assert (source.name, capture.backend) == ("Lid", CAP_MSMF)
    assert capture.asked == {cv2.CAP_PROP_FRAME_WIDTH: 1280, cv2.CAP_PROP_FRAME_HEIGHT: 720, cv2.CAP_PROP_FPS: 30}
    source.close()
    assert capture.released


@pytest.mark.parametrize("fault", ["refusing", "silent"])
def test_directshow_steps_in_for_the_same_camera_and_gets_mjpg_last(windows, fault):
    getattr(windows, fault).add(CAP_MSMF)
    open_camera("Lid", SIZE)
    failed, capture = windows.captures
    assert failed.released
    assert (capture.backend, capture.index) == (CAP_DSHOW, 3)
    assert list(capture.asked.items())[-1] == (cv2.CAP_PROP_FOURCC, cv2.VideoWriter.fourcc(*"MJPG"))


def test_a_busy_camera_is_let_go_and_explained(windows):
    windows.silent = {CAP_MSMF, CAP_DSHOW}
    with pytest.raises(DeviceError, match=r'"Lid" is in use.*Privacy'):
        open_camera("Lid", SIZE)
    assert all(capture.released for capture in windows.captures)


def test_a_missing_camera_is_not_replaced_by_another(windows):
    with pytest.raises(NoCameraError, match=r'"Brio" is not connected.*"C920"'):
        open_camera("Brio", SIZE)
    windows.listed = {}
    with pytest.raises(NoCameraError, match="No camera"):
        open_camera(None, SIZE)
    assert not windows.captures


def test_a_few_bad_reads_are_ridden_out(windows):
    def torn():
        raise cv2.error

    source = open_camera("Lid", SIZE)
    windows.mishaps = [torn, lambda: (False, None)]
    assert [source.read().shape for _ in range(2)] == [(36, 64, 3)] * 2
    assert not windows.mishaps


@pytest.mark.parametrize("step", ["read", "skip"])
def test_a_stall_is_told_from_an_unplugging(windows, step):
    source = open_camera("Lid", SIZE)
    source.read()
    getattr(source, step)()
    windows.silent = {CAP_MSMF}
    with pytest.raises(DeviceError, match="stopped sending"):
        getattr(source, step)()
    windows.listed = {CAP_MSMF: ["C920"]}
    with pytest.raises(NoCameraError, match="disconnected"):
        getattr(source, step)()


def test_macos_asks_without_lighting_a_camera_and_works_once_allowed(pretend):
    mac = pretend("Darwin")
    mac.listed, mac.refusing = {CAP_AVFOUNDATION: ["FaceTime HD", "OBS Virtual Camera"]}, {CAP_AVFOUNDATION}
    request_permission()
    (prompt,) = mac.captures
    assert prompt.index > 1
    assert os.environ["OPENCV_AVFOUNDATION_SKIP_AUTH"] == "1"
    with pytest.raises(DeviceError, match="System Settings"):
        open_camera(None, SIZE)
    mac.refusing.clear()
    assert open_camera(None, SIZE).name == "FaceTime HD"
    assert names() == ["FaceTime HD"]


def test_the_public_modules_load_nothing_heavy():
    script = "import sys, app.devices.cameras, app.devices.setup, app.devices.virtual; print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True).stdout.split()
    assert not {"cv2", "numpy", "PySide6"} & set(loaded)
