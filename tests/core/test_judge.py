"""The perceptrons, and what the judge is told."""

from types import SimpleNamespace

import numpy as np
import pytest

from core import judge
from core.edge import MATTER
from core.perceptron import BATCH, Perceptron

HEIGHT, WIDTH = 90, 28
CELLS = np.arange(HEIGHT * WIDTH)


def by_cell(clues, cells):
    return clues.transpose(0, 2, 1).reshape(-1, clues.shape[1])[: len(cells)]


@pytest.mark.parametrize("count", [0, 1, BATCH, 3 * BATCH + 5])
@pytest.mark.parametrize("perceptron", [judge.JUDGE, MATTER])
def test_a_perceptron_matches_the_matrix_products(perceptron, count):
    cells = np.arange(count)
    clues = perceptron.blank(cells)
    clues[:] = np.random.default_rng(count).uniform(-1, 1, clues.shape)
    values = by_cell(clues, cells)
    for layer in perceptron.layers:
        sums = values @ layer[:, :-1].T + layer[:, -1]
        values = sums.clip(0)
    np.testing.assert_allclose(perceptron(clues, cells), sums[:, 0], atol=2e-3, rtol=1e-3)


def state(seed=0):
    """A random grid, evidence, memory and room."""
    rng = np.random.default_rng(seed)

    def plane(low, high, *lead):
        return rng.uniform(low, high, (*lead, HEIGHT, WIDTH)).astype(np.float32)

    flow = SimpleNamespace(backward=rng.normal(0, 1, (HEIGHT // 2, WIDTH // 2, 2)).astype(np.float32))
    known = {"support": plane(0, 1), "difference": plane(0, 4), "restlessness": plane(0, 9), "evidence": plane(-5, 9)}
    return (
        SimpleNamespace(colours=plane(90, 120, 3).astype(np.uint8), height=HEIGHT, width=WIDTH, boost=1.0),
        SimpleNamespace(total=plane(-10, 10), belief=plane(-9, 5), speed=0.5),
        SimpleNamespace(likeness=plane(0, 1), weights=plane(0, 2), flow=flow, noise=10.0),
        SimpleNamespace(colours=plane(80, 130, 3), light=np.ones(3, np.float32), trust=1.0, **known),
    )


@pytest.fixture
def clues_of(monkeypatch):
    def clues_of(*maps):
        with monkeypatch.context() as patch:
            patch.setattr(Perceptron, "__call__", lambda _, clues, cells: by_cell(clues, cells))
            return judge.judge(CELLS, np.zeros(len(CELLS), np.float32), *maps).T.reshape(-1, HEIGHT, WIDTH)

    return clues_of


def test_the_rings_match_naive_sums_up_to_the_border(clues_of):
    grid, evidence, memory, room = maps = state()
    clues, (rows, columns) = clues_of(*maps), np.indices((HEIGHT, WIDTH))
    total, belief, novelty = (each.clip(-8, 8) / 8 for each in (evidence.total, evidence.belief, room.evidence))
    np.testing.assert_allclose(clues[judge.TOTAL], total, atol=0.005)
    for ring, (straight, diagonal) in enumerate([(1, 1), (3, 2), (7, 5)]):
        steps = [(0, straight), (straight, 0), (diagonal, diagonal), (diagonal, -diagonal)]
        steps += [(-down, -across) for down, across in steps]
        y = np.array([(rows + down).clip(0, HEIGHT - 1) for down, _ in steps])
        x = np.array([(columns + across).clip(0, WIDTH - 1) for _, across in steps])
        distances = ((grid.colours[:, y, x] - grid.colours[:, None].astype(float)) ** 2).sum(0)
        alike = (170 / (170 + distances)) ** 2
        expected = [
            alike.mean(0),
            *((alike * each[y, x]).sum(0) / (alike.sum(0) + 0.3) for each in (total, novelty)),
            *(each[y, x].mean(0) for each in (total, novelty.clip(0), novelty.clip(None, 0), belief, memory.likeness)),
        ]
        np.testing.assert_allclose(clues[15 + 9 * ring :][:8], expected, atol=0.005)


def test_no_clue_tells_one_hue_from_another(clues_of):
    grid, _, _, room = maps = state()
    before = clues_of(*maps)
    grid.colours, room.colours = np.roll(grid.colours, 1, 0), np.roll(room.colours, 1, 0)
    np.testing.assert_allclose(clues_of(*maps), before, atol=0.01)


def verdict(colour=180, novelty=0, row=10):
    """On a cell without votes, between a person of colour 60 and a room of colour 180."""
    grid, evidence, memory, room = maps = state()
    room.colours[:], memory.likeness[:], memory.weights[:] = 180, 1, 1
    room.support[:] = room.evidence[:] = room.restlessness[:] = room.difference[:] = memory.flow.backward[:] = 0
    grid.colours[:], grid.colours[..., :12], grid.colours[..., 12:16] = 180, 60, colour
    evidence.belief[:], evidence.belief[:, :12], evidence.belief[:, 12:16] = -6, 4, 0
    room.colours[..., : 12 if novelty else 16] = grid.colours[..., : 12 if novelty else 16]  # as where it is unknown
    if novelty:
        room.support[:, 12:], room.evidence[:, 12:16], room.difference[:, 12:16] = 1, novelty, 9 * (novelty > 0)
    evidence.total[:] = evidence.belief + room.evidence
    return judge.judge(np.array([row * WIDTH + 12]), np.zeros(1, np.float32), *maps)[0]


def test_the_judge_heeds_colour_and_the_remembered_room():
    assert verdict(60, novelty=9) > 1
    assert verdict(60) > verdict(180) + 0.5
    assert verdict(180, novelty=-5) < -1
    assert verdict(180, novelty=-5, row=HEIGHT - 10) < -1


def test_the_judge_is_readier_to_see_a_shoulder_at_the_bottom_of_the_picture():
    assert verdict(row=HEIGHT - 3) > verdict() + 0.5
