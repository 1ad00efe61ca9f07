"""Gradients on branch cuts, at infinities and in sums, by each way that PyTorch takes them."""

import math
from fractions import Fraction
from math import inf, nan

import pytest
import torch
from torch.fx.experimental.proxy_tensor import make_fx

import elemtune

REALS = [torch.bfloat16, torch.float16, torch.float32, torch.float64]
pytestmark = pytest.mark.filterwarnings("ignore:.*torch.jit.*deprecated")


def gradients(function, g, *inputs, **options):
    inputs = [x.detach().requires_grad_() for x in inputs]
    y = function(*inputs)
    return torch.autograd.grad(y, inputs, torch.as_tensor(g, dtype=y.dtype).expand_as(y), **options)


ALONG_THE_CUTS = {
    **dict.fromkeys(["acos", "asin", "atanh"], (1, [-3, 3])),
    **dict.fromkeys(["asinh", "atan"], (1j, [-3, 3])),
    **dict.fromkeys(["angle", "log", "log10", "log1p", "log2", "rsqrt", "sqrt"], (1, [-3])),
    "acosh": (1, [-3, -0.5, 0, 0.5]),
}


@pytest.mark.parametrize("zero", [0.0, -0.0], ids=repr)
@pytest.mark.parametrize("name", ALONG_THE_CUTS)
def test_on_a_cut_the_gradient_is_of_the_side_that_the_result_took(name, zero):
    op, (direction, places) = getattr(elemtune, name), ALONG_THE_CUTS[name]

    def along(t):
        side = torch.full_like(t, zero)
        return op(torch.complex(t, side) if direction == 1 else torch.complex(side, t))

    t = torch.tensor(places, dtype=torch.float64, requires_grad=True)
    assert torch.autograd.gradcheck(along, t, check_forward_ad=True)
    assert torch.autograd.gradgradcheck(along, t)


@pytest.mark.parametrize("dtype", REALS, ids=str)
@pytest.mark.parametrize(
    ("name", "point", "slopes"),
    [
        ("logaddexp", [-inf, -inf], [0.5, 0.5]),
        ("logaddexp", [inf, inf], [0.5, 0.5]),
        ("logaddexp", [-inf, 2], [0, 1]),
        ("logaddexp", [inf, -inf], [1, 0]),
        ("logaddexp", [nan, 2], [nan, nan]),
        ("hypot", [-inf, 2], [-1, 0]),
        ("atan2", [inf, 2], [0, 0]),
        ("atan2", [inf, -inf], [0, 0]),
        ("divide", [2, inf], [0, 0]),
        ("pow", [0.5, inf], [0, 0]),
        ("pow", [2, -inf], [0, 0]),
        ("pow", [0, inf], [0, 0]),
        ("pow", [inf, -1], [0, 0]),
        ("pow", [inf, 0.25], [0, inf]),
        ("pow", [0, 0.25], [inf, 0]),
        ("pow", [0, -1], [-inf, -inf]),
        ("sinh", [-inf], [inf]),
        ("cosh", [-inf], [-inf]),
        ("log2", [0], [inf]),
        ("rsqrt", [0], [-inf]),
        ("reciprocal", [0], [-inf]),
        *[
            (name, [-inf], [0])
            for name in "elu exp exp2 exp10 expm1 gelu gelu_tanh silu softplus".split()
        ],
        *[(name, [inf], [1]) for name in "elu gelu gelu_tanh silu softplus".split()],
        *[(name, [inf], [0]) for name in "acosh log log10 log1p rsqrt sqrt".split()],
        *[
            (name, [x], [0])
            for name in "asinh atan cbrt erf erfc reciprocal sigmoid tanh".split()
            for x in (-inf, inf)
        ],
        *[(name, [nan], [nan]) for name in "erf exp exp2 gelu sigmoid sinc sinh tanh".split()],
    ],
    ids=str,
)
def test_at_an_infinity_the_gradient_is_the_limit(name, point, slopes, dtype):
    inputs, expected = torch.tensor(point, dtype=dtype), torch.tensor(slopes, dtype=dtype)
    found = torch.stack(gradients(getattr(elemtune, name), 1, *inputs))
    torch.testing.assert_close(found, expected, rtol=0, atol=0, equal_nan=True)
    if expected.isfinite().all():
        assert gradients(getattr(elemtune, name), 0, *inputs) == (0,) * len(point)


def test_zeros_in_log_space_leave_the_other_terms_alone():
    def total(t):
        return elemtune.logaddexp(elemtune.logaddexp(t[0], t[1]), t[2])

    t = torch.tensor([-inf, -inf, 2])
    assert gradients(total, 1, t)[0].tolist() == [0, 0, 1]
    assert torch.func.jacfwd(total)(t).tolist() == [0, 0, 1]
    assert torch.func.hessian(total)(t).tolist() == [[0] * 3] * 3


@pytest.mark.parametrize("dtype", REALS, ids=str)
def test_an_overflow_in_the_forward_pass_leaves_no_nan(dtype):
    def sigmoid(x):
        return elemtune.reciprocal(elemtune.add(1, elemtune.exp(-x)))

    assert gradients(sigmoid, 1, torch.tensor(-1000, dtype=dtype)) == (0,)


def test_relu_stops_an_infinite_gradient():
    assert gradients(lambda x: elemtune.sqrt(elemtune.relu(x)), 1, torch.tensor(-1.0)) == (0,)


@pytest.mark.parametrize("dtype", REALS, ids=str)
@pytest.mark.parametrize("name", ["atan", "erf", "exp", "gelu", "sigmoid", "tanh"])
def test_a_loss_scaler_still_sees_a_gradient_that_overflowed(name, dtype):
    x = torch.tensor([-6e4, -800, -100, 0, 1, 800], dtype=dtype)
    for g in (inf, nan):
        assert not gradients(getattr(elemtune, name), g, x)[0].isfinite().any()


# ---- The sum over a broadcast operand ----


@pytest.mark.parametrize("dtype", REALS, ids=str)
@pytest.mark.parametrize(
    ("function", "slope"),
    [
        (elemtune.add, lambda x: 1),
        (elemtune.multiply, lambda x: x),
        (elemtune.divide, lambda x: -x / 4),
        (lambda x, w: elemtune.where(x > 0, w, x), lambda x: 1),
        (elemtune.minimum, lambda x: 1),
    ],
    ids=["add", "multiply", "divide", "where", "minimum"],
)
def test_a_sum_may_fit_although_its_terms_or_partial_sums_do_not(function, slope, dtype):
    large = 2.0 ** math.floor(math.log2(torch.finfo(dtype).max) - 0.5)
    x = torch.tensor([[16.0] * 63 + [16, 8]] * 2, dtype=dtype)
    g = torch.tensor([[large] * 32 + [-large] * 32 + [large / 16], [1.0] * 65], dtype=dtype)
    rows = zip(g.tolist(), x.tolist(), strict=True)
    exact = [
        sum(Fraction(a) * slope(Fraction(b)) for a, b in zip(*row, strict=True)) for row in rows
    ]
    _, found = gradients(function, g, x, torch.full((2, 1), 2, dtype=dtype))
    assert torch.equal(found[:, 0], torch.tensor(list(map(float, exact)), dtype=dtype))


@pytest.mark.parametrize("dtype", [torch.bfloat16, torch.float16], ids=str)
def test_the_terms_of_a_sum_are_not_rounded_to_16_bits(dtype):
    eps, tiny = torch.finfo(dtype).eps, torch.finfo(dtype).tiny
    one = torch.ones((), dtype=dtype)
    x, g = torch.tensor([[1 + eps, 1 + 2 * eps], [1 + eps, -1]], dtype=dtype)
    assert gradients(elemtune.multiply, g, x, one)[1] == eps**2
    x = torch.full((1024,), eps / 4, dtype=dtype)
    assert gradients(elemtune.multiply, tiny, x, one)[1] == 256 * eps * tiny


def test_infinite_terms_do_not_cancel():
    x, w = torch.tensor([inf, -inf]), torch.ones(())
    assert gradients(elemtune.multiply, 1, x, w)[1].isnan()
    assert gradients(elemtune.relu_backward, x, w, torch.ones(2))[0].isnan()


@pytest.mark.parametrize("shape", [(), (0,), (2, 0), (2, 1, 3)], ids=str)
def test_any_shape(shape):
    a, b = torch.full(shape, 2.0**-80), torch.tensor(2.0**-130)
    by_a, by_b = gradients(elemtune.divide, 2.0**-100, a, b)
    assert torch.equal(by_a, torch.full(shape, 2.0**30))
    assert by_b == -(2.0**80) * a.numel()


# ---- Transforms see the mended values ----


def _backward(function, x, g):
    x = x.clone().requires_grad_()
    return torch.autograd.grad(function(x), x, g)[0]


def _vjp(function, x, g):
    return torch.func.vjp(function, x)[1](g)[0]


def _jvp(function, x, g):
    return torch.func.jvp(function, (x,), (g,))[1]


def _made_graph(function, x, g):
    graph = make_fx(lambda x, g: _vjp(function, x, g), tracing_mode="symbolic")
    return graph(torch.ones_like(x), torch.ones_like(g))(x, g)


WAYS = {
    "create_graph": lambda f, x, g: gradients(f, g, x, create_graph=True)[0],
    "is_grads_batched": lambda f, x, g: torch.autograd.grad(
        f(x.requires_grad_()), x, torch.stack([g, g]), is_grads_batched=True
    )[0][1],
    "vjp": _vjp,
    "vmap of g": lambda f, x, g: torch.vmap(lambda g: _vjp(f, x, g))(torch.stack([g, g]))[1],
    "vmap of x": lambda f, x, g: torch.vmap(lambda x: _vjp(f, x, g), -1)(x[..., None])[0],
    "make_fx": _made_graph,
    "compile": lambda f, x, g: _backward(
        torch.compile(f, fullgraph=True, dynamic=True, backend="aot_eager"), x, g
    ),
}


@pytest.mark.parametrize("way", WAYS.values(), ids=WAYS)
def test_each_way_gives_the_same_bits(way):
    def elementwise(x):
        return elemtune.exp(x[0]) + elemtune.elu(x[1], alpha=0.5)

    def summed(x):
        return elemtune.multiply(x[1], x[0, :1])

    x = torch.tensor([[-720, 720, 1], [-720, 720, 1]], dtype=torch.float64)
    for function, g in [(elementwise, [1e300, 1e-300, 1]), (summed, [2.0**1020, 2.0**1020, 1e307])]:
        g = torch.tensor(g, dtype=torch.float64)
        expected = _backward(function, x, g)
        assert 0 < expected[0, 0] < inf
        assert torch.equal(way(function, x.clone(), g), expected)


def test_a_batch_of_tangents_is_mended():
    x, t = torch.tensor([[-100.0, 100], [1e30, 1e-30]])
    found = torch.vmap(lambda x, t: _jvp(elemtune.exp, x, t))(x, t)
    torch.testing.assert_close(found, (x.double().exp() * t).float(), rtol=1e-6, atol=0)


def test_second_derivatives_pass_through_a_mended_element():
    zero = torch.zeros((), dtype=torch.float64)
    for twice in (torch.func.hessian, lambda f: torch.func.grad(torch.func.grad(f))):
        assert twice(elemtune.cosh)(zero) == 1
        assert twice(lambda x: elemtune.pow(x, 2))(zero) == 2
        assert twice(lambda x: elemtune.pow(x, 2))(zero + 1e-300) == 2


def test_meta_tensors_have_gradients():
    a, b = torch.empty(2, 3, device="meta"), torch.empty(3, device="meta")
    a, b = a.requires_grad_(), b.requires_grad_()
    elemtune.hypot(a, b).sum().backward()
    assert (a.grad.shape, b.grad.shape) == (a.shape, b.shape)
