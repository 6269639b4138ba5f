"""Compiled kernels against naive NumPy."""

import subprocess
import sys

import cv2
import numpy as np
import pytest
from scipy import ndimage

from core.composite import Canvas
from core.config import AUTO
from core.edge import FIT_SIZE, OFFSET, PERSON, ROOM, SLOPE, Edge, refine
from core.flow import Flow
from core.grid import Box, Grid, grid_size
from core.islands import Islands
from core.light import light_gain, sensor_noise
from core.memory import Memory
from core.networks import Face
from core.outline import Outline
from core.room import Room
from core.scan import cells_between
from core.trail import trail_cells
from tests.scenes import room

NO_GAIN = np.ones(3, np.float32)


@pytest.mark.parametrize("factor", [1, 2, 3, 4, 6])
def test_the_grid_holds_box_averages(factor):
    frame = np.random.default_rng(factor).integers(0, 256, (180 * factor, 320 * factor, 3), np.uint8)
    grid = Grid(frame)
    expected = frame.reshape(180, factor, 320, factor, 3).mean((1, 3)).transpose(2, 0, 1)
    assert np.abs(grid.colours - expected).max() <= 0.5001
    rows, columns = np.indices((180, 320)).reshape(2, -1)
    assert (grid.samples(grid.whole.indices(320)) == [columns, rows, *grid.colours.reshape(3, -1)]).all()


@pytest.mark.parametrize(
    ("size", "cells"), [((640, 480), (240, 180)), ((3840, 2160), (320, 180)), ((720, 1280), (180, 320))]
)
def test_a_cell_is_the_same_share_of_the_short_side_in_every_usual_frame(size, cells):
    assert grid_size(*size) == cells


@pytest.mark.parametrize("shape", [(1, 1), (3, 7), (16, 16), (45, 31)])
@pytest.mark.parametrize("kind", [np.uint8, np.float32])
def test_scanning_finds_the_cells_between_two_bounds(shape, kind):
    values = np.random.default_rng(shape).integers(0, 12, shape).astype(kind)
    for low, high in ((2.0, 4.0), (-1.0, 99.0), (5.0, 5.0)):
        assert np.array_equal(cells_between(values, low, high), np.flatnonzero((low < values) & (values < high)))


def test_only_what_newly_looks_like_the_room_counts_as_a_trail():
    before = np.full((180, 320, 3), (170, 180, 175), np.uint8)
    before[30:, 100:220], softened = (20, 120, 200), np.zeros((180, 320), np.uint8)
    softened[30:, 100:220] = 255
    last = Grid(before)
    memory = Room(last, AUTO)

    def count(colour, faces=()):
        frame = before.copy()
        frame[100:110, 120:130] = colour
        return trail_cells(Grid(frame), last, softened, list(faces), memory, 1.0, AUTO)

    assert count((165, 175, 180)) == 100
    assert count((90, 40, 40)) == count((165, 175, 180), [Face(125, 100, 30)]) == 0
    memory.colours[:], memory.support[:] = np.reshape((90, 40, 40), (3, 1, 1)), 1
    assert (count((165, 175, 180)), count((90, 40, 40))) == (0, 100)


@pytest.mark.parametrize("soft", [False, True])
@pytest.mark.parametrize("side", [20, 150])
def test_a_crop_has_the_detail_that_its_size_can_hold_whether_of_a_small_box_or_a_large_one(side, soft):
    frame = cv2.GaussianBlur(np.random.default_rng(0).normal(128, 12 * side, (720, 1280, 3)), (0, 0), side / 15)
    frame = frame.clip(0, 255).astype(np.uint8)
    expected = cv2.resize(frame[40 : 40 + 4 * side, 120 : 120 + 4 * side], (80, 80), interpolation=cv2.INTER_AREA)
    crop = Grid(frame).crop(Box(30, 10, 30 + side, 10 + side), (80, 80), soft)
    assert cv2.absdiff(crop, expected).mean() < 0.1 * expected.std()


def test_a_crop_is_black_outside_the_frame():
    crop = Grid(np.full((360, 640, 3), 200, np.uint8)).crop(Box(-90, 0, 90, 180), (64, 64))
    assert (crop[:, :32] == 0).all()
    assert (crop[:, 32:] == 200).all()


@pytest.mark.parametrize("size", [(1, 1), (9, 7), (24, 16), (50, 31), (96, 64), (97, 203)])
def test_the_composite_matches_the_formula(size):
    rng, (width, height), (rows, columns) = np.random.default_rng(size), size, (16, 24)
    frame, background = (rng.integers(0, 256, (height, width, 3), np.uint8) for _ in range(2))
    softened = rng.choice(np.array([0, 90, 255], np.uint8), (4, 6)).repeat(4, 0).repeat(4, 1)
    fits = np.zeros((rows * columns, FIT_SIZE), np.float32)
    fits[:, SLOPE:OFFSET], fits[:, OFFSET] = rng.normal(0, 0.001, (len(fits), 3)), rng.random(len(fits))
    fits[:, PERSON:ROOM], fits[:, ROOM:] = (person := (90, 120, 200)), (old_room := (30, 210, 100))
    slots = np.arange(len(fits), dtype=np.int32).reshape(rows, columns)
    image, matte = Canvas(background).draw(frame, Edge(softened, slots, fits, fits[:, 0], frame), 0.0)

    terms = np.where((softened == 90)[..., None], fits[slots, :4], (softened[..., None] / 255) * (0, 0, 0, 1))
    y, x = np.meshgrid(
        (np.arange(height) + 0.5) * rows / height - 0.5, (np.arange(width) + 0.5) * columns / width - 0.5, indexing="ij"
    )
    terms = np.dstack([ndimage.map_coordinates(terms[..., k], (y, x), order=1, mode="nearest") for k in range(4)])
    alpha = ((terms[..., :3] * frame).sum(2) + terms[..., 3]).clip(0, 1)[..., None]
    assert np.abs(matte() - 255 * alpha[..., 0]).max() < 0.6
    true_colour = person + (frame - alpha * person - (1 - alpha) * old_room) * alpha * (2 - alpha)
    expected = (alpha * true_colour + (1 - alpha) * background).clip(0, 255)
    has_sides = ndimage.map_coordinates((softened == 90) * 1.0, (y, x), order=1, mode="nearest") > 0
    assert np.abs(image - expected)[has_sides | np.isin(alpha[..., 0], (0, 1))].max(initial=0) < 0.6


@pytest.mark.parametrize("coasting", [False, True])
@pytest.mark.parametrize("misplaced", [-1, 1])
def test_the_edge_finds_a_ramp_that_the_cut_misplaced(misplaced, coasting):
    ramp = np.clip((np.arange(1280) - 637) / 6, 0, 1)
    frame = (np.broadcast_to((40, 200, 90) + ramp[:, None] * (150, -140, 60), (720, 1280, 3)).round()).astype(np.uint8)
    grid, labels = Grid(frame), np.zeros((180, 320), np.uint8)
    labels[:, 160 + misplaced :] = 1
    memory = Memory(grid, AUTO)
    memory.likeness[:] = 0
    last = Edge.like(255 * labels, 0, Grid(np.roll(frame, 4 * misplaced, 1)))  # where the cut was right
    outline = Outline.of(labels, labels - np.float32(0.5), grid, Room(grid, AUTO), AUTO)
    edge = refine(grid, outline, last, memory, AUTO, coasting, hidden=[])
    error = np.abs(Canvas(frame).draw(frame, edge, 0.0)[1]()[360] / 255 - ramp).sum()
    assert error < 1.5  # pixels; the cut alone is off by four


def test_islands_sum_what_lies_on_them():
    rng = np.random.default_rng(0)
    labels = (ndimage.gaussian_filter(rng.normal(size=(40, 50)), 2) > 0.08).astype(np.uint8)
    maps = rng.random((3, 40, 50), np.float32)
    islands, (names, count) = Islands(labels, None, *maps, 0 * labels), ndimage.label(labels, np.ones((3, 3)))
    assert len(islands) == count + 1 > 3
    for name in range(1, count + 1):
        cells = names == name
        own = islands.at(*np.argwhere(cells)[0][::-1])
        assert (islands.mask({own}) == cells).all()
        sums = [islands.area[own], islands.carried[own], islands.belief[own], islands.novelty[own]]
        assert sums == pytest.approx([cells.sum(), *maps[:, cells].sum(1)], rel=1e-4)


def test_light_and_noise_are_measured_past_things_that_moved():
    rng, gain = np.random.default_rng(0), np.array([0.5, 0.8, 1.1])
    before = rng.uniform(30, 200, (5, 1200)).astype(np.float32)
    now = before.copy()
    now[2:] = before[2:] * gain[:, None] + rng.normal(0, 2, (3, 1200))
    now[2:, :350] = rng.uniform(0, 255, (3, 350))
    found = light_gain(now, before)
    assert found == pytest.approx(gain, rel=0.01)
    assert sensor_noise(now, before, found) == pytest.approx(3 * 2**2, rel=0.25)


def test_memory_follows_the_flow_and_fades_where_the_picture_is_new():
    first = room("library")
    second = np.roll(first, (4, 8), (0, 1))  # two cells down and four across
    second[:60, :60] = (255, 0, 255)
    last, grid = Grid(first), Grid(second)
    memory, nobody = Memory(last, AUTO), np.zeros((180, 320), np.uint8)
    memory.alpha[:] = expected = np.indices((180, 320))[1] / 320
    memory.vote(last.whole, np.ones((180, 320), np.float32), 1.0)
    memory.carry(grid, last, nobody + 128, NO_GAIN, 1.0, 1 / 30)
    assert np.median(expected - memory.alpha) * 320 == pytest.approx(4, abs=0.3)
    np.testing.assert_allclose(memory.weights, memory.likeness * AUTO.vote_keep, atol=1e-4)
    assert memory.weights[5:25, 5:25].max() < 0.05 < 0.5 < np.median(memory.weights)

    everywhere = grid.samples(grid.whole.indices(320))
    speeds = 2 * np.linalg.norm(memory.flow.backward, axis=2)
    assert memory.flow.mean(everywhere) == pytest.approx(-2 * memory.flow.backward.mean((0, 1)), abs=1e-2)
    assert memory.flow.mean_speed(grid.whole.indices(320)) == pytest.approx(speeds.mean(), rel=0.02)
    assert memory.flow.typical_speed(nobody) == pytest.approx(np.median(speeds), abs=0.15)
    assert memory.flow.typical_step(nobody) == pytest.approx((-2, -1), abs=0.15)
    some = np.arange(0, 9000, 3)
    assert memory.mean_likeness(some) == pytest.approx(memory.likeness.take(some).mean(), abs=0.02)
    assert memory.drift(last, last, nobody) == 0 < memory.drift(grid, last, nobody)


def test_what_only_a_few_cells_did_is_not_their_motion():
    grid = Grid(room())
    flow, everywhere = Flow(grid), grid.samples(grid.whole.indices(320))
    flow.backward[:, :16] = (-1, 0)
    assert not flow.mean(everywhere).any()
    flow.backward[:, :80] = (-1, 0)
    assert flow.mean(everywhere) == pytest.approx((1, 0))


def test_the_room_knows_itself_and_a_shadow_from_something_new():
    frame = room("dunes").copy()
    grid, nobody = Grid(frame), np.zeros((180, 320), np.uint8)
    memory, belief = Room(grid, AUTO), np.full((180, 320), -6, np.float32)
    belief[:, :20] = 6
    for _ in range(10):
        memory.compare(grid, NO_GAIN, 1.0)
        memory.weigh(nobody)
        memory.learn(grid, nobody, belief, belief, 0.0)
    frame[100:140, 200:240], frame[100:140, 300:340] = (20, 160, 20), frame[100:140, 300:340] * 0.93
    memory.compare(Grid(cv2.multiply(frame, (0.5, 0.5, 0.5, 0))), NO_GAIN / 2, 1.0)
    memory.weigh(nobody)
    assert (memory.evidence[52:68, 102:118] > 3).all()
    assert (memory.evidence[52:68, 152:168] < 0).all()
    assert (memory.evidence[100:, 20:] < -1).all()
    assert not memory.evidence[:, :20].any()  # what the scout takes for a person is never learnt
    memory.compare(Grid(room("library")), NO_GAIN, 1.0)
    memory.weigh(nobody)
    assert not memory.evidence.any()  # it stands down


@pytest.mark.parametrize(("wall", "seen", "new"), [(170, 205, False), (220, 255, True), (250, 255, False)])
def test_a_pale_wall_may_brighten_but_what_is_blown_out_before_it_is_new(wall, seen, new):
    frame, nobody = np.full((180, 320, 3), wall, np.uint8), np.zeros((180, 320), np.uint8)
    memory = Room(Grid(frame), AUTO)
    memory.support[:], frame[40:80, 140:180] = 1, seen
    memory.compare(Grid(frame), NO_GAIN, 1.0)
    memory.weigh(nobody)
    assert ((memory.evidence[40:80, 140:180] > 0) == new).all()


def test_what_was_learnt_as_room_is_given_up_once_the_networks_believe_in_it():
    grid, nobody = Grid(np.full((180, 320, 3), 230, np.uint8)), np.zeros((180, 320), np.uint8)
    memory, against = Room(grid, AUTO), np.full((180, 320), -6, np.float32)
    for _ in range(10):
        memory.learn(grid, nobody, against, against, 0.0)
    belief = against.copy()
    belief[:40] = 1.5  # as for a hat, which the room's own evidence goes on hiding
    for _ in range(8):
        memory.learn(grid, nobody, belief, against, 0.0)
    assert not memory.support[:40].any()
    assert memory.support[40:].min() == 1


COUNT_KERNELS = """
import gc, numba, numpy, core, core.mirror
from tests.scenes import Call, scene

def compiled():
    kernels = [each for each in gc.get_objects() if type(each) is numba.core.registry.CPUDispatcher]
    return {(each, types) for each in kernels if each.targetoptions.get("nogil") for types in each.signatures}

core.warm_up()
before, call = compiled(), Call()
call.engine.set_background(core.Blur())
for n in range(30):
    call.engine.strokes = (core.Stroke(True, ((0.1, 0.5),)),) * (n > 20)
    frame = scene(0.5 + n % 9 // 3 / 50)[0]
    call.engine.process(core.Yuv.from_bgr(frame) if n % 2 else frame, n / 30).matte
for size in ((800, 450), (1, 1)):
    core.mirror.mirror(core.Yuv.from_bgr(frame), numpy.empty((*size, 4), "u1"), numpy.int32([(20, 10, 60, 90)]))
assert not compiled() - before, compiled() - before
"""


def test_warming_up_leaves_nothing_to_compile_in_a_call():
    subprocess.run([sys.executable, "-c", COUNT_KERNELS], check=True)
