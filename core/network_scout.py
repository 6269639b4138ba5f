"""The scout of `auto` mode: it decides which network runs when, and on which part of the picture."""

from itertools import product
from typing import NamedTuple

import numpy as np

from core import crops
from core.admission import Admission
from core.config import Config
from core.exposure import backlight_lift
from core.grid import Box, Grid
from core.head_rules import spare_hats
from core.memory import Memory
from core.networks import BRISK, FINE, QUICK, SURVEY, Variant
from core.partings import Parting, heed_close_up, hold_gaps, partings
from core.people import People
from core.room import Room
from core.voters import COSTS, Voters


class _Look(NamedTuple):
    variant: Variant
    crop: str  # "tight" or "portrait"
    padded: bool = True


# Crops, networks and mirroring alternate, so that their mistakes average out. The length is odd for the mirroring.
# Padding finds low shoulders, but draws a pale tie or strap out into what looks like a gap.
_MAIN, _BARE, _CLOSE = _Look(FINE, "tight"), _Look(FINE, "tight", padded=False), _Look(FINE, "portrait")
_SECOND, _SECOND_CLOSE = _Look(QUICK, "tight"), _Look(QUICK, "portrait")
_ROTA: tuple[_Look | str, ...] = (
    *(_BARE, _SECOND_CLOSE, _MAIN, _SECOND, "survey"),
    *(_BARE, _CLOSE, _SECOND_CLOSE, _BARE, "faces", _SECOND),
)
_SPARE_LOOKS = (_SECOND, _SECOND_CLOSE)  # which give way to a close-up of two heads
_FIRST_LOOKS = (_CLOSE, _SECOND_CLOSE, _Look(FINE, "portrait", padded=False))
_LONGEST_BURST = 2
_LEISURE = 0.06  # seconds between frames, from which each has time for a network and for learning
_TIP = 14  # cells
_EMPTY_PERIOD = 0.1  # seconds between surveys of an empty room in which nothing stirs
_STIR_PERIOD = 0.5  # and of one in which something stirs away from the people
_CHORE_PERIOD = 1.0  # seconds
_SEEKING = 0.1  # seconds between the first searches for a face that is not known. Later ones are further apart
_INQUIRY_PERIOD = 0.2  # seconds between looks at islands that belong to nobody


class NetworkScout:
    def __init__(self, config: Config, people: People) -> None:
        self._config, self._people = config, people
        self._voters = Voters(config)
        self._admission = Admission(config, people, self._voters)
        self._turn = 0
        self._since_inquiry = self._since_survey = self._since_faces = self._coasted = 0.0  # seconds
        self._faceless = 0.0  # seconds for which people have been wholly in view without a known face
        self._sighted: list[np.ndarray] = []  # what a survey found; two jobs in one frame would be a stall
        self._stirred = False  # the next frame, which may well coast, owes a survey
        self._burst = 0  # cuts in a row that have run a network
        self.waiting = False  # a turn was put off to the next frame

    @property
    def strained(self) -> bool:
        """Whether the last look ran a network, so that learning had better wait. It never waits for long."""
        return self._burst > 0

    def start(self, grid: Grid, memory: Memory, room: Room) -> None:
        self._turn = 0
        self._admit(grid, memory, room, most=4)
        self._look_hard(grid, memory, room)

    def recheck(self, grid: Grid, memory: Memory, room: Room) -> None:
        self._admit(grid, memory, room, most=1)
        if box := self._people.box:
            log_odds = self._voters.vote(FINE, grid, memory, crops.loose(box, grid.whole, self._config))
            if log_odds.max() < 0:  # or a scrap of changed room could inherit their place
                self._people.lose()
        self._voters.credit, self._burst = 0.0, 0

    def overview(self, grid: Grid) -> np.ndarray:
        """Log-odds for the whole grid, which are not counted. If they miss the known faces, they rule out nothing."""
        log_odds = self._voters.ask(SURVEY, grid, grid.whole, mirrored=False)
        sees_someone = any(log_odds[int(face.y), int(face.x)] > 0 for face in self._people.faces)
        return log_odds if sees_someone else np.full_like(log_odds, self._config.vote_limit)

    def idle(self, grid: Grid, memory: Memory, room: Room, seconds: float) -> None:
        """A coasting frame has time to spare, so the networks run there when they can."""
        self._coasted += seconds
        self.waiting = False
        self._earn(seconds, 0.0)
        if (box := self._people.box) and self._stirred:
            self._survey(grid, memory, room, most=1)
        elif box and self._voters.credit > 0:
            self._take_turn(grid, memory, room, box, FINE)

    def look(self, grid: Grid, memory: Memory, room: Room, seconds: float, pace: float, shaken: bool) -> None:
        """Run at most one job for a frame that is cut, `seconds` after the last such frame.

        `pace` runs from 0 at rest to 1 in fast motion. A turn waits for one frame if the mixtures and the room are
        owed a lesson, or if time has gone into following a `shaken` camera.
        """
        people, box, admission = self._people, self._people.box, self._admission
        coasted, self._coasted = self._coasted, 0.0
        self._since_inquiry += seconds
        self._since_survey += seconds
        self._since_faces += seconds
        in_view = box is not None and box.left > 0 and box.right < grid.width
        self._faceless = self._faceless + seconds if in_view and not people.faces else 0.0
        self._earn(seconds - coasted, pace)
        credit, hurried = self._voters.credit, seconds - coasted < _LEISURE
        waited, self.waiting = self.waiting, False
        if box is None:
            if self._since_survey >= _EMPTY_PERIOD or room.stirs(box):
                self._turn += 1
                self._admit(grid, memory, room, most=1)
                if people.box and not room.support.any():
                    self._look_hard(grid, memory, room)
        elif self._sighted:
            admission.examine(grid, memory, room, self._sighted.pop())
        elif self._since_inquiry >= _INQUIRY_PERIOD and people.unexplained is not None:
            self._since_inquiry = 0.0
            admission.examine(grid, memory, room, people.unexplained)
        elif self._stirred:
            self._survey(grid, memory, room, most=1)
        elif credit > 0 and (pace > 0 or not coasted):
            self.waiting = self._burst >= _LONGEST_BURST or (shaken and not waited)
            if not self.waiting:
                self._skip_chore()
                self._take_turn(grid, memory, room, box, BRISK if hurried else FINE)
        self._stirred = box is not None and self._since_survey >= _STIR_PERIOD and room.stirs(box)
        ran = box is not None and self._voters.credit < credit
        self._burst = self._burst + 1 if ran and hurried and self._burst <= _LONGEST_BURST else 0

    def _look_hard(self, grid: Grid, memory: Memory, room: Room) -> None:
        """At people behind whom no room is known: a still picture gets no second chance."""
        if box := self._people.box:
            self._find_faces(grid, memory, box)
            for person, (turn, look) in product(range(len(self._people.faces) or 1), enumerate(_FIRST_LOOKS)):
                self._turn = person
                self._poll(look, grid, memory, room, box, mirrored=turn % 2 == 0, settled=False)
            self._turn = 0
            for parting in partings(self._people.faces, grid.whole):
                self._look_between(FINE, parting, grid, memory, mirrored=False)
        self._voters.credit, self._since_inquiry, self._burst = 0.0, 0.0, 0

    def _earn(self, seconds: float, pace: float) -> None:
        config, voters = self._config, self._voters
        budget = config.resting_budget + pace * (config.moving_budget - config.resting_budget)
        voters.credit = min(max(voters.credit, -COSTS[FINE]) + budget * seconds * 30, COSTS[FINE])

    def _skip_chore(self) -> None:
        """Surveys and faces take longest and do least for a moving outline, so a cut leaves out recent ones."""
        job = _ROTA[self._turn % len(_ROTA)]
        if not isinstance(job, _Look):
            self._turn += (self._since_survey if job == "survey" else self._since_faces) < _CHORE_PERIOD

    def _take_turn(self, grid: Grid, memory: Memory, room: Room, box: Box, fine: Variant) -> None:
        if self._faceless and self._since_faces > _SEEKING + self._faceless / 2:
            self._find_faces(grid, memory, crops.crowned(box, memory.alpha))
            return
        job, mirrored = _ROTA[self._turn % len(_ROTA)], self._turn % 2 == 1
        self._turn += 1
        if job in _SPARE_LOOKS and (close := partings(self._people.faces, grid.whole)):
            self._look_between(fine, close[self._turn // len(_ROTA) % len(close)], grid, memory, mirrored)
        elif isinstance(job, _Look):
            self._poll(job._replace(variant=fine) if job.variant is FINE else job, grid, memory, room, box, mirrored)
        elif job == "survey":
            self._survey(grid, memory, room, most=1)
        else:
            self._find_faces(grid, memory, box)

    def _poll(
        self, look: _Look, grid: Grid, memory: Memory, room: Room, box: Box, mirrored: bool, settled: bool = True
    ) -> None:
        config, faces = self._config, sorted(self._people.faces)
        crown = min((round(face.y - config.head_room * face.size) for face in faces), default=box.top)
        box = box._replace(top=max(min(box.top, crown), 0))
        if look.crop == "tight":
            crop = crops.tight(box, grid.whole, config)
        else:  # of each person in turn
            crop = crops.portrait(box, grid.whole, faces[self._turn % len(faces)].x if faces else box.centre[0], config)
        log_odds = self._voters.ask(look.variant, grid, crop, mirrored, look.padded, backlight_lift(grid, memory.alpha))
        if settled:  # before the first cut, what is shown is one network's guess
            spare_hats(log_odds, crop, faces, memory, room, config.hat_vote)
        hold_gaps(log_odds, crop, faces, grid, memory)
        self._voters.count(look.variant, log_odds, memory, crop)
        if look.crop == "portrait" and len(faces) == 1:
            self._vote_beyond(memory, log_odds, crop, box.grown(_TIP, grid.whole))

    def _look_between(self, variant: Variant, parting: Parting, grid: Grid, memory: Memory, mirrored: bool) -> None:
        """A close-up's borders cut through the people, so only its middle votes."""
        crop = crops.close_up(parting, grid.whole)
        log_odds, between = self._voters.ask(variant, grid, crop, mirrored), parting.between.grown(0, crop)
        odds = log_odds[between.cells_in(crop)]
        heed_close_up(odds, between, self._people.faces, grid, memory, self._config.parting_vote)

    def _vote_beyond(self, memory: Memory, log_odds: np.ndarray, crop: Box, box: Box) -> None:
        """Furniture that has joined the person widens the tight crop, which then goes on showing it to the networks.

        So a row that the portrait sees end in the room counts against all of the box beyond it. So does a mere strip
        along the picture's bottom, from where the tip of a shoulder would have ended.
        """
        sides = (crop._replace(left=box.left, right=crop.left), crop._replace(left=crop.right, right=box.right))
        for side, end, far in zip(sides, (0, -1), (slice(-_TIP), slice(_TIP, None)), strict=True):
            if side.width > 0:
                beyond = np.repeat(log_odds[:, [end]], side.width, 1)
                beyond[-_TIP:, far] = log_odds[-_TIP:, end].min()
                memory.vote(side, beyond, self._config.beyond_vote, only_against=True)

    def _survey(self, grid: Grid, memory: Memory, room: Room, most: int) -> None:
        self._since_survey, self._stirred = 0.0, False
        self._sighted = self._admission.survey(grid, memory, room, self._turn % 2 == 1, most)

    def _admit(self, grid: Grid, memory: Memory, room: Room, most: int) -> None:
        self._survey(grid, memory, room, most)
        while self._sighted:
            self._admission.examine(grid, memory, room, self._sighted.pop(0))

    def _find_faces(self, grid: Grid, memory: Memory, box: Box) -> None:
        self._since_faces = 0.0
        side = max(box.width, 0.6 * box.height, 40)
        faces = self._voters.faces_at(grid, box, side)
        self._people.meet([face for face in faces if memory.alpha[int(face.y), int(face.x)] > 0.5])
