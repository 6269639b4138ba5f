"""How `auto` mode finds figures in the picture, and decides which of them to show."""

import cv2
import numpy as np

from core import crops
from core.config import Config
from core.grid import Box, Grid
from core.memory import Memory
from core.networks import FINE, SURVEY, Face
from core.people import People
from core.room import NOVEL, Room
from core.voters import Voters

_LEAST_NEWCOMER = 150  # cells
_LEAST_ALONE = 600  # cells; a smaller figure with nobody beside it is a pet, a toy or a photograph
_LEAST_FACE, _PLAIN_FACE = 11, 20  # cells; one between the two may be a pet's, and gets a second look
_LEAST_FACELESS = 1200  # cells
_AGREEMENT = 0.7  # intersection over union of two opinions, for someone whose face is not seen
_GLIMPSE = 0.1  # share of a figure with a face, or of the returning user, that the network must recognise
_SURE, _BEYOND_DOUBT = 3.5, 6.0  # log-odds; a sofa can reach the first
_UNANIMOUS = 0.64  # share of the highest vote
_STRANGER_SCORE = 0.7
_MATCHED, _ABSORBED = -1.0, 0.5  # the room's evidence; cells that match it, for each one that is new


class Admission:
    def __init__(self, config: Config, people: People, voters: Voters) -> None:
        self._config, self._people, self._voters = config, people, voters

    def survey(self, grid: Grid, memory: Memory, room: Room, mirrored: bool, most: int) -> list[np.ndarray]:
        """Boolean masks of the largest figures that are not shown. The wide model is the safer judge of that."""
        seen = self._voters.vote(SURVEY, grid, memory, grid.whole, mirrored) > 0
        if self._people.box is None:  # the networks miss someone who is only half in the picture
            if self._people.ever_seen:  # until then, someone may have been missed and learnt as the room
                seen &= room.evidence > _MATCHED
            seen |= room.evidence > NOVEL
        else:
            seen &= cv2.dilate((memory.alpha > 0.5).view(np.uint8), np.ones((9, 9), np.uint8)) == 0
        if np.count_nonzero(seen) < _LEAST_NEWCOMER:
            return []
        _, names, stats, _ = cv2.connectedComponentsWithStats(seen.view(np.uint8))
        areas = stats[1:, cv2.CC_STAT_AREA]
        return [names == name + 1 for name in np.argsort(-areas)[:most] if areas[name] >= _LEAST_NEWCOMER]

    def examine(self, grid: Grid, memory: Memory, room: Room, cells: np.ndarray) -> None:
        """Decide whether a boolean mask is someone to show, someone far behind, or nobody."""
        people, box, indices = self._people, Box.around(cells.view(np.uint8)), np.flatnonzero(cells)
        assert box
        area, is_new = len(indices), bool(room.evidence.take(indices).mean() > NOVEL)
        faces = self._faces_of(grid, cells, box, is_new) if people.box or area >= _LEAST_ALONE else []
        at_side = box.left == 0 or box.right == grid.width
        at_border = at_side or box.bottom == grid.height
        entering = at_border and area >= _LEAST_ALONE
        if people.box is None and not (is_new and entering):  # a clock's face has no body, and a screen's is tiny
            faces = [face for face in faces if face.size > _LEAST_FACE and area > 1.5 * face.size**2]
            faces = [face for face in faces if face.size > _PLAIN_FACE or self._voters.confirm(grid, face)]
        if faces and not any(map(people.is_near, faces)):
            if area >= _LEAST_NEWCOMER and faces[0].score > _STRANGER_SCORE:
                people.strangers.notice(grid, indices)
            return
        if not (faces or at_border) and box.width > box.height:  # a caption or a screen: nobody floats like that
            return
        returning = people.box is None and is_new and entering and people.is_familiar(grid, indices)
        # Without a face, size has to tell who is far: a head and shoulders cover some three faces.
        small = people.is_far((area / 3) ** 0.5) or (people.only_me and area < 0.4 * memory.alpha.sum())
        far = not faces and not returning and (small or area < _LEAST_FACELESS)
        if far and not (is_new and people.may_be_passing(box)):
            return
        crop = crops.loose(box, grid.whole, self._config)
        log_odds = self._voters.vote(FINE, grid, memory, crop)
        first, second = cells[crop.cells], log_odds > 0
        both, either = np.count_nonzero(first & second), np.count_nonzero(first | second)
        if far:
            if both > _AGREEMENT * area and not people.is_familiar(grid, indices):
                people.strangers.notice(grid, indices)
            return
        agreed = both > _GLIMPSE * area if faces or returning else both > _AGREEMENT * either
        if agreed and (faces or is_new or self._is_sure(grid, memory, crop, first)):
            if not people.ever_seen and _was_missed(room.evidence[crop.cells][second], bool(faces) and not at_side):
                room.forget()  # or their old outline would pass for something new, and show
                memory.forget_votes()
                memory.vote(crop, log_odds, 1.0)
            elif is_new:  # the votes there are for the room that the newcomer now hides
                memory.votes[cells] = memory.weights[cells] = 0
                memory.vote(crop, second * np.float32(_SURE), 0.5)
            people.meet(faces)  # only now: a false face that is large would make the user seem far
            people.admit(cells & (memory.votes + room.evidence > 0), memory)

    def _faces_of(self, grid: Grid, cells: np.ndarray, box: Box, is_new: bool) -> list[Face]:
        """The cut often parts a far figure's head from its chest, so a far face counts from just above the cells."""
        people = self._people
        if people.box and is_new and people.is_far(box.width / 3):
            box = box._replace(top=box.top - 2 * box.width // 3)
        side = 1.2 * max(min(box.width, box.height), 0.6 * max(box.width, box.height), 30)
        return [
            face
            for face in self._voters.faces_at(grid, box, side)
            if cells[int(face.y) :, int(face.x)][: round(1.5 * face.size) if people.is_far(face.size) else 1].any()
        ]

    def _is_sure(self, grid: Grid, memory: Memory, crop: Box, cells: np.ndarray) -> bool:
        """Something with no face that did not walk in may be furniture, so a third look must be in no doubt."""
        least = _UNANIMOUS * self._config.vote_limit
        if memory.votes[crop.cells][cells].sum() < least * memory.weights[crop.cells][cells].sum():
            return False
        log_odds = self._voters.vote(FINE, grid, memory, crop, mirrored=True)[cells]
        return bool(log_odds.clip(-9, 9).mean() > _BEYOND_DOUBT)  # or one very sure part would speak for the rest


def _was_missed(evidence: np.ndarray, seated: bool) -> bool:
    """Whether a scene's first figure, with this evidence from the room, may have been learnt as a part of it.

    One that is `seated`, with its face in view and clear of the sides, need not match: it may have moved since.
    """
    matching, new = np.count_nonzero(evidence < _MATCHED), np.count_nonzero(evidence > NOVEL)
    return bool(matching or new if seated else matching > _ABSORBED * new)
