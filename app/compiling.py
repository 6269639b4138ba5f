"""Getting the engine's kernels ready. On the first launch, helper processes compile them into numba's cache.

Two cores share the work, and the app stays small: numba never gives back the memory that compiling takes.
"""

import subprocess
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from itertools import count

from numba.core import event

import core
from app.program import own_command
from core.warm_up import STEPS

HELPERS = 2


class _NotCachedError(Exception):
    pass


class _Refusal(event.Listener):
    def on_start(self, _: event.Event) -> None:
        raise _NotCachedError

    def on_end(self, _: event.Event) -> None:
        pass


def get_ready(progress: Callable[[float], None]) -> None:
    """`progress` is told the share that is done. Nothing else may run a kernel meanwhile."""
    try:
        with event.install_listener("numba:compile", _Refusal()):
            core.warm_up(progress)
    except _NotCachedError:
        done = count(1)
        with ThreadPoolExecutor(HELPERS) as threads:
            for part in range(HELPERS):
                threads.submit(_watch_helper, part, lambda: progress(next(done) / (len(STEPS) + 1)))
        core.warm_up()  # which compiles whatever a helper failed to


def compile_part(part: int) -> None:
    """What a helper does. It prints a line for each step."""
    for step in STEPS[part::HELPERS]:
        step()
        print(flush=True)


def _watch_helper(part: int, stepped: Callable[[], None]) -> None:
    command = [*own_command(), "compile", str(part)]
    with subprocess.Popen(
        command, stdin=subprocess.DEVNULL, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL
    ) as helper:
        for _ in helper.stdout or ():
            stepped()
