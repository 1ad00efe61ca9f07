"""The loops that are taken on this machine, and the means to set them beside NumPy's own."""

import ml_dtypes
import numpy as np
import pytest

import elemtune
from elemtune._arrays.dtypes import LONG_NAMES

TAKEN = elemtune.accelerate()
elemtune.restore()

needs_loops = pytest.mark.skipif(
    elemtune._native.widest_isa() not in ("avx2", "avx512"), reason="no loop is taken on this ISA"
)


def every_loop(inputs=(1, 2)):
    cases = [
        pytest.param(getattr(np, name), np.dtype(LONG_NAMES[dtype]), id=f"{name}-{dtype}")
        for name, dtypes in TAKEN.items()
        for dtype in dtypes
        if getattr(np, name).nin in inputs
    ]
    return pytest.mark.parametrize(("ufunc", "dtype"), cases)


def both_ways(work):
    """What `work` gives on plain NumPy, and then under elemtune."""
    elemtune.restore()
    theirs = work()
    elemtune.accelerate()
    return theirs, work()


def with_flags(ufunc, *operands, **keywords):
    """The result, and the set of errors that NumPy reports."""
    flags = set()
    with np.errstate(all="call", call=lambda name, _: flags.add(name)):
        return ufunc(*operands, **keywords), flags


def usual(dtype, n, seed=0):
    """Numbers on which most ops raise no flag."""
    real, imaginary = np.random.default_rng(seed).uniform(0.1, 0.9, (2, n))
    return (real + 1j * imaginary if dtype.kind == "c" else real).astype(dtype)


def edges(dtype):
    """Real numbers of either sign at which some op starts to overflow, underflow or fail."""
    info = ml_dtypes.finfo(dtype)
    least, normal, most = (float(x) for x in (info.smallest_subnormal, info.tiny, info.max))
    sizes = [0, least, normal, 3 * normal, normal**0.5, normal**0.3, float(info.eps), 0.5, 1, 2, 3]
    sizes += [np.log(most) - 0.1, np.log(most) + 0.1, np.log(most) + 1, np.log2(most)]
    sizes += [-np.log(normal) + 0.1, -np.log(least) + 1, -np.log2(least), -np.log(normal) / 2 + 1]
    sizes += [1 - float(info.epsneg), 63.75, 510]  # the last that are safe for some op
    sizes += [most**0.5 * 2, most / 2, most, np.inf]
    return np.array([*sizes, *np.negative(sizes), np.nan]).astype(info.dtype)


def unusual_inputs(ufunc, dtype, random_count):
    """The edges, or all pairs of them, and then random bits, which have every magnitude."""
    columns = [edges(dtype)]
    if ufunc.nin == 2 or dtype.kind == "c":
        columns = [grid.ravel() for grid in np.meshgrid(columns[0], columns[0])]
    if dtype.kind == "c":
        columns = [np.stack(columns, axis=1).view(dtype).ravel()]
    noise = np.random.default_rng(1).bytes
    return [np.append(x, np.frombuffer(noise(random_count * x.itemsize), dtype)) for x in columns]


def assert_same_bits(a, b):
    assert (a.dtype, a.shape) == (b.dtype, b.shape)
    assert a.tobytes() == b.tobytes()


def assert_agree(theirs, ours, slack=1):
    """NaNs, infinities and the signs of zeros are the same, and other numbers are close."""
    assert (theirs.dtype, theirs.shape) == (ours.dtype, ours.shape)
    info = ml_dtypes.finfo(ours.dtype)
    with np.errstate(all="ignore"):
        a, b = (np.ravel(x).astype(complex) for x in (theirs, ours))
        size = np.nan_to_num(np.maximum(abs(a.real), abs(a.imag)), nan=0, posinf=0)
        # NumPy's complex log1p and expm1 lose the digits of a small result.
        size = np.maximum(size, 1 if ours.dtype.kind == "c" else float(info.tiny))
        room = slack * (2 if ours.itemsize == 2 else 16) * float(info.eps) * size
        for x, y in ((a.real, b.real), (a.imag, b.imag)):
            fine = np.where(x == y, np.signbit(x) == np.signbit(y), abs(x - y) <= room)
            wrong = np.flatnonzero(~fine & ~(np.isnan(x) & np.isnan(y)))[:5]
            assert wrong.size == 0, f"at {wrong}, NumPy has {a[wrong]}, and we have {b[wrong]}"
