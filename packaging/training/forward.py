"""A streamlined network in JAX, which can differentiate it. Pictures have shape (N, H, W, C)."""

import jax
import jax.numpy as jnp
from graph import Graph, Kind
from jax import Array

Weights = dict[int, Array]  # by tensor
_CONVOLUTIONS = (Kind.CONV_2D, Kind.DEPTHWISE_CONV_2D)


def weights_of(graph: Graph) -> Weights:
    """Each convolution's kernel and bias, from the first to the last."""
    return {
        int(tensor): jnp.array(graph.values(tensor)) for each in graph.all(*_CONVOLUTIONS) for tensor in each.inputs[1:]
    }


def forward(graph: Graph, weights: Weights, pictures: Array) -> Array:
    tensors = {graph.input: pictures, **weights}
    for operator in graph.operators:
        if (kind := graph.kind(operator)) != Kind.DEQUANTIZE:
            inputs = [tensors[tensor] for tensor in operator.inputs if tensor in tensors]
            if kind in _CONVOLUTIONS:
                inputs[0] = _taps(inputs[0], inputs[1].shape[1], operator.builtinOptions.strideH)
            tensors[operator.outputs[0]] = _OPERATIONS[kind](*inputs)
    return tensors[graph.operators[-1].outputs[0]]


def _taps(pictures: Array, side: int, stride: int) -> list[Array]:
    """What each place of a square kernel sees."""
    (_, height, width, _), margin = pictures.shape, side - stride
    padded = jnp.pad(pictures, ((0, 0), *[(margin // 2, margin - margin // 2)] * 2, (0, 0)))
    return [padded[:, y : y + height : stride, x : x + width : stride] for y in range(side) for x in range(side)]


def _convolved(taps: list[Array], kernel: Array, bias: Array) -> Array:
    return jnp.concatenate(taps, -1) @ kernel.reshape(len(bias), -1).T + bias


def _convolved_apart(taps: list[Array], kernel: Array, bias: Array) -> Array:
    return sum((tap * factors for tap, factors in zip(taps, kernel.reshape(len(taps), -1), strict=True)), bias)


def _doubled(pictures: Array) -> Array:
    count, height, width, channels = pictures.shape
    return jax.image.resize(pictures, (count, 2 * height, 2 * width, channels), "linear")


def _spread(quads: Array) -> Array:
    count, height, width, _ = quads.shape
    return quads.reshape(count, height, width, 2, 2).swapaxes(2, 3).reshape(count, 2 * height, 2 * width)


def _mean(pictures: Array) -> Array:
    return pictures.mean((1, 2), keepdims=True)


_OPERATIONS = {
    Kind.CONV_2D: _convolved,
    Kind.DEPTHWISE_CONV_2D: _convolved_apart,
    Kind.RELU: jax.nn.relu,
    Kind.HARD_SWISH: jax.nn.hard_swish,
    Kind.LOGISTIC: jax.nn.sigmoid,
    Kind.ADD: jnp.add,
    Kind.MUL: jnp.multiply,
    Kind.MEAN: _mean,
    Kind.AVERAGE_POOL_2D: _mean,
    Kind.RESIZE_BILINEAR: _doubled,
    Kind.DEPTH_TO_SPACE: _spread,
}
