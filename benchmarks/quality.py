"""Matte quality and CPU time on a folder of clips with true mattes.

python benchmarks/quality.py FOLDER [--table modes|stages|tracking|colours] [--speed-up N] [--by-clip]

Each clip NAME.EXT needs NAME.matte.EXT beside it, with the same frames and size, in which white is the person.
"""

import argparse
import time
from dataclasses import replace
from itertools import islice
from pathlib import Path

import cv2
import numpy as np

from app.media.video import VideoReader
from core import Config, Engine, warm_up
from core.config import AUTO, CLASSIC, PAPER

NAIVE = {"track_prior": 0.0, "weight_prior": 0.0, "space_prior": 0.0, "widening": 1.0, "track_iterations": 1}
TABLES: dict[str, dict[str, Config]] = {
    "modes": {"auto": AUTO, "classic": CLASSIC},
    "stages": {
        "auto": AUTO,
        "no mixtures": replace(AUTO, colour_weight=0.0),
        "no cut": replace(AUTO, smoothness=0.0),
        "no room memory": replace(AUTO, room_trust=0.0),
        "no judge": replace(AUTO, judged=False, room_judged=0.0),
        "no coasting": replace(AUTO, longest_coast=0.0),
        "classic": CLASSIC,
        "classic, no mixtures": replace(CLASSIC, colour_weight=0.0),
        "classic, no cut": replace(CLASSIC, smoothness=0.0),
        "classic, no room memory": replace(CLASSIC, room_trust=0.0),
        "paper": PAPER,
    },
    "tracking": {
        "paper, no tracking": replace(PAPER, tracking=False),
        "paper, naive tracking": replace(PAPER, **NAIVE),
        "paper, MAP tracking": PAPER,
        "paper, 2 rounds": replace(PAPER, rounds=2),
        "classic, no tracking": replace(CLASSIC, tracking=False),
        "classic": CLASSIC,
    },
    "colours": {
        f"{name}, {update}": replace(config, update=update)
        for name, config in (("paper", PAPER), ("classic", CLASSIC), ("auto", AUTO))
        for update in ("constrained", "full", "adaptive")
    },
}
COLUMNS = ("error", "flicker", "leak", "lost", "worst leak", "IoU", "CPU ms")


class Score:
    """One engine's run through one clip. Areas are in percent of the frame."""

    def __init__(self, config: Config) -> None:
        self._engine = Engine(config=config)
        self._rows: list[list[float]] = []
        self._last_wrong: np.ndarray | None = None

    def add(self, frame: np.ndarray, seconds: float, truth: np.ndarray, far: np.ndarray, deep: np.ndarray) -> None:
        began = time.process_time()
        result = self._engine.process(frame, seconds)
        spent = time.process_time() - began
        wrong = cv2.subtract(result.matte, truth, dtype=cv2.CV_16S)
        change = 0 if self._last_wrong is None else cv2.norm(wrong, self._last_wrong, cv2.NORM_L1)
        self._last_wrong, shown, person = wrong, result.matte > 127, truth > 127
        counts = map(np.count_nonzero, (shown & far, deep & ~shown, shown & person, shown | person))
        areas = (cv2.norm(wrong, cv2.NORM_L1) / 255, change / 255, *counts)
        self._rows.append([*(100 * area / truth.size for area in areas), 1000 * spent])

    def figures(self) -> list[float]:
        error, flicker, leak, lost, overlap, union, milliseconds = np.mean(self._rows, axis=0)
        worst = max(row[2] for row in self._rows)
        return [error, flicker, leak, lost, worst, 100 * overlap / union if union else 100, milliseconds]


def score_clip(clip: Path, mattes: Path, configs: dict[str, Config], speed_up: int) -> list[list[float]]:
    scores = [Score(config) for config in configs.values()]
    with VideoReader(clip) as frames, VideoReader(mattes) as truths:
        for (frame, seconds), (matte, _) in islice(zip(frames, truths, strict=True), 0, None, speed_up):
            truth = cv2.cvtColor(matte, cv2.COLOR_BGR2GRAY)
            margin = np.ones((2 * (len(truth) // 60) + 1,) * 2, np.uint8)
            far, deep = cv2.dilate(truth, margin) <= 127, cv2.erode(truth, margin) > 127
            for score in scores:
                score.add(frame, seconds / speed_up, truth, far, deep)
    return [score.figures() for score in scores]


def show(title: str, names: list[str], rows: np.ndarray) -> None:
    print(f"\n| {title} | {' | '.join(COLUMNS)} |\n|{' --- |' * (len(COLUMNS) + 1)}")
    for name, row in zip(names, rows, strict=True):
        print(f"| {name} | {' | '.join(f'{value:.3f}' for value in row[:5])} | {row[5]:.1f} | {row[6]:.1f} |")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--table", choices=TABLES, default="modes")
    parser.add_argument("--speed-up", type=int, default=1, metavar="N", help="play every Nth frame, for faster motion")
    parser.add_argument("--by-clip", action="store_true", help="print each clip's table too")
    arguments = parser.parse_args()
    mattes = sorted(arguments.folder.glob("*.matte.*"))
    if not mattes:
        parser.error(f"{arguments.folder} holds no file named NAME.matte.EXT")
    cv2.setNumThreads(1)
    warm_up()
    configs, results = TABLES[arguments.table], []
    for path in mattes:
        clip = path.with_stem(Path(path.stem).stem)
        results.append(score_clip(clip, path, configs, arguments.speed_up))
        if arguments.by_clip:
            show(clip.name, list(configs), np.array(results[-1]))
    show(f"mean of {len(results)} clips", list(configs), np.mean(results, axis=0))


if __name__ == "__main__":
    main()
