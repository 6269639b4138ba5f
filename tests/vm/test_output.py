"""Our output on a real v4l2loopback, read by other programs."""

import sys
import tracemalloc
from contextlib import closing

import cv2
import numpy as np
import pytest

from app.devices import cameras, setup
from app.devices.interfaces import DeviceError, NotSetUpError
from app.devices.virtual import open_virtual_camera
from core import Yuv
from tests.vm import guest
from tests.vm.guest import LOOPBACK, SIZE, Watcher, eventually, sending, sending_grey

pytestmark = pytest.mark.usefixtures("stack")


def patches(size):
    """Pure and random colours in no symmetric order, so that a swap, a flip or a wrong range shows."""
    colours = np.random.default_rng(0).integers(0, 256, (3, 4, 3), np.uint8)
    colours[0] = [(255, 0, 0), (0, 255, 0), (0, 0, 255), (255, 255, 255)]
    colours[1, 0] = 0
    return cv2.resize(colours, size, interpolation=cv2.INTER_NEAREST)


def test_another_program_reads_the_right_colours_also_after_reopening():
    for size in (SIZE, (640, 480)):
        with sending(patches, size) as output:
            assert (output.name, output.size) == ("Greenroom", size)
            error = np.abs(guest.read_with_ffmpeg(size).astype(int) - patches(size))
        assert error.mean() < 1.5
        assert np.percentile(error, 99) <= 4


def test_it_is_a_camera_as_chrome_wants_it_from_the_moment_of_opening():
    with closing(open_virtual_camera(None, (321, 181))) as output:
        report = guest.run("v4l2-ctl", "-d", LOOPBACK, "--info", "--get-fmt-video", "--get-parm").decode()
    assert output.size == SIZE
    assert "Video Capture" in report
    assert "Video Output" not in report
    assert all(fact in report for fact in ("320/180", "YU12", "ITU-R 601", "Limited Range", "30.000"))


def test_a_watcher_sees_through_restarts(stack):
    with sending_grey(50):
        watcher = stack.enter_context(Watcher())
        watcher.wait_for_grey(50)
    for level in (120, 200):
        with sending_grey(level) as output:
            watcher.wait_for_grey(level)
            assert output.watched()


def test_a_watcher_locks_the_size_until_it_leaves(stack):
    with sending_grey(50):
        watcher = stack.enter_context(Watcher())
        watcher.wait_for_grey(50)
    with sending_grey(200, (640, 480)) as output:
        assert output.size == SIZE
        watcher.wait_for_grey(200)
        with pytest.raises(ValueError, match="does not fit"):
            output.send(Yuv.from_bgr(guest.grey(0, (640, 480))))
    stack.close()
    with sending_grey(200, (640, 480)) as output:
        assert output.size == (640, 480)


def test_a_format_that_the_user_has_pinned_is_kept():
    with guest.foreign_producer():
        guest.run("v4l2-ctl", "-d", LOOPBACK, "-c", "keep_format=1")
        with pytest.raises(DeviceError, match="in use by python"):
            open_virtual_camera(None, SIZE)
    with sending_grey(77, (640, 480)) as output, Watcher(bytes_per_pixel=2) as watcher:
        assert output.size == SIZE
        watcher.wait_for_grey(77)


def test_a_watcher_left_by_another_producer_gets_that_format(stack):
    with guest.foreign_producer():
        watcher = stack.enter_context(Watcher(bytes_per_pixel=2))
        eventually(lambda: watcher.frames)
    with sending_grey(77):
        watcher.wait_for_grey(77)


def test_a_format_that_we_cannot_send_is_refused_and_leaves_the_device_usable(stack):
    with guest.foreign_producer(fourcc=b"GREY"):
        watcher = stack.enter_context(Watcher(bytes_per_pixel=1))
        eventually(lambda: watcher.frames)
    with pytest.raises(DeviceError, match="unusual format by v4l2-ctl"):
        open_virtual_camera(None, SIZE)
    stack.close()
    with sending_grey(77), Watcher() as watcher:
        watcher.wait_for_grey(77)


@pytest.mark.skipif(guest.OLD_MODULE, reason="0.12 has no watcher signal")
def test_the_watcher_signal_follows_streaming_and_ignores_queries():
    with sending_grey(50) as output:
        assert not output.watched()
        guest.run("v4l2-ctl", "-d", LOOPBACK, "--all")
        cameras.list_cameras()
        assert not output.watched()
        for _ in range(2):
            with Watcher() as watcher:
                watcher.wait_for_grey(50)
                assert output.watched()
                assert output.watched()
            assert not output.watched()  # although it was killed


@pytest.mark.skipif(not guest.OLD_MODULE, reason="only 0.12 lacks the watcher signal")
def test_without_the_signal_a_watcher_is_assumed():
    with sending_grey(50) as output:
        assert output.watched()


def test_a_device_that_another_program_feeds_is_left_alone():
    with guest.foreign_producer():
        assert "in use by python" in setup.check().summary
        for device in (None, LOOPBACK):
            with pytest.raises(DeviceError, match="in use by python"):
                open_virtual_camera(device, SIZE)


@pytest.mark.parametrize("exclusive", [0, 1])
def test_a_second_output_is_refused_and_a_restart_is_not(stack, exclusive):
    guest.load_loopback("video_nr=10", f"exclusive_caps={exclusive}")
    with sending_grey(50):
        watcher = stack.enter_context(Watcher())
        with pytest.raises(DeviceError, match="in use"):
            open_virtual_camera(None, SIZE)
        watcher.wait_for_grey(50)
    assert not any(camera.virtual for camera in cameras.list_cameras())
    with sending_grey(200):
        watcher.wait_for_grey(200)


@pytest.mark.parametrize(
    ("labels", "chosen"),
    [
        ("Loopback,OBS Virtual Camera,Greenroom", "Greenroom"),
        ("OBS Virtual Camera,Dummy video device (0x0001),Droidcam", "Dummy video device (0x0001)"),
    ],
)
def test_the_choice_among_several_devices(labels, chosen):
    guest.load_loopback("video_nr=10,11,12", "exclusive_caps=1,1,1", f"card_label={labels}")
    with sending_grey(50) as output:
        assert output.name == chosen


def test_a_device_named_for_another_program_is_used_only_when_asked():
    guest.load_loopback("video_nr=10", "exclusive_caps=1", "card_label=OBS Virtual Camera")
    with pytest.raises(NotSetUpError, match="belongs to another program"):
        open_virtual_camera(None, SIZE)
    for device in (LOOPBACK, "OBS Virtual Camera"):
        with sending_grey(50, device=device) as output:
            assert output.name == "OBS Virtual Camera"


def test_a_wrong_device_or_none_names_the_cause():
    for device in (guest.WEBCAM, "/etc/passwd", "nothing"):
        with pytest.raises(DeviceError, match=r"not a virtual camera.*Greenroom.*video10"):
            open_virtual_camera(device, SIZE)
    open_virtual_camera(None, SIZE).close()  # imports what an unprivileged user might not be able to read
    with guest.unprivileged(), pytest.raises(NotSetUpError, match="no permission"):
        open_virtual_camera(None, SIZE)
    guest.run("modprobe", "-r", "v4l2loopback")
    with pytest.raises(NotSetUpError, match="v4l2loopback"):
        open_virtual_camera(None, SIZE)


def test_the_device_outlives_a_crash():
    script = "from app.devices.virtual import *; open_virtual_camera(None, (64, 48)); print(flush=True); input()"
    with guest.program(sys.executable, "-c", script, stdin=-1, stdout=-1) as other:
        other.stdout.readline()
        assert setup.check().ready  # it knows a Greenroom in another process from a stranger
    with sending_grey(90), Watcher() as watcher:
        watcher.wait_for_grey(90)


def test_sending_allocates_nothing_large():
    frame = Yuv.from_bgr(guest.grey(9, (1280, 720)))
    with closing(open_virtual_camera(None, (1280, 720))) as output:
        tracemalloc.start()
        for _ in range(3):
            output.send(frame)
            output.watched()
        _, peak = tracemalloc.get_traced_memory()
        tracemalloc.stop()
    assert peak < 20_000
