"""Derive the person networks that the engine runs from MediaPipe's: python packaging/streamline_models.py

The weights stay as they are. The graphs get other input sizes, and lose the steps on which LiteRT spends half its time.
"""

from pathlib import Path

import flatbuffers
import numpy as np
from ai_edge_litert import schema_py_generated as schema

from core.networks import VARIANTS
from resources import MODELS

ORIGINALS = Path(__file__).parent / "mediapipe"
Operator = schema.OperatorT
Kind = schema.BuiltinOperator


class Graph:
    """A TensorFlow Lite model with one subgraph. Tensors are known by number, and pictures have shape (1, H, W, C)."""

    def __init__(self, path: Path) -> None:
        self._model = schema.ModelT.InitFromPackedBuf(path.read_bytes(), 0)
        self._graph = self._model.subgraphs[0]
        self.operators: list[Operator] = self._graph.operators
        self.input: int = self._graph.inputs[0]

    def kind(self, operator: Operator) -> int:
        code = self._model.operatorCodes[operator.opcodeIndex]
        return int(max(code.builtinCode, code.deprecatedBuiltinCode))

    def code(self, kind: int) -> int:
        """Declare a kind of operator that the model has not used yet."""
        self._model.operatorCodes.append(schema.OperatorCodeT(deprecatedBuiltinCode=kind, builtinCode=kind))
        return len(self._model.operatorCodes) - 1

    def all(self, *kinds: int) -> list[Operator]:
        return [operator for operator in self.operators if self.kind(operator) in kinds]

    def maker(self, tensor: int) -> Operator:
        return next(operator for operator in self.operators if tensor in operator.outputs)

    def user(self, tensor: int) -> Operator:
        return next(operator for operator in self.operators if tensor in operator.inputs)

    def shape(self, tensor: int) -> list[int]:
        return [int(side) for side in self._graph.tensors[tensor].shape]

    def reshape(self, tensor: int, shape: list[int]) -> None:
        self._graph.tensors[tensor].shape, self._graph.tensors[tensor].shapeSignature = shape, None

    def weights(self, tensor: int) -> np.ndarray:
        """The values of a tensor that is stored in 16 bits and widened at the start."""
        stored = self._graph.tensors[self.maker(tensor).inputs[0]]
        return np.array(self._model.buffers[stored.buffer].data).view("<f2").reshape(stored.shape).astype("<f4")

    def tensor(self, shape: list[int]) -> int:
        self._graph.tensors.append(schema.TensorT(shape=shape, type=schema.TensorType.FLOAT32, name=""))
        return len(self._graph.tensors) - 1

    def constant(self, values: np.ndarray) -> int:
        number = self.tensor(list(values.shape))
        self._model.buffers.append(schema.BufferT(data=np.frombuffer(values.tobytes(), np.uint8)))
        tensor = self._graph.tensors[number]
        tensor.buffer = len(self._model.buffers) - 1
        tensor.type = schema.TensorType.INT32 if values.dtype.kind == "i" else schema.TensorType.FLOAT32
        return number

    def insert(self, before: Operator, like: Operator, inputs: list[int], shape: list[int]) -> int:
        """Add an operator with the kind and options of `like`, and return its output."""
        output = self.tensor(shape)
        operator = Operator(like.opcodeIndex, inputs, [output], like.builtinOptionsType, like.builtinOptions)
        self.operators.insert(self.operators.index(before), operator)
        return output

    def packed(self, output: int) -> bytes:
        """The file for the part of the graph that `output` depends on."""
        needed, kept = {output}, []
        for operator in reversed(self.operators):
            if operator.outputs[0] in needed:
                needed.update(operator.inputs)
                kept.append(operator)
        self._graph.operators, self._graph.outputs, self._model.metadata = kept[::-1], [output], None
        codes = sorted({operator.opcodeIndex for operator in kept})  # LiteRT resolves unused ones too
        self._model.operatorCodes = [self._model.operatorCodes[code] for code in codes]
        for operator in kept:
            operator.opcodeIndex = codes.index(operator.opcodeIndex)
        builder = flatbuffers.Builder()
        builder.Finish(self._model.Pack(builder), b"TFL3")
        return bytes(builder.Output())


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


def unfold_last_layer(graph: Graph) -> int:
    """Its transposed 2x2 convolution is a 1x1 one with four channels, which is far faster. Returns the log-odds."""
    (last,) = graph.all(Kind.CUSTOM)
    features, kernel, bias = last.inputs
    kernels = graph.constant(graph.weights(kernel).reshape(4, 1, 1, -1))
    biases = graph.constant(graph.weights(bias).repeat(4))
    pointwise = graph.all(Kind.CONV_2D)[-1]
    quads = graph.insert(last, pointwise, [features, kernels, biases], [*graph.shape(features)[:3], 4])
    spread = Operator(graph.code(Kind.DEPTH_TO_SPACE), builtinOptions=schema.DepthToSpaceOptionsT(2))
    spread.builtinOptionsType = schema.BuiltinOptions.DepthToSpaceOptions
    return graph.insert(last, spread, [quads], graph.shape(last.outputs[0]))


def streamlined(original: Path, width: int, height: int) -> bytes:
    graph = Graph(original)
    set_size(graph, width, height)
    enlarge_late(graph)
    return graph.packed(unfold_last_layer(graph))


if __name__ == "__main__":
    for variant in VARIANTS:
        (MODELS / variant.file).write_bytes(streamlined(ORIGINALS / variant.original, *variant.size))
