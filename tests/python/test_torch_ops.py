"""torch.ops.elemtune, and the plain calls that go through it when PyTorch is watching."""

import io
from pathlib import Path

import numpy as np
import pytest
import torch
from processes import build_plugin, python
from torch.fx.experimental.proxy_tensor import make_fx
from torch_samples import CASES, sample

import elemtune
import elemtune.torch

ops = torch.ops.elemtune
pytestmark = pytest.mark.filterwarnings("ignore:.*torch.jit.*deprecated")


@pytest.mark.parametrize(("op", "dtype"), CASES)
def test_each_op_passes_opcheck_and_has_the_bits_of_the_plain_call(op, dtype):
    inputs, keywords = sample(op, dtype)
    registered = getattr(ops, op.__name__)
    torch.library.opcheck(registered, inputs, keywords)
    plain = [x.detach().clone() for x in inputs]
    expected = op(*plain, **keywords) if op.description.bool_inputs else op(*plain, 1.5)
    torch.testing.assert_close(registered(*inputs, **keywords), expected, rtol=0, atol=0)


def test_each_op_has_a_kernel_for_cuda():
    for op, _ in (case.values for case in CASES):
        assert getattr(ops, op.__name__).default.has_kernel_for_dispatch_key("CUDA")


def test_fake_results_have_the_strides_of_real_ones():
    image = torch.rand(2, 3, 4, 5).to(memory_format=torch.channels_last)
    for inputs in [
        (torch.rand(5), image),
        (image[:, :1], torch.rand(3, 1, 1)),
        (image.mT, image.mT),
    ]:
        torch.library.opcheck(ops.add, inputs, test_utils="test_faketensor")
    assert ops.add(torch.rand(5), image).stride() == image.stride()
    assert ops.abs(torch.empty(3, dtype=torch.complex64, device="meta")).dtype == torch.float32


def test_lazy_views_are_resolved():
    z = torch.tensor([1 + 2j], requires_grad=True)
    assert ops.imag(z.conj()).item() == ops.real(z.conj().imag).item() == -2


# ---- Tracers and transforms, on plain calls ----


class Layer(torch.nn.Module):
    """Calls of every shape, in a function that PyTorch alone can compute too."""

    def __init__(self):
        super().__init__()
        self.weight = torch.nn.Parameter(torch.tensor([0.5, -1, 2]))

    def forward(self, x):
        sine, cosine = elemtune.sincos(elemtune.multiply(x, self.weight), tier="fast")
        y = elemtune.where(elemtune.less(x, 0.5), elemtune.leaky_relu(sine, slope=0.2), cosine)
        y = elemtune.exp(y, out=y)
        y = elemtune.add(y, elemtune.fill(torch.empty_like(y), 3))
        return elemtune.cast(elemtune.power(2, y), "f64")

    def expected(self, x):
        angle = x * self.weight
        y = torch.where(x < 0.5, torch.nn.functional.leaky_relu(angle.sin(), 0.2), angle.cos())
        return (2 ** (y.exp() + 3)).double()


def saved_and_loaded(save, load, program):
    file = io.BytesIO()
    save(program, file)
    file.seek(0)
    return load(file)


def export(layer, x, strict):
    shapes = [{0: torch.export.Dim("batch")}]
    program = torch.export.export(layer, (x,), dynamic_shapes=shapes, strict=strict)
    return saved_and_loaded(torch.export.save, torch.export.load, program).module()


def jit_trace(layer, x):
    return saved_and_loaded(torch.jit.save, torch.jit.load, torch.jit.trace(layer, x))


WAYS = {
    "eager": lambda layer, x: layer,
    "export": lambda layer, x: export(layer, x, strict=False),
    "strict export": lambda layer, x: export(layer, x, strict=True),
    "vmap": lambda layer, x: torch.vmap(layer),
    "compile": lambda layer, x: torch.compile(layer, fullgraph=True, backend="aot_eager"),
}
if hasattr(torch.jit, "trace"):
    WAYS["jit.trace"] = jit_trace


@pytest.mark.filterwarnings("error::torch.jit.TracerWarning", "error:Dynamo")
@pytest.mark.parametrize("way", WAYS.values(), ids=WAYS)
def test_values_and_gradients_survive(way):
    layer = Layer()
    function = way(layer, torch.rand(2, 3))
    for rows in (4, 5):
        x = torch.linspace(-2, 2, 3 * rows).reshape(rows, 3).requires_grad_()
        found, expected = function(x), layer.expected(x)
        torch.testing.assert_close(found, expected, rtol=1e-5, atol=0)
        slopes = [torch.autograd.grad(y.sum(), x) for y in (found, expected)]
        torch.testing.assert_close(*slopes, rtol=1e-5, atol=1e-5)


def test_functionalize_keeps_the_values():
    """It leaves no gradient to any copy_, PyTorch's own included."""
    layer, x = Layer(), torch.rand(2, 3)
    torch.testing.assert_close(torch.func.functionalize(layer)(x), layer(x))


@pytest.mark.filterwarnings("ignore:Dynamo")
def test_a_scalar_of_either_library_may_be_a_param():
    x = -torch.ones(1, requires_grad=True)
    for half in (torch.tensor(0.5), np.float32(0.5)):

        def function(x, half=half):
            return elemtune.leaky_relu(x, slope=half) * elemtune.fill(x.clone(), half)

        assert function(x).item() == torch.compile(function, backend="eager")(x).item() == -0.25


def test_the_default_compiler_takes_them():
    x = torch.linspace(-2, 2, 12).reshape(3, 4).mT.requires_grad_()
    compiled = torch.compile(lambda x: elemtune.gelu(elemtune.sin(x)), fullgraph=True)
    assert torch.equal(compiled(x), elemtune.gelu(elemtune.sin(x.detach())))


def test_a_size_may_be_an_input():
    def mean(x):
        return elemtune.divide(x.sum(), x.shape[0])

    compiled = torch.compile(mean, fullgraph=True, dynamic=True, backend="aot_eager")
    for function in (compiled, make_fx(mean, tracing_mode="symbolic")(torch.ones(2))):
        assert [function(torch.arange(n * 1.0)).item() for n in (3, 5)] == [1, 2]


def test_a_number_may_change_between_compiled_calls():
    def function(x, k):
        return elemtune.multiply(elemtune.leaky_relu(x, slope=k), k) + elemtune.fill(x.clone(), k)

    compiled = torch.compile(function, fullgraph=True, backend="aot_eager")
    assert [compiled(-torch.ones(1), k).item() for k in (0.5, 2.0, 3.0)] == [0.25, -2, -6]


def test_a_tangent_survives_compiling():
    def slope(x):
        return torch.func.jvp(elemtune.sin, (x,), (torch.ones_like(x),))[1]

    x = torch.tensor([0.5, 2])
    torch.testing.assert_close(
        torch.compile(slope, fullgraph=True, backend="aot_eager")(x), x.cos()
    )


def test_vmap_over_any_dimensions_and_ranks():
    a, b = torch.rand(2, 5, 3), torch.rand(5)
    for dims, inputs in [((1, 0), (a, b)), ((None, 0), (a, b)), ((2, None), (a, b))]:
        found = torch.vmap(elemtune.subtract, dims)(*inputs)
        assert torch.equal(found, torch.vmap(torch.subtract, dims)(*inputs))
    nested = torch.vmap(torch.vmap(elemtune.subtract, (None, 0)), (0, None))
    assert torch.equal(nested(b, b), b[:, None] - b)


def test_the_first_call_registers_the_ops_even_while_it_is_compiled():
    code = """if True:
        import sys, torch, elemtune
        elemtune.sin(torch.zeros(1))
        print("elemtune.torch" in sys.modules)
        x = torch.zeros(1, requires_grad=True)
        torch.compile(lambda x: elemtune.sin(x), fullgraph=True, backend="eager")(x).backward()
        print(x.grad.item())
    """
    assert python("-c", code) == "False\n1.0\n"


# ---- A watched call follows the rules of a plain one ----

DTYPES = "bool uint8 int8 int16 int32 int64 bfloat16 float16 float32 float64 complex64 complex128"


def outcome(call):
    try:
        return call().tolist()
    except TypeError:
        return "refused"


@pytest.mark.parametrize("op", [elemtune.sin, elemtune.abs, elemtune.isnan], ids=repr)
def test_out_takes_the_same_dtypes(op):
    dtypes = [getattr(torch, name) for name in DTYPES.split()]
    for x, out in [(torch.ones(1).to(a), torch.ones(2).to(b)) for a in dtypes for b in dtypes]:
        plain = outcome(lambda x=x, out=out: op(x, out.clone()))
        with torch.autograd.forward_ad.dual_level():
            assert outcome(lambda x=x, out=out: op(x, out.clone())) == plain, (x.dtype, out.dtype)


@pytest.mark.parametrize(
    ("call", "error", "words"),
    [
        (lambda x: elemtune.sin(x, tier="quick"), ValueError, "quick"),
        (lambda x: elemtune.elu(x, slope=1), TypeError, "no keyword 'slope'"),
        (lambda x: elemtune.elu(x, alpha="1"), TypeError, "must be a real number"),
        (lambda x: elemtune.elu(x, alpha=x[0]), RuntimeError, "no gradients for .* params"),
        (lambda x: elemtune.fill(x * 2, x[0]), RuntimeError, "no gradients for .* a fill"),
        (lambda x: elemtune.erf(x * 1j), TypeError, "erf.* c64"),
        (lambda x: elemtune.cast(x, "c64"), TypeError, "real float dtype"),
        (lambda x: elemtune.add(x, torch.ones(3)), RuntimeError, "must match the size"),
        (lambda x: elemtune.add(x, x.detach().numpy()), TypeError, "cannot mix"),
        (lambda x: elemtune.sin(x.to_sparse()), TypeError, "dense"),
        (lambda x: elemtune.sin(x, out=x), RuntimeError, "leaf"),
    ],
)
def test_bad_calls_name_their_cause(call, error, words):
    with pytest.raises(error, match=words):
        call(torch.ones(2, requires_grad=True))


# ---- Plugins ----


def test_a_plugins_ops_are_recorded_but_have_no_gradient(tmp_path):
    here = Path(__file__).parent
    early = build_plugin(tmp_path / "shapes.so", here / "shapes_plugin.c")
    late = build_plugin(tmp_path / "twice.so", here / "plugin.c")
    code = f"""if True:
        import torch, elemtune.torch
        ops, x = torch.ops.elemtune, torch.tensor([0.0], requires_grad=True)
        print(*(y.item() for y in ops.pick(x > 0, x, x + 3, bias=0.5)))
        print(elemtune.pow(x).item(), ops.plugin_pow(x).item(), ops.pow(x, x).item())
        elemtune.load_plugin({late!r})
        y = torch.compile(lambda x: elemtune.twice(x + 1), fullgraph=True, backend="eager")(x)
        print(y.item())
        y.backward()
    """
    lines = python("-c", code, ELEMTUNE_PLUGINS=early).splitlines()
    assert lines[:3] == ["6.5 True", "-1.0 -1.0 1.0", "2.0"]
    assert lines[-1].startswith("RuntimeError: the plugin's op twice has no gradient")
