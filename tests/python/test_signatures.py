"""Ops of every shape: several inputs and outputs, bools, params, Python numbers and casts."""

import itertools
import math

import ml_dtypes
import numpy as np
import pytest
import torch
from torch.nn import functional

import elemtune
from elemtune._ops.op import by_name

NUMPY_NAMES = {alias: op.__name__ for alias, op in by_name.items() if alias != op.__name__}

FLOATS = "float16 float32 float64 complex64 complex128".split()
UFUNCS = [name for name in by_name if isinstance(getattr(np, name, None), np.ufunc)]
NEED_A_FLOAT = "add subtract multiply power maximum floor negative square less equal clip".split()

both_libraries = pytest.mark.parametrize("convert", [np.asarray, torch.from_numpy])


def inputs_for(name, count):
    """Of different shapes that broadcast, with some elements equal."""
    random = np.random.default_rng(1)
    arrays = [random.integers(-12, 13, shape) / 4 for shape in [(3, 20), (20,), (3, 1)][:count]]
    return [x > 0 for x in arrays] if name.startswith("logical") else arrays


@both_libraries
@pytest.mark.filterwarnings("ignore::RuntimeWarning")
@pytest.mark.parametrize("name", [*UFUNCS, "clip"])
def test_like_numpys_function_of_that_name(name, convert):
    theirs = getattr(np, name)
    inputs = inputs_for(name, getattr(theirs, "nin", 3))
    got = getattr(elemtune, name)(*map(convert, inputs))
    assert type(got) is type(convert(inputs[0]))
    np.testing.assert_allclose(np.from_dlpack(got), theirs(*inputs), rtol=1e-14, strict=True)


def test_numpys_names_are_the_same_ops():
    assert {"arcsin", "power", "absolute", "arctan2"} <= NUMPY_NAMES.keys() <= set(UFUNCS)
    assert all(getattr(elemtune, alias) is by_name[name] for alias, name in NUMPY_NAMES.items())


@pytest.mark.parametrize(
    ("name", "params", "theirs"),
    [
        ("sigmoid", {}, torch.sigmoid),
        ("softplus", {}, functional.softplus),
        ("silu", {}, functional.silu),
        ("gelu", {}, functional.gelu),
        ("gelu_tanh", {}, lambda x: functional.gelu(x, approximate="tanh")),
        ("relu", {}, functional.relu),
        ("leaky_relu", {}, functional.leaky_relu),
        ("leaky_relu", {"slope": 0.25}, lambda x: functional.leaky_relu(x, 0.25)),
        ("elu", {"alpha": None}, functional.elu),
        ("elu", {"alpha": np.float32(3)}, lambda x: functional.elu(x, 3)),
    ],
)
def test_activations_and_their_gradients_are_pytorchs(name, params, theirs):
    x = torch.linspace(-4, 4, 40, dtype=torch.float64)
    y, backward = torch.autograd.functional.vjp(theirs, x, x + 5)
    saved = y if name == "sigmoid" else x
    torch.testing.assert_close(by_name[name](x, **params), y)
    torch.testing.assert_close(by_name[f"{name}_backward"](x + 5, saved, **params), backward)


@both_libraries
def test_two_outputs(convert):
    x = convert(np.linspace(-3, 3, 12).reshape(3, 4)).T
    expected = [elemtune.sin(x).tolist(), elemtune.cos(x).tolist()]
    results = elemtune.sincos(x)
    assert type(results) is tuple
    np.testing.assert_allclose([y.tolist() for y in results], expected, rtol=1e-15)
    for call in (
        lambda s, c: elemtune.sincos(x, out=(s, c)),
        lambda s, c: elemtune.sincos(x, (s, c)),
        lambda s, c: elemtune.sincos(s, s, c),
    ):
        sine, cosine = x * 1, x * 0
        assert list(map(id, call(sine, cosine))) == [id(sine), id(cosine)]
        assert [sine.tolist(), cosine.tolist()] == [y.tolist() for y in results]
    wider = convert(np.zeros((2, 4, 3)))
    sine, cosine = elemtune.sincos(x, out=(None, wider))
    assert cosine is wider and sine.tolist() == [results[0].tolist()] * 2
    assert elemtune.sin(x, out=(wider,)) is wider


@both_libraries
def test_conditions(convert):
    x = convert(np.float32([-1, math.nan, 2]))
    is_low = elemtune.less(x, 0)
    assert is_low.dtype == (x < 0).dtype
    chosen = elemtune.where(elemtune.logical_or(is_low, elemtune.isnan(x)), 0, x)
    assert chosen.tolist() == [0, 0, 2] and chosen.dtype == x.dtype
    assert elemtune.where(False, x, 7).tolist() == [7, 7, 7]
    assert elemtune.where(is_low, 0.1, 0).tolist() == (is_low * 0.1).tolist()
    assert elemtune.logical_and(is_low, True).tolist() == [True, False, False]
    assert elemtune.isfinite(x, out=x).tolist() == [1, 0, 1]


def test_three_floats_promote_as_in_numpy():
    condition = np.array([True])
    for dtypes in itertools.product(FLOATS, repeat=3):
        a, b, c = (np.ones(1, dtype) for dtype in dtypes)
        assert elemtune.where(condition, a, b).dtype == np.result_type(a, b)
        if not any(map(np.iscomplexobj, (a, b, c))):
            assert elemtune.clip(a, b, c).dtype == np.result_type(a, b, c)


@pytest.mark.parametrize("number", [True, 3, 10**4, 0.1, 0.1 - 2j])
@pytest.mark.parametrize("dtype", FLOATS)
def test_python_numbers_are_weak_as_in_numpy(dtype, number):
    x = np.array([0.1, 3, -7], dtype)
    for name in ("add", "subtract", "equal"):
        for inputs in ((x, number), (number, x)):
            expected = getattr(np, name)(*inputs)
            np.testing.assert_array_equal(by_name[name](*inputs), expected, strict=True)
            tensors = [torch.from_numpy(x) if value is x else value for value in inputs]
            np.testing.assert_array_equal(by_name[name](*tensors).numpy(), expected, strict=True)


def test_numbers_beside_other_arrays():
    single, integers = np.ones(1, np.float32), np.array([100], np.int8)
    assert elemtune.add(single, np.float64(1)).dtype == np.float64
    assert elemtune.clip(single.astype(np.float16), 0.5, single).dtype == np.float32
    assert elemtune.add(integers, 0.1).tolist() == [100.1]
    assert elemtune.add(integers, 1j).dtype == np.complex128
    assert elemtune.divide(integers, 400).tolist() == [0.25]
    assert elemtune.less(np.array([2**24 + 1], np.int32), 2**24 + 0.5).tolist() == [False]
    assert elemtune.add(1, 0.5, out=np.zeros(2)).tolist() == [1.5, 1.5]


def test_numbers_beyond_the_dtypes_range():
    for x in (np.ones(1, ml_dtypes.bfloat16), torch.ones(1, dtype=torch.bfloat16)):
        product = elemtune.multiply(x, 2**100)
        assert product.dtype == x.dtype and product.tolist() == [2.0**100]
    assert elemtune.add(torch.ones(1, dtype=torch.float16), 1e9).item() == math.inf


@both_libraries
@pytest.mark.parametrize("name", NEED_A_FLOAT)
def test_integer_arithmetic_is_refused(name, convert):
    op, x = by_name[name], convert(np.arange(3))
    count = len(op.description.bool_inputs)
    for other in (x, 2):
        with pytest.raises(TypeError, match="no integer arithmetic: convert an input"):
            op(x, *[other] * (count - 1))


@pytest.mark.parametrize("target", ["bfloat16", "float16", "float32", "float64"])
@pytest.mark.parametrize("source", ["bfloat16", "float16", "float32", "float64"])
def test_cast_between_real_dtypes(source, target):
    x = torch.linspace(-9, 9, 99).to(getattr(torch, source))
    expected = x.to(getattr(torch, target))
    torch.testing.assert_close(elemtune.cast(x, expected.dtype), expected, rtol=0, atol=0)


def test_cast_takes_any_spelling_of_a_dtype_and_rounds_once():
    x = np.array([1 + 2.0**-8 + 2.0**-40])  # a tie between two bf16s, if it became f32 first
    out = np.zeros(1, ml_dtypes.bfloat16)
    results = [elemtune.cast(x, dtype) for dtype in ("bf16", "bfloat16", out.dtype, out.dtype.type)]
    results += [elemtune.cast(x, dtype="bf16"), elemtune.cast(torch.from_numpy(x), "bf16")]
    assert [y.tolist() for y in results] == [[1 + 2.0**-7]] * 6
    assert elemtune.cast(x, out=out) is out is elemtune.cast(x, "bf16", out) and out[0] > 1
    assert elemtune.cast(x + 1j, np.complex64).tolist() == [1 + 2.0**-8 + 1j]
