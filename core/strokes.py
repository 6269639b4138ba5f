"""A brush stroke, and the object that the user means by it."""

from dataclasses import dataclass

import cv2
import numpy as np

from core.grid import Box, Grid
from core.mixture import Learning, Mixture, fit
from core.networks import Face

COMPONENTS, LEARNING = 8, Learning(space=0.1, colour=60.0, weights=20.0, noise=(6.0, 40.0))  # of an object's mixture
_GROWTH = 0.15  # share of the grid's height over which a stroke spreads to the rest of its object
_COMMON = 0.15  # share of cells
_MOSTLY, _LARGEST = 0.6, 0.2  # of a stroke must lie on a plain thing, which may cover this share of the picture


@dataclass(frozen=True)
class Stroke:
    """A line over the unmirrored frame. `points` are (x, y) in [0, 1]; `radius` is a share of the frame's height."""

    keep: bool
    points: tuple[tuple[float, float], ...]
    radius: float = 0.02


def object_under(stroke: Stroke, grid: Grid, faces: list[Face]) -> np.ndarray:
    """The flat indices of the stroke's middle, and of what is joined to it in the same colours."""
    painted = _middle(stroke, grid)
    if not painted.any():
        return np.flatnonzero(painted)
    distance = cv2.distanceTransform(1 - painted, cv2.DIST_L2, 3)
    reach = distance < _GROWTH * grid.height
    if not stroke.keep:  # dark hair often has a dark chair's colour
        rows, columns = np.ogrid[: grid.height, : grid.width]
        for face in faces:
            reach &= np.hypot(columns - face.x, rows - face.y + 0.2 * face.size) > 0.8 * face.size
    colours = fit(grid.samples(np.flatnonzero(painted)), COMPONENTS, LEARNING, 2).supported(0.05)
    # A colour that is common at the reach's rim may be the wall's.
    rim = grid.samples(np.flatnonzero(reach & (distance > _GROWTH * grid.height - 2)))
    counts = np.array([colours.select(slice(k, k + 1)).knows_colours(rim).sum() for k in range(len(colours))])
    common = counts > _COMMON * rim.shape[1]
    brushed = reach & (distance <= stroke.radius * grid.height / 2)
    alike = (painted > 0) | _in_colours(colours, grid, brushed)
    if not common.all():
        alike |= _in_colours(colours.select(np.flatnonzero(~common)), grid, reach)
    if stroke.keep and colours.weights[common].sum() > _MOSTLY:  # a hidden chair could spread over like clothes
        plain = _joined(_in_colours(colours.select(np.flatnonzero(common)), grid, np.ones_like(reach)), painted)
        if _is_a_thing(plain, grid.whole):
            alike |= plain
    return np.flatnonzero(_joined(alike, painted))


def _middle(stroke: Stroke, grid: Grid) -> np.ndarray:
    painted = np.zeros((grid.height, grid.width), np.uint8)
    if stroke.points:
        points = (np.clip(stroke.points, -1, 2) * (grid.width, grid.height)).astype(np.int32)
        cv2.polylines(painted, [np.vstack((points, points[-1:]))], False, 1, max(1, round(stroke.radius * grid.height)))
    return painted


def _in_colours(colours: Mixture, grid: Grid, cells: np.ndarray) -> np.ndarray:
    """Which cells of a boolean mask have those colours."""
    alike = np.zeros_like(cells)
    alike[cells] = colours.knows_colours(grid.samples(np.flatnonzero(cells)))
    return alike


def _joined(cells: np.ndarray, painted: np.ndarray) -> np.ndarray:
    """The parts of a boolean mask that the paint touches."""
    _, names = cv2.connectedComponents(cells.view(np.uint8), connectivity=4)
    return cells & np.isin(names, names[painted > 0])


def _is_a_thing(cells: np.ndarray, whole: Box) -> bool:
    """A wall runs out of the picture at the top or a side, or at least fills much of it."""
    box = Box.around(cells.view(np.uint8))
    return bool(box and box.top and box.left and box.right < whole.right and cells.mean() < _LARGEST)
