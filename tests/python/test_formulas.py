"""evaluate: names, arrays of each kind, and refusals."""

import json
import os
import subprocess
import sys

import ml_dtypes
import numpy as np
import pytest
import torch
from numpy.testing import assert_array_equal

import elemtune
from elemtune import evaluate, fuse

X = np.linspace(-3, 3, 1001, dtype=np.float32)
SCALE = 2.0


def same(got, wanted):
    assert_array_equal(got, wanted, strict=True)


def test_names_come_from_the_dictionary_or_the_callers_frame():
    x = X + 1
    same(evaluate("x * SCALE"), x * 2)
    same(evaluate("x * SCALE", {"x": X, "SCALE": 3}), X * 3)
    same(evaluate("\N{MICRO SIGN} + 1", {"\N{GREEK SMALL LETTER MU}": X}), X + 1)
    with pytest.raises(NameError, match="column 5: the name 'SCALE' is not defined"):
        evaluate("x * SCALE", {"x": X})
    with pytest.raises(NameError, match="'nowhere'"):
        evaluate("x + nowhere")


@pytest.mark.parametrize("dtype", ["f2", "f4", "f8", "c8", "c16", ml_dtypes.bfloat16])
def test_the_bits_are_those_of_single_calls(dtype):
    x = X.astype(dtype)
    wide = x.astype("f4") if x.itemsize == 2 else x
    cube = elemtune.multiply(elemtune.square(wide), wide)
    wanted = elemtune.tanh(elemtune.add(elemtune.multiply(0.1, cube), wide)).astype(dtype)
    same(evaluate("tanh(c * x**3 + x)", {"x": x, "c": 0.1}), wanted)
    same(fuse(lambda x, c: np.tanh(c * x**3 + x))(x, 0.1), wanted)


@pytest.mark.parametrize(
    "other",
    [2, True, 0.1, 1j, 10**30, np.float64(0.1), np.float32(0.1), np.complex64(1j), np.array(0.1)],
)
def test_dtypes_are_numpys(other):
    same(evaluate("x + y", {"x": X, "y": other}), X + other)


def test_arrays_broadcast_in_any_layout():
    a = np.asfortranarray(X[:1000].reshape(10, 100))
    names = {"a": a, "row": X[:200:2], "column": X[10:0:-1, None]}
    result = evaluate("a * row - column", names)
    same(result, a * names["row"] - names["column"])
    assert result.flags.f_contiguous
    same(evaluate("a + 1", {"a": a[:0]}), a[:0])
    same(evaluate("1 / k", {"k": 4}), np.array(0.25))
    with pytest.raises(ValueError, match="do not broadcast"):
        evaluate("a + b", {"a": a, "b": X})
    with pytest.raises(BufferError, match="strides"):
        evaluate("a + 1", {"a": np.zeros(4, "f4, u1")["f0"]})


def test_outputs_may_be_inputs():
    x, y = X.copy(), X * 2
    assert evaluate("y, x + y", out=(x, y))[1] is y
    same(x, X * 2)
    same(y, X + X * 2)
    with pytest.raises(ValueError, match="overlaps"):
        evaluate("a + 1", {"a": x[1:]}, out=x[:-1])
    with pytest.raises(TypeError, match="2 results, and out has 1"):
        evaluate("x, y", out=x)
    x.flags.writeable = False
    with pytest.raises(ValueError, match="read-only"):
        evaluate("y + 1", out=x)


def test_a_repeated_call_notices_whatever_changed():
    a = X[:1000].reshape(10, 100)
    xs = X, X[::-2], X.astype("f8"), a, a.T, X.astype("f2"), np.float32(2), X.astype("c8")
    for x, k in [(x, k) for x in xs for k in (2, 0.5, 2**70, X[:1])] * 2:
        if x.itemsize > 2:
            result = evaluate("x * k")
            same(result, np.asarray(x * k))
            assert result.strides == np.asarray(x * k).strides
        wide = np.zeros(np.broadcast(x, k).shape, "c16")
        same(evaluate("x * k", out=wide), evaluate("x * k").astype("c16"))
    with pytest.raises(TypeError, match="not supported"):
        evaluate("x * k", {"x": X.astype(">f4"), "k": 2})


def test_tensors():
    t = torch.from_numpy(X).bfloat16()
    assert torch.equal(evaluate("t * t + 1"), (t.float() * t.float() + 1).bfloat16())
    version = t._version
    fuse(lambda t: -t)(t, out=t)
    assert t._version > version
    with pytest.raises(RuntimeError, match="gradients"):
        evaluate("t + 1", {"t": t.requires_grad_()})


@pytest.mark.parametrize(
    ("value", "reason"),
    [
        ([1.0], "the variable 'y' needs a NumPy array"),
        (np.ma.array(X), "masked"),
        (X.astype(">f4"), "not supported"),
        (torch.ones(1), "cannot mix"),
    ],
)
def test_a_value_that_would_be_misread_is_refused(value, reason):
    with pytest.raises(TypeError, match=reason):
        evaluate("X + y", {"X": X, "y": value})


def test_text_is_never_executed():
    with pytest.raises(ValueError, match="column 1: there is no function '__import__'"):
        evaluate("__import__('os')")


def test_explain_lists_the_steps():
    steps = elemtune.explain("exp(x * (c + 1))", {"x": "float32", "c": 0.5}, 5000).splitlines()
    assert "once" in steps[0] and steps[0].endswith("add(c, 1)")
    assert steps[-2].startswith(elemtune.explain("exp", "f32", 1024).variant)
    assert "= multiply(x, y)" in elemtune.explain("x * y", "f64", 10)


def test_a_workload_sees_the_ops_inside(tmp_path):
    path = tmp_path / "workload.jsonl"
    code = "import elemtune, numpy; x = numpy.ones(4096); elemtune.evaluate('exp(x) * x')"
    subprocess.run(
        [sys.executable, "-c", code], env=os.environ | {"ELEMTUNE_RECORD": path}, check=True
    )
    assert {call["op"] for call in json.loads(path.read_text())["calls"]} == {"exp", "multiply"}
