"""The circle of Yu et al., figure 4: track the mixtures, cut the graph, update the mixtures."""

import numpy as np

from core.config import Config
from core.cut import cut, neighbour_difference
from core.evidence import Evidence
from core.grid import Grid
from core.holes import close_holes
from core.islands import Islands
from core.judge import judge
from core.memory import Memory
from core.partings import part_heads
from core.people import People
from core.room import Room
from core.scan import cells_between
from core.scgmm import LEAST_SAMPLES, Scgmm
from core.selection import select
from core.stopwatch import Stopwatch

_FIRST_PERSON, _FIRST_ROOM = 2.0, -1.0  # evidence beyond which cells teach new mixtures


class Circle:
    def __init__(self, config: Config, people: People, stopwatch: Stopwatch) -> None:
        self._config, self._people, self._lap = config, people, stopwatch.lap
        self.mixtures: Scgmm | None = None  # None makes the next run learn them anew

    def run(
        self,
        grid: Grid,
        cells: np.ndarray,
        samples: np.ndarray,
        evidence: Evidence,
        memory: Memory,
        room: Room,
        learn: bool,
        hurried: bool,
    ) -> tuple[np.ndarray, np.ndarray]:
        """The labels, and those of the `samples` (the features of `cells`) that are surely the people's.

        Without `learn` the mixtures are neither tracked nor updated. If `hurried`, they put off what can wait.
        """
        config, people = self._config, self._people
        # The mixtures learn only where evidence other than their own agrees with the cut, so mistakes do not breed.
        witness = evidence.independent(cells, room)
        for_person, for_room = witness > config.teach_person, witness < config.teach_room
        if self.mixtures is None:
            self.mixtures = self._learn(samples, witness, memory.alpha.take(cells) > 0.5)
        open_cells = cells_between(evidence.total, -float(config.open_limit), float(config.open_limit))
        open_samples, open_evidence = grid.samples(open_cells), evidence.total.take(open_cells)
        sigma = config.contrast * neighbour_difference(grid.colours) + 1

        for _ in range(config.rounds):
            if self.mixtures:
                if config.tracking and learn:
                    self.mixtures.track(samples)
                colour = config.colour_weight * self.mixtures.log_odds(open_samples)
                evidence.total.put(open_cells, open_evidence + colour.clip(-config.colour_limit, config.colour_limit))
                self._lap("mixtures")
                if config.judged:
                    odds = judge(open_cells, colour, grid, evidence, memory, room)
                    evidence.total.put(open_cells, config.judge_weight * odds + config.judge_bias)
                    part_heads(evidence, people.faces, grid.whole, memory, room)
                    self._lap("judge")

            labels = cut(evidence.total, grid.colours, config.smoothness, sigma, config.certain)
            self._lap("cut")
            islands = Islands(labels, people.box, memory.alpha, evidence.belief, room.evidence, evidence.kept)
            labels = select(islands, people, config)
            if config.hole and people.box:
                close_holes(labels, people.box, people.faces, config)
                labels.put(evidence.hidden, 0)
            self._lap("islands")

            shown = labels.take(cells).view(bool)
            person = samples.compress(shown & for_person, 1)
            if self.mixtures and learn:
                behind = samples.compress((~shown & for_room) | (witness < config.surely_room), 1)
                self.mixtures.update(person, behind, hurried)
            self._lap("mixtures")
        return labels, person

    def _learn(self, samples: np.ndarray, witness: np.ndarray, admitted: np.ndarray) -> Scgmm | None:
        admitted |= witness > _FIRST_PERSON
        person = samples.compress(admitted & (witness > self._config.teach_person), 1)
        room = samples.compress(~admitted & (witness < _FIRST_ROOM), 1)
        return Scgmm(person, room, self._config) if min(person.shape[1], room.shape[1]) >= LEAST_SAMPLES else None
