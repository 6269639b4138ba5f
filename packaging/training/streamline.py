"""Faster forms of MediaPipe's person networks.

The graphs get other input sizes. Their last block takes two thirds of the time and only sharpens the outline, which the
engine does anyway. So one linear layer takes its place, fitted to give the same answers on drawn takes.
"""

from collections.abc import Callable, Iterable
from pathlib import Path

import cv2
import numpy as np
from ai_edge_litert import schema_py_generated as schema
from ai_edge_litert.interpreter import Interpreter
from graph import Graph, Kind, Operator

from core.networks import Variant

ORIGINALS = Path(__file__).parent.parent / "mediapipe"
_ROUNDS = 12
_DOUBTFUL, _OTHERS = 5, 0.03  # the layer learns from places with log-odds up to this, and from this share of the rest
_SURELY_ROOM, _SURELY_PERSON = -8, 6  # log-odds beyond which the engine heeds no difference


def set_size(graph: Graph, width: int, height: int) -> None:
    """Both must be multiples of 16, the stride of the deepest layers."""
    _, old_height, old_width, _ = graph.shape(graph.input)
    computed = [operator for operator in graph.operators if graph.kind(operator) != Kind.DEQUANTIZE]
    for tensor in [graph.input, *(operator.outputs[0] for operator in computed)]:
        _, rows, columns, channels = graph.shape(tensor)
        if rows > 1:
            graph.reshape(tensor, [1, rows * height // old_height, columns * width // old_width, channels])
    for resize in graph.all(Kind.RESIZE_BILINEAR):
        resize.inputs = [resize.inputs[0], graph.constant(np.array(graph.shape(resize.outputs[0])[1:3], "<i4"))]
    for pool in graph.all(Kind.AVERAGE_POOL_2D):
        pool.builtinOptions = _whole_picture(graph.shape(pool.inputs[0]))


def _whole_picture(shape: list[int]) -> schema.Pool2DOptionsT:
    _, rows, columns, _ = shape
    return schema.Pool2DOptionsT(schema.Padding.VALID, columns, rows, columns, rows)


def enlarge_late(graph: Graph) -> None:
    """Each doubling is followed by a 1x1 convolution and the mean of a sum. Both are linear, so they can go first."""
    for resize in graph.all(Kind.RESIZE_BILINEAR):
        convolution = graph.user(resize.outputs[0])
        (source, size), large = resize.inputs, convolution.outputs[0]
        small_shape = [*graph.shape(source)[:3], graph.shape(large)[3]]
        small = graph.insert(convolution, convolution, [source, *convolution.inputs[1:]], small_shape)
        enlarged = graph.insert(convolution, resize, [small, size], graph.shape(large))

        addition = graph.user(large)
        mean = graph.user(addition.outputs[0])
        (skipped,) = set(addition.inputs) - {large}
        shape, means = graph.shape(mean.outputs[0]), []
        for tensor in (skipped, small):
            means.append(graph.insert(mean, mean, [tensor, *mean.inputs[1:]], shape))
            if graph.kind(mean) == Kind.AVERAGE_POOL_2D:
                graph.maker(means[-1]).builtinOptions = _whole_picture(graph.shape(tensor))
        replaced = {large: enlarged, mean.outputs[0]: graph.insert(mean, addition, means, shape)}
        for operator in graph.operators:
            operator.inputs = [replaced.get(tensor, tensor) for tensor in operator.inputs]


def resized(variant: Variant) -> Graph:
    graph = Graph((ORIGINALS / variant.original).read_bytes())
    set_size(graph, *variant.size)
    return graph


def teacher(variant: Variant) -> bytes:
    """The original at the variant's size, giving log-odds."""
    graph = resized(variant)
    return graph.packed(graph.operators[-1].inputs[0])


def shortened(variant: Variant, layer: np.ndarray | None) -> bytes:
    """Without its last block, the network gives features at a quarter of the input's size.

    A `layer` of shape (4, features + 1), with the bias last, turns each place's features into 2x2 log-odds.
    """
    graph = resized(variant)
    features = graph.all(Kind.RESIZE_BILINEAR)[-1].inputs[0]
    enlarge_late(graph)
    if layer is None:
        return graph.packed(features)
    end, (_, rows, columns, _) = graph.operators[-1], graph.shape(features)
    weights = [graph.constant(part.astype("<f4")) for part in (layer[:, None, None, :-1], layer[:, -1])]
    quads = graph.insert(end, graph.all(Kind.CONV_2D)[-1], [features, *weights], [1, rows, columns, 4])
    spread = Operator(graph.code(Kind.DEPTH_TO_SPACE), builtinOptions=schema.DepthToSpaceOptionsT(2))
    spread.builtinOptionsType = schema.BuiltinOptions.DepthToSpaceOptions
    return graph.packed(graph.insert(end, spread, [quads], [1, 2 * rows, 2 * columns, 1]))


def runner(model: bytes) -> Callable[[np.ndarray], np.ndarray]:
    """From a BGR uint8 picture to the model's answer."""
    interpreter = Interpreter(model_content=model)
    interpreter.allocate_tensors()

    def run(picture: np.ndarray) -> np.ndarray:
        interpreter.set_tensor(interpreter.get_input_details()[0]["index"], picture[None, ..., ::-1] / np.float32(255))
        interpreter.invoke()
        return interpreter.get_tensor(interpreter.get_output_details()[0]["index"])[0]

    return run


def fit_layer(variant: Variant, pictures: Iterable[np.ndarray]) -> np.ndarray:
    """Least squares. Each round excuses the answers that are wrong only in being surer than the teacher's."""
    describe, answer, rng = runner(shortened(variant, None)), runner(teacher(variant)), np.random.default_rng(0)
    examples = []
    for picture in pictures:
        features = describe(picture)
        rows, columns, _ = features.shape
        odds = cv2.resize(answer(picture).clip(-12, 12), (2 * columns, 2 * rows))
        quads = odds.reshape(rows, 2, columns, 2).swapaxes(1, 2).reshape(rows, columns, 4)
        chosen = (np.abs(quads).min(2) < _DOUBTFUL) | (rng.random((rows, columns)) < _OTHERS)
        examples.append(np.dstack([features, np.ones((rows, columns)), quads])[chosen])
    features, odds = np.hsplit(np.vstack(examples), [-4])
    least = np.where(odds < _SURELY_ROOM, -np.inf, np.minimum(odds, _SURELY_PERSON))
    most = np.where(odds > _SURELY_PERSON, np.inf, np.maximum(odds, _SURELY_ROOM))
    inverse, answers = np.linalg.pinv(features, 1e-4), odds
    for _ in range(_ROUNDS):
        layer = inverse @ answers.clip(least, most)
        answers = features @ layer
    return layer.T
