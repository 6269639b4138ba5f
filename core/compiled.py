"""How every kernel is compiled."""

from collections.abc import Callable
from typing import Any, TypeVar, cast

import numba
import numpy as np

Function = TypeVar("Function", bound=Callable)
Numbers = Any  # `Config.numbers`: an array of one record, whose fields a kernel reads as attributes
# NumPy's error model lets divisions vectorise. Entry points that nothing calls would take long to compile.
_OPTIONS: dict[str, Any] = {"fastmath": True, "error_model": "numpy", "no_cfunc_wrapper": True}
_HELPER_OPTIONS: dict[str, Any] = _OPTIONS | {"no_cpython_wrapper": True}


def kernel(function: Function) -> Function:
    """Serial, because parallel workers spin between frames."""
    return cast(Function, numba.njit(cache=True, nogil=True, **_OPTIONS)(function))


def inline(function: Function) -> Function:
    """A helper for kernels alone. numba's cache notices a change to it only in the kernels of the same file."""
    return cast(Function, numba.njit(forceinline=True, **_HELPER_OPTIONS)(function))


def plain(picture: np.ndarray) -> np.ndarray:
    """A contiguous, read-only view: numba would compile a kernel again for each other kind of array."""
    view = np.ascontiguousarray(picture).view()
    view.flags.writeable = False
    return view
