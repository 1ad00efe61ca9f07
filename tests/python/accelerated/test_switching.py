"""Taking NumPy's loops and giving them back, by a call and from the command line."""

import json
import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from loops import TAKEN, assert_same_bits, needs_loops, usual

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


PROGRAM = """\
import os, sys
print(__name__, sys.argv[1:], "numpy" in sys.modules, os.path.basename(sys.argv[0]))
import numpy as np, beside
np.sin(np.ones(9))
sys.exit(7)
"""


@pytest.mark.parametrize("target", [["program.py"], ["-m", "program"], ["folder/program.py"]])
def test_a_program_runs_as_python_would_run_it(tmp_path, target):
    home = tmp_path / os.path.dirname(target[-1])
    home.mkdir(exist_ok=True)
    (home / "program.py").write_text(PROGRAM)
    (home / "beside.py").write_text("")
    plain, untouched = run(tmp_path, *target, "--list", "a b")
    ours, cells = run(tmp_path, "-m", "elemtune", *target, "--list", "a b")
    assert (ours.returncode, ours.stdout, ours.stderr) == (7, plain.stdout, "")
    assert (untouched, cells) == (set(), {("sin", "f64")})


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ([], "Usage"),
        (["-m"], "Usage"),
        (["--quick", "a.py"], "Usage"),
        (["missing.py"], "no script 'missing.py'"),
        (["-m", "missing"], "no module 'missing'"),
        (["-m", "json.missing"], "no module 'json.missing'"),
    ],
)
def test_bad_usage_is_explained(tmp_path, arguments, message):
    done, _ = run(tmp_path, "-m", "elemtune", *arguments)
    assert done.returncode == 2 and message in done.stderr


def test_the_list_has_what_is_taken(tmp_path):
    lines = run(tmp_path, "-m", "elemtune", "--list")[0].stdout.splitlines()
    assert {line.split()[0]: line.split()[1:] for line in lines[1:]} == TAKEN


def test_without_numpy_only_accelerate_fails(tmp_path):
    (tmp_path / "plain.py").write_text("import elemtune; elemtune.restore(); print('fine')")
    assert run(tmp_path, "-S", "-m", "elemtune", "plain.py")[0].stdout == "fine\n"
    done, _ = run(tmp_path, "-S", "-c", "import elemtune; elemtune.accelerate()")
    assert "No module named 'numpy'" in done.stderr
