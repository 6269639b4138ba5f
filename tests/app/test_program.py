"""The whole program, as a process of its own."""

import ctypes
import platform
import signal
import struct
import subprocess
import sys
import time
from contextlib import suppress

import pytest

from app import control
from app.cli import main
from tests.rig import until

GREENROOM = [sys.executable, "-m", "app"]
ON_LINUX = pytest.mark.skipif((sys.platform, platform.machine()) != ("linux", "x86_64"), reason="Linux only")


def forbid_internet_sockets():
    """Have the kernel end this process when any thread or library of it makes an IPv4 or IPv6 socket."""
    load, equals, verdict, socket_call = 0x20, 0x15, 0x06, 41
    rules = [
        (load, 0, 0, 0),
        (equals, 0, 3, socket_call),
        (load, 0, 0, 16),  # its first argument
        (equals, 2, 0, 2),
        (equals, 1, 0, 10),
        (verdict, 0, 0, 0x7FFF0000),  # allow
        (verdict, 0, 0, 0x80000000),  # end the process
    ]
    code = ctypes.create_string_buffer(b"".join(struct.pack("HBBI", *rule) for rule in rules))
    no_new_privileges, seccomp, prctl = 38, 22, ctypes.CDLL(None).prctl
    assert prctl(no_new_privileges, 1, 0, 0, 0) == 0
    assert prctl(seccomp, 2, struct.pack("HP", len(rules), ctypes.addressof(code)), 0, 0) == 0


@pytest.fixture
def launch():
    started = []

    def launch(*options, **keywords):
        started.append(subprocess.Popen([*GREENROOM, *options], stderr=subprocess.PIPE, text=True, **keywords))
        return started[-1]

    yield launch
    for process in started:
        process.kill()
        process.communicate()


def wait_for(process, **wanted):
    def reached():
        assert process.poll() is None, process.stderr.read()
        with suppress(control.NotRunningError):
            return wanted.items() <= control.send("status").items()

    until(reached, timeout=120)


@ON_LINUX
def test_a_run_opens_no_internet_socket_and_stores_no_picture(launch, home):
    app = launch("--source", "sample", preexec_fn=forbid_internet_sockets)
    wait_for(app, ready=True, source_state="live")
    for command in ("background blur", "--mode classic", "--virtual-camera /nowhere", "off", "away", "on", "quit"):
        time.sleep(0.2)  # some frames in each state
        assert main(command.split()) == 0
    assert app.wait(20) == 0
    stored = {path.name for path in home.rglob("*") if path.is_file() and "fontconfig" not in path.parts}
    assert {name for name in stored if not name.endswith((".nbi", ".nbc"))} <= {"settings.json", "lock"}  # or kernels


@ON_LINUX
def test_the_check_for_internet_sockets_notices_one(home):
    command = [sys.executable, "-c", "import socket; socket.socket()"]
    assert subprocess.run(command, preexec_fn=forbid_internet_sockets, cwd=home).returncode == -signal.SIGSYS


@ON_LINUX
def test_headless_needs_no_display_says_what_is_wrong_and_stops_as_a_service(launch, monkeypatch):
    for variable in ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM"):
        monkeypatch.delenv(variable, raising=False)
    assert "--headless" in launch().stderr.read()
    app = launch("--headless", "--virtual-camera", "/nowhere")
    wait_for(app, ready=True, source_state="off")
    assert control.send("status")["virtual_camera_state"] in ("missing", "failed")
    assert main([]) == 1
    app.terminate()
    assert app.wait(20) == 0
    assert "Your room is hidden" in app.stderr.read()
    assert main(["status"]) == 1


@pytest.mark.parametrize("command", ["--help", "status", "background blur"])
def test_help_and_control_commands_import_nothing_heavy(command):
    timed = subprocess.run(
        [sys.executable, "-X", "importtime", *GREENROOM[1:], *command.split()], capture_output=True, text=True
    )
    imported = {line.rpartition("|")[2].strip() for line in timed.stderr.splitlines()}
    assert "app.cli" in imported
    assert not imported & {"numpy", "cv2", "core", "PySide6", "av", "PIL"}


def test_the_window_can_be_painted_before_the_engine_is_imported():
    code = "import sys, app.launch, app.window.application; print(*sys.modules)"
    assert not set(subprocess.check_output([sys.executable, "-c", code], text=True).split()) & {"numpy", "core"}


@pytest.mark.parametrize("options", [["--source", "gone.mp4"], ["--background", "gone.jpg"]])
def test_a_missing_file_ends_the_launch_with_one_line(capsys, options):
    assert main(options) == 1
    (line,) = capsys.readouterr().err.splitlines()
    assert options[1] in line


@ON_LINUX
def test_the_doctor_stops_quietly_when_nobody_reads_on():
    with subprocess.Popen([*GREENROOM, "doctor"], stdout=subprocess.PIPE, stderr=subprocess.PIPE) as doctor:
        doctor.stdout.close()
        assert b"BrokenPipe" not in doctor.stderr.read()
    assert doctor.returncode == 141
