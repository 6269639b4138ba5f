"""Capture from the kernel's fake webcam, vivid, and from a loopback that another program feeds."""

import signal
from contextlib import closing

import cv2
import pytest

from app.devices.cameras import list_cameras, open_camera
from app.devices.interfaces import DeviceError, NoCameraError
from tests.vm import guest
from tests.vm.guest import LOOPBACK, SIZE, WEBCAM, eventually

pytestmark = pytest.mark.usefixtures("stack")

VIVID = "vivid-000-vid-cap"


def names():
    return [camera.name for camera in list_cameras()]


def drain(step):
    for _ in range(20):
        step()


def test_only_real_cameras_are_listed():
    assert names() == [VIVID]  # neither the metadata node nor the idle loopback


def test_a_camera_opens_by_default_by_name_by_path_and_by_link(tmp_path):
    (link := tmp_path / "by-id").symlink_to(WEBCAM)
    for wanted in (None, VIVID, WEBCAM, str(link)):
        with closing(open_camera(wanted, SIZE)) as source:
            first, second = source.read(), source.read()
        assert source.name == VIVID
        assert first.shape == (180, 320, 3)
        assert first.std() > 50  # colour bars
        assert first is not second


def test_skipping_frames_uses_up_no_buffers_and_notices_an_unplugging():
    with closing(open_camera(VIVID, SIZE)) as source:
        source.read()
        drain(source.skip)
        assert source.read().std() > 50
        guest.run("v4l2-ctl", "-d", WEBCAM, "-c", "disconnect=1")
        with pytest.raises(NoCameraError, match="disconnected"):
            drain(source.skip)


def test_the_nearest_size_is_granted():
    with closing(open_camera(None, (630, 350))) as source:
        assert source.read().shape == (360, 640, 3)


@pytest.mark.parametrize("label", ["Greenroom", "Loopback"])
def test_our_output_is_never_an_input(label):
    guest.load_loopback("video_nr=10", "exclusive_caps=1", f"card_label={label}")
    with guest.sending_grey(50):
        assert names() == [VIVID]
        for wanted in (label, LOOPBACK):
            with pytest.raises(DeviceError, match="own output"):
                open_camera(wanted, SIZE)


def test_a_busy_camera_names_who_has_it():
    with guest.Watcher(WEBCAM) as watcher:
        eventually(lambda: watcher.frames)
        with pytest.raises(DeviceError, match="in use by v4l2-ctl"):
            open_camera(None, SIZE)
        assert names() == [VIVID]
    open_camera(None, SIZE).close()


def test_a_forbidden_camera_is_listed_and_says_what_to_do():
    open_camera(None, SIZE).close()  # imports what an unprivileged user might not be able to read
    guest.load_webcams(1)
    with guest.unprivileged():
        assert names() == [VIVID]
        with pytest.raises(DeviceError, match=r"no permission.*usermod"):
            open_camera(None, SIZE)


def test_unplugging_and_plugging_in():
    with closing(open_camera(VIVID, SIZE)) as source:
        source.read()
        guest.run("v4l2-ctl", "-d", WEBCAM, "-c", "disconnect=1")
        with pytest.raises(NoCameraError, match="disconnected"):
            drain(source.read)
    guest.load_webcams(0)
    assert names() == []
    with pytest.raises(NoCameraError, match="not connected"):
        open_camera(VIVID, SIZE)
    guest.load_webcams(2)
    assert names() == [VIVID, "vivid-001-vid-cap"]
    with closing(open_camera(VIVID, SIZE)) as source:
        assert source.read().std() > 50


def test_twins_are_told_apart_and_keep_their_names():
    guest.load_loopback("video_nr=10,11", "exclusive_caps=1,1", "card_label=Phone: Phon,Phone: Phon")
    with guest.foreign_producer("/dev/video11"):
        with guest.foreign_producer("/dev/video10"):
            both = {camera.routes: camera.name for camera in list_cameras()}
            assert sorted(both.values()) == ["Phone", "Phone (2)", VIVID]
        assert {camera.routes: camera.name for camera in list_cameras()}.items() < both.items()


def test_a_stalled_camera_says_so_and_comes_back():
    guest.load_loopback("video_nr=10", "exclusive_caps=1", "card_label=Phone")
    with guest.foreign_producer() as producer, closing(open_camera("Phone", SIZE)) as source:
        source.read()
        producer.send_signal(signal.SIGSTOP)
        with pytest.raises(DeviceError, match="stopped sending"):
            drain(source.read)
        producer.send_signal(signal.SIGCONT)
        assert source.read().std() > 50


def test_an_mjpg_camera_is_decoded_and_torn_frames_are_skipped():
    guest.load_loopback("video_nr=10", "exclusive_caps=1", "card_label=Phone")
    frames = (cv2.imencode(".jpg", guest.grey(90))[1].tobytes(), b"torn")
    with guest.foreign_producer(fourcc=b"MJPG", frames=frames), closing(open_camera("Phone", SIZE)) as source:
        assert all(abs(source.read().to_bgr().mean() - 90) < 2 for _ in range(6))
