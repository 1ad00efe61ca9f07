"""Taking NumPy's loops and giving them back."""

import ctypes
import json
import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import numpy as np
from loops import TAKEN, assert_same_bits, needs_loops, usual
from numpy._core._multiarray_umath import _UFUNC_API

import elemtune

pytestmark = needs_loops


def run(folder, *arguments, **environment):
    """A Python process, and the cells of elemtune's whose kernels it called."""
    record = folder / "calls.jsonl"
    record.write_text("")
    done = subprocess.run(
        [sys.executable, *map(str, arguments)],
        cwd=folder,
        env=os.environ | {"ELEMTUNE_RECORD": str(record)} | environment,
        capture_output=True,
        text=True,
    )
    rows = [row for line in record.read_text().splitlines() for row in json.loads(line)["calls"]]
    return done, {(row["op"], row["dtype"]) for row in rows}


def test_restore_gives_back_numpys_bits_and_both_may_be_repeated():
    z = usual(np.dtype(complex), 999)
    theirs = np.tan(z)
    for _ in range(2):
        assert elemtune.accelerate() == elemtune.accelerate() == TAKEN
        assert_same_bits(np.tan(z), elemtune.tan(z))
        assert not np.array_equal(np.tan(z), theirs)
        elemtune.restore()
        elemtune.restore()
        assert_same_bits(np.tan(z), theirs)


def test_every_listed_loop_runs_our_kernel_until_it_is_returned(tmp_path):
    call_all = (
        "import ml_dtypes, numpy as np, elemtune\n"
        "def call_all():\n"
        f"    for name, dtypes in {TAKEN}.items():\n"
        "        for dtype in map(elemtune._arrays.dtypes.LONG_NAMES.get, dtypes):\n"
        "            getattr(np, name)(*[np.ones(99, dtype)] * getattr(np, name).nin)\n"
        "call_all()\n"
        "elemtune.accelerate()\n"
    )
    listed = {(getattr(elemtune, name).__name__, d) for name in TAKEN for d in TAKEN[name]}
    assert run(tmp_path, "-c", call_all + "call_all()")[1] >= listed
    assert {dtype for _, dtype in listed} == {"bf16", "f16", "f32", "f64", "c64", "c128"}
    done, cells = run(tmp_path, "-c", call_all + "elemtune.restore(); call_all()")
    assert (done.returncode, cells) == (0, set())


def test_bfloat16_is_taken_when_it_is_imported_later(tmp_path):
    code = (
        "import elemtune; elemtune.accelerate()\n"
        "import ml_dtypes, numpy as np; np.sin(np.ones(9, ml_dtypes.bfloat16))"
    )
    assert run(tmp_path, "-c", code)[1] == {("sin", "bf16")}


def test_nothing_is_taken_on_an_isa_that_was_not_measured(tmp_path):
    code = "import elemtune; print(elemtune.accelerate())"
    assert run(tmp_path, "-c", code, ELEMTUNE_ISA="scalar")[0].stdout == "{}\n"


def test_switching_while_other_threads_compute():
    x = usual(np.dtype(float), 50_000)
    expected = np.sin(x)
    with ThreadPoolExecutor(2) as pool:
        results = [pool.submit(np.sin, x) for _ in range(200)]
        while not results[-1].done():
            elemtune.accelerate()
            elemtune.restore()
    assert max(abs(result.result() - expected).max() for result in results) < 3e-16


def test_a_thread_with_the_smallest_stack(tmp_path):
    code = f"""
import sys, threading
sys.path.append({os.path.dirname(__file__)!r})
from loops import *
calls = [(*case.values, unusual_inputs(*case.values, 5000)) for case in every_loop().args[1]]
def work():
    for ufunc, dtype, inputs in calls:
        with np.errstate(all="ignore"):
            ufunc(*inputs)
            ufunc(*(x[::-2] for x in inputs), out=inputs[0][::-2])
    print("done")
elemtune.accelerate()
threading.stack_size(32768 if sys.version_info < (3, 14) else 65536)  # as 3.14 takes some
threading.Thread(target=work).start()
"""
    for recorded in ({}, {"ELEMTUNE_RECORD": ""}):  # a recorded call takes the runtime's long way
        done, _ = run(tmp_path, "-c", code, **recorded)
        assert (done.returncode, done.stdout, done.stderr) == (0, "done\n", "")


LOOP = ctypes.CFUNCTYPE(None, *[ctypes.c_void_p] * 4)


def replace_loop(ufunc, loop):
    """What another package does to put in its loop for complex128. Gives the one before."""
    pointer_of = ctypes.PYFUNCTYPE(
        ctypes.POINTER(ctypes.c_void_p), ctypes.py_object, ctypes.c_char_p
    )
    api = pointer_of(("PyCapsule_GetPointer", ctypes.pythonapi))(_UFUNC_API, None)
    replace = ctypes.PYFUNCTYPE(ctypes.c_int, ctypes.py_object, LOOP, *[ctypes.c_void_p] * 2)
    types, before = (ctypes.c_int * 2)(*[np.dtype(complex).num] * 2), LOOP()
    assert replace(api[30])(ufunc, loop, types, ctypes.byref(before)) == 0
    return before


def test_a_loop_that_another_package_puts_over_ours_stays():
    z, calls = usual(np.dtype(complex), 999), []
    theirs, ours = np.tan(z), elemtune.tan(z)
    elemtune.accelerate()
    counting = LOOP(lambda *arguments: calls.append(below(*arguments)))
    below = replace_loop(np.tan, counting)
    try:
        elemtune.restore()
        assert_same_bits(np.tan(z), theirs)
        assert "c128" not in elemtune.accelerate()["tan"]
        assert_same_bits(np.tan(z), ours)
        elemtune.restore()
        assert len(calls) == 2
    finally:
        replace_loop(np.tan, below)
    assert_same_bits(np.tan(z), theirs)
    assert elemtune.accelerate() == TAKEN
    assert_same_bits(np.tan(z), ours)


def test_a_loop_that_was_there_before_ours_comes_back_and_may_call_ufuncs():
    z, calls = np.append(usual(np.dtype(complex), 999), np.nan), []

    def busy(*arguments):
        calls.append(np.tanh(np.full(2000, 1j)[::2]))
        below(*arguments)

    loop = LOOP(busy)
    below = replace_loop(np.tan, loop)
    try:
        elemtune.accelerate()
        assert_same_bits(np.tan(z[::-1])[1:], elemtune.tan(z[::-1])[1:])
        elemtune.restore()
        np.tan(z[:9])
        assert len(calls) == 2
    finally:
        elemtune.restore()
        replace_loop(np.tan, below)


def test_the_list_has_what_is_taken(tmp_path):
    lines = run(tmp_path, "-m", "elemtune", "--list")[0].stdout.splitlines()
    assert {line.split()[0]: line.split()[1:] for line in lines[1:]} == TAKEN


def test_without_numpy_only_accelerate_fails(tmp_path):
    (tmp_path / "plain.py").write_text("import elemtune; elemtune.restore(); print('fine')")
    assert run(tmp_path, "-S", "-m", "elemtune", "plain.py")[0].stdout == "fine\n"
    done, _ = run(tmp_path, "-S", "-c", "import elemtune; elemtune.accelerate()")
    assert "No module named 'numpy'" in done.stderr
