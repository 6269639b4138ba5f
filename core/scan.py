"""Finding the few cells of a map that need work."""

import numpy as np

from core.compiled import kernel, zeroed


@kernel
def cells_between(values: np.ndarray, low: float, high: float) -> np.ndarray:
    """The flat indices of a map's cells that lie strictly between two bounds."""
    flat, least, most = values.reshape(-1), np.float32(low), np.float32(high)
    marks = zeroed(np.empty(-(-len(flat) // 8) * 8, np.uint8))
    for i in range(len(flat)):
        marks[i] = (least < np.float32(flat[i])) & (np.float32(flat[i]) < most)
    return marked(marks)


@kernel
def marked(marks: np.ndarray) -> np.ndarray:
    """Where a row of bytes is 1 and not 0. It is read eight at a glance, so its length is a multiple of that."""
    words, total = marks.view(np.uint64), np.int32(0)
    for mark in marks:
        total += mark
    cells, count = np.empty(total + 1, np.intp), np.uint64(0)
    for word in range(len(words)):
        if words[word]:
            for i in range(8 * word, 8 * word + 8):  # no branch that noise would make unpredictable
                cells[count] = i
                count += marks[np.uint64(i)]
    return cells[:total]
