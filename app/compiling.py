"""Getting the engine's kernels ready. On the first launch, helper processes compile them into numba's cache.

Two cores share the work, and the app stays small: numba never gives back the memory that compiling takes.
"""

import gc
import os
import sys
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from itertools import count
from subprocess import DEVNULL, PIPE, Popen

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
        done, waiting = count(1), iter(range(len(STEPS)))
        with ThreadPoolExecutor(HELPERS) as threads:
            for _ in range(HELPERS):
                threads.submit(_feed_helper, waiting, lambda: progress(next(done) / (len(STEPS) + 1)))
        core.warm_up()  # which compiles whatever a helper failed to


def serve() -> None:
    """What a helper does: for each line that it reads, it takes the step of that number and prints a line."""
    gc.disable()  # even rare collections take up to a tenth of the time, and a helper lives only for seconds
    for line in sys.stdin:
        STEPS[int(line)]()
        print(flush=True)
    os._exit(0)  # taking numba apart would keep the user waiting for another second


def _feed_helper(waiting: Iterator[int], stepped: Callable[[], None]) -> None:
    environment = os.environ | {"OPENBLAS_NUM_THREADS": "1"}  # idle threads would spin on the other helper's core
    with Popen(
        [*own_command(), "compile"], bufsize=0, stdin=PIPE, stdout=PIPE, stderr=DEVNULL, env=environment
    ) as helper:
        assert helper.stdin and helper.stdout
        for step in waiting:
            helper.stdin.write(b"%d\n" % step)
            if not helper.stdout.readline():
                break
            stepped()
