"""The scout of `classic` mode: faces alone say where people are (section 4 of Yu et al.)."""

import numpy as np
from numpy.typing import ArrayLike

from core.config import Config
from core.grid import Box, Grid
from core.memory import Memory
from core.networks import Face, FaceDetector
from core.people import People
from core.room import Room

_PERIOD = 0.09  # seconds between detections
_SEARCH_TURN = 4  # every so many detections, one searches for faces that are not yet known
_SUSPECTED_SCORE, _LIKELY_SCORE = 0.5, 0.7
_CLOSE = 3.0  # face sizes
_DEFINITE = 6.0  # log-odds
_CORE = 1.0  # log-odds from which a cell is the person's at the start
# The usual figure, in face widths. Each row: the height below the face's middle, then how far to each side the
# person reaches surely, more likely than not, and possibly.
_FIGURE = np.array(
    [
        (-2.0, -1.0, -1.0, -0.9),
        (-1.35, -1.0, -0.5, 0.3),
        (-1.0, -0.1, 0.2, 0.7),
        (-0.85, 0.2, 0.42, 0.8),
        (-0.6, 0.44, 0.56, 0.9),
        (0.0, 0.45, 0.54, 0.9),
        (0.35, 0.33, 0.42, 0.85),
        (0.5, 0.35, 0.5, 1.0),
        (0.65, 0.48, 0.8, 1.3),
        (0.8, 0.75, 1.1, 1.6),
        (1.1, 0.95, 1.3, 1.9),
        (1.7, 1.1, 1.45, 2.1),
        (3.0, 0.85, 1.3, 2.6),
    ]
)


class FaceScout:
    strained = waiting = False  # the face detector is quick

    def __init__(self, config: Config, people: People) -> None:
        self._config, self._people = config, people
        self._detector = FaceDetector()
        self._turn, self._idle = 0, 0.0

    def start(self, grid: Grid, memory: Memory, room: Room) -> None:
        self._turn, self._idle = 0, 0.0
        self._mark(grid, memory, [face for box in _search_boxes(grid) for face in self._search(grid, box)])

    def recheck(self, grid: Grid, memory: Memory, room: Room) -> None:
        self._people.lose()
        memory.alpha[:] = 0
        self.start(grid, memory, room)

    def look(self, grid: Grid, memory: Memory, room: Room, seconds: float, pace: float, shaken: bool) -> None:
        """Find each known face again in turn, and now and then search for others."""
        self._idle += seconds
        known, boxes = sorted(self._people.faces), _search_boxes(grid)
        if self._idle < (_PERIOD if known else _PERIOD / 3):
            return
        self._turn, self._idle = self._turn + 1, 0.0
        searches = self._turn // _SEARCH_TURN if known else self._turn
        if known and self._turn % 2 and room.stirs(self._people.box):
            found = self._search(grid, boxes[self._turn // 2 % len(boxes)])
        elif known and self._turn % _SEARCH_TURN:
            found = self._detector.find_again(
                grid, known[(self._turn - searches) % len(known)], _CLOSE, _SUSPECTED_SCORE
            )
        else:
            found = self._search(grid, boxes[searches % len(boxes)])
        self._mark(grid, memory, found)

    def overview(self, grid: Grid) -> np.ndarray:
        """The known faces' log-odds for the whole grid."""
        return np.max([head_and_shoulders(face, grid, self._config) for face in self._people.faces], axis=0)

    def idle(self, grid: Grid, memory: Memory, room: Room, seconds: float) -> None:
        """A face that was found now would call for a cut, so coasting frames are left alone."""

    def _search(self, grid: Grid, box: Box) -> list[Face]:
        """With no network to doubt it, a false face would show the room. So a new one must pass two more looks."""
        faces = []
        for face in self._detector.find(grid, box, _SUSPECTED_SCORE):
            if any(face.is_at(other) for other in self._people.faces):
                faces.append(face)
            elif likely := self._detector.find_again(grid, face, _CLOSE, _LIKELY_SCORE):
                faces += likely if self._detector.confirms(grid, face) else []
        return faces

    def _mark(self, grid: Grid, memory: Memory, found: list[Face]) -> None:
        people = self._people
        before = len(people.faces) if people.box else 0
        if not people.meet(found):
            return
        arrived = len(people.faces) > before
        if arrived or self._config.anchored:
            log_odds = self.overview(grid)
            if arrived:
                memory.forget_votes()
                people.admit(log_odds > _CORE, memory)
            memory.vote(grid.whole, log_odds, 1.0)


def _search_boxes(grid: Grid) -> list[Box]:
    """The whole picture, then squares along it in which smaller faces can be seen."""
    long, short = max(grid.width, grid.height), min(grid.width, grid.height)
    squares = [Box.centred(grid.width * t, grid.height * t, short, short).moved_into(grid.whole) for t in (0.5, 0, 1)]
    return [Box.centred(grid.width / 2, grid.height / 2, long, long), *dict.fromkeys(squares)]


def head_and_shoulders(face: Face, grid: Grid, config: Config) -> np.ndarray:
    """Figure 5b as log-odds: the face and the chest below it are the person, beside and above the head is the room."""
    across = np.abs(np.arange(grid.width, dtype=np.float32) - np.float32(face.x)) / np.float32(face.size)
    down = (np.arange(grid.height) - face.y) / face.size

    def by_row(heights: ArrayLike, values: ArrayLike) -> np.ndarray:
        return np.interp(down, np.asarray(heights), np.asarray(values)).astype(np.float32)[:, None]

    heights, *widths = _FIGURE.T
    surely, likely, possibly = (by_row(heights, width) for width in widths)
    person = by_row((0.5, 0.9), (_DEFINITE, config.body_vote)) * ((surely - across) * 8).clip(0, 1)
    room = by_row((0, 0.8), (_DEFINITE, config.far_vote)) * ((across - possibly) * 1.5).clip(0, 1)
    return np.maximum(person, np.float32(config.likely_vote) * ((likely - across) * 8).clip(0, 1)) - room
