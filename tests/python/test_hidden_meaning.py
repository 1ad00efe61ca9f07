"""Arrays that mean more than their memory, and callers that watch: right, or refused with why."""

import numpy as np
import pytest
import torch
from torch.autograd import forward_ad
from torch.fx.experimental.proxy_tensor import make_fx
from torch.utils.flop_counter import FlopCounterMode

import elemtune


def formula(x, out=None):
    """Single ops go through torch.ops, but a formula does not."""
    return elemtune.evaluate("cos(x)", {"x": x}, out=out)


# ---- Gradients ----


def test_autograd_is_never_silently_wrong():
    x = torch.ones(3, requires_grad=True)
    with pytest.raises(RuntimeError, match="no gradients"):
        formula(x)
    with pytest.raises(RuntimeError, match="no gradients"):
        elemtune.leaky_relu(x.detach(), slope=x[0])
    y = x.exp()
    with torch.no_grad():
        elemtune.sin(y, out=y)
    with pytest.raises(RuntimeError, match="modified by an inplace operation"):
        y.sum().backward()
    with torch.inference_mode():
        assert elemtune.cos(torch.zeros(1)).item() == 1


def test_only_a_call_that_writes_changes_a_tensors_version():
    x, out = torch.ones(3), torch.zeros(3)
    for refused in (
        lambda: elemtune.sin(x[:2], out),
        lambda: elemtune.sin(x.double(), out),
        lambda: elemtune.sin(x, out, tier="quick"),
        lambda: elemtune.sin(out[:2], out[1:]),
        lambda: elemtune.sincos(x, (out, out)),
    ):
        with pytest.raises((TypeError, ValueError)):
            refused()
    assert out._version == 0
    elemtune.sincos(x, (x, out))
    elemtune.fill(out, 1)
    assert (x._version, out._version) == (1, 2)


@pytest.mark.parametrize(
    "call",
    [
        lambda dual, plain: formula(dual),
        lambda dual, plain: formula(plain, dual),
        lambda dual, plain: elemtune.fill(plain, dual[0]),
        lambda dual, plain: elemtune.elu(plain, alpha=dual[0]),
    ],
)
def test_a_tangent_is_never_dropped(call):
    plain = torch.zeros(2)
    with forward_ad.dual_level(), torch.no_grad():
        with pytest.raises(RuntimeError, match="tangent"):
            call(forward_ad.make_dual(torch.ones(2), torch.ones(2)), plain)
        assert elemtune.cos(plain).tolist() == [1, 1]


class Cosine(torch.autograd.Function):
    @staticmethod
    def forward(ctx, x):
        ctx.save_for_forward(x)
        return elemtune.cos(x)

    @staticmethod
    def jvp(ctx, tangent):
        return elemtune.cos_backward(tangent, *ctx.saved_tensors)


def test_a_function_with_a_jvp_may_call_ops():
    x = torch.tensor([0.5, 2])
    with forward_ad.dual_level():
        y = forward_ad.unpack_dual(Cosine.apply(forward_ad.make_dual(x, 3 * x)))
        torch.testing.assert_close(tuple(y), (x.cos(), -3 * x * x.sin()))


# ---- Tracing ----

TRACERS = {
    "make_fx": lambda f, x: make_fx(f)(x),
    "make_fx before dispatch": lambda f, x: make_fx(f, pre_dispatch=True)(x),
    "make_fx on fakes": lambda f, x: make_fx(f, tracing_mode="fake")(x),
}
if hasattr(torch.jit, "trace"):
    TRACERS["jit.trace"] = lambda f, x: torch.jit.trace(f, x, check_trace=False)
each_tracer = pytest.mark.parametrize("trace", TRACERS.values(), ids=TRACERS)


@torch.library.custom_op("elemtune_tests::cos", mutates_args=())
def custom_cos(x: torch.Tensor) -> torch.Tensor:
    return formula(x)


custom_cos.register_fake(torch.empty_like)


@each_tracer
@pytest.mark.filterwarnings("ignore:.*torch.jit.trace.*deprecated")
class TestTracing:
    def test_a_call_that_would_be_left_out_is_refused(self, trace):
        with pytest.raises(RuntimeError, match=r"cannot record .*custom_op"):
            trace(lambda x: formula(x), torch.zeros(2))

    def test_a_single_op_is_recorded(self, trace):
        x = torch.tensor([0.5, 2])
        torch.testing.assert_close(trace(lambda x: elemtune.cos(x), torch.zeros(2))(x), x.cos())

    def test_the_advice_works(self, trace):
        x = torch.tensor([0.5, 2])
        torch.testing.assert_close(trace(lambda x: custom_cos(x), torch.zeros(2))(x), x.cos())


@pytest.mark.skipif("jit.trace" not in TRACERS, reason="this PyTorch has dropped it")
@pytest.mark.filterwarnings("ignore")
def test_jit_traces_a_function_whole():
    x = torch.tensor([0.5, 2])
    traced = torch.jit.trace(lambda x: Cosine.apply(x), torch.zeros(2))
    torch.testing.assert_close(traced(x), x.cos())
    for mode in (torch.no_grad, torch.inference_mode):
        with mode(), pytest.raises(RuntimeError, match="cannot record"):
            torch.jit.trace(lambda x: formula(x), x)


@pytest.mark.parametrize("transform", [torch.vmap, torch.func.functionalize, torch.func.jacfwd])
def test_torch_func_refuses_a_formula(transform):
    with pytest.raises(RuntimeError, match=r"torch\.func cannot transform"):
        transform(formula)(torch.zeros(2))


@pytest.mark.filterwarnings("ignore")
def test_torch_compile_runs_a_formula_as_it_is():
    compiled = torch.compile(lambda x: formula(x - 1) * 3, backend="aot_eager")
    for x in (torch.tensor([1.0]), torch.tensor([2.0])):
        torch.testing.assert_close(compiled(x), (x - 1).cos() * 3)


def test_a_mode_that_only_counts_is_no_obstacle():
    with FlopCounterMode(display=False):
        assert elemtune.cos(torch.zeros(1)).item() == 1


# ---- Subclasses ----


class Degrees(np.ndarray):
    def __array_ufunc__(self, ufunc, method, *inputs):
        return ufunc(np.radians(np.asarray(self)))


class Metres(np.ndarray):
    def __array_wrap__(self, array, context=None, return_scalar=False):
        raise ValueError("a length has no sine")


class TensorOfDegrees(torch.Tensor):
    @classmethod
    def __torch_function__(cls, function, types, args=(), kwargs=None):
        if function is torch.sin:
            return args[0].as_subclass(torch.Tensor).deg2rad().sin()
        return super().__torch_function__(function, types, args, kwargs)


@pytest.mark.parametrize(
    ("plain", "marked"),
    [
        (np.zeros(()), np.array(30.0).view(Degrees)),
        (np.zeros(()), np.array(30.0).view(Metres)),
        (np.zeros(()), np.array(30.0).view(type("Latitude", (Degrees,), {}))),
        (torch.zeros(()), torch.tensor(30.0).as_subclass(TensorOfDegrees)),
    ],
    ids=lambda x: type(x).__name__,
)
def test_a_unit_is_never_ignored(plain, marked):
    for call in (
        lambda: elemtune.sin(marked),
        lambda: elemtune.add(plain, marked),
        lambda: elemtune.sin(plain, out=marked),
        lambda: elemtune.fill(plain, marked),
        lambda: elemtune.elu(plain, alpha=marked),
    ):
        with pytest.raises(TypeError, match=f"{type(marked).__name__} defines .* such as a unit"):
            call()


@pytest.mark.filterwarnings("ignore::PendingDeprecationWarning")
def test_subclasses_of_plain_numbers_work(tmp_path):
    for x in (
        np.memmap(tmp_path / "array", np.float32, "w+", shape=(1, 2)),
        np.matrix([[0.0, 0.0]]),
        np.zeros((1, 2)).view(type("Named", (np.ndarray,), {})),
        torch.nn.Parameter(torch.zeros(1, 2)),
        torch.zeros(1, 2).as_subclass(type("Named", (torch.Tensor,), {})),
    ):
        with torch.no_grad():
            assert elemtune.cos(x).tolist() == [[1, 1]]
            assert elemtune.add(x, 2, out=x) is x and x.tolist() == [[2, 2]]


@pytest.mark.filterwarnings("ignore:.*nested tensors")
def test_nested_tensors_are_refused():
    with pytest.raises(TypeError, match="dense, not nested"):
        elemtune.sin(torch.nested.nested_tensor([torch.ones(1), torch.ones(2)]))


# ---- Sharing memory ----


class SharesCopies(np.ndarray):
    def __dlpack__(self, **options):
        return super().__dlpack__(max_version=(1, 0), copy=True)


def test_a_result_is_never_written_to_a_copy():
    out = np.zeros(2).view(SharesCopies)
    assert elemtune.cos(np.zeros(2), out).tolist() == [1, 1]


@pytest.mark.filterwarnings("error")
def test_broadcast_arrays_are_read_without_a_warning():
    a, b = np.broadcast_arrays(np.array([1.0, 2]), np.array([[10.0], [20]]))
    assert elemtune.add(a, b).tolist() == [[11, 12], [21, 22]]
    with pytest.raises(ValueError, match=r"overlap each other|read-only"):
        elemtune.sin(b, out=a)
