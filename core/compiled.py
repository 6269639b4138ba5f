"""How every kernel is compiled."""

from collections.abc import Callable
from typing import Any, cast

import numba
import numpy as np
from numba.core import cgutils, types
from numba.core.codegen import JITCodeLibrary
from numba.core.compiler import Compiler
from numba.core.registry import CPUDispatcher
from numba.extending import intrinsic

Numbers = Any  # `Config.numbers`: an array of one record, whose fields a kernel reads as attributes
# NumPy's error model lets divisions vectorise. Entry points that nothing calls would take long to compile.
_OPTIONS: dict[str, Any] = {"fastmath": True, "error_model": "numpy", "no_cfunc_wrapper": True}
_HELPER_OPTIONS: dict[str, Any] = _OPTIONS | {"nopython": True, "forceinline": True, "no_cpython_wrapper": True}


class _Library(JITCodeLibrary):
    def add_ir_module(self, module: Any) -> None:
        """Optimising the entry point that unpacks Python's arguments would add a twentieth to the first launch."""
        for function in module.functions if module.name == "wrapper" else ():
            if not function.is_declaration:
                function.attributes.update(("noinline", "optnone"))
        super().add_ir_module(module)


class _Compiler(Compiler):
    def compile_extra(self, function: Callable) -> Any:
        self.state.library = _Library(self.state.targetctx.codegen(), function.__qualname__)
        self.state.library.enable_object_caching()
        return super().compile_extra(function)


def kernel[Function: Callable](function: Function) -> Function:
    """Serial, because parallel workers spin between frames."""
    return cast(Function, numba.njit(cache=True, nogil=True, pipeline_class=_Compiler, **_OPTIONS)(function))


class _Helper(CPUDispatcher):
    def get_call_template(self, args: Any, kws: Any) -> Any:
        """numba would compile a helper anew for each constant that it is given."""
        return super().get_call_template(tuple(map(types.unliteral, args)), kws)


def inline[Function: Callable](function: Function) -> Function:
    """A helper for kernels alone. numba's cache notices a change to it only in the kernels of the same file."""
    return cast(Function, _Helper(function, targetoptions=dict(_HELPER_OPTIONS)))


def _zeroed(typing: Any, array: types.Array) -> Any:
    def lower(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        fields = context.make_array(array)(context, builder, arguments[0])
        cgutils.memset(builder, fields.data, builder.mul(fields.nitems, fields.itemsize), 0)
        context.nrt.incref(builder, array, arguments[0])
        return arguments[0]

    return (array(array), lower) if array.layout == "C" else None


# In a kernel, clears an array and returns it. `np.zeros` would have three functions compiled for each kind of array.
zeroed = cast(Callable[[np.ndarray], np.ndarray], intrinsic(_zeroed))


def plain(picture: np.ndarray) -> np.ndarray:
    """A contiguous, read-only view: numba would compile a kernel again for each other kind of array."""
    view = np.ascontiguousarray(picture).view()
    view.flags.writeable = False
    return view
