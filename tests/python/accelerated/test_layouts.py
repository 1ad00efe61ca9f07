"""Under elemtune, a ufunc's keywords, methods and layouts work as before."""

import itertools

import numpy as np
import pytest
from loops import assert_agree, assert_same_bits, both_ways, every_loop, needs_loops, usual

import elemtune

pytestmark = [needs_loops, pytest.mark.filterwarnings("ignore::RuntimeWarning")]

N = 4700  # more than a block of any dtype


def field(x, before):
    """A copy of x whose elements lie no whole number of elements apart."""
    records = np.zeros(x.shape, [("before", before), ("x", x.dtype)])
    records["x"] = x
    return records["x"]


LAYOUTS = [
    lambda x: np.repeat(x, 3)[::3],
    lambda x: x[::-1].copy()[::-1],
    lambda x: field(x, "u1"),
    lambda x: field(x, x.real.dtype),
]


@every_loop()
def test_every_layout_gives_the_bits_of_a_plain_call(ufunc, dtype):
    elemtune.accelerate()
    for n in (ufunc.nin, 3, 17, N):  # two single numbers may stay NumPy's
        inputs = [usual(dtype, n, seed) for seed in range(ufunc.nin)]
        expected = ufunc(*inputs)
        fine = ~np.isnan(expected)
        for layout in LAYOUTS:
            assert_same_bits(ufunc(*map(layout, inputs))[fine], expected[fine])
            assert_same_bits(ufunc(*inputs, out=layout(np.zeros(n, dtype)))[fine], expected[fine])
            operands = [layout(x) for x in inputs]
            assert_same_bits(ufunc(*operands, out=operands[0])[fine], expected[fine])


@every_loop()
def test_overlap_masks_and_casts(ufunc, dtype):
    def calls():
        results = []
        for read, written in [
            (np.s_[1 : N + 1], np.s_[:N]),
            (np.s_[:N], np.s_[1 : N + 1]),
            (np.s_[::2], np.s_[:N]),
            (np.s_[:N], np.s_[N - 1 :: -1]),
        ]:
            x = usual(dtype, 2 * N)
            ufunc(*[x[read]] * ufunc.nin, out=x[written])
            results.append(x)
        inputs = [usual(dtype, N, seed) for seed in range(ufunc.nin)]
        results.append(ufunc(*inputs, out=np.ones(N, dtype), where=np.arange(N) % 7 < 4))
        results.append(ufunc(*inputs, out=np.ones(N, complex)).astype(complex))
        results.append(ufunc(*(x.reshape(47, 100).T[::2, 1:] for x in inputs)))
        results.append(ufunc(*(x[:0] for x in inputs)))
        results.append(ufunc(*(x[0] for x in inputs)))
        ufunc.at(inputs[0], [0, 5, 7], *(x[:3] for x in inputs[1:]))
        return [*(y if dtype.kind == "c" else y.real for y in results), inputs[0]]

    for theirs, ours in zip(*both_ways(calls), strict=True):
        assert ours.dtype == theirs.dtype
        assert_agree(theirs.astype(dtype), ours.astype(dtype))


@every_loop(inputs=[2])
def test_scalars_broadcast(ufunc, dtype):
    x, number = usual(dtype, N), dtype.type(0.75)
    for pair in zip(*both_ways(lambda: [ufunc(x, number), ufunc(number, x)]), strict=True):
        assert_agree(*pair)
    assert_agree(*both_ways(lambda: ufunc.outer(x[:40], x[:30])))


@every_loop(inputs=[2])
def test_chains_of_results_keep_numpys_bits(ufunc, dtype):
    x = usual(dtype, N)
    cube = x.reshape(2, 47, 50)

    def chains():
        results = [ufunc.reduce(x), ufunc.accumulate(x), ufunc.reduceat(x, [0, 9, 99])]
        for y, axis in itertools.product([cube, cube.T, cube[:, ::-1, ::2]], range(3)):
            results += [
                ufunc.reduce(y, axis),
                np.ufunc.reduce(ufunc, y, axis, initial=0.5, where=y > 0.2),
                ufunc.reduce(field(y, "u1"), axis),  # through NumPy's buffers
                ufunc.accumulate(y, axis),
                ufunc.reduceat(y, [0, 1, 0], axis),
            ]
        y = x.reshape(47, 100).copy()
        ufunc.at(y, [0, 3, 3], x[:100])
        return [*results, y]

    for pair in zip(*both_ways(chains), strict=True):
        assert_same_bits(*pair)


def test_at_applies_a_repeated_index_twice():
    elemtune.accelerate()
    x = np.array([1.0, 2.0])
    np.sin.at(x, [0, 0])
    assert x.tolist() == [np.sin(np.sin(1.0)), 2.0]


@pytest.mark.parametrize("dtype", ["f2", "bfloat16"])
def test_arithmetic_keeps_numpys_bits(dtype):
    a = np.arange(1 << 16, dtype="u2").view(dtype)
    b = np.random.default_rng(1).permutation(a)

    def arithmetic():
        results = np.array([a + b, a - b, a * b, a / b, np.square(a), np.reciprocal(a), np.sqrt(a)])
        return np.where(np.isnan(results), np.ones_like(results), results)

    assert_same_bits(*both_ways(arithmetic))


@pytest.mark.parametrize("dtype", ["bfloat16", "f2", "f4", "f8"])
@pytest.mark.parametrize("exponent", [-1, 0, 0.5, 1, 2])
def test_numpys_simple_powers_stay_exact(dtype, exponent):
    x = np.append(usual(np.dtype(dtype), N), np.array([-0.0, -np.inf], dtype))
    assert_same_bits(*both_ways(lambda: np.power(x, x.dtype.type(exponent))))
