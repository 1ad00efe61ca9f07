"""Result dtypes and values beside NumPy's and PyTorch's, and each difference in the docs."""

import math

import ml_dtypes
import numpy as np
import pytest
import torch

import elemtune

TRANSCENDENTAL = "acos asin atan cos cosh erfc exp2 expm1 rsqrt sin sinc sinh tan tanh".split()
CHEAP = "abs angle conj nan_to_num real".split()
FLOATS = "bfloat16 float16 float32 float64 complex64 complex128".split()
INTEGERS = "int8 int16 int32 int64 uint8".split()
SPECIAL = [0.0, -0.0, math.inf, -math.inf, math.nan, 1.0, -1.0]


def tensor_of(dtype_name):
    dtype = getattr(torch, dtype_name)
    if dtype.is_complex:
        parts = torch.linspace(-1.3, 1.9, 12, dtype=torch.float64)
        return (parts[:, None] + 0.7j * parts).to(dtype)
    if dtype.is_floating_point:
        return torch.tensor([*SPECIAL, *np.linspace(-3.1, 3.3, 70)]).to(dtype)
    return torch.arange(-5 if dtype.is_signed else 0, 6).to(dtype)


def assert_close(got, expected):
    """With an absolute tolerance too, since the peers lose digits near a function's zeros."""
    is_inexact = expected.is_floating_point() or expected.is_complex()
    step = 8 * torch.finfo(expected.dtype).eps if is_inexact else 0
    torch.testing.assert_close(got, expected, rtol=step, atol=step, equal_nan=True)


@pytest.mark.parametrize("dtype", FLOATS + INTEGERS)
@pytest.mark.parametrize("op", TRANSCENDENTAL + CHEAP)
def test_like_pytorch(op, dtype):
    x = tensor_of(dtype)[2 * (op == "angle") :]  # without -0.0
    if op == "erfc" and x.is_complex():
        with pytest.raises(TypeError, match="erfc is not defined on c"):
            elemtune.erfc(x)
    else:
        assert_close(getattr(elemtune, op)(x), getattr(torch, op)(x))


@pytest.mark.filterwarnings("ignore::RuntimeWarning")
@pytest.mark.parametrize("dtype", FLOATS[1:])
@pytest.mark.parametrize("op", [op for op in [*TRANSCENDENTAL, *CHEAP, "imag"] if hasattr(np, op)])
def test_like_numpy(op, dtype):
    x = tensor_of(dtype).numpy()
    x = x[2:] if op == "angle" else x  # without -0.0
    got, expected = getattr(elemtune, op)(x), getattr(np, op)(x)
    assert type(got) is np.ndarray
    assert_close(torch.from_numpy(got), torch.from_numpy(expected.copy()))


@pytest.mark.parametrize("op", ["sin", "tan", "asin", "atan", "sinh", "tanh", "expm1", "conj"])
def test_zeros_keep_their_signs(op):
    zeros = np.array([0.0, -0.0])
    assert getattr(elemtune, op)(zeros).tobytes() == getattr(np, op)(zeros).tobytes()


@pytest.mark.parametrize("op", ["acos", "asin", "atan", "angle"])
def test_branch_cuts_lie_as_in_numpy(op):
    cuts = [(x, zero) for x in (-2.0, 2.0) for zero in (0.0, -0.0)]
    z = np.array([complex(*pair) for cut in cuts for pair in (cut, cut[::-1])])
    np.testing.assert_allclose(getattr(elemtune, op)(z), getattr(np, op)(z), rtol=1e-14)


@pytest.mark.parametrize("dtype", ["float32", "float64", "complex64", "complex128"])
def test_backward_ops_are_autograds(dtype):
    x = tensor_of(dtype)[len(SPECIAL) :] / 2
    g = x.flip(0) + 0.25
    x.requires_grad_()

    def gradient(forward, incoming):
        return torch.autograd.grad(forward(x), x, incoming)[0]

    value = x.detach()
    assert_close(elemtune.cos_backward(g, value), gradient(torch.cos, g))
    assert_close(elemtune.tanh_backward(g, torch.tanh(value)), gradient(torch.tanh, g))
    assert_close(elemtune.conj(g), gradient(torch.conj, g))
    if x.is_complex():
        assert_close(elemtune.real_backward(g.real), gradient(torch.real, g.real))
        assert_close(elemtune.imag_backward(g.real), gradient(torch.imag, g.real))


@pytest.mark.parametrize("second", FLOATS)
@pytest.mark.parametrize("first", FLOATS)
def test_two_floats_promote_as_in_pytorch(first, second):
    g, y = (torch.ones(1, dtype=getattr(torch, name)) for name in (first, second))
    assert elemtune.tanh_backward(g, y).dtype == torch.promote_types(g.dtype, y.dtype)


def test_bfloat16_in_numpy_gives_the_bits_that_it_gives_in_pytorch():
    bits = np.arange(1 << 16, dtype=np.uint16)
    array = elemtune.sin(bits.view(ml_dtypes.bfloat16))
    tensor = elemtune.sin(torch.from_numpy(bits).view(torch.bfloat16))
    assert array.dtype == ml_dtypes.bfloat16
    assert array.tobytes() == tensor.view(torch.uint16).numpy().tobytes()
    assert elemtune.cos_backward(array, array.astype(np.float32)).dtype == np.float32
    assert elemtune.cos_backward(array[:9], np.ones(9, np.float16)).dtype == np.float32


def test_replacements_and_fill():
    x = torch.tensor([math.nan, math.inf, -math.inf, 2], dtype=torch.bfloat16)
    given = {"nan": 0.1, "posinf": 7, "neginf": -1e30}
    assert torch.equal(elemtune.nan_to_num(x, **given), torch.nan_to_num(x, **given))
    assert elemtune.nan_to_num(x)[1].item() == 3.3895313892515355e38
    assert elemtune.fill(x, 0.1) is x and torch.equal(x, torch.full_like(x, 0.1))
    for dtype, value in [("complex64", 1 - 2j), ("uint64", 2**64 - 1), ("bool", True)]:
        assert elemtune.fill(np.zeros((2, 3), dtype).T, value).tolist() == [[value] * 2] * 3


class TestWhereWeDiffer:
    def test_the_angle_of_minus_zero(self):
        x = np.array([-0.0])
        assert (elemtune.angle(x)[0], np.angle(x)[0]) == (0, math.pi)

    def test_sinc_of_an_integer(self):
        x = np.array([1.0])
        assert elemtune.sinc(x)[0] == 0 != np.sinc(x)[0]

    def test_imag_of_a_real_tensor(self):
        assert elemtune.imag(torch.ones(1)).item() == 0
        with pytest.raises((TypeError, RuntimeError)):
            torch.imag(torch.ones(1))

    def test_parts_are_copies(self):
        z = np.ones(3, complex)
        assert np.shares_memory(np.real(z), z) and not np.shares_memory(elemtune.real(z), z)
        assert not elemtune.conj(torch.from_numpy(z)).is_conj()

    def test_out_must_hold_the_result(self):
        x, out = np.ones(1), np.zeros(1, np.float32)
        with pytest.raises(TypeError, match="does not cast safely to f32"):
            elemtune.sin(x, out)
        assert out[0] == 0 != np.sin(x, out)[0]

    def test_a_scalar_gives_an_array(self):
        result = elemtune.cos(np.float32(0))
        assert isinstance(result, np.ndarray) and result.shape == () and result == 1

    @pytest.mark.filterwarnings("error")
    def test_nothing_warns(self):
        assert np.isnan(elemtune.acos(np.array([2.0]))[0])
