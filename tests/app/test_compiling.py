import os
import subprocess
import sys

FIRST_LAUNCH = """
import itertools, numba.core.event, app.compiling
from tests.scenes import Call, scene

shares = []
with numba.core.event.install_recorder("numba:run_pass") as passes:
    app.compiling.get_ready(shares.append)
    assert Call().show(scene()[0], 9).any()
assert not passes.buffer, "the app compiled something itself"
assert len(shares) > 3 and all(0 < before < after < 1 for before, after in itertools.pairwise(shares)), shares
"""


def test_helpers_do_all_the_compiling_of_a_first_launch(tmp_path):
    subprocess.run(
        [sys.executable, "-c", FIRST_LAUNCH], check=True, env=os.environ | {"NUMBA_CACHE_DIR": str(tmp_path)}
    )
