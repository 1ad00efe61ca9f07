"""Each op's derivatives in MPFR and MPC, as a textbook gives them.

A derivative is a number, or a list of terms that cancel near a zero of their sum.
"""

import gmpy2
from gmpy2 import mpc, mpfr

PARAM = 0.375  # of each op that has one


def _exp(x):
    """Past 10^6 no gradient is in range, and MPFR's own exponent would soon end."""
    size = gmpy2.exp(max(min(x.real, mpfr(10**6)), mpfr(-(10**6))))
    return size * mpc(*gmpy2.sin_cos(x.imag)[::-1]) if isinstance(x, mpc) else size


def _cosh(x):
    return _hyperbolic(x, 1)


def _sinh(x):
    return _hyperbolic(x, 0)


def _hyperbolic(x, is_cosh):
    """By parts, as MPC takes long where one is far smaller than the other."""
    pair = gmpy2.sinh_cosh(max(min(x.real, mpfr(10**6)), mpfr(-(10**6))))
    if not isinstance(x, mpc):
        return pair[is_cosh]
    sine, cosine = gmpy2.sin_cos(x.imag)
    return mpc(pair[is_cosh] * cosine, pair[not is_cosh] * sine)


def _turned(z):
    return mpc(-z.imag, z.real)


def _cos(x):
    return _cosh(_turned(x)) if isinstance(x, mpc) else gmpy2.cos(x)


def _sin(x):
    return -_turned(_sinh(_turned(x))) if isinstance(x, mpc) else gmpy2.sin(x)


def _over(a, b):
    return a * b.conjugate() * (1 / gmpy2.norm(b)) if isinstance(b, mpc) else a / b


def _rsqrt(x):
    return _over(1, gmpy2.sqrt(x))


def _sigmoid(x):
    return 1 / (1 + _exp(-x))


def _bell(x):
    return _sigmoid(x) * _sigmoid(-x)


def _density(x):
    return _exp(-x * x / 2) / gmpy2.sqrt(2 * gmpy2.const_pi())


def _sinc(x):
    pi = gmpy2.const_pi()
    if abs(x) < 2.0**-35:
        return -pi * pi / 3 * x
    angle = pi * (x - 2 * gmpy2.rint(x.real / 2))
    terms = [_over(_cos(angle), x), _over(-_sin(angle), pi * x * x)]
    return sum(terms) if abs(x) < 1 / pi else terms


def _gelu_logit(x):
    """u and its first two derivatives, where gelu_tanh is x sigmoid(u)."""
    scale, cubic = gmpy2.sqrt(8 / gmpy2.const_pi()), mpfr("0.044715")
    return scale * (x + cubic * x**3), scale * (1 + 3 * cubic * x * x), scale * 6 * cubic * x


def _gelu_tanh(x):
    u, du, _ = _gelu_logit(x)
    return [_sigmoid(u), x * du * _bell(u)]


def _gelu_tanh_curvature(x):
    u, du, ddu = _gelu_logit(x)
    return [_bell(u) * (2 * du + x * ddu), -_bell(u) * x * du * du * gmpy2.tanh(u / 2)]


def _pow(a, b):
    if a == 0:
        return a**b
    sign = (-1) ** int(b % 2) if a < 0 and b.is_integer() else 1 if a > 0 else gmpy2.nan()
    return sign * _exp(b * gmpy2.log(abs(a)))


def _power_by_base(a, b):
    return mpfr(0) if b == 0 else b * _pow(a, b - 1) if a == 0 else b * _pow(a, b) / a


def _wins(a, b):
    return mpfr(0.5 if a == b else a > b)


def _scaled(a, slope):
    return [a * term for term in slope] if isinstance(slope, list) else a * slope


_ACTIVATIONS = {  # the first derivative and the second
    "softplus": (_sigmoid, _bell),
    "silu": (
        lambda x: [_sigmoid(x), x * _bell(x)],
        lambda x: [2 * _bell(x), -x * _bell(x) * gmpy2.tanh(x / 2)],
    ),
    "gelu": (
        lambda x: [gmpy2.erfc(min(-x, mpfr(1000)) / gmpy2.sqrt(2)) / 2, x * _density(x)],
        lambda x: [2 * _density(x), -x * x * _density(x)],
    ),
    "gelu_tanh": (_gelu_tanh, _gelu_tanh_curvature),
    "relu": (lambda x: mpfr(x > 0), lambda x: mpfr(0)),
    "leaky_relu": (lambda x: mpfr(1 if x > 0 else PARAM), lambda x: mpfr(0)),
    "elu": (
        lambda x: mpfr(1) if x > 0 else PARAM * _exp(x),
        lambda x: mpfr(0) if x > 0 else PARAM * _exp(x),
    ),
}

# For each input, of all the inputs. A change t of that input changes the output by t times this.
DERIVATIVES = {
    "sin": [_cos],
    "cos": [lambda x: -_sin(x)],
    "tan": [lambda x: _over(1, _cos(x) * _cos(x))],
    "asin": [lambda x: _rsqrt((1 - x) * (1 + x))],
    "acos": [lambda x: -_rsqrt((1 - x) * (1 + x))],
    "atan": [lambda x: _over(1, 1 + x * x)],
    "sinh": [_cosh],
    "cosh": [_sinh],
    "tanh": [lambda x: _over(1, _cosh(x) * _cosh(x))],
    "asinh": [lambda x: _rsqrt(1 + x * x)],
    "acosh": [lambda x: _rsqrt(x - 1) * _rsqrt(x + 1)],
    "atanh": [lambda x: _over(1, 1 - x * x)],
    "sinc": [_sinc],
    "sincos": [_cos, lambda x: -_sin(x)],
    "cis": [lambda x: mpc(-gmpy2.sin(x), gmpy2.cos(x))],
    "exp": [_exp],
    "expm1": [_exp],
    "exp2": [lambda x: gmpy2.const_log2() * _exp2(x)],
    "exp10": [lambda x: gmpy2.log(10) * _exp(x * gmpy2.log(10))],
    "log": [lambda x: _over(1, x)],
    "log2": [lambda x: _over(1, x * gmpy2.log(2))],
    "log10": [lambda x: _over(1, x * gmpy2.log(10))],
    "log1p": [lambda x: _over(1, 1 + x)],
    "sqrt": [lambda x: _rsqrt(x) / 2],
    "rsqrt": [lambda x: _over(_rsqrt(x), -2 * x)],
    "cbrt": [lambda x: 1 / (3 * gmpy2.cbrt(x) ** 2)],
    "square": [lambda x: 2 * x],
    "reciprocal": [lambda x: _over(-1, x * x)],
    "erf": [lambda x: 2 / gmpy2.sqrt(gmpy2.const_pi()) * _exp(-x * x)],
    "erfc": [lambda x: -2 / gmpy2.sqrt(gmpy2.const_pi()) * _exp(-x * x)],
    "sigmoid": [_bell],
    "negative": [lambda x: mpfr(-1)],
    "add": [lambda a, b: mpfr(1), lambda a, b: mpfr(1)],
    "subtract": [lambda a, b: mpfr(1), lambda a, b: mpfr(-1)],
    "multiply": [lambda a, b: b, lambda a, b: a],
    "divide": [lambda a, b: _over(1, b), lambda a, b: _over(-a, b * b)],
    "pow": [
        _power_by_base,
        lambda a, b: mpfr(0) if a == 0 and b >= 0 else _pow(a, b) * gmpy2.log(a),
    ],
    "atan2": [lambda a, b: b / (a * a + b * b), lambda a, b: -a / (a * a + b * b)],
    "hypot": [lambda a, b: a / gmpy2.hypot(a, b), lambda a, b: b / gmpy2.hypot(a, b)],
    "logaddexp": [lambda a, b: _sigmoid(a - b), lambda a, b: _sigmoid(b - a)],
    "maximum": [_wins, lambda a, b: _wins(b, a)],
    "minimum": [lambda a, b: _wins(b, a), _wins],
    "clip": [
        lambda x, low, high: mpfr(low <= x <= high),
        lambda x, low, high: mpfr(x < low <= high),
        lambda x, low, high: mpfr(max(x, low) > high),
    ],
    "where": [None, lambda c, a, b: mpfr(c), lambda c, a, b: mpfr(not c)],
    # Where the output is real, its change is the real part of that product.
    "abs": [lambda x: x.conjugate() * (1 / abs(x))],
    "angle": [lambda x: _over(-1j, x) if isinstance(x, mpc) else mpfr(0)],
    "imag": [lambda x: mpc(-1j)],
    "imag_backward": [lambda x: mpc(1j)],
    "sigmoid_backward": [lambda a, b: b * (1 - b), lambda a, b: a * (1 - 2 * b)],
    "tanh_backward": [lambda a, b: (1 - b * b).conjugate(), lambda a, b: -2 * a * b.conjugate()],
    "cos_backward": [lambda a, b: -_sin(b).conjugate(), lambda a, b: -a * _cos(b).conjugate()],
    **{n: [lambda x: mpfr(1)] for n in ("cast", "conj", "nan_to_num", "real", "real_backward")},
    **{n: [lambda x: mpfr(0)] for n in ("ceil", "floor", "rint", "sign", "trunc")},
    **{name: [first] for name, (first, _) in _ACTIVATIONS.items()},
    **{
        f"{name}_backward": [
            lambda a, b, first=first: first(b),
            lambda a, b, second=second: _scaled(a, second(b)),
        ]
        for name, (first, second) in _ACTIVATIONS.items()
    },
}

# Here it is the conjugate of t that the derivative multiplies. By op and input.
OF_THE_CONJUGATE = {("conj", 0), ("tanh_backward", 1), ("cos_backward", 1)}


def _exp2(x):
    with gmpy2.context(precision=1200):  # for the phase of a huge imaginary part
        exponent = x * gmpy2.const_log2()
    return _exp(exponent)


def exactly(x):
    """A Python number. A zero part moves a hair to the side of its sign, and so off any cut."""
    if not isinstance(x, complex):
        return mpfr(x)
    if x == 0:
        return mpc(x)
    return mpc(*(mpfr(part) or gmpy2.copy_sign(_HAIR, mpfr(part)) for part in (x.real, x.imag)))


_HAIR = mpfr(2) ** -9000
