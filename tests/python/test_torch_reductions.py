"""The reductions on tensors: PyTorch's values, gradients and transforms."""

import contextlib
import functools
import itertools
from collections.abc import Sequence
from typing import Any

import pytest

import elemtune

torch = pytest.importorskip("torch")
functional = torch.nn.functional

CASES = {
    "sum": (lambda x, w: elemtune.sum(x, (0, 2)), lambda x, w: x.sum((0, 2))),
    "mean": (lambda x, w: elemtune.mean(x), lambda x, w: x.mean()),
    "dot": (lambda x, w: elemtune.dot(w, x, 1, True), lambda x, w: (x * w).sum(1, True)),
    "max": (lambda x, w: elemtune.max(x, 1), lambda x, w: x.amax(1)),
    "min": (lambda x, w: elemtune.min(x, (-1, -2)), lambda x, w: x.amin((-1, -2))),
    "logsumexp": (lambda x, w: elemtune.logsumexp(x, 0), lambda x, w: x.logsumexp(0)),
    "softmax": (lambda x, w: elemtune.softmax(x, 1), lambda x, w: x.softmax(1)),
    "log_softmax": (lambda x, w: elemtune.log_softmax(x), lambda x, w: x.log_softmax(-1)),
    "rms_norm": (elemtune.rms_norm, lambda x, w: functional.rms_norm(x, [4], w, 1e-5)),
    "layer_norm": (
        lambda x, w: elemtune.layer_norm(x, w, w * w),
        lambda x, w: functional.layer_norm(x, [4], w, w * w),
    ),
}


def inputs(dtype=torch.float64):
    torch.manual_seed(0)
    return [torch.randn(shape, dtype=dtype, requires_grad=True) for shape in [(2, 3, 4), (4,)]]


@pytest.mark.parametrize("name", CASES)
def test_values_and_derivatives_are_pytorchs(name):
    ours, theirs = CASES[name]
    x, w = inputs()
    for _ in "long way", "short way":
        torch.testing.assert_close(ours(x.detach(), w.detach()), theirs(x, w))
    torch.testing.assert_close(ours(x, w), theirs(x, w))
    assert torch.autograd.gradcheck(ours, (x, w), check_forward_ad=True, check_batched_grad=False)
    assert torch.autograd.gradgradcheck(ours, (x, w), fast_mode=True)
    for transform in (torch.func.jacrev, torch.func.jacfwd):
        torch.testing.assert_close(transform(ours, (0, 1))(x, w), transform(theirs, (0, 1))(x, w))
    weights = torch.stack([w, w + 1], 1)
    wanted = torch.stack([theirs(x, w), theirs(x, w + 1)])
    torch.testing.assert_close(torch.func.vmap(ours, (None, 1))(x, weights), wanted)


@pytest.mark.parametrize("name", ["softmax", "log_softmax", "logsumexp"])
@pytest.mark.parametrize(("shape", "axis"), [((2, 3), 0), ((2, 0), 1), ((0, 2), 1), ((), None)])
def test_gradients_that_are_no_plain_memory(name, shape, axis):
    x = torch.randn(shape, dtype=torch.float64, requires_grad=True)
    y, wanted = getattr(elemtune, name)(x, axis), getattr(torch, name)(x, axis or 0)
    v = torch.randn_like(y)
    negated, zero = (v * 1j).conj().imag, torch._efficientzerotensor(y.shape, dtype=y.dtype)
    for g, is_batch in (v, False), (negated, False), (zero, False), (torch.stack([v, -v]), True):
        ours, theirs = (
            torch.autograd.grad(z, x, g, retain_graph=True, is_grads_batched=is_batch)[0] + 0
            for z in (y, wanted)
        )
        torch.testing.assert_close(ours, theirs)


@pytest.mark.parametrize("name", ["sum", "mean", "dot"])
def test_complex_gradients(name):
    arguments = inputs(torch.complex128)
    assert torch.autograd.gradcheck(CASES[name][0], arguments, check_forward_ad=True)


@pytest.mark.parametrize("name", ["logsumexp", "softmax", "layer_norm"])
def test_bfloat16_gradients_are_rounded_once(name):
    x, w = inputs(torch.bfloat16)
    y = CASES[name][0](x, w.detach())
    g = torch.randn_like(y)
    wide = x.detach().double().requires_grad_()
    exact = CASES[name][1](wide, w.detach().double())
    got, wanted = torch.autograd.grad(y, x, g)[0], torch.autograd.grad(exact, wide, g.double())[0]
    assert got.dtype == y.dtype == torch.bfloat16
    torch.testing.assert_close(got.double(), wanted, rtol=2**-8, atol=1e-6)


def test_masked_elements_and_ties():
    x = torch.tensor([1.0, -torch.inf, 1.0], requires_grad=True)
    for total in (elemtune.max, elemtune.logsumexp):
        assert torch.autograd.grad(total(x), x)[0].tolist() == [0.5, 0, 0.5]


def test_the_compiler_traces_them():
    def block(x, w):
        return elemtune.sum(elemtune.softmax(elemtune.rms_norm(x, w)) * x, axis=-1)

    x, w = inputs()
    compiled = torch.compile(block, fullgraph=True, backend="aot_eager")
    gradients = [torch.autograd.grad(f(x, w).sum(), (x, w)) for f in (compiled, block)]
    torch.testing.assert_close(*gradients)


def tracked(values: Sequence[Any]) -> list[Any]:
    return [
        x.clone().requires_grad_() if torch.is_tensor(x) and x.is_floating_point() else x
        for x in values
    ]


@pytest.mark.parametrize("name", ["dot", "rms_norm", "layer_norm"])
def test_a_gradient_changes_no_value_or_dtype(name: str) -> None:
    floats = [torch.float16, torch.bfloat16, torch.float32, torch.float64]
    rows = [torch.tensor([1e-3, 2e-3, 7e-3], dtype=dtype) for dtype in floats]
    rows += [torch.tensor([1, 2, 2**24 + 1]), torch.tensor([1, 2, 7], dtype=torch.int8)]
    weak = [1e5, 1.003, 3, True, torch.tensor(70001)]
    weak += [torch.tensor(1.003, dtype=dtype) for dtype in floats] + [torch.tensor(1e5)]
    if name == "dot":
        weak += [1.003j, torch.tensor(1.003j, dtype=torch.complex128)]
        cases = [pair for x in rows for w in weak + rows for pair in ((x, w), (w, x))]
    else:
        cases = [(x, w, *[0.3] * (name == "layer_norm")) for x in rows for w in weak + rows]
        cases += [(x, None, b) for x in rows for b in weak if name == "layer_norm"]
    for case in cases:
        if not any(getattr(x, "requires_grad", False) for x in tracked(case)):
            continue
        got, wanted = getattr(elemtune, name)(*tracked(case)), getattr(elemtune, name)(*case)
        assert (got.dtype, got.tolist()) == (wanted.dtype, wanted.tolist()), case
        assert got.requires_grad


def test_numbers_stay_weak_under_transforms() -> None:
    def total(h: Any, w: Any) -> Any:
        return elemtune.dot(h, 1e5) + elemtune.dot(h, w)

    h, w = torch.tensor([1e-3, 1e-3]).half(), torch.tensor([1e5, 2e5])
    wanted = torch.stack([total(h, one) for one in w])
    torch.testing.assert_close(torch.func.vmap(total, (None, 0))(h, w), wanted)
    compiled = torch.compile(total, fullgraph=True, backend="aot_eager")
    torch.testing.assert_close(compiled(*tracked([h, w[0]])), wanted[0])


def test_out_takes_the_same_dtypes_with_a_gradient() -> None:
    def outcome(x: Any, dtype: Any) -> Any:
        out = torch.zeros((), dtype=dtype)
        with contextlib.suppress(TypeError):
            elemtune.sum(x, out=out)
        return out.item()

    dtypes = [torch.float16, torch.bfloat16, torch.float32, torch.float64, torch.complex64]
    for given, wanted in itertools.product(dtypes, [*dtypes, torch.int32, torch.bool]):
        x = torch.tensor([1.5, 2], dtype=given)
        assert outcome(x, wanted) == outcome(x.clone().requires_grad_(), wanted), (given, wanted)


def test_an_eps_that_needs_a_gradient_is_refused() -> None:
    x, eps = torch.ones(2, requires_grad=True), torch.tensor(3.0, requires_grad=True)
    for norm in (elemtune.rms_norm, elemtune.layer_norm):
        with pytest.raises(RuntimeError, match="no gradients"):
            norm(x, eps=eps)
    assert elemtune.rms_norm(x, eps=eps.detach()).tolist() == [0.5, 0.5]


@pytest.mark.parametrize("name", ["rms_norm", "layer_norm"])
@pytest.mark.parametrize(
    ("row", "size", "eps"),
    [
        ([3e38, -3e38, 3e38], 1e30, 1e-5),
        ([3e38, 3e38, 3e38], 1, 1e-5),
        ([1e4, 1e4 + 1, 1e4 + 3], 1, 1e-5),
        ([0, 0, 0], 1, 1e-5),
        ([1e-44, 3e-44, 8e-44], 1, 1e-5),
        ([1e-30, 3e-30, 8e-30], 1, 0.0),
    ],
)
def test_the_norms_derivatives_stay_in_range(
    name: str, row: list[float], size: float, eps: float
) -> None:
    def exact(x: Any) -> Any:
        d = x - x.mean() if name == "layer_norm" else x
        return d / ((d * d).mean() + eps).sqrt()

    x, v = torch.tensor(row, dtype=torch.float32), torch.tensor([size, 0.0, 0.0])
    wanted = torch.func.vjp(exact, x.double())[1](v.double())[0]
    ours = functools.partial(getattr(elemtune, name), eps=eps)
    for got in (torch.func.vjp(ours, x)[1](v)[0], torch.func.jvp(ours, (x,), (v,))[1]):
        torch.testing.assert_close(got.double(), wanted, rtol=0, atol=1e-6 * wanted.abs().max())
