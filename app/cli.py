"""The command line. Each command imports only what it needs, so that the control commands answer at once."""

import argparse
import json
import mimetypes
import os
import signal
import sys
from pathlib import Path

from app import control
from app.errors import UserError
from app.media.choice import DEFAULT_CHOICE, parse_choice
from app.settings import MODES
from resources import BACKGROUNDS, SAMPLE

BACKGROUND_HELP = f"a picture or video file, blur, #rrggbb, or one of: {', '.join(BACKGROUNDS)}"
MODE_HELP = "auto (the default) adds a person network to the colour models of classic"
SWITCHES = {
    "on": "hide the room, and come back from Away",
    "off": "show the real room, and come back from Away",
    "toggle": "switch the effect on or off",
    "away": "show the background alone, or come back",
    "quit": "stop Greenroom",
}


def main(argv: list[str] | None = None) -> int:
    arguments = _parser().parse_args(argv)
    try:
        return arguments.run(arguments) or 0
    except UserError as error:
        print(f"greenroom: {error}", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        return 130


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="greenroom",
        description="Replace the background behind you in any video call. With no command, open the window.",
    )
    parser.set_defaults(run=_launch)
    parser.add_argument("--source", metavar="CAMERA|FILE", help="a camera's name or device, a video file, or sample")
    parser.add_argument("--background", help=BACKGROUND_HELP)
    parser.add_argument("--mode", choices=MODES, help=MODE_HELP)
    parser.add_argument("--virtual-camera", nargs="?", const="", metavar="DEVICE", help="turn the virtual camera on")
    window = parser.add_mutually_exclusive_group()
    window.add_argument("--headless", action="store_true", help="feed the virtual camera, with no window or display")
    window.add_argument("--minimised", action="store_true", help="start in the tray, or minimised where there is none")
    commands = parser.add_subparsers(title="commands", dest="command", metavar="COMMAND")

    def command(name: str, run: object, help: str) -> argparse.ArgumentParser:
        added = commands.add_parser(name, help=help, description=f"{help[0].upper()}{help[1:]}.")
        added.set_defaults(run=run)
        return added

    for name, help in SWITCHES.items():
        command(name, _switch, help)
    background = command("background", _background, "change the background")
    background.add_argument("choice", metavar="BACKGROUND", help=BACKGROUND_HELP)
    status = command("status", _status, "say what the running Greenroom is doing")
    status.add_argument("--json", action="store_true", help="as one JSON object")

    render = command("render", _render, "replace the background in a video or picture file")
    regions = command("regions", _regions, "follow regions of like colour through a video, and draw them")
    for each in (render, regions):
        each.add_argument("input", type=Path, metavar="IN")
        each.add_argument("output", type=Path, metavar="OUT")
    # SUPPRESS lets these options stand before the command as well.
    render.add_argument("--background", default=argparse.SUPPRESS, help=BACKGROUND_HELP)
    render.add_argument("--matte", type=Path, metavar="FILE", help="write the matte too, white for the person")
    regions.add_argument("--method", choices=("independent", "initialised", "map"), default="map", help="default: map")
    regions.add_argument("--components", type=int, default=12, metavar="N", help="how many regions; default: 12")
    bench = command("bench", _bench, "time each stage of the engine on this machine")
    bench.add_argument("file", type=Path, nargs="?", metavar="FILE", help="a video; default: the built-in sample")
    for each in (render, bench):
        each.add_argument("--mode", choices=MODES, default=argparse.SUPPRESS, help=MODE_HELP)
    command("doctor", _doctor, "check cameras, permissions, the virtual camera and libraries")
    commands.add_parser("compile").set_defaults(run=_compile)  # for `app.compiling` alone: without help, it is unlisted
    return parser


def _launch(arguments: argparse.Namespace) -> None:
    from app import launch

    options = {"mode": arguments.mode, "virtual_camera": arguments.virtual_camera}
    if arguments.headless:
        options["virtual_camera"] = arguments.virtual_camera or ""
    if arguments.background is not None:
        options["background"] = str(parse_choice(arguments.background))
    if arguments.source is not None:
        options |= _source(arguments.source)
    given = {name: value for name, value in options.items() if value is not None}
    launch.run(given, arguments.headless, arguments.minimised)


def _source(text: str) -> dict[str, str]:
    if text == "sample":
        return {"file": str(SAMPLE)}
    if os.path.isfile(text):  # noqa: PTH113  unlike Path's, it accepts any text without raising
        return {"file": str(Path(text).absolute())}
    if (mimetypes.guess_type(text)[0] or "").startswith(("video/", "image/")):
        raise UserError(f"The file {text!r} does not exist.")
    return {"camera": text}


def _switch(arguments: argparse.Namespace) -> None:
    control.send(arguments.command)


def _background(arguments: argparse.Namespace) -> None:
    control.send("background", background=str(parse_choice(arguments.choice)))


def _status(arguments: argparse.Namespace) -> None:
    report = control.send("status")
    text, encoding = json.dumps(report) if arguments.json else report["message"], sys.stdout.encoding
    print(text.encode(encoding, "replace").decode(encoding))  # a camera's name may be in any script


def _render(arguments: argparse.Namespace) -> None:
    background = DEFAULT_CHOICE if arguments.background is None else parse_choice(arguments.background)
    from app.render import render

    signal.signal(signal.SIGTERM, signal.default_int_handler)  # so that the unfinished file is removed
    render(arguments.input, arguments.output, background, arguments.mode or "auto", arguments.matte)


def _regions(arguments: argparse.Namespace) -> None:
    from app import regions

    regions.run(arguments.input, arguments.output, arguments.method, arguments.components)


def _bench(arguments: argparse.Namespace) -> None:
    from app import bench

    bench.run(arguments.file, arguments.mode or "auto")


def _compile(arguments: argparse.Namespace) -> None:
    from app import compiling

    compiling.serve()


def _doctor(arguments: argparse.Namespace) -> int:
    from app import doctor

    try:
        return doctor.run()
    except BrokenPipeError:  # as into `head`. Python flushes once more as it ends
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 141
