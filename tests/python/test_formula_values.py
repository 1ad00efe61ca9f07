"""What a formula means: its numbers, integers, conditions, 16 bits, and where names come from."""

import functools
import itertools
import math
import random

import ml_dtypes
import numpy as np
import pandas as pd
import pytest
import torch
from numpy.testing import assert_allclose, assert_array_equal

import elemtune
from elemtune import evaluate
from elemtune._ops.op import Op, by_name

pytestmark = pytest.mark.filterwarnings("ignore::RuntimeWarning")

ONE = np.ones(1)
STAMPS = 1_700_000_000 + np.array([0, 30, 61])
x = np.array([1.0, 2.0])  # which the tests of scopes must not find by mistake


def same(got, wanted):
    assert_array_equal(got, wanted, strict=True)


def by_numpy(text, names):
    return eval(text, vars(np) | names)


# ---- Numbers ----


def random_formula(source, depth):
    if depth == 0:
        return source.choice("abcd")
    a, b = (random_formula(source, source.randrange(depth)) for _ in range(2))
    forms = ["({} + {})", "({} - {})", "({} * {})", "({} / {})", "({} < {})", "({} == {})"]
    return source.choice([*forms, "(-{})", "abs({})", "({}**3)", "({}**-2)"]).format(a, b)


def test_numbers_are_worked_out_as_python_does():
    source, compared = random.Random(1), 0
    for _ in range(1500):
        near = source.getrandbits(source.choice([3, 30, 54, 62, 64, 100, 300]))
        numbers = {name: source.choice([1, -1]) * near + source.randrange(-2, 3) for name in "abc"}
        numbers["d"] = source.choice([float(near), True, 0.1, 10])
        text = random_formula(source, 3)
        try:
            wanted = float(eval(text, {}, numbers))
        except (ZeroDivisionError, OverflowError):
            continue
        start = "".join(f"{name} = {value}; " for name, value in numbers.items())
        for whole, names in (f"one * {text}", numbers), (f"{start}one * {text}", {}):
            try:
                got = evaluate(whole, {"one": ONE, **names})[0]
            except ValueError as error:
                assert "too large for a float" in str(error) and near > 2**99
                continue
            assert got == wanted or math.isnan(wanted), (text, numbers)
            compared += 1
    assert compared > 2000


@pytest.mark.parametrize("k", [-1074, -3, 0, 62, 64, 1023])
def test_a_power_may_turn_out_whole_or_not(k):
    assert evaluate("ONE * (2**k + 1 - 2**k)")[0] == 2**k + 1 - 2**k
    assert evaluate("ONE * 2**k")[0] == 2**k


def test_other_ops_keep_whole_numbers_whole():
    names = {"one": ONE, "a": 2**60 + 1, "b": 2**60}
    for text in "floor(a)", "maximum(a, b)", "clip(a, b, a + 5)", "where(a > b, a, b)":
        assert evaluate(f"one * ({text} - b)", names)[0] == 1


def test_an_integer_that_no_float_holds_is_refused():
    out = np.zeros(1)
    for text in "ONE * 10**400", "ONE * 10**k", f"ONE * {10**350}", "ONE * 2**k**k":
        with pytest.raises(ValueError, match="too large for a float"):
            evaluate(text, {"ONE": ONE, "k": 400}, out=out)
    assert out[0] == 0


@pytest.mark.parametrize("tier", ["accurate", "reproducible"])
@pytest.mark.parametrize("form", ["a / b", "a**b"])
def test_what_python_raises_at_or_makes_complex_is_refused(form, tier):
    numbers = [0, -0.0, False, 1, -1, 0.5, -8.0, 400.0, -400, math.inf, -math.inf, math.nan]
    for a, b in itertools.product(numbers, repeat=2):
        try:
            wanted = float(eval(form))
        except (ZeroDivisionError, OverflowError, TypeError):
            wanted = None
        for start in "", f"a = {a}; b = {b}; " * math.isfinite(a + b):
            out = np.array([7.0])
            call = f"{start}one * ({form})", {"one": ONE, "a": a, "b": b}
            if wanted is None:
                with pytest.raises(ValueError, match=r"by zero|too large|is complex"):
                    evaluate(*call, out=out, tier=tier)
            else:
                evaluate(*call, out=out, tier=tier)
            assert_allclose(out, 7 if wanted is None else wanted, rtol=3e-16, err_msg=f"{a}, {b}")


# ---- Integers and conditions ----


@pytest.mark.parametrize("dtype", ["i4", "u4", "i8", "u8"])
def test_integers_become_doubles(dtype):
    t, f = STAMPS.astype(dtype), np.ones(3, np.float32)
    for text in "sin(t / 60)", "f + sin(t)", "cos(t * f)", "t**0.5", "t > 1700000029.5":
        got, wanted = evaluate(text), by_numpy(text, {"t": t, "f": f})
        assert_allclose(got, wanted, rtol=1e-14, strict=True)


def test_on_tensors_they_do_too_though_the_result_is_pytorchs():
    t, d = torch.from_numpy(STAMPS), torch.zeros(3).double()
    wanted = torch.from_numpy(np.sin(STAMPS / 60))
    torch.testing.assert_close(evaluate("sin(t / 60)"), wanted.float())
    torch.testing.assert_close(evaluate("d + sin(t / 60)", {"t": t, "d": d}), wanted)
    assert evaluate("t > 1700000029.5").tolist() == [False, True, True]


@pytest.mark.parametrize(
    "text",
    [
        "t - t0",
        "(t - t0) / 60",
        "t == t0 + 1",
        "where(t > t0, f, 0)",
        "where(f > 0, t, -t)",
        "i < t",
        "i > 300",
        "where(f > 0, 1, -1)",
        "where(f > 0, 1, -1) * f",
        "where(f > 0, 1, where(f < 0, t0, 3)) - t0",
        "where(f > 0, True, False)",
        "(f > 0) * 2 - 1",
        "(f > 0) + (f > 1)",
        "(f > 0) * f",
        "(f > 0) * 0.1",
        "(f > 0) == (f > 1)",
        "(t - t0)**3",
        "clip(t, t0, t0 + 1) - t0",
    ],
)
def test_integers_of_64_bits_and_conditions_are_exact(text):
    t0 = 1_700_000_000_000_000_001
    names = {"t0": t0, "t": t0 + np.arange(-1, 3), "i": np.int8([-1, 0, 1, 127])}
    names["f"] = np.float32([-1, 0, 0.5, 2])
    for _ in range(2):  # the second call takes the short way
        same(evaluate(text, names), by_numpy(text, names))


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("i + 1", "integer arithmetic"),
        ("t**-1", "integer arithmetic"),
        ("t + 2**63", "fit i64"),
        ("t * 2**k", "fit i64"),
    ],
)
def test_other_integer_arithmetic_is_refused(text, reason):
    with pytest.raises((TypeError, ValueError), match=reason):
        evaluate(text, {"i": np.int8([127]), "t": STAMPS, "k": -1})


@pytest.mark.parametrize("dtype", ["f4", "f8"])
def test_each_op_takes_a_computed_condition_as_it_takes_an_array(dtype):
    a = np.linspace(-2, 2, 300).astype(dtype)
    names = {"a": a, "c": a > 1, "d": a < 1.5}
    compared = 0
    for name, op in by_name.items():
        count = len(op.description.bool_inputs)
        if type(op) is not Op or len(op.description.bool_outputs) > 1:
            continue
        for inputs in {"cdc"[:count], "cad"[:count], "aca"[:count]}:
            for use in "{} * a", "where({}, a, 0)":
                text = use.format(f"{name}({', '.join(inputs)})")
                try:
                    wanted = evaluate(text, names)
                except TypeError:
                    continue
                same(evaluate(f"c = a > 1; d = a < 1.5; {text}", names), wanted)
                compared += 1
    assert compared > 150
    same(evaluate("where(abs(a > 1), a, 0)"), np.where(a > 1, a, 0))


# ---- 16 bits ----


def halves(dtype):
    values = [0.1, 0.3, 2049, 300, math.inf, -math.inf, math.nan, 1 + 2**-8, 1 + 2**-11]
    return (
        torch.tensor(values).to(dtype)
        if isinstance(dtype, torch.dtype)
        else np.array(values, dtype)
    )


each_16_bit_dtype = pytest.mark.parametrize(
    "dtype", [np.float16, ml_dtypes.bfloat16, torch.float16, torch.bfloat16]
)


@each_16_bit_dtype
@pytest.mark.parametrize("k", [0.1, 0.3, 2049, 1e9, 1 + 2**-8 + 2**-40, 1 + 2**-11 + 2**-40])
def test_a_number_is_rounded_before_it_is_compared(dtype, k):
    h = halves(dtype)
    for form in "h == {}", "{} < h", "h >= {}", "-h != -{}", "h * 3 == {}":
        wanted = eval(form.format(k), {"h": h}).tolist()
        assert evaluate(form.format(k)).tolist() == evaluate(form.format("k")).tolist() == wanted


@each_16_bit_dtype
def test_what_passes_as_finite_stays_so(dtype):
    h = halves(dtype)
    for text in "nan_to_num(h)", "nan_to_num(h * h)", "where(isfinite(h * h), h * h, 0)":
        result = evaluate(text)
        assert result.dtype == h.dtype and elemtune.isfinite(result).all()
    assert evaluate("nan_to_num(h)").tolist() == elemtune.nan_to_num(h).tolist()


# ---- Scopes ----


def test_a_comprehension_or_a_class_body_sees_the_enclosing_function():
    x = np.array([100.0])

    class Body:
        y = evaluate("x * 2")
        ys = [evaluate("x * k") for k in (2,)]  # noqa: RUF012

    found = [Body.y, *Body.ys, *[[evaluate("x * k") for _ in "ab"][1] for k in (2,)]]
    found += {k: evaluate("x * k") for k in (2,)}.values()
    same(np.array(found), np.array([x * 2] * 4))


def wrapped(function):
    return lambda *arguments: function(*arguments)


@wrapped
def closures(x):
    def twice_nested():
        return (lambda: evaluate("x * 2"))()

    return [
        lambda: evaluate("x * 2"),
        twice_nested,
        functools.partial(next, (evaluate("x * 2") for _ in "a")),
        lambda: (x, evaluate("x * 2 + ONE"))[1],
    ]


def test_a_global_never_stands_in_for_a_variable_that_cannot_be_seen():
    *blind, seeing = closures(np.array([100.0]))
    for closure in blind:
        with pytest.raises(NameError, match=r"'x' .* enclosing function"):
            closure()
    same(seeing(), np.array([201.0]))
    with pytest.raises(NameError, match="'x' is not defined"):
        evaluate("x * 2")
    x = None  # noqa: F841


def test_a_nested_function_sees_globals():
    same((lambda: evaluate("x * 2"))(), np.array([2.0, 4]))


def test_nothing_is_guessed_once_the_enclosing_function_is_gone():
    names = {"evaluate": evaluate, "x": x}
    exec("def make(x):\n return lambda: evaluate('x')\nclosure = make(0)\ndel make", names)
    with pytest.raises(NameError, match="enclosing function"):
        names["closure"]()


# ---- pandas ----


def test_a_data_frame_is_a_mapping_and_a_series_a_variable():
    frame = pd.DataFrame(
        {"a": np.float32([1, 2, 3]), "n": STAMPS, "s": list("xyz")}, index=[7, 5, 3]
    )
    same(evaluate("a * (n - 1700000000)", frame), (frame.a * (frame.n - 1700000000)).to_numpy())
    same(evaluate("a + b", {"a": frame.a[::-1], "b": ONE}), np.array([4.0, 3, 2]))
    with pytest.raises(NameError, match="column 5: the name 'b' is not defined"):
        evaluate("a + b", frame)


@pytest.mark.parametrize(
    ("b", "error", "reason"),
    [
        (pd.Series([1.0, 2], index=[1, 0]), ValueError, "different indexes"),
        (pd.Series([1.0]), ValueError, "different indexes"),
        (pd.Series([1, None], dtype="Int64"), TypeError, "Int64: convert it"),
        (pd.Series([1, 2], dtype="category"), TypeError, "category: convert it"),
        (pd.Series(pd.to_datetime([1, 2])), TypeError, "not supported"),
        (pd.DataFrame({"b": [1.0, 2]}), TypeError, r"not DataFrame: pass its \.to_numpy"),
    ],
)
def test_a_series_that_would_be_misread_is_refused(b, error, reason):
    with pytest.raises(error, match=reason):
        evaluate("a + b", {"a": pd.Series([1.0, 2]), "b": b})
