"""The parts of the picture that the networks are shown. `box` is round the people, and `whole` is the grid."""

import numpy as np

from core.config import Config
from core.grid import Box
from core.partings import Parting

_BESIDE, _LEAST_WIDTH = 1.8, 3.0  # face sizes: what a close-up adds to the distance between two faces, and in all
_SHAPE = 0.83  # its height over its width
_CROWN = 14  # rows


def tight(box: Box, whole: Box, config: Config) -> Box:
    """The networks are at their best on this one, where there is little furniture to mistake for the person."""
    margin = config.tight_margin * max(box.width, box.height) + 2
    width = max(box.width + 2 * margin, config.tight_width * box.height)
    return Box.centred(*box.centre, width, max(box.height + 2 * margin, 0.55 * width)).grown(0, whole)


def loose(box: Box, whole: Box, config: Config) -> Box:
    """With room for a limb that the matte has missed, and as near to a square as the picture allows."""
    margin = config.crop_margin * max(box.width, box.height)
    width = min(whole.width, max(box.width + 2 * margin, box.height + margin))
    return Box.centred(*box.centre, width, min(whole.height, max(box.height + 2 * margin, width))).moved_into(whole)


def portrait(box: Box, whole: Box, x: float, config: Config) -> Box:
    """A square on the person whose face is at `x`. It leaves out furniture that has got into the box."""
    side = min(whole.width, whole.height, max(box.height * config.head_crop, 60))
    return Box.centred(x, box.top + 0.42 * side, side, side).moved_into(whole)


def close_up(parting: Parting, whole: Box) -> Box:
    """Two heads alone. From further off, the networks take a dark room between them for hair."""
    width = max(parting.between.width + _BESIDE * parting.size, _LEAST_WIDTH * parting.size)
    return Box.centred(parting.between.centre[0], parting.level, width, _SHAPE * width).moved_into(whole)


def crowned(box: Box, alpha: np.ndarray) -> Box:
    """A square under the top of the people, sized by its width: beside spread arms, a face is too small to be found."""
    crown = Box.around((alpha[box.top : box.top + _CROWN] > 0.5).view(np.uint8)) or box
    side = min(3 * crown.width, box.width)
    return Box.centred(crown.centre[0], box.top + side / 2, side, side)
