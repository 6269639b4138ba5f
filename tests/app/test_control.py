import json
import stat
import sys
from functools import partial
from multiprocessing.connection import Client
from pathlib import Path

import pytest

from app import control
from app.cli import main
from app.live.remote import obey
from app.live.session import Session


@pytest.fixture
def session():
    server, session = control.Server(), Session()
    server.serve(partial(obey, session))
    yield session
    session.close()
    server.close()


@pytest.mark.parametrize(
    ("commands", "effect", "away"),
    [
        ("status", True, False),
        ("off", False, False),
        ("toggle", False, False),
        ("toggle toggle", True, False),
        ("away", True, True),
        ("away away", True, False),
        ("away toggle", False, True),
        ("off away on", True, False),
    ],
)
def test_switches_show_in_the_status(session, capsys, commands, effect, away):
    assert [main([command]) for command in commands.split()] == [0] * len(commands.split())
    capsys.readouterr()
    assert main(["status", "--json"]) == 0
    report = json.loads(capsys.readouterr().out)
    assert report["effect"] is effect
    assert report["away"] is away
    assert report["room_visible"] is (not effect and not away)


def test_a_bad_background_is_an_error_and_the_current_one_stays(session, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    Path("empty.jpg").touch()
    assert [main(["background", choice]) for choice in ("#FF8800", "empty.jpg", "nowhere.jpg")] == [0, 1, 1]
    first, second = capsys.readouterr().err.splitlines()
    assert "empty.jpg" in first
    assert "does not exist" in second
    assert (session.state.settings.background, session.state.gallery) == ("#ff8800", ())


@pytest.mark.parametrize("command", [["status", "--json"], ["toggle"], ["quit"]])
def test_commands_fail_when_nothing_runs(capsys, command):
    assert main(command) == 1
    assert capsys.readouterr() == ("", "greenroom: Greenroom is not running.\n")


def test_nothing_answers_after_quit(session):
    assert [main(["quit"]), main(["status"])] == [0, 1]


def test_a_second_launch_hands_its_options_over_and_summons_the_window(session, capsys):
    assert main(["--mode", "classic", "--source", "Other camera"]) == 0
    assert (session.state.settings.mode, session.state.settings.camera) == ("classic", "Other camera")
    assert session.state.summons == 1
    assert main(["--headless"]) == 1
    assert "already running" in capsys.readouterr().err


@pytest.mark.parametrize(
    "request_",
    [
        b"",
        b"\xff\x00",
        b"[]",
        b'{"command": 1}',
        b'{"command": "background"}',
        b"[" * 10_000,
        b'{"command": "off"}' + b" " * 20_000,
    ],
    ids=lambda request: repr(request[:30]),
)
def test_a_malformed_or_oversized_request_does_no_harm(session, request_):
    before = session.state
    with Client(control.address()) as connection:
        try:
            connection.send_bytes(request_)
            assert "error" in json.loads(connection.recv_bytes())
        except OSError, EOFError:
            assert len(request_) > control.LONGEST_REQUEST
    assert control.send("status")["effect"]
    assert session.state == before


def test_a_silent_client_keeps_nobody_waiting(session, monkeypatch):
    monkeypatch.setattr(control, "REQUEST_TIMEOUT", 100)
    monkeypatch.setattr(control, "REPLY_TIMEOUT", 10)
    with Client(control.address()):
        assert control.send("away")["away"]


@pytest.mark.skipif(sys.platform == "win32", reason="a Unix socket")
def test_only_the_user_can_enter_the_socket_s_folder_and_a_stale_socket_is_replaced():
    socket = Path(control.address())
    socket.touch()
    socket.parent.chmod(0o777)
    server = control.Server()
    assert stat.S_IMODE(socket.parent.stat().st_mode) == 0o700
    assert socket.is_socket()
    server.close()
