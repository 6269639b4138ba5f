"""The contrast-sensitive graph cut of Yu et al., equations 1 and 2, on an 8-connected grid."""

import math

import maxflow
import numpy as np

from core.compiled import kernel
from core.scan import cells_between

_WEIGHT_SUM = 4 + 4 / math.sqrt(2)  # of a cell's eight links, where the picture is flat


@kernel
def neighbour_difference(colours: np.ndarray) -> float:
    """The mean colour distance between neighbouring cells, from which equation 2 takes its sigma."""
    _, height, width = colours.shape
    total, count = np.float32(0), 0
    for y in range(0, height, 8):
        for x in range(width - 1):
            square = np.float32(0)
            for channel in range(3):
                square += (np.float32(colours[channel, y, x + 1]) - np.float32(colours[channel, y, x])) ** 2
            total += math.sqrt(square)
        count += width - 1
    return float(total / count)


def cut(
    log_odds: np.ndarray, colours: np.ndarray, smoothness: float, sigma: float, certain: float = math.inf
) -> np.ndarray:
    """The labels (uint8, 1 = person) of least energy.

    `log_odds` (H, W) is D(room) - D(person) as float32, and `colours` is (3, H, W) uint8. `smoothness` is lambda.
    A cell whose log-odds outweigh all its links cannot change, so it stays out of the graph and the minimum is still
    exact. Cells beyond `certain` stay out too, which is faster and no longer exact.
    """
    limit = float(min(certain, smoothness * _WEIGHT_SUM))
    labels, cells = (log_odds > 0).view(np.uint8), cells_between(log_odds, -limit, limit)
    if len(cells):
        terminals, starts, ends, links = _build_graph(log_odds, limit, cells, colours, smoothness, sigma)
        graph = maxflow.GraphFloat(len(cells), len(links))
        nodes = graph.add_nodes(len(cells))
        graph.add_edges(starts, ends, links, links)
        graph.add_grid_tedges(nodes, 0.0, terminals)
        graph.maxflow()
        labels.reshape(-1)[cells] = graph.get_grid_segments(nodes)  # the sink's side is the person
    return labels


@kernel
def _build_graph(
    log_odds: np.ndarray, limit: float, cells: np.ndarray, colours: np.ndarray, smoothness: float, sigma: float
) -> tuple[np.ndarray, np.ndarray, np.ndarray, np.ndarray]:
    """Each undecided cell's data term, and the links among them. A link to a decided cell joins the data term."""
    height, width = log_odds.shape
    count = len(cells)
    node_of, terminals = np.empty((height, width), np.int32), np.empty(count)
    starts, ends, links = np.empty(4 * count, np.int32), np.empty(4 * count, np.int32), np.empty(4 * count)
    falloff = np.float32(-0.5 / sigma**2)
    linked = 0
    for node in range(count):
        y, x = divmod(cells[node], width)
        node_of[y, x], terminals[node] = node, log_odds[y, x]
        for v in range(max(y - 1, 0), min(y + 2, height)):
            for u in range(max(x - 1, 0), min(x + 2, width)):
                undecided = abs(log_odds[v, u]) < np.float32(limit)
                if undecided and v * width + u >= cells[node]:
                    continue  # that cell makes the link when its turn comes
                contrast = np.float32(0)
                for channel in range(3):
                    contrast += (np.float32(colours[channel, y, x]) - np.float32(colours[channel, v, u])) ** 2
                link = smoothness * math.exp(contrast * falloff) * (1 if v == y or u == x else math.sqrt(0.5))
                if undecided:
                    starts[linked], ends[linked], links[linked] = node, node_of[v, u], link
                    linked += 1
                else:
                    terminals[node] += link if log_odds[v, u] > 0 else -link
    return terminals, starts[:linked], ends[:linked], links[:linked]
