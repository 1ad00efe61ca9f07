"""The registry, tables, plugins, types and the docs' examples."""

import doctest
import json
import os
import pickle
import platform
import re
from pathlib import Path

import numpy as np
import pytest
from processes import ROOT, python

import elemtune
from elemtune._ops.op import Op


def test_the_declared_ops_are_the_registered_ones():
    stub = Path(elemtune.__file__).with_name("_builtin_ops.pyi").read_text()
    functions = {name for name, value in vars(elemtune).items() if isinstance(value, Op)}
    rows = re.findall(r"X\(\w+, +(\w+),", (ROOT / "include/elemtune/ops.h").read_text())
    assert set(re.findall(r"^def (\w+)", stub, re.MULTILINE)) == functions > set(rows)


def test_ops_can_be_sent_to_other_processes():
    assert pickle.loads(pickle.dumps(elemtune.sin)) is elemtune.sin


def test_importing_loads_neither_library():
    code = "import sys, elemtune; print({'numpy', 'torch'} & set(sys.modules))"
    assert python("-c", code) == "set()\n"


@pytest.mark.skipif(platform.machine() != "x86_64", reason="no loop is taken on this ISA")
def test_only_loops_with_a_vector_kernel_in_this_build_are_taken():
    code = "import elemtune as e\nfor op, dtypes in e.accelerate().items():\n"
    code += "    print(*(e.explain(op, dtype, 9999).variant.split('-')[0] for dtype in dtypes))"
    assert set(python("-c", code, ELEMTUNE_ISA="avx2").split()) == {"avx2"}


def test_the_tier_reaches_the_runtime():
    x = np.linspace(-9, 9, 9999, dtype=np.float32)
    variants = {
        elemtune.explain("sin", "f32", x.size, tier=t).variant for t in ("accurate", "fast")
    }
    accurate, fast = elemtune.sin(x), elemtune.sin(x, tier="fast")
    assert np.array_equal(accurate, fast) == (len(variants) == 1)
    np.testing.assert_array_max_ulp(accurate, fast, 5)


def write_table(path, fingerprint, entries):
    document = {"format": "elemtune-table", "version": 1, "fingerprint": fingerprint}
    path.write_text(json.dumps(document | {"entries": entries}))


def own_fingerprint(scratch):
    """The refusal of another machine's table says what one field is here."""
    fingerprint = dict.fromkeys(["arch", "cpu", "name", "isa"], "other")
    while "other" in fingerprint.values():
        write_table(scratch, fingerprint, [])
        with pytest.raises(RuntimeError, match="another machine") as refusal:
            elemtune.load_table(scratch)
        field, value = re.search(r"its (\w+) is .* here it is '(.*)'", str(refusal.value)).groups()
        fingerprint[field] = value
    return fingerprint


def test_tables_are_found_as_in_c(tmp_path):
    table = tmp_path / "table.json"
    row = {"op": "sin", "dtype": "f32", "bands": [{"from": 0, "variant": "scalar"}]}
    write_table(table, own_fingerprint(table), [row])
    show = "print(*elemtune.explain('sin', 'f32', 99))"
    expected = f"scalar table {table} 1\n"
    assert python("-c", f"import elemtune; {show}", ELEMTUNE_TABLE=str(table)) == expected
    assert python("-c", f"import elemtune; elemtune.load_table({str(table)!r}); {show}") == expected
    assert elemtune.explain("sin", "f32", 99)[1:3] == ("default", None)


def test_explain_knows_every_shape_of_op():
    for op, dtype in [("where", "f16"), ("fill", "i8"), ("logical_or", "bool"), ("sincos", "i64")]:
        assert elemtune.explain(op, dtype, 9).source == "default"
    assert elemtune.explain("arcsin", "f32", 9) == elemtune.explain("asin", "f32", 9)


def test_the_runtimes_errors_are_ordinary_exceptions(tmp_path):
    with pytest.raises(RuntimeError, match="missing"):
        elemtune.load_table(tmp_path / "missing-\udcff")
    with pytest.raises(RuntimeError, match="missing"):
        elemtune.load_plugin(tmp_path / "missing")
    with pytest.raises(ValueError, match="1 or more"):
        elemtune.set_threads(0)
    with pytest.raises(ValueError, match="sine"):
        elemtune.explain("sine", "f32", 1)
    strict = {"ELEMTUNE_TABLE": str(tmp_path / "missing"), "ELEMTUNE_STRICT": "1"}
    assert re.search("RuntimeError: .*missing", python("-c", "import elemtune", **strict))


def test_types_reach_a_checker(tmp_path):
    user = tmp_path / "user.py"
    user.write_text(
        "import numpy as np, elemtune\n"
        "x = np.ones(3)\n"
        "y: np.ndarray = elemtune.nan_to_num(elemtune.sin(x, out=x), nan=1)\n"
        "elemtune.sin([1.0])\n"
        "elemtune.sin(x, tier='quick')\n"
        "elemtune.sine(x)\n"
        "elemtune.elu(x, slope=1)\n"
        "elemtune.add(x)\n"
        "y, z = elemtune.sincos(elemtune.power(2, elemtune.leaky_relu(x, slope=0.1)), (x, None))\n"
        "y = elemtune.where(elemtune.less(x, 0), elemtune.cast(x, 'f32'), elemtune.clip(x, 0, 1))\n"
        "y = elemtune.add(x, 1.5).reshape(3)\n"
    )
    report = python("-m", "mypy", "--strict", "--config-file=", "--cache-dir", os.devnull, user)
    assert re.findall(r":(\d+): error", report) == ["4", "5", "6", "7", "8"]


@pytest.mark.parametrize(
    "page", ["python.md", "numpy.md", "expressions.md", "pytorch.md", "reductions.md"]
)
def test_the_docs_examples(page):
    result = doctest.testfile(str(ROOT / "docs" / page), module_relative=False)
    assert result.attempted > 0 and result.failed == 0


def test_the_launcher_is_installed_whole():
    code = "import sys; print('elemtune_start' in sys.modules, sys._xoptions)"
    assert python("-I", "-m", "elemtune", "-c", code) == "True {}\n"
    assert python("-I", "-c", code) == "False {}\n"
