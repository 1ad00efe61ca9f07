"""The gradient of each op: a formula for each input, and with two outputs, first for one of them.

A formula's parameters say what it needs, and only that is saved:

    g           the gradient of the output
    x; a, b, c  the only input; or the first, second and third
    y           the output
    op          our ops, in the tier of the call

An op's params go by their own names. Formulas are differentiable in turn, as they use only our ops
and PyTorch's. A real input takes the real part of a complex formula.
"""

import math
from collections.abc import Callable
from typing import Any

Gradient = Callable[..., Any]

_LN_2, _LN_10, _ERF_SLOPE = math.log(2), math.log(10), 2 / math.sqrt(math.pi)

# With t = pi x, the derivative of sinc is pi t times this series in t^2. Highest power first.
_SINC_SERIES = [(-1) ** k * 2 * k / math.factorial(2 * k + 1) for k in range(9, 0, -1)]


def _zero(g: Any) -> Any:
    return g.new_zeros(()).expand_as(g)


def _only(is_chosen: Any, g: Any) -> Any:
    return g.where(is_chosen, 0)


def _nonzero(divisor: Any) -> Any:
    """For a cone's tip, where the dividend is 0 too, and the gradient is taken to be 0."""
    return divisor.where(divisor != 0, 1)


def _unless_beaten(g: Any, is_beaten: Any, is_tied: Any) -> Any:
    return _only(~is_beaten, (g / 2).where(is_tied, g))


def _sinc(op: Any, g: Any, x: Any, y: Any) -> Any:
    """(cos(pi x) - y) / x cancels near zero, where the series takes over."""
    is_small = x.abs() < 1 / math.pi
    t = math.pi * _only(is_small, x)
    square, series = t * t, 0.0
    for coefficient in _SINC_SERIES:
        series = series * square + coefficient
    quotient = (op.cos(math.pi * x) - y) / x.where(~is_small, 1)
    return g * (math.pi * t * series).where(is_small, quotient)


def _over_squared_radius(op: Any, side: Any, other: Any) -> Any:
    radius = _nonzero(op.hypot(side, other))
    return side / radius / radius


def _finite_parts(g: Any, x: Any) -> Any:
    real = _only(x.real.isfinite(), g.real)
    return real + 1j * _only(x.imag.isfinite(), g.imag) if x.is_complex() else real


def _sigmoid_slope(op: Any, x: Any) -> Any:
    return op.sigmoid(x) * op.sigmoid(-x)


def _gelu_curvature(op: Any, x: Any) -> Any:
    x = x.clamp(-40, 40)  # it is 0 beyond, where x^2 could overflow
    return op.exp(-0.5 * x * x) * (2 - x * x) / math.sqrt(2 * math.pi)


def _gelu_tanh_curvature(op: Any, x: Any) -> Any:
    """The second derivative of x sigmoid(u), where u is a cubic in x."""
    x, scale, cubic = x.clamp(-25, 25), math.sqrt(8 / math.pi), 0.044715
    u, du = scale * x * (1 + cubic * x * x), scale * (1 + 3 * cubic * x * x)
    slope = _sigmoid_slope(op, u)
    return slope * (2 * du + 6 * scale * cubic * x * x) - slope * x * du * du * op.tanh(u / 2)


# PyTorch's gradient of an analytic f is g conj(f'(x)), and conj(f'(x)) is f'(conj x). So these are
# the formulas for real numbers, and are given the conjugates of x, a, b, c and y.
ON_CONJUGATES: dict[str, list[Gradient]] = {
    "sin": [lambda op, g, x: g * op.cos(x)],
    "tan": [lambda g, y: g * (1 + y * y)],
    "asin": [lambda op, g, x: g * op.rsqrt(1 - x) * op.rsqrt(1 + x)],
    "acos": [lambda op, g, x: -g * op.rsqrt(1 - x) * op.rsqrt(1 + x)],
    "atan": [lambda g, x: g / (1 + x * x)],
    "sinh": [lambda op, g, x: g * op.cosh(x)],
    "cosh": [lambda op, g, x: g * op.sinh(x)],
    "asinh": [lambda op, g, x: g * op.rsqrt(1 + x * x)],
    "acosh": [lambda op, g, x: g * op.rsqrt(x - 1) * op.rsqrt(x + 1)],
    "atanh": [lambda g, x: g / ((1 - x) * (1 + x))],
    "sinc": [_sinc],
    "cis": [lambda g, y: -1j * g * y],
    "exp": [lambda g, y: g * y],
    "exp2": [lambda g, y: g * y * _LN_2],
    "expm1": [lambda op, g, x: g * op.exp(x)],
    "log": [lambda g, x: g / x],
    "log2": [lambda g, x: g / (x * _LN_2)],
    "log10": [lambda g, x: g / (x * _LN_10)],
    "log1p": [lambda g, x: g / (1 + x)],
    "sqrt": [lambda g, y: g / (2 * y)],
    "rsqrt": [lambda g, y: -0.5 * g * y * y * y],
    "square": [lambda g, x: 2 * g * x],
    "reciprocal": [lambda g, y: -g * y * y],
    "negative": [lambda g: -g],
    "add": [lambda g: g, lambda g: g],
    "subtract": [lambda g: g, lambda g: -g],
    "multiply": [lambda g, b: g * b, lambda g, a: g * a],
    "divide": [lambda g, b: g / b, lambda g, b, y: -g * (y / b)],
}

AS_GIVEN: dict[str, list[Gradient]] = {
    # Through the backward kernels.
    "tanh": [lambda op, g, y: op.tanh_backward(g, y)],
    "cos": [lambda op, g, x: op.cos_backward(g, x)],
    "conj": [lambda op, g: op.conj(g)],
    "real": [lambda op, g: op.real_backward(g)],
    "imag": [lambda op, g: op.imag_backward(g)],
    "sigmoid": [lambda op, g, y: op.sigmoid_backward(g, y)],
    "softplus": [lambda op, g, x: op.softplus_backward(g, x)],
    "silu": [lambda op, g, x: op.silu_backward(g, x)],
    "gelu": [lambda op, g, x: op.gelu_backward(g, x)],
    "gelu_tanh": [lambda op, g, x: op.gelu_tanh_backward(g, x)],
    "relu": [lambda op, g, x: op.relu_backward(g, x)],
    "leaky_relu": [lambda op, g, x, slope: op.leaky_relu_backward(g, x, slope=slope)],
    "elu": [lambda op, g, x, alpha: op.elu_backward(g, x, alpha=alpha)],
    "sincos": [lambda op, g, x: g * op.cos(x), lambda op, g, x: op.cos_backward(g, x)],
    # Of the backward kernels, whose a is a gradient itself.
    "tanh_backward": [
        lambda op, g, b: op.tanh_backward(g, op.conj(b)),
        lambda op, g, a, b: -2 * a * op.conj(g * b),
    ],
    "cos_backward": [
        lambda op, g, b: op.cos_backward(g, op.conj(b)),
        lambda op, g, a, b: -a * op.conj(g * op.cos(b)),
    ],
    "real_backward": [lambda g: g],
    "imag_backward": [lambda g: -1j * g],
    "sigmoid_backward": [
        lambda op, g, b: op.sigmoid_backward(g, b),
        lambda g, a, b: g * a * (1 - 2 * b),
    ],
    "softplus_backward": [
        lambda op, g, b: op.softplus_backward(g, b),
        lambda op, g, a, b: g * a * _sigmoid_slope(op, b),
    ],
    "silu_backward": [
        lambda op, g, b: op.silu_backward(g, b),
        lambda op, g, a, b: g * a * _sigmoid_slope(op, b) * (2 - b * op.tanh(b / 2)),
    ],
    "gelu_backward": [
        lambda op, g, b: op.gelu_backward(g, b),
        lambda op, g, a, b: g * a * _gelu_curvature(op, b),
    ],
    "gelu_tanh_backward": [
        lambda op, g, b: op.gelu_tanh_backward(g, b),
        lambda op, g, a, b: g * a * _gelu_tanh_curvature(op, b),
    ],
    "relu_backward": [lambda op, g, b: op.relu_backward(g, b), _zero],
    "leaky_relu_backward": [
        lambda op, g, b, slope: op.leaky_relu_backward(g, b, slope=slope),
        _zero,
    ],
    "elu_backward": [
        lambda op, g, b, alpha: op.elu_backward(g, b, alpha=alpha),
        lambda g, b, y: _only(b <= 0, g * y),
    ],
    # Not analytic.
    "abs": [lambda g, x: g * x.sgn()],
    "angle": [
        lambda op, g, x: 1j * g * x.sgn() / _nonzero(op.abs(x)) if x.is_complex() else _zero(g)
    ],
    "nan_to_num": [_finite_parts],
    "where": [_zero, lambda g, a: _only(a, g), lambda g, a: _only(~a, g)],
    "cast": [lambda g: g],
    "fill": [_zero],
    # Real only. Ties and NaN are as in PyTorch.
    "erf": [lambda op, g, x: g * _ERF_SLOPE * op.exp(-x * x)],
    "erfc": [lambda op, g, x: g * -_ERF_SLOPE * op.exp(-x * x)],
    "cbrt": [lambda g, y: g / (3 * y * y)],
    "pow": [
        lambda op, g, a, b: g * b * op.pow(a.where((a != 0) | (b != 0), 1), b - 1),
        lambda op, g, a, b, y: g * y * op.log(a.where((a != 0) | (b < 0), 1)),
    ],
    "atan2": [
        lambda op, g, a, b: g * _over_squared_radius(op, b, a),
        lambda op, g, a, b: -g * _over_squared_radius(op, a, b),
    ],
    "hypot": [lambda g, a, y: g * (a / _nonzero(y)), lambda g, b, y: g * (b / _nonzero(y))],
    "logaddexp": [
        lambda op, g, a, b: g * op.sigmoid(a - b),
        lambda op, g, a, b: g * op.sigmoid(b - a),
    ],
    "maximum": [
        lambda g, a, b: _unless_beaten(g, a < b, a == b),
        lambda g, a, b: _unless_beaten(g, b < a, a == b),
    ],
    "minimum": [
        lambda g, a, b: _unless_beaten(g, a > b, a == b),
        lambda g, a, b: _unless_beaten(g, b > a, a == b),
    ],
    "clip": [
        lambda g, a, b, c: _only((b <= a) & (a <= c), g),
        lambda g, a, b, c: _only((a < b) & (b <= c), g),
        lambda g, a, b, c: _only((a > c) | (b > c), g),
    ],
    **{name: [_zero] for name in ("floor", "ceil", "trunc", "rint", "sign")},
}
