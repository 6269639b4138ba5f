"""The real app around an engine that paints everything grey, since compiling kernels under emulation takes too long."""

import sys
from importlib.util import find_spec, module_from_spec
from types import SimpleNamespace

import numpy as np

GREY = 200


class Engine:
    def __init__(self, mode):
        pass

    def set_background(self, background):
        pass

    def process(self, frame, seconds):
        return SimpleNamespace(image=frame.from_bgr(np.full((*frame.shape, 3), GREY, np.uint8)), box=None, overlay=None)


def main():
    core = sys.modules["core"] = module_from_spec(find_spec("core"))  # the package, without running its __init__
    from core import background, strokes, yuv

    for module in (background, strokes, yuv):
        vars(core).update({name: value for name, value in vars(module).items() if not name.startswith("_")})
    core.Engine, core.Result = Engine, list  # the latter only appears in annotations
    sys.modules["app.compiling"] = SimpleNamespace(get_ready=lambda progress: None)

    from app import cli

    return cli.main()


if __name__ == "__main__":
    sys.exit(main())
