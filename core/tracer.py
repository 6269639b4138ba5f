"""From each cut's labels to the edge that is composited, and from there to the frames that coast on it."""

import numpy as np

from core.config import Config
from core.edge import Edge, refine
from core.evidence import Evidence
from core.gaps import open_gaps
from core.grid import Grid
from core.hair import loosen_hair
from core.heads import as_rows
from core.light import exceeds, relit
from core.memory import Memory
from core.networks import Face
from core.outline import Outline
from core.room import Room
from core.touch_up import TouchUp

_COVERED = 12  # of the softened outline: the people and a cell round them
_JUMP = 0.1  # of the light, between two cuts


class Tracer:
    outline: Outline  # of the last cut
    shown: Edge  # of the last frame, touched up. It is no basis for the next: its new cells have no `alphas`

    def __init__(self, grid: Grid, config: Config, memory: Memory, room: Room, evidence: Evidence) -> None:
        self._config, self._memory, self._room, self._evidence = config, memory, room, evidence
        # As the last cut left them: the cells that the people cover, and `Edge.softened`.
        self.covered = self.softened = np.zeros((grid.height, grid.width), np.uint8)
        self._edge = Edge.like(self.softened, 0, grid)

    def relight(self, gain: np.ndarray) -> None:
        """Or the next edge would take a jump of the light for motion."""
        if exceeds(gain, _JUMP):
            self._edge = self._edge._replace(colours=relit(self._edge.colours, gain))

    def forget(self) -> None:
        """Or a new outline on a still picture would take its alpha from the frame before."""
        self._edge = self._edge._replace(alphas=self._edge.alphas[:0])

    def trace(self, grid: Grid, labels: np.ndarray, faces: list[Face]) -> None:
        """The matte also goes to the memory."""
        self.outline = Outline.of(labels, self._evidence.total, grid, self._room, self._config)
        if not len(self._edge.alphas):  # as when nobody was shown, which says nothing about this edge
            self._edge = Edge.blurred(self.outline, grid)
        self._refine(grid, faces, coasting=False)
        self._memory.remember_matte(labels, self.outline.band, self._edge.alphas)
        self.covered, self.softened = (self.outline.softened > _COVERED).view(np.uint8), self._edge.softened

    def coast(self, grid: Grid, faces: list[Face]) -> None:
        """Fit the edge to a frame that keeps the last cut, unless the band is still."""
        if self._memory.mean_likeness(self.outline.band) < self._config.still_likeness:
            self._refine(grid, faces, coasting=True)

    def _refine(self, grid: Grid, faces: list[Face], coasting: bool) -> None:
        hidden = self._evidence.hidden
        self.shown = self._edge = refine(grid, self.outline, self._edge, self._memory, self._config, coasting, hidden)
        if faces:
            touch_up, heads = TouchUp.of(self._edge), as_rows(faces)
            loosen_hair(touch_up, self.outline, heads, grid)
            if self._config.person_network:
                open_gaps(touch_up, self.outline.softened, self._evidence.kept, heads, grid, self._memory, self._room)
            self.shown = self._edge._replace(softened=touch_up.softened, fits=touch_up.fits[: touch_up.used[0]])
