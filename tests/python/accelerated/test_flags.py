"""Under elemtune, NumPy reports the same errors, and keeps its conventions."""

import itertools
import warnings

import numpy as np
import pytest
from loops import (
    assert_agree,
    assert_same_bits,
    both_ways,
    every_loop,
    needs_loops,
    unusual_inputs,
    usual,
    with_flags,
)

import elemtune

pytestmark = needs_loops


def one_by_one(inputs):
    """Each element in an array of its copies, as the shortest calls may stay NumPy's."""
    return zip(*(np.stack([x] * 33, axis=1) for x in inputs), strict=True)


def flags_of_each(ufunc, inputs):
    found = []
    with np.errstate(all="call", call=lambda name, _: found[-1].add(name)):
        for operands in one_by_one(inputs):
            found.append(set())
            ufunc(*operands)
    return found


@every_loop()
def test_each_element_raises_the_same_flags(ufunc, dtype):
    inputs = unusual_inputs(ufunc, dtype, 1000)
    theirs, ours = both_ways(lambda: flags_of_each(ufunc, inputs))
    pairs = enumerate(zip(theirs, ours, strict=True))
    assert [([x[i] for x in inputs], a, b) for i, (a, b) in pairs if a != b][:5] == []


# NumPy picks its vector or its scalar code by the layout, and the two raise different flags. Each
# of these gives the inputs and the output, from arrays that are twice as long as those.
LAYOUTS = {
    "reversed": lambda xs, n: ([x[:n][::-1] for x in xs], None),
    "strided": lambda xs, n: ([x[::2] for x in xs], None),
    "into a reversed output": lambda xs, n: ([x[:n] for x in xs], np.empty_like(xs[0])[:n][::-1]),
    "reversed in place": lambda xs, n: ([x[::-2] for x in xs], xs[0][::-2]),
    "shifted": lambda xs, n: ([x[5 : n + 5] for x in xs], xs[0][:n]),
    "interleaved": lambda xs, n: ([x[::2] for x in xs], xs[0][1::2]),
    "broadcast": lambda xs, n: ([*(x[:n] for x in xs[:-1]), np.broadcast_to(xs[-1][n], n)], None),
}


@every_loop()
def test_each_layout_raises_numpys_flags_for_it(ufunc, dtype):
    inputs, n = unusual_inputs(ufunc, dtype, 40), 33
    chosen = np.random.default_rng(2).permutation(len(inputs[0]))[:120]

    def flags():
        found = {}
        for (name, layout), i in itertools.product(LAYOUTS.items(), chosen):
            operands, out = layout([x[i : i + 1].repeat(2 * n) for x in inputs], n)
            found[name, i] = with_flags(ufunc, *operands, out=out)[1]
        return found

    theirs, ours = both_ways(flags)
    wrong = [(name, [x[i] for x in inputs]) for name, i in ours if ours[name, i] != theirs[name, i]]
    assert wrong[:5] == []


@every_loop()
def test_unusual_elements_of_any_layout_keep_their_places(ufunc, dtype):
    inputs = unusual_inputs(ufunc, dtype, 9000)
    elemtune.accelerate()
    for layout in LAYOUTS.values():
        operands, out = layout([x[:9000].copy() for x in inputs], 4500)
        with np.errstate(all="ignore"):
            expected = ufunc(*(x.copy() for x in operands))
            assert_agree(expected, ufunc(*operands, out=out))


@every_loop()
def test_unusual_inputs_give_numpys_results(ufunc, dtype):
    inputs = unusual_inputs(ufunc, dtype, 5000)
    theirs, ours = both_ways(lambda: with_flags(ufunc, *inputs))
    assert ours[1] == theirs[1]
    # NumPy's complex exp2 rounds z ln 2, which costs it as many ULPs as z is large.
    assert_agree(theirs[0], ours[0], slack=32 if (ufunc, dtype.kind) == (np.exp2, "c") else 1)


@every_loop()
def test_one_element_of_a_long_call_in_place_is_reported(ufunc, dtype):
    inputs = unusual_inputs(ufunc, dtype, 0)
    examples = {frozenset(flags): i for i, flags in enumerate(flags_of_each(ufunc, inputs))}
    filler = [usual(dtype, 9001, seed) for seed in range(ufunc.nin)]
    if ufunc is np.arccosh:
        filler[0] += dtype.type(1)

    def call(example, place):
        operands = [x.copy() for x in filler]
        for operand, x in zip(operands, inputs, strict=True):
            operand[place] = x[example]
        return with_flags(ufunc, *operands, out=operands[-1])

    for example, place in ((e, p) for e in examples.values() for p in (0, 4500, -1)):
        theirs, ours = both_ways(lambda: call(example, place))  # noqa: B023
        assert ours[1] == theirs[1]
        assert_agree(theirs[0], ours[0])


@pytest.mark.parametrize("dtype", ["bfloat16", "f4", "f8"])
@pytest.mark.parametrize(
    ("ufunc", "value"), [(np.log, -1), (np.log1p, -2), (np.sin, -np.inf), (np.power, -2)]
)
def test_an_invalid_element_is_seen_in_any_place(ufunc, value, dtype):
    for n in (3, 17, 333):
        x = usual(np.dtype(dtype), n)
        changed = [np.where(np.arange(n) == place, x.dtype.type(value), x) for place in range(n)]
        calls = [(ufunc, y, *[x] * (ufunc.nin - 1)) for y in changed]
        theirs, ours = both_ways(lambda: [with_flags(*call)[1] for call in calls])  # noqa: B023
        assert ours == theirs and all(ours)


@every_loop()
def test_a_crowd_of_one_error_does_not_hide_another(ufunc, dtype):
    inputs = unusual_inputs(ufunc, dtype, 0)
    examples = {frozenset(flags): i for i, flags in enumerate(flags_of_each(ufunc, inputs))}
    for crowd, last in itertools.permutations(examples.values(), 2):
        operands = [x[[crowd] * 5000 + [last]] for x in inputs]
        theirs, ours = both_ways(lambda: with_flags(ufunc, *operands))  # noqa: B023
        assert ours[1] == theirs[1], [x[-2:] for x in operands]


@every_loop()
def test_a_result_does_not_depend_on_its_neighbours(ufunc, dtype):
    elemtune.accelerate()
    inputs = [np.append(usual(dtype, 50), x) for x in unusual_inputs(ufunc, dtype, 200)]
    with np.errstate(all="ignore"):
        alone = np.array([ufunc(*copies)[0] for copies in one_by_one(inputs)])
        together = ufunc(*inputs)
        are_numbers = ~np.isnan(alone)
    assert_same_bits(alone[are_numbers], together[are_numbers])


def test_warnings_and_exceptions_are_numpys():
    elemtune.accelerate()
    x = np.array([1.0, np.inf, 2.0])
    with pytest.warns(RuntimeWarning, match="invalid value encountered in sin"):
        np.sin(x)
    with np.errstate(invalid="raise"), pytest.raises(FloatingPointError, match="in sin"):
        np.sin(x, out=x)
    with warnings.catch_warnings(action="error"):
        assert np.isnan(np.sin(np.array([np.nan, 1e300, 0.0]))).tolist() == [True, False, False]


def test_a_flag_from_a_cast_survives_our_kernel():
    x = np.append(1e300, np.ones(99))
    theirs, ours = both_ways(lambda: with_flags(np.hypot, x, x, dtype="f4", casting="same_kind"))
    assert ours[1] == theirs[1] == {"overflow"}
