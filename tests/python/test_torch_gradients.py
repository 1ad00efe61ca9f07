"""Every op's derivatives, against finite differences and PyTorch's own."""

import math
from functools import partial

import pytest
import torch
from torch.autograd import forward_ad, gradcheck, gradgradcheck
from torch.fx.experimental.proxy_tensor import make_fx
from torch.nn import functional
from torch_samples import CASES, sample

import elemtune
import elemtune.torch

ops = torch.ops.elemtune
DIFFERENTIABLE = [case for case in CASES if not all(case.values[0].description.bool_outputs)]


@pytest.mark.parametrize(
    ("op", "dtype"), [case for case in DIFFERENTIABLE if case.values[1] != torch.bool]
)
def test_first_and_second_derivatives_in_both_modes(op, dtype):
    inputs, keywords = sample(op, dtype)

    def function(*inputs):
        return getattr(ops, op.__name__)(*inputs, **keywords)

    assert gradcheck(function, inputs, check_forward_ad=True, check_batched_grad=False)
    assert gradgradcheck(function, inputs, check_fwd_over_rev=True, fast_mode=True)


def gradients(function, *inputs):
    inputs = [x.clone().requires_grad_() for x in inputs]
    y = function(*inputs)
    return torch.autograd.grad(y, inputs, torch.full_like(y, 2 - 1j if y.is_complex() else 2))


SAME_NAME = "abs angle asin acos acosh asinh atan atanh cos log nan_to_num rsqrt sinc sqrt tanh"


@pytest.mark.parametrize("name", [*SAME_NAME.split(), "conj", "real", "imag"])
def test_complex_gradients_are_pytorchs_in_every_quadrant(name):
    z = torch.tensor([1.5 + 0.3j, -1.5 + 0.3j, -0.2 - 2j, 0.2 - 0.1j], dtype=torch.complex128)
    theirs = (lambda z: z.clone()) if name == "nan_to_num" else getattr(torch, name)
    torch.testing.assert_close(gradients(getattr(elemtune, name), z), gradients(theirs, z))


@pytest.mark.parametrize(
    ("name", "theirs", "inputs"),
    [
        ("abs", torch.abs, [[0, -math.inf]]),
        ("abs", torch.abs, [[0j]]),
        ("angle", torch.angle, [[0j]]),
        ("sinc", torch.sinc, [[0, 0.3, 0.4, 7]]),
        ("relu", torch.relu, [[0, -1, 1]]),
        ("elu", functional.elu, [[0, -1, 1]]),
        ("nan_to_num", torch.nan_to_num, [[math.nan, math.inf, 1]]),
        ("maximum", torch.maximum, [[1, 2, math.nan], [1, 3, 0]]),
        ("minimum", torch.minimum, [[1, 2, math.nan], [1, 3, 0]]),
        ("clip", torch.clamp, [[0.5, -1, 2, 0], [0, 0, 0, 2], [1, 1, 1, 1]]),
        ("pow", torch.pow, [[0, 0, 0, 2, -2], [0, 1, 2, 0, 3]]),
    ],
)
def test_kinks_and_ties_are_pytorchs(name, theirs, inputs):
    inputs = [torch.tensor(x) * torch.ones((), dtype=torch.float64) * 1.0 for x in inputs]
    found = gradients(getattr(elemtune, name), *inputs)
    torch.testing.assert_close(found, gradients(theirs, *inputs), equal_nan=True)


def test_a_bound_of_clip_leaves_the_gradient_to_x():
    found = gradients(elemtune.clip, torch.tensor([0.0, 1]), torch.zeros(2), torch.ones(2))
    assert [x.tolist() for x in found] == [[2, 2], [0, 0], [0, 0]]


def test_the_tip_of_a_cone_has_no_slope():
    for op in (elemtune.hypot, elemtune.atan2):
        assert gradients(op, torch.zeros(()), torch.zeros(())) == (0, 0)


def test_sinc_keeps_its_digits_near_zero():
    curvature = -(math.pi**2) / 3
    assert gradients(elemtune.sinc, torch.tensor(1e-6))[0] == pytest.approx(2e-6 * curvature, 1e-6)
    assert torch.func.hessian(elemtune.sinc)(torch.zeros(())) == pytest.approx(curvature)


@pytest.mark.parametrize("name", ["sigmoid", "softplus", "silu", "gelu", "gelu_tanh", "elu"])
def test_activations_are_flat_far_out(name):
    x = torch.tensor([-6e4, -300, 300, 6e4], dtype=torch.float16)
    second = torch.vmap(torch.func.grad(torch.func.grad(getattr(elemtune, name))))
    assert second(x).tolist() == [0] * 4


def test_a_gradient_has_the_bits_of_the_backward_kernel():
    x = torch.linspace(-6, 6, 999).bfloat16()
    (found,) = gradients(elemtune.gelu, x)
    assert torch.equal(found, elemtune.gelu_backward(2, x))


def test_the_tier_reaches_the_gradient():
    graph = make_fx(lambda x: gradients(partial(elemtune.sin, tier="fast"), x))(torch.ones(2)).graph
    tiers = {node.target: node.kwargs["tier"] for node in graph.nodes if "tier" in node.kwargs}
    assert tiers == {ops.sin.default: "fast", ops.cos.default: "fast"}


def test_only_what_a_formula_names_is_kept():
    x, kept = torch.ones(3, requires_grad=True), []
    with torch.autograd.graph.saved_tensors_hooks(lambda t: kept.append(t.sum().item()), id):
        elemtune.add(x, x), elemtune.multiply(x, 5), elemtune.exp2(x)
    assert kept == [5, 3]


@pytest.mark.parametrize("other", [torch.float16, torch.float64, torch.complex128])
def test_mixed_dtypes_and_broadcasting(other):
    a, b = torch.tensor([[1.5], [2.5]]), torch.tensor([3.0, 4, 5]).to(other)
    if other.is_complex:
        b = b + 2j
    torch.testing.assert_close(gradients(elemtune.divide, a, b), gradients(torch.divide, a, b))
    primals = (a, b)
    found = torch.func.jvp(elemtune.multiply, primals, primals)
    torch.testing.assert_close(found, torch.func.jvp(torch.multiply, primals, primals))


def test_an_integer_beside_a_float():
    x, n = torch.tensor([2.0, 2.0]), torch.tensor([0, 3], dtype=torch.uint8)
    assert gradients(lambda x: elemtune.pow(x, n), x)[0].tolist() == [0, 24]


def test_a_cast_gives_the_gradient_back_in_the_inputs_dtype():
    (found,) = gradients(lambda x: elemtune.cast(x, "bf16"), torch.ones(1, dtype=torch.float64))
    assert (found.dtype, found.item()) == (torch.float64, 2)


@pytest.mark.parametrize("outer", [torch.func.jacfwd, torch.func.jacrev])
@pytest.mark.parametrize("inner", [torch.func.jacfwd, torch.func.jacrev])
def test_transforms_nest_in_any_order(outer, inner):
    def function(library):
        return outer(inner(lambda x: library.tanh(library.multiply(x, library.sin(x.sum())))))

    x = torch.tensor([0.3, -0.9], dtype=torch.float64)
    torch.testing.assert_close(function(elemtune)(x), function(torch)(x))


@pytest.mark.parametrize(("op", "slope"), [(elemtune.real, 1), (elemtune.imag, 0)], ids=repr)
def test_the_parts_of_a_real_have_real_tangents(op, slope):
    x = torch.ones(1, dtype=torch.bfloat16)
    torch.testing.assert_close(torch.func.jvp(op, (x,), (x,))[1], slope * x)


def test_a_result_does_not_share_its_tangent():
    with forward_ad.dual_level():
        x = forward_ad.make_dual(torch.ones(2), torch.ones(2))
        y = elemtune.add(x, 1).mul_(3)
        assert [forward_ad.unpack_dual(t).tangent.tolist() for t in (x, y)] == [[1, 1], [3, 3]]
