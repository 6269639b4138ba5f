"""CPU use, latency, launch times and memory of the whole app, each beside its target. For Linux.

xvfb-run -s "-screen 0 1366x768x24" python benchmarks/whole_app.py [--seconds 300] [--clip FILE]
"""

import argparse
import json
import os
import statistics
import subprocess
import sys
import time
from itertools import islice
from pathlib import Path
from tempfile import TemporaryDirectory

import av

from app.media.video import VideoReader
from core import cover
from resources import SAMPLE

GREENROOM = [sys.executable, "-m", "app"]
PROBE = [sys.executable, str(Path(__file__).with_name("app_probe.py"))]
PATIENCE = 300  # seconds for all that a probe does beside its timed part


def as_a_webcam_sends_it(clip: Path, size: tuple[int, int], folder: Path) -> Path:
    path = folder / f"{size[1]}p.avi"
    with VideoReader(clip) as reader, av.open(str(path), "w") as container:
        stream = container.add_stream("mjpeg", rate=30, options={"qmin": "3", "qmax": "3"})
        stream.cctx.width, stream.cctx.height, stream.cctx.pix_fmt = *size, "yuvj422p"
        for frame, _ in islice(reader, 300):
            container.mux(stream.encode(av.VideoFrame.from_ndarray(cover(frame, size), "bgr24")))
        container.mux(stream.encode())
    return path


def probe(scenario: str, source: Path, seconds: float = 0, **environment: str) -> dict[str, float]:
    command = [*PROBE, scenario, str(seconds), str(time.time()), "--source", str(source)]
    return json.loads(subprocess.check_output(command, env=os.environ | environment, timeout=seconds + PATIENCE))


def time_commands(*commands: str) -> dict[str, float]:
    def seconds(command: str) -> float:
        began = time.perf_counter()
        subprocess.run([*GREENROOM, *command.split()], check=True, capture_output=True)
        return time.perf_counter() - began

    with subprocess.Popen([*GREENROOM, "--source", "sample"]) as running:
        try:
            while b'"ready": true' not in subprocess.run([*GREENROOM, "status", "--json"], capture_output=True).stdout:
                time.sleep(0.5)
            return {command: statistics.median(seconds(command) for _ in range(5)) for command in commands}
        finally:
            running.terminate()


def show(what: str, figure: float, unit: str = "", most: float | None = None) -> None:
    verdict = "" if most is None else f"at most {most:<5g} {'met' if figure <= most else 'MISSED'}"
    print(f"{what:<52}{figure:>9.{2 if unit else 0}f} {unit:<4} {verdict}", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seconds", type=float, default=300, help="with the window shown")
    parser.add_argument("--clip", type=Path, default=SAMPLE)
    arguments = parser.parse_args()
    with TemporaryDirectory() as name:
        folder = Path(name)
        os.environ.update(dict.fromkeys(("XDG_CONFIG_HOME", "XDG_DATA_HOME"), name))
        os.environ["XDG_RUNTIME_DIR"] = name  # so that a running Greenroom is left alone
        hd, full_hd = (as_a_webcam_sends_it(arguments.clip, size, folder) for size in ((1280, 720), (1920, 1080)))

        os.environ["NUMBA_CACHE_DIR"] = str(folder / "kernels")
        first = probe("launch", hd)
        show("First launch ever, to the first composite", first["first composite"], "s", 20)
        show("  longest freeze of the window", first["longest freeze"], "s")
        show("  resident memory, at most", first["memory"], "MB")
        launches = [probe("launch", hd) for _ in range(3)]
        for event, most in (("window", 1), ("first composite", 2.5)):
            show(f"Launch to {event}", statistics.median(launch[event] for launch in launches), "s", most)
            show("  CPU time, all threads", statistics.median(launch[f"{event} cpu"] for launch in launches), "s")
        for command, seconds in time_commands("--help", "status --json", "toggle", "background blur").items():
            show(f"greenroom {command}", seconds, "s", 0.3)
        (folder / "greenroom" / "settings.json").unlink()

        steady = probe("steady", hd, arguments.seconds)
        show("720p MJPEG, window and output on: one core", steady["shown cpu"], "%", 20)
        for thread, work in (("capture", "decoding"), ("loop", "engine, output, preview"), ("MainThread", "painting")):
            show(f"  {work}", steady[f"shown {thread}"], "%")
        show(f"  frames dropped of {steady['shown frames']}", steady["shown dropped"], most=0)
        show("  arrival to output, 99th percentile", steady["shown latency"], "ms", 10)
        show("Window hidden, in a call: one core", steady["hidden cpu"], "%")
        show("  previews made", steady["hidden previews"], most=0)
        show("Camera released: one core", steady["released cpu"], "%", 1)
        show("  from a watcher to the first frame", steady["back"], "s", 1)

        (folder / "greenroom" / "settings.json").write_text('{"version": 1, "resolution": [1920, 1080]}')
        large = probe("shown", full_hd, min(arguments.seconds, 20))
        show("1080p: resident memory, at most", large["memory"], "MB", 450)
        show("  one core", large["shown cpu"], "%")


if __name__ == "__main__":
    main()
