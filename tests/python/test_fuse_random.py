"""Random functions do under fuse exactly what they do without it.

They use only correctly rounded ops on f32 and f64, so even the bits must agree.
"""

import itertools
import os
import random
import types
import warnings

import numpy as np
import pytest

from elemtune import fuse

FUNCTIONS = int(os.environ.get("FUSE_FUNCTIONS", "600"))
ARRAYS = ["a", "b", "c", "u", "v", "w"]

# In a pattern, E is an expression, V a variable, N a number and C a condition.
EXPRESSIONS = [
    *["(E + E)", "(E - E)", "(E * E)", "(E * N)", "(N - E)", "(E / N)", "(-E)", "abs(E)"] * 3,
    *["np.sqrt(abs(E))", "(E**2)", "np.where(C, E, E)", "np.where(C, N, E)", "np.multiply(E, E)"],
    *["np.floor(E)", "(E * C)", "(E + counts)", "(E * G)", "(box.array - E)", "(E + row)", "(+E)"],
    *["E.astype('f4')", "E.astype(float)", "E[::-1]", "E[...]", "E.T.T", "V.real", "E.copy()"],
    *["(E % 3)", "np.cumsum(E, axis=0)", "np.roll(E, 1)", "np.asarray(E)", "np.array(E)"],
    *["(E - abs(V.max()))", "(E + V[:1])", "np.zeros_like(E)", "helper(E, E)", "inner(E, N)"],
    *["np.asfortranarray(E)", "E.reshape(V.shape)", "np.stack([E, E])[1]", "np.split(E, 1)[0]"],
]
CONDITIONS = ["(E > N)", "(E <= E)", "(C & C)", "(~C)", "np.isfinite(E)", "mask", "(counts > 2)"]
NUMBERS = ["2", "0.1", "-3.5", "k", "box.rate", "np.float32(0.3)", "np.float64(1.7)", "len(V)"]
STATEMENTS = [
    *["V = E"] * 8,
    *["V += E", "V *= N", "V -= E", "V = V"] * 2,
    *["V[1:] = E[:-1]", "V[:] = E", "V[1:] += V[:-1] * N", "V[C] = N", "V[0] = N", "V[::2] *= N"],
    *["V[...] = V[::-1] * N + E", "np.add(E, E, out=V)", "np.negative(E, V)", "V.sort()"],
    *["V.fill(N)", "np.copyto(V, E)", "V.flat[1] = N", "np.add.at(V, [0, 0], N)", "spoil(V)"],
    *["G[...] = E", "G += E", "G[0] = N", "row[0] += 1", "box.array *= N", "mask[0] ^= True"],
    *["box.array = E", "box.rate += 1", "kept.append(E)", "kept and kept[-1].fill(N)"],
    *["V, V = V, E", "k += 1", "counts += 1", "for line in V[:2, None]: line *= N"],
    *[
        "if V.flat[0] > 0: V = E",
        "if C.any(): V += E",
        "if flag is True: V = E",
        "if V is V: k = 3",
    ],
    *["if isinstance(V, np.ndarray): V = E", "for _ in range(9): V = V * 0.5 + E"],
    "if V.max() > 1e2: raise ArithmeticError",
]
RESULTS = ["E", "E, V", "V, C, V", "[E, {'v': V}]", "u, v, w", "E.max(axis=0) + 0", "None"]

PRELUDE = """
def helper(x, y): return x * y + box.rate
def spoil(x): x[-1] = 7
@maybe_fuse
def inner(x, y): return x - y * x
"""


def expand(pattern, rng, depth=0):
    def part(letter):
        if letter == "E" and depth < 3 and rng.random() < 0.65:
            return expand(rng.choice(EXPRESSIONS), rng, depth + 1)
        choices = {"E": ARRAYS, "V": ARRAYS, "N": NUMBERS, "C": CONDITIONS}.get(letter)
        return expand(rng.choice(choices), rng, depth + 1) if choices else letter

    runs = itertools.groupby(pattern, str.isalpha)
    return "".join(part("".join(letters)) for _, letters in runs)


def source_of(seed):
    rng = random.Random(seed)
    lines = ["global G", "u, v, w = a * b, b + 1, c"]
    lines += [expand(rng.choice(STATEMENTS), rng) for _ in range(rng.randint(1, 9))]
    lines += ["return " + expand(rng.choice(RESULTS), rng)]
    return "def f(a, b, c, counts, k, flag):\n" + "".join(f"    {line}\n" for line in lines)


def run(seed, decorate):
    """All that the program can see afterwards, and what `fuse` says that it did."""
    rng = np.random.default_rng(seed)
    shape = [(5,), (1100,), (4, 6), (40, 30), (3, 4, 5)][rng.integers(5)]

    def array():
        whole = rng.uniform(-4, 4, (shape[0] * 2, *shape[1:])).astype(rng.choice(["f4", "f8"]))
        return rng.choice([np.copy, np.copy, np.asfortranarray, lambda x: x])(whole[::2])

    a, b, c = array(), array(), array()
    b, c = (a if rng.random() < 0.1 else b), (a[::-1] if rng.random() < 0.1 else c)
    scope = {"np": np, "maybe_fuse": decorate, "kept": [], "mask": array() > 0}
    scope["G"] = b if rng.random() < 0.1 else array()
    scope["box"] = types.SimpleNamespace(rate=0.5, array=c[:] if rng.random() < 0.1 else array())
    scope["row"] = rng.uniform(-1, 1, shape[-1])
    counts = rng.integers(0, 6, shape).astype(rng.choice(["i1", "i8"]))
    exec(PRELUDE + source_of(seed), scope)
    try:
        result = decorate(scope["f"])(a, b, c, counts, 1.5, True)
    except (ArithmeticError, ValueError, TypeError, IndexError) as error:
        result = type(error)
    return [result, a, b, c, counts, vars(scope["box"]), *map(scope.get, "G kept row mask".split())]


def leaves(x):
    if isinstance(x, tuple | list | dict):
        return [
            type(x),
            *(y for item in (x.values() if type(x) is dict else x) for y in leaves(item)),
        ]
    return [x]


def described(x):
    if not isinstance(x, np.ndarray):
        return type(x), repr(x)
    order = x.flags.c_contiguous, x.flags.f_contiguous, x.flags.writeable
    return type(x), x.dtype, x.shape, order, np.where(x == x, x, 9).tobytes()


def sharing(values):
    arrays = [x for x in values if isinstance(x, np.ndarray)]
    return [np.shares_memory(x, y) for x, y in itertools.combinations(arrays, 2)]


@pytest.mark.parametrize("first", range(0, FUNCTIONS, FUNCTIONS // 4))
def test_a_random_function_does_what_it_does_without_fuse(first):
    for seed in range(first, first + FUNCTIONS // 4):
        with warnings.catch_warnings(action="ignore"):
            wanted, got = leaves(run(seed, lambda f: f)), leaves(run(seed, fuse))
        assert [*map(described, got)] == [*map(described, wanted)], f"{seed}:\n{source_of(seed)}"
        assert sharing(got) == sharing(wanted), f"{seed}:\n{source_of(seed)}"


def test_most_of_those_functions_are_really_fused():
    steps = []

    def explained(function):
        if function.__name__ != "f":
            return function
        return lambda *arguments: steps.append(fuse(function).explain(*arguments))

    with warnings.catch_warnings(action="ignore"):
        for seed in range(100):
            run(seed, explained)
    assert sum("one pass" in text for text in steps) > 60
