"""The connected parts of a cut, each with the evidence summed over it."""

import cv2
import numpy as np

from core.compiled import kernel, zeroed
from core.grid import Box

_ARM_REACH = 30  # cells beside the body in which a hand may rise into the picture
_WRIST = 6  # cells between a hand and the body, where the cut has missed the wrist


class Islands:
    """Each array has one value for each island. Island 0 is the room, and its sums are zero.

    Cells that a Keep stroke claims count in `kept` alone: they say nothing about whether an island is a person.
    """

    def __init__(
        self,
        labels: np.ndarray,
        last_box: Box | None,
        alpha: np.ndarray,
        belief: np.ndarray,
        novelty: np.ndarray,
        kept: np.ndarray,
    ) -> None:
        """`last_box` was round the people. The other maps are those that the sums below are taken over."""
        self.labels = labels
        self._box = box = Box.around(labels) or Box(0, 0, 1, 1)
        count, names = cv2.connectedComponents(labels[box.cells])
        self._names: np.ndarray = names
        first, last = (last_box or box).left - _ARM_REACH, (last_box or box).right + _ARM_REACH
        sums = _sum(names, count, box.top, box.left, first, last, alpha, belief, novelty, kept)
        self.area: list[float] = sums[0].tolist()
        self.carried: list[float] = sums[1].tolist()  # the last frame's matte
        self.belief: list[float] = sums[2].tolist()  # the scout's log-odds
        self.novelty: list[float] = sums[3].tolist()  # the room's log-odds
        self.kept: list[float] = sums[4].tolist()
        self.near: list[float] = sums[5].tolist()  # rows beside the last matte, or rising from below within reach

    def __len__(self) -> int:
        return len(self.area)

    def backing(self, name: int) -> float:
        return self.belief[name] + self.novelty[name]

    def at(self, x: float, y: float) -> int:
        row, column = int(y) - self._box.top, int(x) - self._box.left
        return int(self._names[row, column]) if 0 <= row < self._box.height and 0 <= column < self._box.width else 0

    def mask(self, chosen: set[int]) -> np.ndarray:
        """A boolean map of some islands."""
        table, mask = np.zeros(len(self), bool), np.zeros(self.labels.shape, bool)
        table[list(chosen)] = True
        mask[self._box.cells] = table.take(self._names)
        return mask


@kernel
def _sum(
    names: np.ndarray,
    count: int,
    top: int,
    left: int,
    first: int,
    last: int,
    alpha: np.ndarray,
    belief: np.ndarray,
    novelty: np.ndarray,
    kept: np.ndarray,
) -> np.ndarray:
    sums = zeroed(np.empty((6, count)))
    height, width = alpha.shape
    for row in range(names.shape[0]):
        y, start, line = top + row, 0, names[row]
        while start < len(line):  # run by run, so that the sums vectorise
            name, end = line[start], start + 1
            while end < len(line) and line[np.uint64(end)] == name:
                end += 1
            if name:
                carried = believed = novel = claimed = np.float32(0)
                for x in range(np.uint64(left + start), np.uint64(left + end)):
                    own = np.float32(1) - np.float32(kept[y, x])
                    carried += own * alpha[y, x]
                    believed += own * belief[y, x]
                    novel += own * novelty[y, x]
                    claimed += np.float32(kept[y, x])
                sums[0, name] += end - start - claimed
                sums[1, name] += carried
                sums[2, name] += believed
                sums[3, name] += novel
                sums[4, name] += claimed
                beside = alpha[y, max(left + start - _WRIST, 0)] + alpha[y, min(left + end + _WRIST, width - 1)]
                rising = y == height - 1 and max(first, 1) <= left + start and left + end <= min(last, width - 1)
                sums[5, name] += rising or beside > 0.5 or carried > 0.5
            start = end
    return sums
