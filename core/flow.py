"""Roughly how each cell moved between two frames."""

import math

import cv2
import numpy as np

from core.compiled import kernel, zeroed
from core.grid import Grid

f32 = np.float32
_COMMON = 0.4  # share of cells that must have gone half as far as their mean
_EDGE = 8  # levels a block
_STAYED = 0.3  # an edge has stayed if it shifted by less than this share of the flow
_ENOUGH = 0.4  # share of the edges that must have. Shadows and leading arms move many of the rest
_LONGEST = 2.0  # cells beyond which an edge's change says no more of how far it went


class Flow:
    def __init__(self, grid: Grid) -> None:
        self._estimator = cv2.DISOpticalFlow.create(cv2.DISOPTICAL_FLOW_PRESET_ULTRAFAST)
        self._last = self._now = _half_green(grid)
        # For each block of 2x2 cells, the (x, y) in blocks to where it was in the last frame.
        self.backward = np.zeros((*self._last.shape, 2), np.float32)

    def update(self, grid: Grid, gain: float) -> None:
        self._last, self._now = cv2.convertScaleAbs(self._now, alpha=gain), _half_green(grid)
        self.backward = self._estimator.calc(self._now, self._last, None)  # type: ignore[call-overload]

    def mean(self, samples: np.ndarray) -> np.ndarray:
        """The mean (x, y) by which some samples' cells moved, or none if only a few did, as beside a passer-by."""
        return _mean(self.backward, samples)

    def mean_speed(self, cells: np.ndarray) -> float:
        """How far some cells, given by flat index, moved on average."""
        return _mean_speed(self.backward, cells)

    def typical_speed(self, covered: np.ndarray) -> float:
        """How far the uncovered cells moved, as a median: more than nothing only if the camera moved.

        The flow spreads a person's motion over a plain wall, so it is nothing too if the room's edges have stayed.
        """
        speed = _typical_speed(self.backward, covered)
        return 0.0 if not speed or self.edges_stayed(covered, speed) else speed

    def edges_stayed(self, covered: np.ndarray, speed: float) -> bool:
        """Whether many of the uncovered edges have moved by far less than `speed` cells."""
        return _edges_stayed(self.backward, covered, self._now, self._last, _STAYED * min(speed, _LONGEST) / 2)

    def typical_step(self, covered: np.ndarray) -> np.ndarray:
        """The median (x, y), in blocks, from the uncovered cells to where they were. There must be some."""
        steps = np.sort(self.backward[4::8, 4::8][covered[8::16, 8::16] == 0], 0)
        return steps[len(steps) // 2]


def _half_green(grid: Grid) -> np.ndarray:
    return cv2.resize(grid.colours[1], (grid.width // 2, grid.height // 2))


@kernel
def _mean(flow: np.ndarray, samples: np.ndarray) -> np.ndarray:
    motion = zeroed(np.empty(2))
    for n in range(samples.shape[1]):
        for axis in range(2):
            motion[axis] -= 2 * flow[int(samples[1, n]) // 2, int(samples[0, n]) // 2, axis] / samples.shape[1]
    sharing, square = 0, motion[0] ** 2 + motion[1] ** 2
    for n in range(samples.shape[1]):
        y, x = int(samples[1, n]) // 2, int(samples[0, n]) // 2
        sharing += -2 * (flow[y, x, 0] * motion[0] + flow[y, x, 1] * motion[1]) > square / 2
    if sharing < _COMMON * samples.shape[1]:
        motion[0] = motion[1] = 0
    return motion


@kernel
def _mean_speed(flow: np.ndarray, cells: np.ndarray) -> float:
    total, taken = 0.0, range(0, len(cells), 7)
    for n in taken:
        y, x = divmod(cells[n] // 2, flow.shape[1])
        total += 2 * math.sqrt(flow[y // 2, x, 0] ** 2 + flow[y // 2, x, 1] ** 2)
    return total / max(len(taken), 1)


@kernel
def _typical_speed(flow: np.ndarray, covered: np.ndarray) -> float:
    counts, total = zeroed(np.empty(200, np.int32)), 0  # of speeds, in twentieths of a cell
    for y in range(4, flow.shape[0], 8):
        for x in range(4, flow.shape[1], 8):
            if not covered[2 * y, 2 * x]:
                counts[min(int(40 * math.sqrt(flow[y, x, 0] ** 2 + flow[y, x, 1] ** 2)), len(counts) - 1)] += 1
                total += 1
    median, seen = 0, counts[0]
    while 2 * seen < total:
        median += 1
        seen += counts[median]
    return median / 20


@kernel
def _edges_stayed(flow: np.ndarray, covered: np.ndarray, now: np.ndarray, last: np.ndarray, slight: float) -> bool:
    edges = stayed = 0
    for y in range(1, len(now) - 1, 3):
        for x in range(1, now.shape[1] - 1, 3):
            # The slope along the flow: an edge that runs with it would look the same either way.
            across, down = flow[y, x, 0], flow[y, x, 1]
            rise = across * (f32(now[y, x + 1]) - f32(now[y, x - 1])) + down * (f32(now[y + 1, x]) - f32(now[y - 1, x]))
            slope = abs(rise) / (2 * math.sqrt(across**2 + down**2) + 1e-6)
            row, column = min(max(y + int(down), 0), len(now) - 1), min(max(x + int(across), 0), now.shape[1] - 1)
            if slope > _EDGE and not (covered[2 * y, 2 * x] or covered[2 * row, 2 * column]):
                edges += 1
                stayed += bool(abs(f32(now[y, x]) - f32(last[y, x])) < slight * slope)
    return stayed > _ENOUGH * edges
