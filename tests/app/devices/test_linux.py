"""What Linux decides from a described machine. tests/vm runs the same code against a real kernel."""

import os
import platform
import subprocess
import sys
from pathlib import Path
from types import SimpleNamespace

import cv2
import numpy as np
import pytest

if sys.platform != "linux":
    pytest.skip("needs Linux", allow_module_level=True)

from app.devices import cameras, setup
from app.devices.interfaces import DeviceError, NotSetUpError
from app.devices.linux import guide, nodes
from app.devices.linux.nodes import Hardware, Loopback
from app.devices.virtual import open_virtual_camera
from app.errors import UserError
from core.yuv import as_bgr
from tests.clips import corners, differ


def script(path, body):
    path.write_text(f"#!/bin/sh\nPATH=/usr/bin:/bin\n{body}\n")
    path.chmod(0o755)


@pytest.fixture
def machine(monkeypatch, tmp_path, pretend):
    """No devices, the module installed, no configuration, Secure Boot off; its programs are scripts in `folder`."""
    machine = SimpleNamespace(nodes=[], release={"ID": "debian"}, folder=tmp_path, bench=pretend("Linux"))
    script(tmp_path / "modprobe", f'if [ "$1" = --showconfig ]; then cat "{tmp_path}/config"; fi')
    (tmp_path / "config").touch()
    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.setattr(guide, "_SYSTEM_PATH", str(tmp_path))
    monkeypatch.setattr(guide, "_SECURE_BOOT", tmp_path / "secure-boot")
    monkeypatch.setattr(nodes, "scan", lambda: machine.nodes)
    monkeypatch.setattr(platform, "freedesktop_os_release", lambda: machine.release)
    return machine


def webcam(number, name, port, **facts):
    return Hardware(Path(f"/nowhere/video{number}"), name, port, **facts)


def loopback(number, name, **facts):
    return Loopback(Path(f"/nowhere/video{number}"), name, f"video{number}", **facts)


def paths_by_name():
    return {camera.name: Path(camera.routes[0][1]).name for camera in cameras.list_cameras()}


def test_webcams_come_first_under_tidy_names(machine):
    machine.nodes = [
        loopback(0, "Phone", fed=True),
        webcam(1, "Integrated Camera: Integrated C", "usb1"),
        webcam(2, "Integrated Camera: Integrated C", "usb1", webcam=False),
        webcam(3, "Cam Link: HDMI", "usb2"),
        loopback(4, "Idle"),
        loopback(5, "Greenroom", fed=True),
        loopback(6, "Loopback", fed=True, ours=True),
    ]
    assert list(paths_by_name()) == ["Integrated Camera", "Cam Link: HDMI", "Phone"]


def test_twins_are_named_by_port_and_keep_their_names(machine):
    first, second = webcam(2, "C920", "usb1"), webcam(0, "C920", "usb2")
    machine.nodes = [second, first]
    assert paths_by_name() == {"C920": "video2", "C920 (2)": "video0"}
    machine.nodes = [second]
    assert paths_by_name() == {"C920 (2)": "video0"}
    machine.nodes = [second, webcam(4, "C920", "usb3")]
    assert paths_by_name() == {"C920": "video4", "C920 (2)": "video0"}


def test_mjpg_is_asked_for_before_the_size(machine):
    machine.nodes = [webcam(0, "C920", "usb1")]
    cameras.open_camera(None, (1280, 720))
    assert next(iter(machine.bench.captures[0].asked.items())) == (cv2.CAP_PROP_FOURCC, cv2.VideoWriter.fourcc(*"MJPG"))


def without_huffman_tables(jpeg):
    """As webcams send it."""
    return jpeg[: jpeg.index(b"\xff\xc4")] + jpeg[jpeg.index(b"\xff\xda") :]


@pytest.mark.parametrize("sampling", ["420", "422", "444"])
def test_a_webcam_s_jpegs_are_decoded_and_broken_ones_skipped(machine, sampling):
    options = (cv2.IMWRITE_JPEG_SAMPLING_FACTOR, getattr(cv2, f"IMWRITE_JPEG_SAMPLING_FACTOR_{sampling}"))
    jpeg = cv2.imencode(".jpg", corners(320, 240), options)[1].tobytes()
    sent = [b"torn", jpeg, b"", jpeg[:100], bytes(500), without_huffman_tables(jpeg) + bytes(300)]
    (node := machine.folder / "video0").touch()
    machine.nodes, machine.bench.jpegs = [Hardware(node, "C920", "usb1")], True
    machine.bench.mishaps = [lambda data=data: (True, np.frombuffer(data, np.uint8)[None]) for data in sent]
    source = cameras.open_camera(None, (320, 240))
    assert machine.bench.captures[0].asked[cv2.CAP_PROP_CONVERT_RGB] == 0
    assert all(differ(as_bgr(source.read()), corners(320, 240)) < 2 for _ in range(2))


@pytest.mark.parametrize(
    ("devices", "kind", "message"),
    [
        ([], NotSetUpError, "v4l2loopback"),
        ([loopback(1, "OBS Virtual Camera")], NotSetUpError, "belongs to another program"),
        ([loopback(1, "Greenroom", denied=True)], NotSetUpError, "no permission"),
        ([loopback(1, "Greenroom", stuck=True)], NotSetUpError, "stuck"),
        ([loopback(1, "Loopback"), loopback(2, "Greenroom", fed=True)], DeviceError, '"Greenroom" is in use'),
    ],
)
def test_the_output_and_the_guide_agree_on_what_is_wrong(machine, devices, kind, message):
    machine.nodes = devices
    with pytest.raises(kind, match=message):
        open_virtual_camera(None, (640, 360))
    found = setup.check()
    assert not found.ready
    assert message in found.summary
    assert found.steps


@pytest.mark.parametrize(
    ("release", "expected"),
    [
        ({"ID": "linuxmint", "ID_LIKE": "ubuntu debian"}, "apt-get install -y v4l2loopback-dkms"),
        ({"ID": "fedora"}, "RPM Fusion"),
        ({"ID": "manjaro", "ID_LIKE": "arch"}, "pacman"),
        ({"ID": "opensuse-tumbleweed", "ID_LIKE": "opensuse suse"}, "zypper"),
        ({"ID": "void"}, "your distribution's v4l2loopback package"),
    ],
)
def test_a_missing_module_is_installed_the_local_way(machine, release, expected):
    machine.release = release
    (machine.folder / "modprobe").unlink()
    found = setup.check()
    assert "not installed" in found.summary
    assert expected in "\n".join((*found.steps, found.commands))
    subprocess.run(["/bin/sh", "-nc", found.commands], check=True)


def written_options():
    """What the guide's command would append, as the shell really reads it."""
    (line,) = (line for line in setup.check().commands.splitlines() if "modprobe.d" in line)
    printing, _, writing = line.rpartition("|")
    assert writing.split()[:3] == ["sudo", "tee", "-a"]
    return subprocess.run(["/bin/sh", "-c", printing], capture_output=True, text=True).stdout


@pytest.mark.parametrize(
    ("config", "expected"),
    [
        ("", 'devices=1 video_nr=10 exclusive_caps=1 card_label="Greenroom"'),
        ("devices=0", 'devices=1 video_nr=10 exclusive_caps=1 card_label="Greenroom"'),
        (
            'video_nr=10,3 card_label="A b","It\'s `x`" exclusive_caps=Y',
            'devices=3 video_nr=10,3,11 exclusive_caps=1,0,1 card_label="A b,It\'s `x`,Greenroom"',
        ),
        (
            "devices=2 card_label=A,B\noptions v4l2loopback card_label=C",
            'devices=3 video_nr=-1,-1,10 exclusive_caps=0,0,1 card_label="C,B,Greenroom"',
        ),
        ("video_nr=5 card_label=Greenroom", 'devices=1 video_nr=5 exclusive_caps=1 card_label="Greenroom"'),
    ],
)
def test_our_device_joins_those_already_configured_and_only_once(machine, config, expected):
    existing = f"options snd video_nr=9\noptions v4l2loopback {config}\n"
    (machine.folder / "config").write_text(existing)
    line = written_options()
    assert line == f"options v4l2loopback {expected}\n"
    (machine.folder / "config").write_text(existing + line)
    assert "modprobe.d" not in setup.check().commands


def test_a_full_module_is_not_broken_by_a_ninth_device(machine):
    (machine.folder / "config").write_text("options v4l2loopback devices=8\n")
    found = setup.check()
    assert not found.commands
    assert "rename" in found.steps[0]


def test_secure_boot_is_mentioned_only_when_on(machine):
    for value, mentioned in ((0, False), (1, True)):
        (machine.folder / "secure-boot").write_bytes(bytes((6, 0, 0, 0, value)))
        assert any("mokutil --import" in step for step in setup.check().steps) == mentioned


def test_pkexec_runs_only_when_asked_and_stops_at_a_failure(machine):
    assert not setup.check().can_run
    log = machine.folder / "log"
    script(machine.folder / "pkexec", f'echo pkexec >> "{log}"; shift; exec "$@"')
    assert setup.check().can_run
    assert not log.exists()
    commands = f'echo one | sudo tee -a "{log}"\nsudo ls /nowhere\necho two >> "{log}"'
    with pytest.raises(UserError, match=r"failed.*nowhere"):
        setup.run(setup.Guide(False, "", commands=commands))
    assert log.read_text().split() == ["pkexec", "one"]


@pytest.mark.parametrize(
    ("behaviour", "message"),
    [
        ("exit 126", "dismissed"),
        ("echo 'No authentication agent found.' >&2; exit 127", "agent found. Paste"),
        ("echo 'FATAL: Module v4l2loopback is in use.' >&2; exit 1", "in use"),
        ("echo 'could not insert: Key was rejected by service' >&2; exit 1", "Secure Boot.*mokutil"),
        (None, "pkexec is not installed"),
    ],
)
def test_a_failed_set_up_names_the_cause(machine, behaviour, message):
    if behaviour:
        script(machine.folder / "pkexec", behaviour)
    assert os.environ["PATH"] == str(machine.folder)  # the real pkexec is out of reach
    with pytest.raises(UserError, match=message):
        setup.run(setup.check())
