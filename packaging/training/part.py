"""The rigid pieces that a puppet is made of. Lengths are in heads."""

import math

import cv2
import numpy as np

Point = tuple[float, float]


def moved(x: float, y: float, angle: float = 0, scale: float = 1) -> np.ndarray:
    cosine, sine = scale * math.cos(angle), scale * math.sin(angle)
    return np.array([[cosine, -sine, x], [sine, cosine, y], [0, 0, 1]])


class Part:
    """A picture in premultiplied BGRA, with alpha in [0, 1]."""

    def __init__(self, left: float, top: float, right: float, bottom: float, head: float) -> None:
        """`head` is in pixels."""
        self.shape, self.head = (int((bottom - top) * head), int((right - left) * head)), head
        self.from_pixels = moved(left, top, scale=1 / head)
        self.picture = np.zeros((*self.shape, 4), np.float32)
        rows, columns = np.indices(self.shape, np.float32, sparse=True)
        self.x, self.y = left + columns / head, top + rows / head

    def oval(self, centre: Point, radii: Point, squareness: float = 2) -> np.ndarray:
        """This and the other shapes are depths: positive inside."""
        across, down = abs(self.x - centre[0]) / radii[0], abs(self.y - centre[1]) / radii[1]
        return (1 - (across**squareness + down**squareness) ** (1 / squareness)) * min(radii)

    def limb(self, start: Point, end: Point, radii: Point) -> np.ndarray:
        across, down, x, y = end[0] - start[0], end[1] - start[1], self.x - start[0], self.y - start[1]
        along = ((x * across + y * down) / (across**2 + down**2)).clip(0, 1)
        return radii[0] + along * (radii[1] - radii[0]) - np.sqrt((x - along * across) ** 2 + (y - along * down) ** 2)

    def paint(self, depth: np.ndarray, colours: np.ndarray, rim: float = 0, softness: float = 0) -> None:
        """`rim` is the share by which the shape brightens towards its outline."""
        alpha = (0.5 + depth / (softness + 1.2 / self.head)).clip(0, 1).astype(np.float32)
        left, top, width, height = cv2.boundingRect((alpha > 0).view(np.uint8))
        box = np.s_[top : top + height, left : left + width]
        lit = np.ones((height, width, 4), np.float32)
        shade = 1 + rim * np.exp(-depth[box].clip(0) / 0.07)
        lit[..., :3] = (np.broadcast_to(colours, (*self.shape, 3))[box] * shade[..., None]).clip(0, 255)
        self.picture[box] += alpha[box][..., None] * (lit - self.picture[box])
