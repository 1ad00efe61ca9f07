"""A worker computes the same bits as its parent did when it was started."""

import subprocess
import sys

import numpy as np
import pytest
from environments import python_with
from loops import needs_loops

pytestmark = needs_loops

PROGRAM = """\
import multiprocessing, sys, zlib
import numpy as np

def bits(_=None):
    return zlib.crc32(np.tan(np.linspace(1, 2j, 999)).tobytes())

AT_IMPORT = bits()

def at_import(_=None):
    return getattr(sys.modules.get("main"), "AT_IMPORT", AT_IMPORT)  # a fork server's, if any

def in_worker(function):
    method = sys.argv[1]
    if method == "joblib":
        import joblib
        return joblib.Parallel(2)([joblib.delayed(function)()])[0]
    if method == "multiprocess":
        import multiprocess
        with multiprocess.get_context("spawn").Pool(1) as pool:
            return pool.apply(function)
    from concurrent.futures import ProcessPoolExecutor
    with ProcessPoolExecutor(1, multiprocessing.get_context(method)) as pool:
        return pool.submit(function).result()

def in_grandchild():
    return in_worker(bits)

if __name__ == "__main__":
"""
METHODS = ["fork", "spawn", "forkserver", "joblib"]


def run(folder, main, method, *launcher):
    (folder / "main.py").write_text(PROGRAM + "".join(f"    {line}\n" for line in main))
    command = [sys.executable, *launcher, "main.py", method]
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True)
    assert (done.returncode, done.stderr) == (0, "")
    return done.stdout.split()


@pytest.mark.parametrize("method", [*METHODS, "multiprocess"])
def test_workers_follow_each_switch(tmp_path, method):
    show = "print(bits(), in_worker(bits))"
    main = ["import elemtune", show, "elemtune.accelerate()", show, "elemtune.restore()", show]
    plain, _, ours, *_ = printed = run(tmp_path, main, method)
    assert plain != ours and printed == [plain, plain, ours, ours, plain, plain]


@pytest.mark.parametrize("method", METHODS)
def test_under_the_launcher_from_their_first_import_on(tmp_path, method):
    main = [
        "multiprocessing.set_forkserver_preload(['main'])",
        "print(bits(), in_worker(bits), in_worker(at_import))",
        "import elemtune; elemtune.restore()",
        "print(bits(), in_worker(bits))",
    ]
    ours, *_, plain = printed = run(tmp_path, main, method, "-m", "elemtune")
    assert plain != ours and printed == [ours, ours, ours, plain, plain]


def test_the_workers_of_workers(tmp_path):
    main = ["print(bits(), in_worker(in_grandchild))"]
    assert len(set(run(tmp_path, main, "spawn", "-m", "elemtune"))) == 1


@pytest.mark.parametrize("method", ["spawn", "forkserver"])
def test_another_environments_python_is_left_alone(tmp_path, method):
    other = python_with(tmp_path / "venv", np)
    main = [
        f"multiprocessing.set_executable({other!r})",
        "print(bits(), in_worker(bits), flush=True)",
        f"import subprocess; subprocess.run([{other!r}, '-c', 'import numpy'], check=True)",
    ]
    ours, plain = run(tmp_path, main, method, "-m", "elemtune")
    assert ours != plain
