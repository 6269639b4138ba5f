"""Editing a TensorFlow Lite model."""

import flatbuffers
import numpy as np
from ai_edge_litert import schema_py_generated as schema

Operator = schema.OperatorT
Kind = schema.BuiltinOperator


class Graph:
    """A TensorFlow Lite model with one subgraph. Tensors are known by number, and pictures have shape (1, H, W, C)."""

    def __init__(self, file: bytes) -> None:
        self._model = schema.ModelT.InitFromPackedBuf(file, 0)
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

    def values(self, tensor: int) -> np.ndarray:
        """Of a constant, as float32."""
        buffer, kind = self._storage(tensor)
        return np.frombuffer(bytes(buffer.data), kind).reshape(self.shape(tensor)).astype(np.float32)

    def set_values(self, tensor: int, values: np.ndarray) -> None:
        buffer, kind = self._storage(tensor)
        buffer.data = np.frombuffer(values.astype(kind).tobytes(), np.uint8)

    def _storage(self, tensor: int) -> tuple[schema.BufferT, str]:
        """MediaPipe's constants are kept at half precision, and widened by an operator."""
        widened = {operator.outputs[0]: operator.inputs[0] for operator in self.all(Kind.DEQUANTIZE)}
        buffer = self._graph.tensors[widened.get(tensor, tensor)].buffer
        return self._model.buffers[buffer], "<f2" if tensor in widened else "<f4"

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
