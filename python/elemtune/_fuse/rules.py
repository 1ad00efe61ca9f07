"""Decides whether a formula can make a call as NumPy would, and writes the statement for it.

No rule for dtypes is written here: NumPy itself is asked, on samples of the operands.

A call is given by its function, its keywords' names, and a kind for each value: the type of an
operand's elements or of a Python number, or else the value itself and its type, in a tuple.
"""

import math
import operator
import re
import sys
from collections.abc import Sequence
from typing import Any, NamedTuple

from elemtune import _native
from elemtune._arrays.dtypes import ARRAY, NUMBERS, SCALAR, SHORT_NAMES
from elemtune._fuse import spellings
from elemtune._ops.op import Op, Tier, by_name


class Rule(NamedTuple):
    statements: tuple[bytes, ...]  # one for each result, which it calls $
    results: tuple[Any, ...]  # their dtypes
    dtypes: tuple[Any, ...]  # in which each value is passed; None if the statement holds it
    is_cheap: bool  # NumPy gives the same bits, and as fast


class _Form(NamedTuple):
    text: str
    works_in: list[Any]  # a dtype for each operand
    is_arithmetic: bool = False  # so that a number need not be rounded to 16 bits first


_NONE = (None, type(None))


def _name(dtype: Any) -> str:
    return SHORT_NAMES[dtype.name]


def _is_float(dtype: Any) -> bool:
    return _name(dtype).startswith(("f", "bf", "c"))


def _is_narrow(dtype: Any) -> bool:
    return _name(dtype) in ("f16", "bf16")


def _is_constant(kind: Any) -> bool:
    return isinstance(kind, tuple)


def _type_of(kind: Any) -> Any:
    return kind[1] if _is_constant(kind) else kind


def _sample(np: Any, kind: Any) -> Any:
    return kind[0] if _is_constant(kind) else kind(1) if kind in NUMBERS else np.ones(1, kind)


# ---- What each function does ----


def _ufunc_form(np: Any, function: Any, name: str, kinds: Sequence[Any]) -> _Form | None:
    ufunc = function if isinstance(function, np.ufunc) else getattr(np, name)
    types = [*map(_type_of, kinds)]
    given = [kind if kind in (int, float, complex) else np.dtype(kind) for kind in types]
    works_in = list(ufunc.resolve_dtypes((*given, None))[:-1])
    if name in spellings.LOGIC:
        return _Form(spellings.LOGIC[name], works_in) if set(types) <= {bool, np.bool} else None
    if not all(_is_float(dtype) for dtype in works_in):
        return None
    if function is operator.pow and _is_constant(kinds[1]) and types[1] in NUMBERS:
        exponent = kinds[1][0]  # NumPy's operator takes roots too, but only of its own floats
        exponents = {"f": (2, 3, 4, -1, 0.5), "V": (2, 3, 4, -1), "c": (2,)}
        is_like_numpy = exponent in exponents.get(given[0].kind, ())
        return _Form(f"@0**{exponent!r}", works_in, True) if is_like_numpy else None
    if name == "power" and _is_constant(kinds[1]) and kinds[1][0] == 0.5:
        return None  # whether this is sqrt, which differs at -0 and -inf, depends on the version
    if name == "divide" and works_in[1].kind == "c":
        return _Form("@0 / (@1 + 0)", works_in)  # NumPy ignores the sign of a complex zero here
    text = spellings.spelling_of(name, len(kinds))
    return _Form(text, works_in, name in spellings.ARITHMETIC) if text else None


def _function_form(np: Any, function: Any, kinds: Sequence[Any], result: Any) -> _Form | None:
    """NumPy's functions and methods that are no ufuncs."""
    first, is_wide = np.dtype(_type_of(kinds[0])), _name(result) in ("f32", "f64")
    if not _is_float(result) or not result.isnative:
        return None
    if function is np.where:
        return _Form("where(@0, @1, @2)", [first, result, result]) if first.kind == "b" else None
    if function in (np.clip, np.ndarray.clip) and len(kinds) == 3:
        text = "@0" if kinds[1] == _NONE else "maximum(@0, @1)"
        return _Form(text if kinds[2] == _NONE else f"minimum({text}, @2)", [result] * 3)
    if function is np.ndarray.astype and len(kinds) == 2:
        is_complex = first.kind == "c"
        text = f"cast(@0, '{_name(result)}')"
        return _Form(text, [first, None]) if is_complex == (result.kind == "c") else None
    if len(kinds) > 1:
        return None
    if function in (np.ndarray.conj, np.ndarray.conjugate, np.angle) and first.kind == "c":
        return _Form("angle(@0)" if function is np.angle else "conj(@0)", [first])
    if function is np.nan_to_num and is_wide:
        return _Form("nan_to_num(@0)", [first])
    if function is np.sinc and is_wide:  # with NumPy's rounding of the product, as sinc(1) is not 0
        return _Form(f"where(@0 == 0, 1, sin({math.pi!r} * @0) / ({math.pi!r} * @0))", [result])
    return None


def _op_form(
    np: Any, op: Op, keywords: tuple[str, ...], kinds: Sequence[Any], result: Any
) -> _Form | None:
    conditions = op.description.bool_inputs
    values = [kind for kind, is_bool in zip(kinds, conditions, strict=False) if not is_bool]
    if by_name.get(op.__name__) is not op or not conditions:
        return None
    if op.description.changes_dtype:
        return _function_form(np, np.ndarray.astype, kinds, result)
    if len(kinds) != len(conditions) + len(keywords) or _NONE in kinds:
        return None
    if not all(t in NUMBERS or _is_float(np.dtype(t)) for t in map(_type_of, values)):
        return None
    shared = np.result_type(*[_sample(np, kind) for kind in values]) if values else None
    if shared is not None and _is_narrow(shared) and op is by_name["nan_to_num"]:
        return None  # its defaults would be those of f32
    works_in = [np.dtype(bool) if is_bool else shared for is_bool in conditions]
    text = spellings.call_of(op.__name__, len(conditions), keywords)
    return _Form(text, works_in + [np.dtype(float)] * len(keywords))


# ---- The statement ----


def _passed_as(np: Any, kind: Any, works_in: Any, is_arithmetic: bool) -> Any:
    kind = _type_of(kind)
    if kind not in NUMBERS:
        return np.dtype(kind)
    return np.dtype("f4") if is_arithmetic and _is_narrow(works_in) else works_in


def _operand(np: Any, k: int, given: Any, works_in: Any, is_test: bool) -> str:
    """A formula keeps 16-bit values in f32, but they are rounded before they are compared."""
    if _is_narrow(works_in):
        to = works_in if is_test else given if _is_float(given) else np.dtype("f4")
    elif works_in.kind == "c" and given.kind != "c":
        to = np.finfo(works_in).dtype
    else:
        to = works_in
    is_ready = to == given and not (is_test and _is_narrow(to))
    return f"@{k}" if is_ready else f"cast(@{k}, '{_name(to)}')"


def _rule(np: Any, form: _Form, kinds: Sequence[Any], results: Sequence[Any], tier: Tier) -> Rule:
    dtypes = [
        _passed_as(np, kind, works_in, form.is_arithmetic) if f"@{k}" in form.text else None
        for k, (kind, works_in) in enumerate(zip(kinds, form.works_in, strict=True))
    ]

    def operand(match: re.Match[str]) -> str:
        k = int(match[1])
        return _operand(np, k, dtypes[k], form.works_in[k], results[0].kind == "b")

    text = re.sub(r"@(\d)", operand, form.text)
    targets = ["$"] if len(results) == 1 else ["$, $_", "$_, $"]
    statements = [f"{target} = {text}; " for target in targets]

    variables = [(f"k{k}", (_name(dtype), SCALAR)) for k, dtype in enumerate(dtypes) if dtype]
    for statement, dtype in zip(statements, results, strict=True):
        whole = statement.replace("@", "k").replace("$", "t") + _result("t", dtype)
        if _native.compile_formula(whole, tuple(variables), None, tier)[1] != [_name(dtype)]:
            raise TypeError(whole)
    is_cheap = spellings.is_cheap(form.text) and all(
        _name(dtype) not in ("f16", "bf16", "c64", "c128") for dtype in (*results, *dtypes) if dtype
    )
    return Rule(tuple(map(str.encode, statements)), tuple(results), tuple(dtypes), is_cheap)


def rule_for(tier: Tier, function: Any, keywords: tuple[str, ...], *kinds: Any) -> Rule | None:
    np = sys.modules["numpy"]
    name = spellings.ufunc_name(function)
    is_op = isinstance(function, Op)
    if keywords and not is_op:
        return None
    if not (is_op or name or function in _functions(np)):
        return None
    positional = len(kinds) - len(keywords)
    try:
        samples = [_sample(np, kind) for kind in kinds[:positional]]
        params = [kind[0] if _is_constant(kind) else kind(1) for kind in kinds[positional:]]
        with np.errstate(all="ignore"):
            if function is np.ndarray.astype:  # which would warn of a lost imaginary part
                samples[0] = samples[0].real
            given = function(*samples, **dict(zip(keywords, params, strict=True)))
        results = [x.dtype for x in (given if isinstance(given, tuple) else [given])]
        if is_op:
            form = _op_form(np, function, keywords, kinds, results[0])
        elif name:
            form = _ufunc_form(np, function, name, kinds)
        else:
            form = _function_form(np, function, kinds, results[0])
        if form is None or not (is_op or _uses_only_builtin_ops(form.text)):
            return None
        return _rule(np, form, kinds, results, tier)
    except (TypeError, ValueError, KeyError, AttributeError):  # NumPy has the last word on these
        return None


def _functions(np: Any) -> list[Any]:
    methods = [np.ndarray.clip, np.ndarray.astype, np.ndarray.conj, np.ndarray.conjugate]
    return [np.where, np.clip, np.angle, np.nan_to_num, np.sinc, *methods]


def _uses_only_builtin_ops(text: str) -> bool:
    return all(map(spellings.is_builtin, spellings.ops_in(text)))


# ---- The formula ----


def _result(name: str, dtype: Any) -> str:
    return f"cast({name}, '{_name(dtype)}')" if _is_narrow(dtype) else name


def program_for(tier: Tier, text: bytes, *types: type) -> object:
    """The text is statements, and then the results' names. The types are those of the inputs, of
    which the kth is called xk if it is an array and else kk, and then those of the results."""
    np = sys.modules["numpy"]
    statements, _, names = text.decode().rpartition("; ")
    results = names.split()
    dtypes = [np.dtype(scalar_type) for scalar_type in types]
    inputs, outputs = dtypes[: -len(results)], dtypes[-len(results) :]
    arrays = set(re.findall(r"\bx\d+\b", statements))
    variables = [
        (f"x{k}", (name, ARRAY)) if f"x{k}" in arrays else (f"k{k}", (name, SCALAR))
        for k, name in enumerate(map(_name, inputs))
    ]
    whole = f"{statements}; {', '.join(map(_result, results, outputs))}"
    return _native.compile_formula(whole, tuple(variables), None, tier)[0]
