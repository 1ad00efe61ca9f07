"""Every call that fuse knows, on every mix of dtypes and numbers, beside NumPy."""

import itertools
import warnings

import ml_dtypes
import numpy as np
import pytest
from numpy.testing import assert_allclose

from elemtune import fuse
from elemtune._fuse import spellings

VALUES = np.array([0, -0.0, 0.1, 0.5, 1, -1, 2.5, -3, 7, 9, np.inf, -np.inf, np.nan])
DTYPES = ["?", "i1", "u2", "i4", "i8", "f2", ml_dtypes.bfloat16, "f4", "f8", "c8", "c16", "g"]
LARGE = 2**40 + 1
NUMBERS = [True, 2, 3, -1, LARGE, 0.5, 0.1, 1j, np.float32(0.1), np.int64(3), np.array(0.5)]
UFUNCS = [
    f
    for name, f in vars(np).items()
    if isinstance(f, np.ufunc) and name == f.__name__ and spellings.spelling_of(name, f.nin)
]
UNARY = [f for f in UFUNCS if f.nin == 1] + [np.angle, np.nan_to_num, abs, lambda x: x.conj()]
BINARY = [f for f in UFUNCS if f.nin == 2] + [
    pow,
    lambda x, y: np.where(np.real(x) > 0, x, y),
    lambda x, y: np.clip(x, y, 5),
    lambda x, y: x.astype(np.result_type(y)),
]


def arrays(turn=0):
    with warnings.catch_warnings(action="ignore"):
        for dtype in map(np.dtype, DTYPES):
            values = np.roll(VALUES if dtype.kind in "fV" else np.resize(VALUES[:10], 13), turn)
            yield (values + (0.3j if dtype.kind == "c" else 0)).astype(dtype)


def outcome(function, *operands):
    try:
        return function(*operands)
    except (TypeError, ValueError, OverflowError, AttributeError) as error:
        return type(error)


def check(function, *operands):
    wanted, got = outcome(function, *operands), outcome(fuse(function), *operands)
    case = str([getattr(x, "dtype", x) for x in operands])
    if not isinstance(wanted, np.ndarray):
        assert type(got) is type(wanted), case
        return
    assert (type(got), got.dtype) == (np.ndarray, wanted.dtype), case
    eps = float(ml_dtypes.finfo(got.dtype).eps) if got.dtype.kind in "fVc" else 0
    is_infinite = ~np.isfinite(wanted) if got.dtype.kind == "c" else np.zeros(got.shape, bool)
    assert not np.isfinite(got[is_infinite]).any(), case
    wide = "c16" if got.dtype.kind == "c" else "f8"
    assert_allclose(
        *[x[~is_infinite].astype(wide) for x in (got, wanted)], 8 * eps, eps / 8, err_msg=case
    )


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize("function", UNARY, ids=lambda f: f.__name__)
def test_one_operand(function):
    for x in arrays():
        check(function, x)


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize("function", BINARY, ids=lambda f: f.__name__)
def test_two_operands(function):
    for x, y in itertools.product(arrays(), [*arrays(3), *NUMBERS]):
        if x.dtype == "f2" and y is LARGE:
            continue  # where NumPy makes it infinite, a formula keeps it in f32
        check(function, x, y)
        check(function, y, x)


@pytest.mark.parametrize("dtype", ["f2", ml_dtypes.bfloat16])
def test_16_bit_values_are_rounded_before_they_are_compared(dtype):
    def compared(h):
        return h == 0.1, np.minimum(h, 0.1) == h[0], h * 3 == (h * 3)[0]

    h = np.array([0.1, 0.3], dtype)
    assert np.array_equal(fuse(compared)(h), compared(h))


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize("dtype", ["c8", "c16"])
def test_a_complex_division_by_zero_has_numpys_infinities(dtype: str) -> None:
    z = np.array([2, -2, 2j, -1 + 3j, 1 - 3j, 0], dtype)
    for zero in (0.0, -0.0, complex(-0.0, 0), complex(0, -0.0), complex(-0.0, -0.0)):
        for divisor in (zero, np.full(6, zero)):
            got, wanted = fuse(lambda a, b: a / b)(z, divisor), z / divisor
            assert np.array_equal([got.real, got.imag], [wanted.real, wanted.imag], equal_nan=True)


@pytest.mark.parametrize(("dtype", "number"), [("f2", 1e5), (ml_dtypes.bfloat16, 3.4e38)])
def test_a_number_in_16_bit_arithmetic_stays_in_f32(dtype: object, number: float) -> None:
    h = np.array([0.25, -0.125], dtype)
    assert np.array_equal(fuse(lambda h: h * number)(h), (h.astype("f4") * number).astype(dtype))
