"""The bounds of docs/pytorch.md, against MPFR and MPC, over the whole range of each dtype.

GRADIENT_SAMPLES=20000 draws more inputs.
"""

import math
import os
import random

import gmpy2
import pytest
import torch
from exact_gradients import DERIVATIVES, OF_THE_CONJUGATE, PARAM, exactly
from torch.autograd import forward_ad
from torch_samples import CASES

SAMPLES = int(os.environ.get("GRADIENT_SAMPLES", "100"))
BOUNDS = {
    torch.bfloat16: 2,
    torch.float16: 2,
    torch.float32: 8,
    torch.float64: 8,
    torch.complex64: 16,
    torch.complex128: 16,
}
TAILS = {  # the most that an activation's bound grows to, as its derivative shrinks
    **{name: {torch.float32: 32, torch.float64: 128} for name in ("sigmoid", "softplus", "silu")},
    "gelu_tanh": {torch.float32: 256, torch.float64: 4096},
    "gelu": {torch.float32: 1024, torch.float64: 2**26},
}
ALL_DTYPES = [
    pytest.param(op, dtype, id=f"{op.__name__}-{str(dtype).removeprefix('torch.')}")
    for op, kind in (case.values for case in CASES)
    if op.description.bool_inputs and not all(op.description.bool_outputs) and kind != torch.bool
    for dtype in BOUNDS
    if dtype.is_complex == kind.is_complex
]


@pytest.fixture(autouse=True)
def precision():
    with gmpy2.context(precision=160):
        yield


def draw_real(rng, limits):
    """Any magnitude; or near the range's ends, 1, or where an exponential or a square leaves it."""
    top, bottom = math.log2(limits.max), math.log2(limits.tiny * limits.eps)
    reach = rng.uniform(0, 2.2 * top * math.log(2))
    size = rng.choice(
        [
            2 ** (rng.uniform(bottom, top) - 0.01),
            2 ** (rng.uniform(bottom, top) - 0.01),
            limits.max / 2 ** rng.uniform(0, 4),
            2 ** (bottom + rng.uniform(0, 12)),
            1 + rng.choice([-1, 1]) * limits.eps ** rng.random(),
            rng.uniform(0, 5),
            rng.choice([0, 0, 0.5, 1, 2, 3]),
            reach,
            reach ** rng.choice([0.4, 0.55]),
        ]
    )
    return rng.choice([-1.0, 1.0]) * size


def draw(rng, dtype, count):
    if dtype == torch.bool:
        return torch.tensor([rng.random() < 0.5 for _ in range(count)])
    if dtype.is_complex:
        return torch.complex(*(draw(rng, dtype.to_real(), count) for _ in range(2)))
    limits = torch.finfo(dtype)
    return torch.tensor([draw_real(rng, limits) for _ in range(count)], dtype=torch.float64).to(
        dtype
    )


def ulps(found, exact, size, dtype):
    """The error of the worse part, in ULPs of `size`. An infinity is any value past the range."""
    limits = torch.finfo(dtype)
    binade = gmpy2.exp2(gmpy2.get_exp(max(size, gmpy2.mpfr(limits.tiny))) - 1)
    errors = [
        max(0, limits.max - right * math.copysign(1, got)) if math.isinf(got) else abs(got - right)
        for got, right in ((found.real, exact.real), (found.imag, exact.imag))
    ]
    if any(map(gmpy2.is_nan, errors)):  # beside a part that overflows, the other is not promised
        return 0 if dtype.is_complex and size > limits.max else math.inf
    return float(max(errors) / (binade * limits.eps))


def exact_terms(derivative, point):
    """None at a pole, and outside the domain."""
    slope = derivative(*map(exactly, point))
    terms = slope if isinstance(slope, list) else [slope]
    is_beside_pole = point[-1] in (1, -1, 1j, -1j) and abs(terms[0]) > gmpy2.exp2(4000)
    return terms if all(map(gmpy2.is_finite, terms)) and not is_beside_pole else None


def error_of(got, dtype, factor, terms):
    """In ULPs of the product of factor and the terms' sum, or of a larger term's product."""
    products = [factor * term for term in (sum(terms), *terms)]
    size = max(max(abs(p.real), abs(p.imag)) for p in products)
    return ulps(got, products[0] if dtype.is_complex else products[0].real, size, dtype)


def bound_of(name, place, point, terms, dtype):
    tail = TAILS.get(name.removesuffix("_backward"), {}).get(dtype, BOUNDS[dtype])
    slope = max(map(abs, terms)) / (abs(point[0]) if place else 1)
    return min(tail, BOUNDS[dtype] / slope) if 0 < slope < 1 else BOUNDS[dtype]


@pytest.mark.parametrize(("op", "dtype"), ALL_DTYPES)
def test_each_gradient_and_tangent_is_within_its_bound(op, dtype):
    name, description = op.__name__, op.description
    rng = random.Random(f"{name} {dtype}")
    inputs = [draw(rng, torch.bool if b else dtype, SAMPLES) for b in description.bool_inputs]
    points = list(zip(*(x.tolist() for x in inputs), strict=True))
    keywords = {param: PARAM for param, _ in description.params}
    keywords |= {"dtype": dtype} if description.changes_dtype else {}

    for place, derivative in enumerate(DERIVATIVES[name]):
        if derivative is None:
            continue
        output, i = divmod(place, len(inputs))

        def function(x, output=output, i=i):
            y = op(*inputs[:i], x, *inputs[i + 1 :], **keywords)
            return y[output] if isinstance(y, tuple) else y

        x = inputs[i].clone().requires_grad_()
        y = function(x)
        g, t = draw(rng, y.dtype, SAMPLES), draw(rng, dtype, SAMPLES)
        (gradient,) = torch.autograd.grad(y, x, g)
        with forward_ad.dual_level():
            tangent = forward_ad.unpack_dual(function(forward_ad.make_dual(inputs[i], t))).tangent

        slopes = [exact_terms(derivative, point) for point in points]
        assert sum(map(bool, slopes)) > SAMPLES / 10
        is_antilinear = (name, place) in OF_THE_CONJUGATE
        # g conj(s) is the conjugate of conj(g) s.
        reverse = (gradient, g.conj()) if is_antilinear else (gradient.conj(), g.conj())
        for found, factors in (reverse, (tangent, t.conj() if is_antilinear else t)):
            rows = zip(found.tolist(), factors.tolist(), points, slopes, strict=True)
            for got, factor, point, terms in (row for row in rows if row[-1]):
                error = error_of(got, found.dtype, gmpy2.mpc(factor), terms)
                assert error <= bound_of(name, place, point, terms, found.dtype), (factor, point)
