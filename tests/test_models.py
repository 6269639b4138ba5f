"""The scripts that make the files in resources/models."""

import importlib
from pathlib import Path

import cv2
import numpy as np
import pytest
from ai_edge_litert.interpreter import Interpreter

from core import edge, judge
from core.networks import VARIANTS
from core.perceptron import Perceptron
from resources import MODELS
from tests import footage

PACKAGING = Path(__file__).parent.parent / "packaging"


@pytest.fixture
def script(monkeypatch):
    monkeypatch.syspath_prepend(PACKAGING)
    monkeypatch.syspath_prepend(PACKAGING / "training")
    return importlib.import_module


def run(model, picture):
    interpreter = Interpreter(model_content=model)
    interpreter.allocate_tensors()
    interpreter.set_tensor(interpreter.get_input_details()[0]["index"], picture[None])
    interpreter.invoke()
    return interpreter.get_tensor(interpreter.get_output_details()[0]["index"])


@pytest.mark.parametrize("variant", VARIANTS)
def test_a_streamlined_network_answers_as_the_original_does_at_that_size(script, variant):
    streamline = script("streamline_models")
    original, shipped = streamline.ORIGINALS / variant.original, (MODELS / variant.file).read_bytes()
    plain = streamline.Graph(original)
    streamline.set_size(plain, *variant.size)
    picture = cv2.resize(footage.astronaut(), variant.size)[..., ::-1] / np.float32(255)
    expected = run(plain.packed(plain.operators[-1].inputs[0]), picture)
    assert 0.2 < (expected > 0).mean() < 0.7
    np.testing.assert_allclose(run(shipped, picture), expected, atol=0.01)
    np.testing.assert_allclose(run(streamline.streamlined(original, *variant.size), picture), expected, atol=0.01)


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
