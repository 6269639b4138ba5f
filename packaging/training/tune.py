"""Make the person networks that the engine runs from MediaPipe's: python packaging/training/tune.py

All are streamlined, and QUICK then learns on drawn stills. The others do not: a network that learns from puppets
forgets some of what it knew of real hands and shoulders, so the engine needs both kinds.
"""

from collections.abc import Iterator
from functools import partial
from itertools import chain, islice
from multiprocessing import Pool

import cv2
import jax
import jax.numpy as jnp
import numpy as np
import optax
from forward import Weights, forward, weights_of
from graph import Graph
from stills import Batch, Still, batches, draw, shown
from streamline import fit_layer, shortened

from core.networks import QUICK, VARIANTS, Variant
from resources import MODELS

_SEEDS = range(10_000, 15_000)  # none of them one of the perceptrons' takes
_FOR_THE_LAYER = 400  # stills
_STEPS, _BATCH, _RATE = 4000, 8, 4e-3  # the last as a share of each tensor's typical value
_KEPT_TENSORS = 12  # of the first layers, which know the textures of real skin and hair
_PERSON_WEIGHT = 1.5  # the engine's memory of the room undoes false alarms more easily than misses
_SHARE = 0.7  # of the way to the learnt weights. On real people that beats going all the way
_BOLDNESS = 1.4  # learning makes the answers humbler than the engine's thresholds expect


def learn(graph: Graph, lessons: Iterator[Batch], steps: int) -> Weights:
    start = weights_of(graph)
    scales = {tensor: jnp.sqrt((start[tensor] ** 2).mean()) for tensor in list(start)[_KEPT_TENSORS:]}
    schedule = optax.warmup_cosine_decay_schedule(0, _RATE, steps // 100 + 1, steps)
    optimiser = optax.chain(optax.clip_by_global_norm(1), optax.adam(schedule))

    def changed(changes: Weights) -> Weights:
        return start | {tensor: start[tensor] + scales[tensor] * change for tensor, change in changes.items()}

    def loss(changes: Weights, pictures: jax.Array, mattes: jax.Array) -> jax.Array:
        odds = forward(graph, changed(changes), pictures)
        losses = optax.sigmoid_binary_cross_entropy(odds, mattes.clip(0.001, 0.997))
        return (losses * (1 + (_PERSON_WEIGHT - 1) * mattes)).mean()

    @jax.jit
    def step(changes: Weights, state: optax.OptState, batch: Batch) -> tuple[Weights, optax.OptState]:
        updates, state = optimiser.update(jax.grad(loss)(changes, *batch), state)
        return optax.apply_updates(changes, updates), state

    changes = {tensor: jnp.zeros_like(start[tensor]) for tensor in scales}
    state = optimiser.init(changes)
    for batch in islice(lessons, steps):
        changes, state = jax.block_until_ready(step(changes, state, batch))
    return changed(changes)


def blended(graph: Graph, learnt: Weights) -> bytes:
    """The file of a network that has taken on a part of what was learnt."""
    start = weights_of(graph)
    for tensor, values in start.items():
        gain = _BOLDNESS if tensor in list(start)[-2:] else 1
        graph.set_values(tensor, np.asarray(gain * (values + _SHARE * (learnt[tensor] - values))))
    return graph.packed(graph.operators[-1].outputs[0])


def streamlined(variant: Variant, stills: list[Still]) -> bytes:
    rng = np.random.default_rng(0)
    return shortened(variant, fit_layer(variant, (shown(variant, still, rng)[0] for still in stills[:_FOR_THE_LAYER])))


def make(stills: list[Still], variant: Variant) -> None:
    file = streamlined(variant, stills)
    if variant == QUICK:
        graph = Graph(file)
        file = blended(graph, learn(graph, batches(variant, stills, _BATCH), _STEPS))
    (MODELS / variant.file).write_bytes(file)


def main() -> None:
    with Pool(initializer=cv2.setNumThreads, initargs=(1,)) as pool:
        pool.map(partial(make, list(chain(*pool.map(draw, _SEEDS)))), VARIANTS, 1)


if __name__ == "__main__":
    main()
