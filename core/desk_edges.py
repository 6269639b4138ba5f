"""Straight edges near the picture's bottom that run across the people and on past them, as a desk's does.

An edge behind them stops at their outline, and so does a stripe on their clothes.
"""

from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

import cv2
import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from core.grid import Grid
from core.networks import Face

CLEAR = 3  # cells from an edge at which it no longer mixes the two sides
_DEEPEST, _STEEPEST = 0.3, 0.1  # share of the picture's height, and slope
_STEP = 6  # cells between the columns that are searched
_EDGE, _NOISE = 10, 3  # what an edge needs: so many levels, and so many lower quartiles of all steps from row to row
_ROUGHLY, _ACROSS, _PAST = 0.5, 0.7, 0.6  # shares of a line with an edge: before the people (twice), and beside them
_SHORTEST, _THROUGHOUT = 0.4, 0.9  # shares of the picture's width. No body is as straight for as long as the second
_BESIDE, _LEAST_COLUMNS = 6, 3  # searched columns
_SHOULDERS = 1.5  # face sizes: a narrower body above the edge may be a neck above a collar
_SLIVER, _STRIPES = 10, 30  # cells: so little may go on weaker grounds, if no stripe as clear lies within so many


class DeskEdge(NamedTuple):
    rows: np.ndarray  # (W,) for each column; they may lie below the picture
    before: np.ndarray  # some columns in which the people are above it
    samples: np.ndarray  # and some that tell what is below it: beside the people, if it reaches there


class _Lines(NamedTuple):
    """N straight lines, and what each meets in the C searched columns."""

    slopes: np.ndarray  # (N,)
    rows: np.ndarray  # (N,) in the middle of the picture
    heights: np.ndarray  # (N, C) in each column
    steps: np.ndarray  # (N, C) the change of colour across the line where that is an edge, and otherwise 0
    before: np.ndarray  # (N, C) whether someone is shown just above


def desk_edges(grid: Grid, softened: np.ndarray, faces: list[Face]) -> Iterator[DeskEdge]:
    """From the top, since a desk has edges of its own further down.

    `softened` is the people's outline, whether or not the desk is inside it.
    """
    lines = _lines_across_people(grid, softened)
    on, before, columns = lines.steps > 0, lines.before, _lattice(grid.width)[0]
    people = before.sum(1)
    clarity, spans = (on & before).sum(1) / people, on.mean(1)
    likely = (clarity >= _ACROSS) & (spans >= _SHORTEST)
    if not likely.any():
        return

    near = cv2.dilate(before.view(np.uint8), np.ones((1, 2 * _BESIDE + 1), np.uint8)).view(bool)
    beside = near & ~before & (lines.heights < grid.height - 1)
    depths = grid.height - (lines.heights * before).sum(1) / people
    stripes = (depths > _SLIVER) & (depths < _STRIPES)
    sliver = (depths <= _SLIVER) & (clarity > clarity[stripes].max(initial=0))
    broad = (beside.sum(1) >= _LEAST_COLUMNS) & (people * _STEP >= _SHOULDERS * max(face.size for face in faces))
    passing = (beside.sum(1) < _LEAST_COLUMNS) | ((on & beside).sum(1) >= _PAST * beside.sum(1))
    likely &= passing & (sliver | (broad & (depths > _SLIVER)) | ((spans >= _THROUGHOUT) & beside.any(1)))
    strengths = (lines.steps * near).sum(1)

    while likely.any():
        highest = likely & (depths >= depths[likely].max() - CLEAR)
        best = int((strengths * highest).argmax())
        rows = lines.rows[best] + lines.slopes[best] * (np.arange(grid.width) - grid.width / 2)
        samples = beside[best] if beside[best].sum() >= _LEAST_COLUMNS else before[best]
        yield DeskEdge(rows, columns[before[best]], columns[samples])
        likely &= ~highest


def _lines_across_people(grid: Grid, softened: np.ndarray) -> _Lines:
    """Those on which a good part of the people has an edge: a Hough transform that leaves few, and often none."""
    rows, searched = round(_DEEPEST * grid.height), slice(_STEP // 2, None, _STEP)
    top, (columns, slopes, shifts) = grid.height - rows - 1, _lattice(grid.width)
    colours = grid.colours[:, top - 1 :, searched].astype(np.int16)
    steps = np.abs(colours[:, 2:] - colours[:, :-2]).max(0)  # (rows, C), from the row `top`
    steps *= steps > _EDGE / grid.boost + _NOISE * np.sort(steps[::4], None)[steps[::4].size // 4]
    shown = softened[top - CLEAR : -1 - CLEAR, searched] > 127

    crossed = _along((steps > 0) & shown, shifts).sum(1, np.uint8)
    slant, row = np.nonzero(crossed >= np.maximum(_ROUGHLY * shown.sum(1), _LEAST_COLUMNS))
    places = row[:, None] + shifts[slant]
    inside, cells = (places >= 0) & (places < rows), places.clip(0, rows - 1) * len(columns) + np.arange(len(columns))
    return _Lines(slopes[slant], top + row, top + places, steps.take(cells) * inside, shown.take(cells) & inside)


@cache
def _lattice(width: int) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The searched columns; so many slopes that any line is within half a cell of one; and their rows by column."""
    columns = np.arange(_STEP // 2, width, _STEP)
    slopes = np.linspace(-_STEEPEST, _STEEPEST, 2 * round(_STEEPEST * width / 2) + 1)
    return columns, slopes, np.rint(slopes[:, None] * (columns - width / 2)).astype(np.intp)


def _along(marks: np.ndarray, shifts: np.ndarray) -> np.ndarray:
    """From (rows, columns) to (slopes, columns, rows): what each line meets in each column."""
    (rows, columns), margin = marks.shape, int(shifts.max())
    padded = np.zeros((columns, rows + 2 * margin), bool)
    padded[:, margin : margin + rows] = marks.T
    return sliding_window_view(padded, rows, 1)[np.arange(columns), shifts + margin]
