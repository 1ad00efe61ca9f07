"""A fused function returns what it returns without the decorator, whatever it does."""

import collections
import copy
import dataclasses
import functools
import inspect
import math
import pickle
import subprocess
import sys
import threading
import tracemalloc
import types
from concurrent.futures import ThreadPoolExecutor

import ml_dtypes
import numpy as np
import pandas as pd
import pytest
import scipy.ndimage
import scipy.special
import torch
from numpy.testing import assert_allclose, assert_array_equal
from scipy.special import softmax

import elemtune
from elemtune import fuse

X = np.linspace(-3, 3, 5000)
GRID = X.reshape(50, 100)
settings = types.SimpleNamespace(rate=1.0, table={"shift": 0.0})
Pair = collections.namedtuple("Pair", "first second")


def same(got, wanted):
    assert type(got) is type(wanted)
    if isinstance(wanted, tuple | list):
        assert len(got) == len(wanted)
        for one, other in zip(got, wanted, strict=True):
            same(one, other)
    elif isinstance(wanted, np.ndarray | np.generic | pd.Series | torch.Tensor):
        assert (got.dtype, got.shape) == (wanted.dtype, wanted.shape)
        assert_allclose(np.asarray(got, complex), np.asarray(wanted, complex), 1e-13, 1e-15)
    else:
        assert got == wanted


def check(function, *arguments):
    """Gives the steps."""
    plain, fused = copy.deepcopy(arguments), copy.deepcopy(arguments)
    same(fuse(function)(*fused), function(*plain))
    same(fused, plain)
    return fuse(function).explain(*copy.deepcopy(arguments))


def passes(steps):
    return steps.count("one pass")


# ---- What is fused ----


def stencil(u):
    return 0.25 * (u[2:, 1:-1] + u[:-2, 1:-1] + u[1:-1, 2:] + u[1:-1, :-2]) - u[1:-1, 1:-1]


def relax(u, new):
    new[1:-1] = u[2:] + u[:-2] - 2 * u[1:-1]


def accumulate(x, k):
    y = np.exp(x)
    alias = y
    for _ in range(3):
        y *= k
        y += x
    return alias, np.where((x > 0) & ~(y >= 2), abs(np.clip(y, None, 2)), np.radians(x))


@dataclasses.dataclass
class Model:
    rate: float
    unused: object = open

    @property
    def scale(self):
        return math.sqrt(self.rate)

    @fuse
    def predict(self, x):
        return np.tanh(x * self.scale) + self.rate


@pytest.mark.parametrize(
    ("function", "arguments"),
    [
        (stencil, [GRID]),
        (relax, [X, X * 0]),
        (accumulate, [X, 0.5]),
        (lambda t: np.sin(2 * np.pi * (t / 86400)), [1_700_000_000 + np.arange(99)]),
        (lambda x: x * x.shape[0] / len(x) + x.ndim, [X]),
        (lambda x: x * 2 + 1 if isinstance(x, np.ndarray) else None, [X]),
        (lambda x: scipy.special.expit(x) * scipy.special.erf(x), [X]),
        (lambda x: np.sinc(x) + np.nan_to_num(x), [np.array([0, 0.5, 1, 2.25])]),
        (lambda x: elemtune.sincos(elemtune.leaky_relu(x, slope=0.25)), [X]),
        (lambda x: elemtune.cast(x * 3, "f32") + 1, [X]),
        (lambda x, m: m.predict(x) * 2, [X, Model(2.0)]),
        (lambda a, b: a.T * b + GRID.T[:, 0, None].tolist()[0][0], [GRID, np.ones(50)]),
        (lambda x: np.polyval([1, 2, 3], x.max()) * x + x * x, [X]),
    ],
)
def test_it_takes_one_pass(function, arguments):
    assert passes(check(function, *arguments)) == 1


@pytest.mark.parametrize("order", "CF")
@pytest.mark.parametrize("keepdims", [False, True])
@pytest.mark.parametrize("axis", [None, 0, -1, (0, 2), (2, 1, 0)])
@pytest.mark.parametrize("reduce", [np.sum, np.mean, np.amax, elemtune.min, elemtune.logsumexp])
def test_a_reduction_joins_the_pass_of_its_input(reduce, axis, keepdims, order):
    def reduced(x):
        return reduce(np.exp(x) * 2, axis, keepdims=keepdims)

    x = np.asarray(X.reshape(5, 10, -1), order=order)
    assert len(check(reduced, x).splitlines()) == 1
    if reduce is np.sum:
        assert fuse(reduced)(x).strides == reduced(x).strides


@pytest.mark.parametrize(
    "function",
    [
        lambda x: softmax(x * 2),
        lambda x: scipy.special.log_softmax(x * 2, 0),
        lambda x: scipy.special.logsumexp(x * 2, axis=1, keepdims=True),
    ],
)
def test_scipys_reductions_join_it_too(function):
    assert len(check(function, GRID).splitlines()) == 1


def test_scipy_keeps_what_we_lack():
    check(lambda x: scipy.special.logsumexp(a=x * 2, b=x + 4) + softmax(x.astype(int)), GRID)
    check(lambda x: (scipy.special.logsumexp(x * 2, 0, x * x), scipy.special.expit(x)), GRID)


def through_scipy(x: np.ndarray, name: str, is_pending: bool, axis: object) -> np.ndarray:
    if name == "softmax":
        return softmax(x * 2 if is_pending else x, axis)
    if name == "log_softmax":
        return scipy.special.log_softmax(x * 2 if is_pending else x, axis=axis)
    return scipy.special.logsumexp(x * 2 if is_pending else x, axis=axis)


@pytest.mark.parametrize("is_pending", [False, True])
@pytest.mark.parametrize("name", ["softmax", "log_softmax", "logsumexp"])
def test_scipys_reductions_keep_its_errors_and_order(name: str, is_pending: bool) -> None:
    cube = X.reshape(5, 10, -1)
    views = [cube, cube.T, cube.transpose(1, 0, 2), cube[::-1, :, ::2], cube.T[::2]]
    for x in [*views, np.broadcast_to(cube[0], cube.shape)]:
        for axis in (0, 1, -1, (0, 2), None):
            got = fuse(through_scipy)(x, name, is_pending, axis)
            wanted = through_scipy(x, name, is_pending, axis)
            same(got.ravel("K"), wanted.ravel("K"))
    assert ("one pass" in fuse(through_scipy).explain(cube, name, is_pending, 1)) == is_pending
    for axis in (5, [0], (0, 0), (0.0, 2.0), True, 1.0, 2**70):
        with pytest.raises((TypeError, ValueError, OverflowError)) as plain:
            through_scipy(cube, name, is_pending, axis)
        with pytest.raises(plain.type):
            fuse(through_scipy)(cube, name, is_pending, axis)

    x = np.where(GRID > 2.9, np.inf, GRID * 1000)
    with np.errstate(all="raise"), pytest.raises(FloatingPointError):
        fuse(through_scipy)(x, name, is_pending, 1)
    with np.errstate(all="ignore"):
        check(through_scipy, x, name, is_pending, 1)


def test_an_axis_is_not_taken_for_an_equal_one() -> None:
    for total in (lambda x, axis: (x * 2).sum(axis), lambda x, axis: np.sum(x * 2, axis=axis)):
        check(total, abs(GRID), (0, 1))
        for axis in ((0.0, 1.0), (False, True), [0, 1]):
            with pytest.raises(TypeError):
                fuse(total)(GRID, axis)


def test_the_input_of_a_reduction_is_never_written_out():
    def pairs(a, b):
        d = a[:, None] - b
        return np.exp(-(d**2)).sum(axis=1)

    a, b = X[:2000], X[:1000]
    check(pairs, a, b)
    tracemalloc.start()
    fuse(pairs)(a, b)
    most = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert most < 256 * 1024


def test_what_is_reduced_often_is_not_computed_each_time():
    def moments(x):
        e = np.exp(x)
        return [(e * x**k).sum() for k in range(2, 9)], (e - e.mean()).max()

    assert check(moments, abs(X)).count("exp") == 2


def test_a_function_that_gains_nothing_goes_without_stand_ins_for_a_while():
    def peak(function, *arguments):
        tracemalloc.start()
        function(*arguments)
        most = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        return most

    def either(x, is_long):
        return (x * 2 + x * 3) * (x * 4 + x * 5) if is_long or settings.rate > 1 else x * 2

    fused, x = fuse(either), np.ones(100_000)
    peaks = [peak(fused, x, is_long) for is_long in (True, True, False, True, False)]
    assert max(peaks) < 1.5 * x.nbytes
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(settings, "rate", 2)
        assert peak(fused, x, False) > 2 * x.nbytes
        assert all(fused(x, False)[0] == 45 for _ in range(255))
        assert peak(fused, x, False) < 1.5 * x.nbytes


def test_a_smaller_part_is_not_computed_for_every_element_of_the_whole():
    steps = check(lambda a, b: np.exp(a[:, None]) * b + 1, X[:20], X[:30]).splitlines()
    assert "exp" in steps[1] and "exp" not in steps[2]


def test_it_goes_beyond_the_limits_of_one_formula():
    def long(x):
        terms = [x * k + k for k in range(100)]
        return sum(terms), terms[::3]

    assert passes(check(long, X)) > 1


@pytest.mark.parametrize("dtype", [np.float32, np.float64])
def test_a_long_function_with_many_numbers_is_one_pass(dtype):
    def long(x, row, last):
        sums = [x * -0.0 + x * last]
        for k in range(100):  # each sum stays alive, as a local variable would
            sums.append(sums[-1] * (-0.9 + k / 700) + (row * 0.1**k if k % 25 == 0 else 1e-3 * k))
        return sums[-1] + np.minimum(x, np.inf) * last

    x = np.linspace(-1, 1, 40_000, dtype=dtype).reshape(-1, 8)
    for last in (0.3, 5e-324):
        steps = check(long, x, x[0].copy(), last)
        assert passes(steps) == 1 + 4  # each product of the row has its own shape
        assert np.array_equal(fuse(long)(x, x[0].copy(), last), long(x, x[0], last))


def test_a_function_with_more_terms_than_a_formula_is_cut():
    def long(x):
        for k in range(300):
            x = np.sinc(x) * (1 + k / 1000)
        return x

    assert passes(check(long, np.linspace(0, 1, 40_000))) > 1


def test_temporaries_are_freed_as_without_it():
    def blur(x):
        return sum(np.roll(x, k) * 0.5 for k in range(40))

    x = np.ones(100_000)
    fuse(blur)(x)
    tracemalloc.start()
    fuse(blur)(x)
    left, most = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert most < 6 * x.nbytes and left < x.nbytes / 10


def test_a_loop_over_elements_is_left_to_numpy():
    def running(x):
        y = x * 2
        for i in range(1, len(x)):
            y[i] += y[i - 1]
        return y + 1, x

    assert check(running, X).endswith("all that follows")
    assert fuse(running)(X)[1] is X


# ---- Numbers and objects are the real ones ----


def shifted(x):
    return x + settings.table["shift"]


def test_whatever_changed_since_the_last_call_counts(monkeypatch):
    fused = fuse(lambda x: shifted(x) * settings.rate)
    fused(X)
    monkeypatch.setattr(settings, "rate", 5.0)
    monkeypatch.setitem(settings.table, "shift", 2)
    same(fused(X), (X + 2) * 5)
    model = Model(1.0)
    model.predict(X)
    model.rate = 4
    same(model.predict(X), np.tanh(X * 2) + 4)


@pytest.mark.parametrize(
    "draw",
    [
        lambda x: x + np.random.normal(),
        lambda x, rng=np.random.default_rng(): x + rng.uniform(size=x.shape),  # noqa: B008
    ],
)
def test_each_call_draws_anew(draw):
    fused = fuse(draw)
    assert not np.array_equal(fused(X), fused(X))
    assert passes(fused.explain(X)) == 1


def steps_of_time(x, dt):
    t = before = 0 * dt
    t += dt
    return x * (t - before)


def scaled_in_place(a, b):
    y = a * 2
    y *= b
    return y


def through_views(x):
    y = x * 2
    before = y + 1
    y.reshape(2, -1)[1] = 0
    x[::2] += 1
    return y, before, x.T


def changes_shape(x):
    np.asarray(x)
    x.shape = 2, -1


def shuffled(x):
    np.random.seed(0)
    np.random.shuffle(x)


def overflows(x):
    try:
        with np.errstate(over="raise"):
            return np.exp(x * 1000)
    except FloatingPointError:
        return x * 0


class Scaled:
    __array_ufunc__ = None

    def __rmul__(self, other):
        return type(other).__name__


@pytest.mark.filterwarnings("ignore::PendingDeprecationWarning", "ignore::DeprecationWarning")
@pytest.mark.parametrize(
    ("function", "arguments"),
    [
        (steps_of_time, [X, np.float64(0.5)]),
        (scaled_in_place, [X.astype("f4"), X]),
        (through_views, [X]),
        (changes_shape, [X]),
        (shuffled, [GRID]),
        (overflows, [X]),
        (lambda x, on: np.exp(x) if on is True else x * 1, [X, True]),
        (lambda x, s: x * s if isinstance(s, float) else x * 1, [X, 2.0]),
        (lambda x: type(x * 2) is np.ndarray, [X]),
        (lambda x, a, b: x * (b - a), [X, 10**18 + 1, 10**18 + 101]),
        (lambda x: x * 10**30, [X]),
        (lambda i: (i * 2 + 1) // 3 % 5 << 1, [np.arange(9)]),
        (lambda m: m * m, [np.matrix([[1.0, 2], [3, 4]])]),
        (lambda x: np.asmatrix(x[:, :50]) * (x * 2), [GRID]),
        (lambda x: (x + 1) * np.ma.masked_less(x, 0), [X]),
        (lambda s, x: (x * 2 + s).rolling(2).mean(), [pd.Series(X, X[::-1]), X]),
        (lambda x: pd.DataFrame({"y": x * 2})["y"], [X]),
        (lambda x: torch.from_numpy(x * 2), [X]),
        (lambda x: scipy.ndimage.uniform_filter(x * 2), [GRID]),
        (lambda x: np.random.default_rng(0).random(out=x * 2), [X]),
        (lambda x: np.ndarray.sum(x * 2), [X]),
        (lambda x: memoryview(x * 2)[7], [X]),
        (lambda x: np.ndarray(2, buffer=x * 2), [X]),
        (lambda x: (np.bytes_(x * 2).hex(), int.from_bytes(x[:1] * 2)), [X]),
        (lambda x: GRID.dot(GRID[0], x * 2), [X[:50]]),
        (lambda x: GRID.dot(GRID[0], out=x), [X[:50]]),
        (lambda x: X.take([3, 1], None, x), [X[:2]]),
        (lambda x: X.cumsum(out=x * 2), [X]),
        (lambda x: X.compress(x + 3), [X]),
        (lambda x: (x * 2).astype(">f8"), [X]),
        (lambda x: [y[1:].base is y for y in (x, x * 2)], [X]),
        (lambda x: np.asarray(x * x), [X.astype(ml_dtypes.bfloat16)]),
        (lambda x: x * Scaled(), [X]),
        (lambda x: (x[x > 0] % 2, x.T @ x, divmod(x, 2), 1.0 in x, f"{x[0, :2]}"), [GRID]),
        (lambda x: [row * 2 for row in x + 1], [GRID]),
        (lambda x: np.concatenate(collections.deque([x * 2, x])), [X]),
        (lambda x: np.apply_along_axis(lambda row: row * x[0], 1, x * 2), [GRID]),
        (lambda x: np.linalg.eigh(x @ x.T + 1)[0][-1], [GRID[:3]]),
        (lambda x: np.vectorize(math.exp)(x * 2), [X[:9]]),
        (lambda x: (x**0.5, np.power(x, 0.5), np.angle(x)), [np.array([-0.0, 4])]),
        (lambda x: elemtune.evaluate("x * 2"), [X]),
        (lambda x: (elemtune.fill(x, 2), elemtune.add(x * x, 1, out=x)), [X]),
        (lambda x, y: x * 2 + y, [X.astype(">f8"), X]),
        (lambda x, y: x * 2 + y, [np.zeros(0), np.array(1.0)]),
        (lambda x, y: x * y, [2, 3]),
        (
            lambda x: (
                (x * x).sum(0, "f4"),
                np.sum(x * x, where=x > 0),
                (x > 0).sum(),
                (x * 2).sum(()),
            ),
            [GRID],
        ),
        (
            lambda x: (
                elemtune.softmax(x * 2),
                elemtune.rms_norm(x + 1, x[0]),
                elemtune.dot(x, x * 2),
            ),
            [GRID],
        ),
        (lambda x: (x * 2).transpose(1, 0, 2).__add__(1).ravel("K"), [X.reshape(5, 10, -1)]),
    ],
)
def test_it_does_what_the_plain_function_does(function, arguments):
    check(function, *arguments)


def test_a_sum_of_numpys_results_joins_the_arithmetic_after_it():
    assert passes(check(lambda x: np.roll(x, 1) + np.roll(x, -1) - 2 * x, X)) == 1


def test_a_method_that_is_given_no_out_is_no_obstacle():
    def project(x, y):
        return np.dot(x, y * 2 + 1) + GRID.dot(y).round(3) + np.take(y, [1], axis=0).conj()

    assert passes(check(project, GRID, GRID[0])) > 0


def frozen_by_flags(x):
    y = x * 2
    y.flags.writeable = False
    return y


def frozen_in_place(x):
    np.asarray(x).setflags(write=False)
    return x


@pytest.mark.parametrize("function", [frozen_by_flags, frozen_in_place])
def test_an_array_that_is_made_read_only_stays_so(function):
    assert not fuse(function)(X.copy()).flags.writeable


def test_an_error_is_the_plain_functions_and_keeps_what_was_done():
    kept = []

    def fails(x):
        x += 1
        kept.append(x * 2)
        return x + x[1:]

    x = X.copy()
    with pytest.raises(ValueError, match="could not be broadcast"):
        fuse(fails)(x)
    same([x, *kept], [X + 1, (X + 1) * 2])
    x.flags.writeable = False
    with pytest.raises(ValueError, match="read-only"):
        fuse(fails)(x)


@pytest.mark.parametrize("through", ["global", "attribute", "closure", "list", "default", "method"])
def test_an_argument_may_be_written_by_another_name(through, monkeypatch):
    x = X.copy()
    monkeypatch.setitem(globals(), "OTHER", x[1:])
    holder, view = types.SimpleNamespace(data=x), x[::2]
    spoil = {
        "global": lambda: OTHER.fill(0),  # noqa: F821
        "attribute": lambda: np.copyto(holder.data, 0),
        "closure": lambda: view.fill(0),
        "list": functools.partial(lambda items: items[0].fill(0), [x]),
        "default": lambda y=x: y.fill(0),
        "method": functools.partial(x.fill, 0),
    }[through]
    same(fuse(lambda x: (x * 2, spoil())[0])(x), X * 2)


def test_no_stand_in_is_left_and_an_argument_is_itself():
    kept = types.SimpleNamespace()

    def keep(x):
        kept.y = y = x * 2
        return y, Pair(x, [x, {"x": x}]), (lambda: y + x), (y + k for k in range(2))

    y, pair, closure, generator = fuse(keep)(X)
    assert y is kept.y and type(y) is np.ndarray and y.flags.owndata
    assert pair.first is X and pair.second[0] is X and pair.second[1]["x"] is X
    same([closure(), *generator], [X * 3, X * 2, X * 2 + 1])
    assert fuse(lambda x: x)(X) is X


def test_calls_leak_no_references():
    x, k = X.copy(), 1.5e300
    fused = fuse(lambda x, k: (np.add(x[::-1] * k, x).sum(), np.asarray(x), x.clip(0, k)))
    fused(x, k)
    watched = x, k, x.dtype, np.add, np.ndarray, np.float64
    before = [*map(sys.getrefcount, watched)]
    for _ in range(100):
        fused(x, k)
    assert [*map(sys.getrefcount, watched)] == before


# ---- The decorator ----


def test_out_may_be_an_argument_or_wider():
    x, y = X.copy(), X * 2
    swap = fuse(lambda x, y: (y, x + y))
    assert swap(x, y, out=(x, y))[1] is y
    same([x, y], [X * 2, X * 3])
    fuse(lambda x, y: (y * 1, x + y))(x, y, out=(x, y))
    same([x, y], [X * 3, X * 5])
    fuse(lambda x: x[1:] - x[:-1])(x, out=x[1:])
    same(x[1:], np.diff(X * 3))
    same(fuse(lambda x: x * 2)(X, out=np.zeros((2, 5000), complex)), np.stack([X * 2 + 0j] * 2))
    with pytest.raises(TypeError, match="does not cast safely"):
        fuse(lambda x: x * 2)(X, out=X.astype("f4"))
    with pytest.raises(TypeError, match="2 results, and out has 1"):
        swap(x, y, out=x)


def test_a_function_keeps_its_own_out():
    assert fuse(lambda x, out=None: out)(X, out=7) == 7
    assert fuse(lambda x, **more: more)(X, out=7) == {"out": 7}


@fuse(tier="reproducible")
def decorated(x, k=2):
    """Its text."""
    return np.exp(x) * k


def test_it_has_the_functions_name_and_the_tiers_bits():
    assert (decorated.__name__, decorated.__doc__) == ("decorated", "Its text.")
    assert str(inspect.signature(decorated)) == "(x, k=2)"
    assert_array_equal(decorated(X), elemtune.exp(X, tier="reproducible") * 2)
    with pytest.raises(ValueError, match="tier must be"):
        fuse(stencil, tier="quick")


@pytest.mark.parametrize("function", [decorated, fuse(stencil), Model(2.0, None).predict])
def test_it_can_be_pickled_after_a_call(function):
    wanted = function(GRID)
    for _ in range(2):
        same(pickle.loads(pickle.dumps(function))(GRID), wanted)


def test_joblib_sends_a_scripts_function_to_its_workers():
    code = (
        "import elemtune, joblib, numpy as np\n"
        "@elemtune.fuse\ndef f(x): return np.sqrt(x) + 1\n"
        "x = np.full(3, 4.0); f(x)\n"
        "assert joblib.Parallel(2)([joblib.delayed(f)(x)])[0].tolist() == [3] * 3"
    )
    subprocess.run([sys.executable, "-c", code], check=True)


def test_threads_share_a_function_and_its_arrays():
    fused = fuse(accumulate)
    threading.stack_size(128 * 1024)
    try:
        with ThreadPoolExecutor(4) as pool:
            results = list(pool.map(fused, [X] * 64, range(64)))
    finally:
        threading.stack_size(0)
    same(results, [fused(X, k) for k in range(64)])


@pytest.mark.skipif(not getattr(sys, "_is_gil_enabled", lambda: True)(), reason="needs the GIL")
@pytest.mark.parametrize("is_busy", [False, True])
@pytest.mark.parametrize("read", [np.array, np.asarray, np.sqrt, lambda y: y * 1, copy.copy])
def test_another_thread_may_read_what_the_function_has_stored(read, is_busy):
    shared = types.SimpleNamespace(latest=None, is_read=False)

    def simulate(x):
        shared.latest = x * x + 1
        while not shared.is_read:
            if is_busy:
                np.exp(x * 2).sum()

    def watch():
        while shared.latest is None:
            pass
        try:
            return type(shared.latest), read(shared.latest)
        finally:
            shared.is_read = True

    with ThreadPoolExecutor(1) as pool:
        watched = pool.submit(watch)
        fuse(simulate)(X)
    found, value = watched.result()
    assert found is not np.ndarray
    same(value, read(X * X + 1))


# ---- Tensors ----


def test_a_formula_of_tensors_is_fused():
    t = torch.from_numpy(X).bfloat16()
    fused = fuse(lambda t, k: elemtune.tanh(t * t + k) - t**2)
    wide = t.float()
    assert torch.equal(fused(t, 0.1), (elemtune.tanh(wide * wide + 0.1) - wide**2).bfloat16())


def counted(t, calls):
    calls.append(1)
    return torch.exp(t * 2)[1:]


@pytest.mark.parametrize(
    ("function", "more"),
    [
        (counted, [[]]),
        (scaled_in_place, [torch.ones(5000, dtype=torch.complex64).real]),
        (lambda t: t.add_(1) * 2, []),
        (lambda t: t * 2 if isinstance(t, torch.Tensor) else t, []),
        (lambda t: (t * 2 % 3, (t > 0) * 0.5, np.exp(t)), []),
        (lambda t, u: (t * 2, u * 2), [torch.ones(1)]),
        (lambda t, i: t * (i + 1), [torch.arange(5000)]),
    ],
)
@pytest.mark.filterwarnings("ignore::DeprecationWarning")
def test_any_other_function_of_tensors_is_left_to_pytorch(function, more):
    check(function, torch.from_numpy(X), *more)


def test_a_tensor_gets_its_gradient():
    t = torch.ones(3, requires_grad=True)
    fuse(lambda t: t * t + t)(t).sum().backward()
    assert t.grad.tolist() == [3] * 3
