"""The reductions on arrays and tensors, and inside formulas."""

import ml_dtypes
import numpy as np
import pytest

import elemtune
from elemtune import evaluate

random = np.random.default_rng(0)


def logsumexp(x, axis=None, keepdims=False):
    return np.log(np.exp(x).sum(axis, keepdims=keepdims))


def rms_norm(x, axis=-1):
    return x / np.sqrt((x * x).mean(axis, keepdims=True) + 1e-5)


TOTALS = {"sum": np.sum, "mean": np.mean, "max": np.max, "min": np.min, "logsumexp": logsumexp}
ROWS = {
    "softmax": lambda x, axis=-1: np.exp(x - logsumexp(x, axis, True)),
    "log_softmax": lambda x, axis=-1: x - logsumexp(x, axis, True),
    "rms_norm": rms_norm,
    "layer_norm": lambda x, axis=-1: rms_norm(x - x.mean(axis, keepdims=True), axis),
}


@pytest.mark.parametrize("name", [*TOTALS, *ROWS])
@pytest.mark.parametrize("dtype", [ml_dtypes.bfloat16, np.float16, np.float32, np.float64])
def test_axes_and_shapes_are_numpys(name, dtype):
    whole = random.normal(size=(3, 5, 70)).astype(dtype)
    tolerance = 200 * 2.0**-52 + 2 * float(ml_dtypes.finfo(dtype).eps)
    for x in (whole, whole.T, whole[:, ::-2]):
        for options in ({}, *({"axis": axis} for axis in (0, -2, np.int64(2), (0, 2), (), None))):
            for more in ({}, {"keepdims": True}) if name in TOTALS else ({},):
                wanted = (TOTALS | ROWS)[name](x.astype(np.float64), **options, **more)
                for _ in "long way", "short way":
                    got = getattr(elemtune, name)(x, **options, **more)
                    assert (got.shape, got.dtype) == (wanted.shape, dtype)
                    assert np.isscalar(got) == np.isscalar(wanted)
                    np.testing.assert_allclose(got.astype(float), wanted, tolerance, tolerance)


def test_dot_weights_and_eps():
    x, w, b = random.normal(size=(4, 9)), random.normal(size=9), random.normal(size=9)
    np.testing.assert_allclose(elemtune.dot(x, w), x @ w)
    np.testing.assert_allclose(elemtune.dot(x * 1j, w + 1j, axis=None), (1j * x @ (w + 1j)).sum())
    np.testing.assert_allclose(elemtune.layer_norm(x, w, b), ROWS["layer_norm"](x) * w + b)
    np.testing.assert_allclose(elemtune.layer_norm(x, bias=b), ROWS["layer_norm"](x) + b)
    assert elemtune.rms_norm(np.float32([3, -3]), 2.0, eps=7).tolist() == [1.5, -1.5]


def test_a_mean_may_dwarf_the_spread():
    x = (1e4 + random.normal(size=(5, 1000))).astype(np.float32)
    wanted = ROWS["layer_norm"](x.astype(np.float64))
    np.testing.assert_allclose(elemtune.layer_norm(x), wanted, rtol=0, atol=4 * 2.0**-22)


def test_integers_are_averaged_but_not_summed():
    counts = np.arange(4, dtype=np.int8)
    assert (elemtune.mean(counts), elemtune.mean(counts).dtype) == (1.5, np.float64)
    assert evaluate("mean(counts > 0)") == 0.75
    with pytest.raises(TypeError, match="integer"):
        elemtune.sum(counts)


def test_faults_leave_out_alone():
    x, out = np.ones((2, 3)), np.full(2, 7.0)
    for error, text, call in [
        (ValueError, "axis 2 is out of range", lambda: elemtune.sum(x, 2, out=out)),
        (ValueError, "given twice", lambda: elemtune.sum(x, (1, -1), out=out)),
        (TypeError, "must be an integer", lambda: elemtune.max(x, x)),
        (TypeError, "must be an integer", lambda: elemtune.sum(x, 1.0)),
        (ValueError, "result's shape", lambda: elemtune.sum(x, 0, out=out)),
        (ValueError, "row is empty", lambda: elemtune.max(x[:, :0], 1, out=out)),
        (ValueError, "overlaps", lambda: elemtune.sum(x, 1, out=x[:, 0])),
        (ValueError, "does not broadcast", lambda: elemtune.rms_norm(x, out)),
        (TypeError, "masked", lambda: elemtune.sum(np.ma.array(x), 1, out=out)),
    ]:
        with pytest.raises(error, match=text):
            call()
    assert out.tolist() == [7, 7]
    assert elemtune.sum(x, 1, out=out) is out
    assert elemtune.softmax(out, out=out).tolist() == [0.5, 0.5]


def test_a_reduction_may_stand_anywhere_in_a_formula():
    a, b = random.normal(size=(40, 1)), random.normal(size=30)
    pairs = np.exp(-((a - b) ** 2))
    for _ in "long way", "short way":
        np.testing.assert_allclose(evaluate("sum(exp(-(a - b)**2), axis=1)"), pairs.sum(1))
        centred, top = evaluate("pairs - mean(pairs, axis=-1, keepdims=True), max(sum(pairs, 0))")
        np.testing.assert_allclose(centred, pairs - pairs.mean(-1, keepdims=True), atol=1e-15)
        np.testing.assert_allclose(top, pairs.sum(0).max())
        assert np.isscalar(top)
    assert "strands" in elemtune.explain("sum(x * x)", "f32", 1000)
    assert "strands" in elemtune.explain("softmax", "f32", 1000).variant


@pytest.mark.parametrize("dtype", [ml_dtypes.bfloat16, np.float16, np.float32, np.float64])
def test_log_softmax_beside_an_infinity_follows_its_definition(dtype: type) -> None:
    x = np.array([[np.inf, 1, -np.inf], [np.inf, 1, np.nan], [-np.inf] * 3], dtype)
    wanted = [[np.nan, -np.inf, -np.inf], [np.nan] * 3, [np.nan] * 3]
    for got in (elemtune.log_softmax(x), elemtune.log_softmax(x.T.copy(), 0).T):
        np.testing.assert_array_equal(got.astype(float), wanted)


@pytest.mark.parametrize("name", ["rms_norm", "layer_norm"])
@pytest.mark.parametrize("dtype", [np.float32, np.float64])
@pytest.mark.parametrize("eps", [2.0**-17, 4.0, 2.0**38])
@pytest.mark.parametrize("n", [3, 70, 300])
def test_a_weight_brings_back_a_faint_row(name: str, dtype: type, eps: float, n: int) -> None:
    norm, limits, source = getattr(elemtune, name), np.finfo(dtype), np.random.default_rng(n)
    counts = source.integers(-99, 99, (19, n))
    x = (counts * limits.smallest_subnormal).astype(dtype)
    weight = (source.uniform(0.5, 1, n) * limits.max).astype(dtype)
    x[::3] = counts[::3] / 64
    got = norm(x, weight, eps=eps)
    centred = counts - counts.mean(1, keepdims=True) * (name == "layer_norm")
    wanted = centred * (weight.astype(float) * float(limits.smallest_subnormal)) / eps**0.5
    for rows in (np.s_[1::3], np.s_[2::3]):
        bound = 4 * np.spacing(abs(wanted[rows]).max(1, keepdims=True).astype(dtype))
        assert (abs(got[rows] - wanted[rows]) <= bound).all()
    np.testing.assert_array_equal(got[::3], norm(x[::3], weight, eps=eps))
    np.testing.assert_array_equal(got.T, norm(x.T.copy(), weight[:, None], eps=eps, axis=0))


def test_eps_is_rounded_to_the_dtype_of_the_work() -> None:
    assert np.isnan(elemtune.rms_norm(np.zeros(2, np.float32), eps=1e-50)).all()
    assert not elemtune.rms_norm(np.zeros(2, np.float64), eps=1e-50).any()
    assert not elemtune.rms_norm(np.zeros(2, np.float16), eps=1e-30).any()
