"""MediaPipe's person and face models, run on LiteRT."""

import math
from typing import NamedTuple

import cv2
import numpy as np
from ai_edge_litert.interpreter import Interpreter

from core.compiled import kernel
from core.exposure import white_balance
from core.grid import Box, Grid
from resources import MODELS

_FACES = "face_detection_short_range.tflite"
_PADDING = 0.07  # share of the input's height
_WIDE_VIEW, _CONFIRMED_SCORE = 4.5, 0.78
_EARS = [12, 14]  # the x of two of the six key points that follow a box


class Variant(NamedTuple):
    """One of MediaPipe's two person models at one input size. packaging/training/tune.py makes its file."""

    original: str
    size: tuple[int, int]

    @property
    def file(self) -> str:
        return "{}_{}x{}.tflite".format(self.original.removesuffix(".tflite"), *self.size)


_GENERAL, _LANDSCAPE = "selfie_segmentation.tflite", "selfie_segmentation_landscape.tflite"
# At these sizes the first two make fewer mistakes on a crop than at the sizes that they come in.
FINE, QUICK = Variant(_GENERAL, (256, 192)), Variant(_LANDSCAPE, (192, 160))
SURVEY = Variant(_LANDSCAPE, (256, 144))
BRISK = Variant(_GENERAL, (224, 176))  # for FINE, in a frame that must also be cut
VARIANTS = (FINE, QUICK, SURVEY, BRISK)


def unpadded_rows(height: int) -> int:
    """An even number, since a person network's answer is half as large as its picture."""
    return height - 2 * round(height * _PADDING / 2)


class _Model:
    def __init__(self, name: str) -> None:
        # From bytes, because LiteRT cannot open every path that Python can.
        self._interpreter = Interpreter(model_content=(MODELS / name).read_bytes(), num_threads=1)
        self._interpreter.allocate_tensors()
        (source,) = self._interpreter.get_input_details()
        self.size = (int(source["shape"][2]), int(source["shape"][1]))
        self._input = self._interpreter.tensor(source["index"])
        self._outputs = [output["index"] for output in self._interpreter.get_output_details()]

    def run(self, picture: np.ndarray, gains: list[float], scale: float, offset: float) -> list[np.ndarray]:
        """`gains` are for blue, green and red. A picture that is too short has its last row repeated."""
        width, height = self.size
        rows = picture.reshape(-1, 3 * width)
        scales = np.array([gain * scale for gain in gains], np.float32)
        _to_rgb(rows, scales, np.float32(offset), self._input().reshape(height, -1))
        self._interpreter.invoke()
        return [self._interpreter.get_tensor(index)[0] for index in self._outputs]


class PersonNetwork(_Model):
    def __init__(self, variant: Variant) -> None:
        super().__init__(variant.file)

    def log_odds(
        self, grid: Grid, box: Box, mirrored: bool = False, padded: bool = False, lift: float = 1.0
    ) -> np.ndarray:
        """For each cell of the box, the log-odds that it shows a person.

        Padding below lets the network see shoulders that only just reach into the picture. `lift` brightens it.
        """
        width, height = self.size
        rows = unpadded_rows(height) if padded else height
        picture = grid.crop(box, (width, rows), soft=True)
        (odds,) = self.run(cv2.flip(picture, 1) if mirrored else picture, white_balance(grid), lift / 255, 0)
        odds = odds[: rows // 2]
        return cv2.resize(cv2.flip(odds, 1) if mirrored else odds, (box.width, box.height))


class Face(NamedTuple):
    """The centre and the width of a face, in grid cells."""

    x: float
    y: float
    size: float
    score: float = 1.0

    def is_at(self, other: Face) -> bool:
        """Whether the two are sightings of one face."""
        smaller, larger = sorted((self.size, other.size))
        return math.hypot(self.x - other.x, self.y - other.y) < max(0.8 * smaller, 0.35 * larger)


class FaceDetector(_Model):
    def __init__(self) -> None:
        super().__init__(_FACES)
        # BlazeFace's anchors: two in each cell of a 16x16 map, then six in each cell of an 8x8 map.
        self._anchors = np.concatenate(
            [(np.indices((n, n))[::-1].reshape(2, -1).T.repeat(each, 0) + 0.5) / n for n, each in ((16, 2), (8, 6))]
        )

    def find(self, grid: Grid, box: Box, least_score: float) -> list[Face]:
        """The faces in a square box, which may reach outside the grid. They must span a tenth of it or more."""
        offsets, logits = self.run(grid.crop(box, self.size), [grid.brightening] * 3, 1 / 127.5, -1)
        likely = np.flatnonzero(logits[:, 0] > np.log(least_score / (1 - least_score)))
        scores = 1 / (1 + np.exp(-logits[likely, 0]))
        found = offsets[likely, :3] / self.size[0]
        found[:, 0] = offsets[likely][:, _EARS].mean(1) / self.size[0]  # the head's middle, also when it is turned
        found[:, :2] += self._anchors[likely]
        found = found * (box.width, box.height, box.width) + (box.left, box.top, 0)
        faces = []
        while len(scores):  # several anchors see each face: average them
            best = found[scores.argmax()]
            same = np.hypot(*(found[:, :2] - best[:2]).T) <= abs(best[2]) / 2
            x, y, size = scores[same] @ found[same] / scores[same].sum()
            if 0 <= x < grid.width and 0 <= y < grid.height and size > 1:
                faces.append(Face(float(x), float(y), float(size), float(scores.max())))
            found, scores = found[~same], scores[~same]
        return faces

    def find_again(self, grid: Grid, face: Face, view: float, least_score: float) -> list[Face]:
        """That face, if it is also seen in a square of `view` face sizes round it."""
        box = Box.centred(face.x, face.y, view * face.size, view * face.size)
        return [found for found in self.find(grid, box, least_score) if found.is_at(face)]

    def confirms(self, grid: Grid, face: Face) -> bool:
        """A real face scores higher in a wide view. Two pictures over a bed, or a dog, score lower."""
        return bool(self.find_again(grid, face, _WIDE_VIEW, _CONFIRMED_SCORE))


@kernel
def _to_rgb(bgr: np.ndarray, scales: np.ndarray, offset: np.float32, rgb: np.ndarray) -> None:
    scale = scales[2], scales[1], scales[0]
    for y in range(len(rgb)):
        source, row = bgr[min(y, len(bgr) - 1)], rgb[y]
        for i in range(len(row) // 3):
            for channel in range(3):
                row[3 * i + channel] = min(
                    np.float32(source[3 * i + 2 - channel]) * scale[channel] + offset, np.float32(1)
                )
