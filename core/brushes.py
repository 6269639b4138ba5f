"""The objects of Keep and Hide strokes. Each has a small mixture, which is then tracked like the person's."""

import math

import cv2
import numpy as np

from core.grid import Grid
from core.mixture import SPATIAL, Mixture, adapt, fit
from core.networks import Face
from core.scgmm import Scgmm
from core.strokes import COMPONENTS, LEARNING, Stroke, object_under

_UNLIKE = 60  # colour levels
_RESTING, _DEFORMED = 0.05, 0.35  # mismatches up to which an object has not moved, and from which it has turned or bent
_TIGHT, _LOOSE, _STRIDE = 1, 6, 14  # cells round its first outline: for its claim, if deformed, and for the search
_SLACK = 2.5  # nats below the object's least likely cells that still belong to it
_SPECK = np.ones((5, 5), np.uint8)  # gaps in an object that are closed
_BENEFIT = 3.0  # nats by which the user's word outweighs the mixture of the other side


class Brushes:
    def __init__(self) -> None:
        self._objects: dict[Stroke, _Object | None] = {}

    def teach(self, strokes: tuple[Stroke, ...], grid: Grid, faces: list[Face]) -> bool:
        """Learn new strokes from this frame and forget undone ones. Says whether anything changed."""
        known = self._objects
        self._objects = {
            stroke: known[stroke] if stroke in known else _learn(stroke, grid, faces) for stroke in strokes
        }
        return self._objects.keys() != known.keys()

    def forget(self) -> None:
        """Drop the objects for good: their strokes would mean something else in another picture."""
        self._objects = dict.fromkeys(self._objects)

    def claims(self, grid: Grid, gain: np.ndarray, mixtures: Scgmm | None) -> list[tuple[bool, np.ndarray]]:
        """For each object, oldest first: whether it is kept, and the flat indices of its cells."""
        rivals = {True: mixtures.room, False: mixtures.person} if mixtures else {}
        objects = [(stroke.keep, found) for stroke, found in self._objects.items() if found]
        return [(keep, found.follow(grid, gain, rivals.get(keep))) for keep, found in objects]


class _Object:
    """A mixture that finds the object by colour, and its first picture, which keeps it from spreading to the room."""

    def __init__(self, samples: np.ndarray) -> None:
        self._mixture = fit(samples, COMPONENTS, LEARNING, 4).widened(2, 1)
        self._least = float(np.percentile(self._mixture.log_density(samples), 3)) - _SLACK
        self._cells, self._colours = samples[:SPATIAL].astype(int), samples[SPATIAL:].copy()
        self._first_centre, self._offset = self._centre(self._mixture), np.zeros(SPATIAL, int)

    def follow(self, grid: Grid, gain: np.ndarray, rival: Mixture | None) -> np.ndarray:
        """The flat indices of the object's cells in this frame."""
        self._mixture = mixture = self._mixture.relit(gain)
        self._colours *= gain[:, None]
        mismatch = self._mismatch(grid, self._offset)
        if mismatch > _RESTING:
            seen = grid.samples(self._find(grid, rival, _STRIDE, _SLACK))
            if seen.shape[1] > self._cells.shape[1] / 5:  # otherwise it is covered, and waits where it was
                moved = Mixture(mixture.weights, adapt(mixture, seen, LEARNING, 2).means, mixture.covariances)
                offset = (self._centre(moved) - self._first_centre).round().astype(int)
                if (after := self._mismatch(grid, offset)) < mismatch:  # and not just drawn to a neighbour's colour
                    self._mixture, self._offset, mismatch = moved, offset, after
        claim = np.zeros((grid.height, grid.width), np.uint8)
        claim.put(self._find(grid, rival, _LOOSE if mismatch > _DEFORMED else _TIGHT, 0.0), 1)
        return np.flatnonzero(cv2.morphologyEx(claim, cv2.MORPH_CLOSE, _SPECK).view(bool))

    def _find(self, grid: Grid, rival: Mixture | None, margin: int, slack: float) -> np.ndarray:
        """The cells within a margin of the first outline that the mixture explains better than its rival does."""
        outline = np.zeros((grid.height, grid.width), np.uint8)
        outline[self._placed(grid, self._offset)] = 1
        cells = np.flatnonzero(cv2.dilate(outline, np.ones((2 * margin + 1,) * 2, np.uint8)).view(bool))
        samples, least = grid.samples(cells), np.full(len(cells), self._least)
        if rival:  # both as densities of cells, the rival taken to cover a third of the picture
            odds_of_area = math.log(outline.size / 3 / self._cells.shape[1])
            least = np.maximum(least, rival.log_density(samples) + odds_of_area - _BENEFIT)
        return cells[self._mixture.log_density(samples) > least - slack]

    def _placed(self, grid: Grid, offset: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        x, y = self._cells + offset[:, None]
        return y.clip(0, grid.height - 1), x.clip(0, grid.width - 1)

    def _mismatch(self, grid: Grid, offset: np.ndarray) -> float:
        """From 0 to 1, how unlike its first picture the frame is there."""
        rows, columns = self._placed(grid, offset)
        return float((np.abs(grid.colours[:, rows, columns] - self._colours).max(0) / _UNLIKE).clip(0, 1).mean())

    @staticmethod
    def _centre(mixture: Mixture) -> np.ndarray:
        return mixture.weights @ mixture.means[:, :SPATIAL]


def _learn(stroke: Stroke, grid: Grid, faces: list[Face]) -> _Object | None:
    cells = object_under(stroke, grid, faces)
    return _Object(grid.samples(cells)) if len(cells) else None
