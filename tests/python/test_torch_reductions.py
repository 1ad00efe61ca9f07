"""The reductions on tensors: PyTorch's values, gradients and transforms."""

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
