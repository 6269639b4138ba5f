"""The scripts that make the files in resources/models."""

import importlib
from pathlib import Path

import cv2
import numpy as np
import pytest

from core import edge, judge
from core.networks import VARIANTS
from core.perceptron import Perceptron
from resources import MODELS
from tests import footage

PACKAGING = Path(__file__).parent.parent / "packaging"


@pytest.fixture
def script(monkeypatch):
    monkeypatch.syspath_prepend(PACKAGING / "training")
    return importlib.import_module


@pytest.mark.parametrize("variant", VARIANTS)
def test_a_streamlined_network_answers_as_the_original_does_on_a_real_photograph(script, variant):
    streamline = script("streamline")
    picture, other = (cv2.resize(each, variant.size) for each in (footage.grace_hopper(), footage.astronaut()))
    expected = cv2.resize(streamline.runner(streamline.teacher(variant))(picture), None, fx=0.5, fy=0.5) > 0
    assert 0.2 < expected.mean() < 0.7
    fitted_anew = streamline.shortened(variant, streamline.fit_layer(variant, [other, other[:, ::-1]]))
    for model in ((MODELS / variant.file).read_bytes(), fitted_anew):
        assert ((streamline.runner(model)(picture)[..., 0] > 0) == expected).mean() > 0.97


def test_descent_learns_what_no_line_parts(script):
    clues = np.random.default_rng(0).normal(3, 2, (30_000, 8)).astype(np.float32)
    targets = ((clues[:, :1] > 3) == (clues[:, 1:2] > 3)).astype(np.float32)
    perceptron, cells = Perceptron("", 8), np.arange(128)
    perceptron.layers = script("descent").fit(
        clues, targets, np.ones(len(clues), "f"), (16, 8), script("train").cross_entropy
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
