"""From a frame's grid to its edge: follow the scene, ask the scout, weigh the evidence, run the circle."""

import math

import numpy as np

from core.brushes import Brushes
from core.camera import Camera
from core.circle import Circle
from core.config import Config
from core.edge import Edge
from core.evidence import Evidence
from core.face_scout import FaceScout
from core.furniture import Furniture
from core.grid import PHASES, Box, Grid, lattice
from core.head_rules import keep_heads
from core.lamps import follow_lamps
from core.light import light_gain, sensor_noise
from core.memory import Memory
from core.network_scout import NetworkScout
from core.overgrowth import Overgrowth
from core.palette import Palette
from core.people import People
from core.room import Room
from core.settling import Settling
from core.shadows import Shadows
from core.stopwatch import Stopwatch
from core.strokes import Stroke
from core.tone import follow_tone
from core.tracer import Tracer
from core.trail import trail_cells

_SCENE_CUT = 0.55  # share of the picture that changed, from which the scene is a new one
_FRAME, _PAUSE = 1 / 30, 0.5  # seconds between two frames
_LESSON_PERIOD = 0.06  # seconds; the room changes slowly
_REACH = 40  # cells round the last frame's people; anyone beyond must be admitted by the scout
_NOWHERE = Box(0, 0, 0, 0)


class Segmenter:
    def __init__(self, config: Config, stopwatch: Stopwatch) -> None:
        self._config, self._lap = config, stopwatch.lap
        self.people = People()
        self.circle = Circle(config, self.people, stopwatch)
        self._scout = (NetworkScout if config.person_network else FaceScout)(config, self.people)
        self._brushes = Brushes()
        self._strokes: tuple[Stroke, ...] = ()
        self._last: Grid | None = None  # of the last frame that was cut
        self._count = 0
        self._started = False  # the last cut began a scene
        self._trailing = False  # the room seems to show inside the last outline
        self._since_cut = self._since_lesson = 0.0  # seconds
        self._upheaval = 0.0  # the share of the people that looks new
        self._motion = self._own_motion = 0.0  # cells between the last two cuts: of the people, and against the room

    @property
    def coasted(self) -> bool:
        """Whether the last frame kept the cut of an earlier one."""
        return self._since_cut > 0

    @property
    def _has_overview(self) -> bool:
        """Whether the scout can say where nobody is. Networks miss someone whose face is not yet in the picture."""
        return self._config.anchored and bool(self.people.faces)

    def segment(self, grid: Grid, seconds: float, strokes: tuple[Stroke, ...]) -> Edge:
        """`seconds` is the time since the last frame. One that is not cut still gets an edge that fits it."""
        self._since_cut += seconds
        if self._may_coast(grid) and strokes == self._strokes:
            self._lap("motion")
            self._scout.idle(grid, self._memory, self._room, seconds)
            self._lap("networks")
            self._tracer.coast(grid, self.people.faces)
            self._lap("edge")
            return self._tracer.shown
        seconds, self._since_cut, self._strokes = self._since_cut, 0.0, strokes
        self._cut(grid, seconds)
        if self._started and self._furniture.pending:  # a still picture has no next frame
            self._cut(grid, _FRAME)
        return self._tracer.shown

    def _cut(self, grid: Grid, seconds: float) -> None:
        labels = self._label(grid, seconds)
        while self._overgrown(grid, labels):
            labels = self._label(grid, _FRAME)
        self._tracer.trace(grid, labels, self.people.faces)
        self._lap("edge")

        if self._since_lesson > _LESSON_PERIOD and not self._scout.strained:
            self._since_lesson = 0.0
            motion = 0.0 if self.people.strangers.about else self._own_motion  # their flow spills over the user
            self._room.learn(grid, self._tracer.covered, self._evidence.belief, self._evidence.verdicts(), motion)
            if self._config.person_network:
                self._furniture.search(grid, self._tracer.outline, self._memory, self.people.faces)
        self._lap("room")

    def _overgrown(self, grid: Grid, labels: np.ndarray) -> bool:
        """Whether the scout has refuted a part of the labels, so that the frame must be cut again."""
        if self._started or not self._has_overview:
            return False
        overgrowth, memory, kept = self._overgrowth, self._memory, self._evidence.kept
        if not overgrowth.suspects(labels, kept, memory):
            return False
        return overgrowth.refute(labels, kept, self._scout.overview(grid), memory, self._room)

    def _may_coast(self, grid: Grid) -> bool:
        config, last = self._config, self._last
        if last is None or last.whole != grid.whole or self._furniture.pending:
            return False
        if self.people.box is None and self._room.stirs(None):  # someone may be coming in
            return False
        memory, softened = self._memory, self._tracer.outline.softened
        trail = trail_cells(grid, last, softened, self.people.faces, self._room, memory.noise, config)
        self._trailing = trail >= config.trail_cells
        calm = self._since_cut < config.longest_coast and self._motion < config.coast_motion and not self._trailing
        return calm and memory.drift(grid, last, softened) < config.drift_cells

    def _label(self, grid: Grid, seconds: float) -> np.ndarray:
        people, circle = self.people, self.circle
        cells = lattice(grid.width, grid.height, self._count % PHASES)
        samples, arrivals = grid.samples(cells), people.arrivals
        gain = self._follow(grid, cells, samples, seconds)
        self._started = gain is None
        if gain is None:
            gain, speed = np.ones(3, np.float32), math.inf
            self._start(grid)
        else:
            speed = self._ask_scout(grid, seconds)
        self._last, self._count, self._motion, self._own_motion = grid, self._count + 1, 0.0, 0.0
        self._since_lesson += seconds
        self._lap("networks")

        memory, room, evidence = self._memory, self._room, self._evidence
        if brushed := self._brushes.teach(self._strokes, grid, people.faces):
            self._tracer.forget()
        if brushed or people.box is None or people.arrivals != arrivals:
            circle.mixtures = None
        reach = people.box.grown(_REACH, grid.whole) if people.box else _NOWHERE
        calm = speed < self._config.calm_speed and (self._scout.strained or not self._trailing)
        evidence.gather(memory, room, self._tracer.softened, reach, speed, calm)
        if self._config.person_network:
            self._palette.follow(grid, memory, gain, seconds, busy=self._scout.strained or self._camera.measured)
            self._palette.reopen(grid, evidence, memory, room, people.faces, reach)
            self._palette.discount(grid, evidence, memory, room, people.faces, reach)
            self._furniture.follow(grid, gain, memory.noise, seconds)
            self._furniture.overrule(grid, evidence, memory, room, people.faces)
            keep_heads(evidence, people.faces, grid.whole)
        if circle.mixtures and people.strangers.about:
            passing = people.strangers.claim(grid, evidence.total, memory, room, circle.mixtures.person)
            evidence.claim(passing, False, room)
        for keep, claimed in self._brushes.claims(grid, gain, circle.mixtures):
            evidence.claim(claimed, keep, room)
        self._lap("evidence")
        if people.box is None:
            return np.zeros_like(self._tracer.covered)

        learn, hurried = not self._scout.strained, self._camera.measured and self._since_lesson > _LESSON_PERIOD
        labels, person = circle.run(grid, cells, samples, evidence, memory, room, learn, hurried)
        step = memory.flow.mean(person)
        self._motion, self._own_motion = math.hypot(*step), math.hypot(*(step - self._camera.step))
        if circle.mixtures:
            people.remember_looks(circle.mixtures.person, self._motion)
        return labels

    def _start(self, grid: Grid) -> None:
        """Begin anew, on the first frame or in a scene that has nothing in common with the last."""
        if self._last and self._last.whole != grid.whole:
            self._brushes.forget()
        self._memory, self._room = Memory(grid, self._config), Room(grid, self._config)
        self._evidence, self._furniture = Evidence((grid.height, grid.width), self._config), Furniture(grid)
        self._tracer = Tracer(grid, self._config, self._memory, self._room, self._evidence)
        self._camera, self._palette, self._settling = Camera(self._config.shake), Palette(), Settling(grid)
        self._overgrowth, self._shadows = Overgrowth(), Shadows()
        self.people.forget_scene()
        self._scout.start(grid, self._memory, self._room)

    def _follow(self, grid: Grid, cells: np.ndarray, samples: np.ndarray, seconds: float) -> np.ndarray | None:
        """Bring all that is remembered up to this frame. Returns the change of light, or None in a new scene."""
        if self._last is None or self._last.whole != grid.whole or self._settling.has_cleared(grid, seconds):
            return None
        before = self._last.samples(cells)
        gain = light_gain(samples, before)
        noise = sensor_noise(samples, before, gain)
        self._memory.carry(grid, self._last, self._tracer.outline.softened, gain, noise, seconds)
        covered = self._tracer.covered
        renewal, self._upheaval = self._memory.changed_shares(cells, covered)
        if renewal > _SCENE_CUT:
            return None
        shake = self._memory.flow.typical_speed(covered)
        self.people.follow(self._memory, seconds, shake / grid.width * (1 - self._room.trust))
        if self.circle.mixtures:
            self.circle.mixtures.relight(gain)
        self._tracer.relight(gain)
        self._lap("motion")
        matrix = self._camera.follow(grid, self._room, self._memory.flow, covered, gain, shake, self._scout.waiting)
        if matrix is not None:
            self._room.move(matrix)
            self._furniture.move(matrix, grid)
        follow_tone(grid, self._room, covered, gain, noise)
        self._room.compare(grid, gain, noise)
        self._shadows.follow(grid, self._room, self._memory, seconds)
        if self._has_overview:
            follow_lamps(grid, self._room, self._memory, covered, self._scout.overview)
        self._room.weigh(covered, shake)
        self._lap("room")
        return gain

    def _ask_scout(self, grid: Grid, seconds: float) -> float:
        """Returns the outline's speed, in cells a thirtieth of a second."""
        config = self._config
        if self._upheaval > config.upheaval or seconds > _PAUSE:
            self._memory.forget_votes()  # the people may have jumped or gone, and their old outline would show the room
            self._scout.recheck(grid, self._memory, self._room)
            return math.inf
        speed = self._memory.flow.mean_speed(self._tracer.outline.band) / (30 * seconds)
        haste = (speed - config.resting_speed) / (config.full_speed - config.resting_speed)
        pace = 1.0 if self._trailing else min(max(haste, 0), 1)
        self._scout.look(grid, self._memory, self._room, seconds, pace, self._camera.measured)
        return speed
