"""The scripts that make the files in resources/models."""

import importlib
from functools import partial
from itertools import repeat
from pathlib import Path

import cv2
import numpy as np
import pytest
from jax import jit

from core import edge, judge
from core.networks import QUICK, VARIANTS
from core.perceptron import Perceptron
from resources import MODELS
from tests import footage

PACKAGING = Path(__file__).parent.parent / "packaging"


@pytest.fixture
def script(monkeypatch):
    monkeypatch.syspath_prepend(PACKAGING / "training")
    return importlib.import_module


@pytest.mark.parametrize("variant", VARIANTS)
def test_a_network_answers_much_as_the_original_does_on_a_real_photograph(script, variant):
    streamline = script("streamline")
    picture, other = (cv2.resize(each, variant.size) for each in (footage.grace_hopper(), footage.astronaut()))
    expected = cv2.resize(streamline.runner(streamline.teacher(variant))(picture), None, fx=0.5, fy=0.5) > 0
    assert 0.2 < expected.mean() < 0.7
    fitted_anew = streamline.shortened(variant, streamline.fit_layer(variant, [other, other[:, ::-1]]))
    for model in ((MODELS / variant.file).read_bytes(), fitted_anew):
        assert ((streamline.runner(model)(picture)[..., 0] > 0) == expected).mean() > 0.97


def mistakes(script, model, pictures, mattes):
    run = script("streamline").runner(model)
    return np.mean([run(255 * picture[..., ::-1])[..., 0] > 0 for picture in pictures] != (mattes > 0.5))


def test_the_tuned_network_makes_fewer_mistakes_than_the_original_on_stills_that_it_has_not_seen(script):
    stills = script("stills")
    drawn = [still for seed in range(1000, 1020) for still in stills.draw(seed)]
    tuned, untuned = (MODELS / QUICK.file).read_bytes(), script("tune").streamlined(QUICK, drawn)
    batch = next(stills.batches(QUICK, drawn, 80))
    assert mistakes(script, tuned, *batch) < 0.8 * mistakes(script, untuned, *batch)


def test_jax_runs_a_network_as_litert_does_and_its_lessons_reach_the_file(script):
    graph, forward = script("graph").Graph((MODELS / QUICK.file).read_bytes()), script("forward")
    picture = cv2.resize(footage.grace_hopper(), QUICK.size)
    pictures = picture[None, ..., ::-1] / np.float32(255)
    odds = np.asarray(jit(partial(forward.forward, graph))(forward.weights_of(graph), pictures))
    assert (
        np.abs(odds[0] - script("streamline").runner((MODELS / QUICK.file).read_bytes())(picture)[..., 0]).max() < 0.01
    )

    lesson, tune = (pictures, np.ones_like(odds)), script("tune")
    taught = tune.blended(graph, tune.learn(graph, repeat(lesson), 40))
    assert mistakes(script, taught, *lesson) < 0.5 * (odds < 0).mean()


def test_descent_learns_what_no_line_parts(script):
    clues = np.random.default_rng(0).normal(3, 2, (30_000, 8)).astype(np.float32)
    targets = ((clues[:, :1] > 3) == (clues[:, 1:2] > 3)).astype(np.float32)
    perceptron, cells = Perceptron("", 8), np.arange(128)
    perceptron.layers = script("descent").fit(
        clues, targets, np.ones(len(clues), "f"), (16, 8), script("train").cross_entropy, 15
    )
    assert ((perceptron(clues[cells].T[None].copy(), cells) > 0) == targets[cells, 0]).mean() > 0.95


def test_a_take_yields_examples_that_the_shipped_perceptrons_mostly_get_right(script, tmp_path, monkeypatch):
    train, shipped = script("train"), (judge.JUDGE, edge.MATTER)
    monkeypatch.setattr(train, "_FRAMES", 8)
    monkeypatch.setattr(judge, "JUDGE", judge.JUDGE)  # playing replaces both
    monkeypatch.setattr(edge, "MATTER", edge.MATTER)
    *examples, error = train.play(
        tmp_path, [each.layers for each in shipped], 0, seed=1001
    )  # not one of the training's
    assert error < 3
    for perceptron, (clues, alphas, _), middle in zip(shipped, examples, (0, 0.5), strict=True):
        answers = perceptron(clues[:128].T[None].astype(np.float32, order="C"), np.arange(128))
        assert ((answers > middle) == (alphas[:128, 0] > 0.5)).mean() > 0.7
