"""Dtypes and numbers are the host's: every op and mix of operands, beside NumPy and PyTorch."""

import functools
import itertools
import operator
import random

import ml_dtypes
import numpy as np
import pytest
import torch
from torch.autograd import forward_ad

import elemtune
from elemtune._ops.op import by_name

pytestmark = pytest.mark.filterwarnings("ignore")

INTEGERS = "bool int8 uint8 int16 int32 int64".split()
FLOATS = "bfloat16 float16 float32 float64 complex64 complex128".split()
NUMBERS = [True, 3, 2049, 70000, 0.1, 1e-9, 0.1 - 2j]
UNSIGNED = "uint16 uint32 uint64".split()  # which PyTorch does not promote

# Where the hosts' own names differ, or their function is another.
THEIR_NAMES = {np: {}, torch: {"rint": "round", "equal": "eq", "imag": "", "conj": "conj_physical"}}


def values_of(dtype):
    if dtype == "bool":
        return np.array([True, False, True, True])
    if dtype in FLOATS:
        return np.array([0.1, 0.5, 3, 2048]) + (0.25j if "complex" in dtype else 0)
    return np.minimum([1, 3, 2049, 1_700_000_030], min(np.iinfo(dtype).max, 2**62))


def array_of(host, dtype):
    if host is torch:
        return torch.from_numpy(values_of(dtype)).to(getattr(torch, dtype))
    return values_of(dtype).astype(getattr(ml_dtypes, dtype, dtype))


@functools.cache
def operands_of(host):
    """Arrays, 0-d ones, NumPy's scalars and Python's numbers."""
    arrays = [array_of(host, dtype) for dtype in INTEGERS + FLOATS + UNSIGNED * (host is np)]
    scalars = [np.float64(0.1), np.float16(3), np.int8(3), np.int64(2049)]
    return [*arrays, *(x[0, ...] for x in arrays), *scalars, *NUMBERS]


def is_array(x):
    return isinstance(x, np.ndarray | torch.Tensor)


def exactly(x):
    return np.asarray(x.to(torch.complex128) if isinstance(x, torch.Tensor) else x, np.complex128)


def step_of(dtype):
    name = str(dtype).removeprefix("torch.")
    return torch.finfo(getattr(torch, name)).eps if name in FLOATS else 0


def is_float(x):
    dtype = str(x.dtype).removeprefix("torch.") if hasattr(x, "dtype") else type(x).__name__
    return "float" in dtype or "complex" in dtype


def their_function(host, name):
    return getattr(host, THEIR_NAMES[host].get(name, name), None)


def their_result(function, inputs):
    """None if the host refuses the call, or gives a dtype that elemtune lacks."""
    try:
        result = function(*inputs)
    except (TypeError, RuntimeError, OverflowError, ValueError):
        return None
    return None if "complex32" in str(result.dtype) else result


def check_refusal(error, name, inputs, theirs):
    """Only integer arithmetic, and ops that are not defined on the kind, may be refused."""
    reason = str(error)
    are_integers = not any(map(is_float, inputs[name == "where" :]))
    assert (
        (are_integers and "integer arithmetic" in reason)
        or (
            "not defined on c" in reason
            and any("complex" in str(getattr(x, "dtype", type(x))) for x in inputs)
        )
        or "takes bools" in reason
    ), (name, inputs, theirs, reason)


def agree(ours, theirs, steps):
    got, wanted = exactly(ours), exactly(theirs)
    close = np.abs(got - wanted) <= steps * step_of(theirs.dtype) * np.maximum(np.abs(wanted), 1e-3)
    return np.all(close | (got == wanted) | (~np.isfinite(wanted) & ~np.isfinite(got)))


def breaks_its_own_rule(host, name, inputs):
    """NumPy widens bfloat16 in these two, and PyTorch's clip hardens a number beside a tensor."""
    if host is np:
        has_bf16 = any(getattr(x, "dtype", None) == ml_dtypes.bfloat16 for x in inputs)
        return has_bf16 and (name == "clip" or (name == "where" and not is_array(inputs[1])))
    return name == "clip" and is_array(inputs[1]) != is_array(inputs[2])


def cases(host, count, name):
    operands = operands_of(host)
    if count == 3:  # a sample that has each kind
        operands = operands[::3] + NUMBERS[1::3]
    first = [array_of(host, "bool"), True] if name == "where" else operands
    for inputs in itertools.product(first, *[operands] * (count - 1)):
        if any(map(is_array, inputs)) and not breaks_its_own_rule(host, name, inputs):
            yield inputs


def shared_ops(host):
    """Of the ops with several inputs, one for each rule of promotion."""
    several = "add subtract multiply divide pow atan2 maximum less equal where clip".split()
    return [
        pytest.param(host, name, id=f"{host.__name__}-{name}")
        for name, op in by_name.items()
        if name == op.__name__
        and (len(op.description.bool_inputs) == 1 or name in several)
        and their_function(host, name)
    ]


each_shared_op = pytest.mark.parametrize(("host", "name"), shared_ops(np) + shared_ops(torch))


def is_wide_in_elemtune(host, name, inputs, theirs):
    """PyTorch's CPU kernels keep only a second input wide. Its operators, and we, keep either."""
    is_weak = not getattr(inputs[0], "ndim", 0)
    return (
        host is torch and name in ("multiply", "divide") and is_weak and theirs.dtype.itemsize == 2
    )


@each_shared_op
def test_a_single_op_gives_what_its_host_does(host, name):
    op, function, compared = by_name[name], their_function(host, name), 0
    for inputs in cases(host, len(op.description.bool_inputs), name):
        if (theirs := their_result(function, inputs)) is None:
            continue
        try:
            ours = op(*inputs)
        except TypeError as error:
            check_refusal(error, name, inputs, theirs)
            continue
        assert (ours.dtype, ours.shape) == (theirs.dtype, theirs.shape), inputs
        if name != "sinc" and not is_wide_in_elemtune(host, name, inputs, theirs):
            assert agree(ours, theirs, 0 if name in ("add", "subtract", "where") else 16), inputs
        compared += 1
    assert compared > 0


@each_shared_op
def test_a_formula_has_the_dtype_that_its_host_gives(host, name):
    """Values are compared where it has no wider intermediate."""
    count, function = len(by_name[name].description.bool_inputs), their_function(host, name)
    text = f"{name}({', '.join('abc'[:count])})"
    for inputs in cases(host, count, name):
        if (theirs := their_result(function, inputs)) is None:
            continue
        try:
            ours = elemtune.evaluate(text, dict(zip("abc", inputs, strict=False)))
        except TypeError as error:
            check_refusal(error, name, inputs, theirs)
            continue
        assert (ours.dtype, ours.shape) == (theirs.dtype, theirs.shape), inputs
        has_integers = any(is_array(x) and not is_float(x) for x in inputs)
        is_wider = 0 < step_of(theirs.dtype) > 1e-6 or (host is torch and has_integers)
        if name != "sinc" and not is_wider:
            assert agree(ours, theirs, 16), inputs


FORMS = ["({} + {})", "({} - {})", "({} * {})", "({} / 4)", "(-{})", "abs({})", "({}**2)"]
FORMS += ["({} < {})", "({} == {})", "maximum({}, {})", "where({} > {}, {}, {})"]


def random_formula(source, depth):
    if depth == 0:
        return source.choice("abcd")
    parts = (random_formula(source, source.randrange(depth)) for _ in range(4))
    return source.choice(FORMS).format(*parts)


def random_operand(source, host):
    """Its values are so plain that no dtype rounds what a short formula makes of them."""
    if source.random() < 0.25:
        return source.choice([True, 2, -1, 0.5, 2.0])
    dtype = source.choice([*INTEGERS, "int64", *FLOATS[host is np : 5] * 2])
    x = np.array([source.randrange(3) for _ in range(6)], dtype.replace("bfloat", "float"))
    x = torch.from_numpy(x).to(getattr(torch, dtype)) if host is torch else x
    return source.choice([x, x, x[:2, None], x[0]])


def keeping_numbers(function):
    """In a formula, a function of Python's numbers gives one, where NumPy's gives a scalar."""

    def call(*inputs):
        result = function(*inputs)
        return result if any(hasattr(x, "dtype") for x in inputs) else result.item()

    return call


@pytest.mark.parametrize("host", [np, torch])
def test_random_formulas_give_what_their_host_does(host):
    source, compared = random.Random(2), 0
    functions = {name: keeping_numbers(getattr(host, name)) for name in ("where", "maximum", "sin")}
    for _ in range(4000):
        names = {name: random_operand(source, host) for name in "abcd"}
        text = source.choice(["{}", "{}", "sin({})"]).format(random_formula(source, 3))
        theirs = their_result(lambda *given: host.asarray(eval(*given)), (text, functions, names))
        if theirs is None or not theirs.ndim:
            continue
        try:
            ours = elemtune.evaluate(text, names)
        except TypeError as error:
            assert "integer arithmetic" in str(error) or "not defined on c" in str(error), text
            continue
        assert (ours.dtype, ours.shape) == (theirs.dtype, theirs.shape), (text, names)
        assert agree(ours, theirs, 4), (text, names)
        compared += 1
    assert compared > 1000


def outcome(call, *inputs):
    try:
        result = call(*inputs)
    except TypeError as error:
        return str(error)
    return result.dtype, exactly(result).tobytes()


@pytest.mark.parametrize("name", ["sin", "add", "multiply", "divide", "less"])
def test_the_dispatcher_gives_the_bits_of_a_plain_call(name):
    op = by_name[name]
    for inputs in list(cases(torch, len(op.description.bool_inputs), name))[::2]:
        plain = outcome(op, *inputs)
        with forward_ad.dual_level():
            assert outcome(op, *inputs) == plain, inputs
        if all(map(is_array, inputs)):
            assert outcome(getattr(torch.ops.elemtune, name), *inputs) == plain, inputs


def test_a_batch_of_0_d_tensors_is_weak():
    half, scales = torch.full((3,), 0.5).half(), torch.tensor([65536, 0.1])
    batched = torch.vmap(elemtune.multiply, (None, 0))(half, scales)
    assert torch.equal(batched, torch.stack([half * scale for scale in scales]))
    assert batched.dtype == torch.float16


@pytest.mark.parametrize("dtype", [torch.float16, torch.bfloat16])
@pytest.mark.parametrize("number", [65536, 2.0**-30, 0.1, torch.tensor(70000.0)])
def test_a_factor_is_not_rounded_to_16_bits(dtype, number):
    x = torch.logspace(-7, 4, 200).to(dtype)
    for op, theirs in (elemtune.multiply, operator.mul), (elemtune.divide, operator.truediv):
        assert torch.equal(op(x, number), theirs(x, number))
        assert torch.equal(
            op(number, x), theirs(torch.as_tensor(number).float(), x.float()).to(dtype)
        )
        y = x.clone()
        assert op(y, number, out=y) is y and torch.equal(y, theirs(x, number)) and y._version == 1


@pytest.mark.parametrize("default", [torch.float64, torch.float16, torch.float32])
def test_pytorchs_default_dtype_is_read_at_each_call(default):
    i = torch.arange(3)
    torch.set_default_dtype(default)
    try:
        results = elemtune.sin(i), elemtune.add(i, 0.5), elemtune.where(i > 0, 0.1, 0)
        results += *elemtune.evaluate("sin(i), i / 2"), torch.ops.elemtune.exp(i)
    finally:
        torch.set_default_dtype(torch.float32)
    assert {y.dtype for y in results} == {default}


@pytest.mark.parametrize("convert", [np.asarray, torch.from_numpy])
def test_integers_take_the_precision_of_a_wider_out(convert):
    for dtype in INTEGERS:
        x = values_of(dtype).astype(dtype)
        out = elemtune.sin(convert(x), out=convert(np.zeros(4)))
        np.testing.assert_allclose(out, np.sin(x.astype(float)), rtol=1e-15)


def test_a_result_that_only_integers_widened_is_rounded_to_out():
    stamps, out = values_of("int64"), np.zeros(4, np.float32)
    assert elemtune.sin(stamps, out=out) is out
    np.testing.assert_array_equal(out, np.sin(stamps).astype(np.float32))
    np.testing.assert_array_equal(out * stamps.astype("f8"), elemtune.multiply(out, stamps))
    assert elemtune.divide(np.uint8([51]), 255, out=out).tolist() == [np.float32(0.2)] * 4
    with pytest.raises(TypeError, match="does not cast safely to f32"):
        elemtune.multiply(stamps, np.ones(4), out=out)


def test_meta_tensors_give_shapes_and_dtypes():
    x = torch.empty(2, 1, dtype=torch.bfloat16, device="meta")
    y = torch.empty(3, dtype=torch.int64, device="meta")
    two = torch.tensor(2.0)
    for ours, theirs in [
        (elemtune.multiply(x, y), x * y),
        (elemtune.multiply(two, x), x * two),
        (elemtune.multiply(two, x[0, 0]), two * x[0, 0]),
        (elemtune.multiply(x, 0.1), x * 0.1),
        (elemtune.sincos(y)[1], y.cos()),
        (elemtune.sin(x, out=x), x),
        (elemtune.fill(x, 1), x),
        (elemtune.evaluate("x * y > two"), x * y > two),
    ]:
        assert (ours.dtype, ours.shape, ours.device) == (theirs.dtype, theirs.shape, theirs.device)
    for call in (
        lambda: elemtune.add(x, torch.ones(1)),
        lambda: elemtune.add(torch.ones(3), x),
        lambda: elemtune.sin(x, out=torch.ones(2, 1)),
    ):
        with pytest.raises(ValueError, match="meta"):
            call()


def test_an_inference_tensor_changes_only_in_inference_mode():
    with torch.inference_mode():
        out = torch.zeros(2)
        elemtune.cos(out, out=out)
    for call in (
        lambda: elemtune.sin(torch.ones(2), out=out),
        lambda: elemtune.fill(out, 3),
        lambda: elemtune.evaluate("x + 1", {"x": out}, out=out),
    ):
        with pytest.raises(RuntimeError, match="inference"):
            call()
    assert out.tolist() == elemtune.abs(out).tolist() == [1, 1]
