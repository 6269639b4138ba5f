"""The engine: arrays in, arrays out. It knows nothing of Qt, devices or threads."""

from core.background import Background, Blur, Colour, cover
from core.config import Config
from core.engine import Engine, Result
from core.strokes import Stroke
from core.warm_up import warm_up
from core.yuv import Yuv

__all__ = ["Background", "Blur", "Colour", "Config", "Engine", "Result", "Stroke", "Yuv", "cover", "warm_up"]
