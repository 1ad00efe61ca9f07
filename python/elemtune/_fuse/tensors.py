"""Runs a function of tensors as one formula, if it is one and nothing more.

The function is tried on symbols. It changes nothing, as the survey has seen, so if it does anything
that a formula cannot, it is simply run again on the tensors.
"""

import operator
import re
from collections.abc import Callable, Mapping, Sequence
from typing import Any, NoReturn

from elemtune import _native
from elemtune._arrays.dtypes import NUMBERS
from elemtune._arrays.libraries import is_watched
from elemtune._formulas.formula import evaluate
from elemtune._fuse import spellings
from elemtune._fuse.sights import FOR_TENSORS, sights_for
from elemtune._ops.op import Op, Tier

_sights = sights_for(FOR_TENSORS)


class _Formula:
    def __init__(self, tier: Tier) -> None:
        self.tier = tier
        self.statements: list[str] = []
        self.variables: dict[str, Any] = {}

    def variable(self, value: Any) -> "_Symbol":
        name = f"x{len(self.variables)}"
        self.variables[name] = value
        return _Symbol(self, name)

    def assign(self, text: str, operands: Sequence[Any], results: int = 1) -> Any:
        names = [(self.variable(x) if type(x) in NUMBERS else x).name for x in operands]
        symbols = [_Symbol(self, f"t{len(self.statements)}_{k}") for k in range(results)]
        text = re.sub(r"@(\d)", lambda match: names[int(match[1])], text)
        self.statements.append(f"{', '.join(s.name for s in symbols)} = {text}; ")
        return symbols[0] if results == 1 else tuple(symbols)


class _Symbol:
    __slots__ = ("formula", "name")

    def __init__(self, formula: _Formula, name: str) -> None:
        self.formula, self.name = formula, name

    def _refuse(self, *_: Any, **__: Any) -> NoReturn:
        raise TypeError

    __bool__ = __iadd__ = __isub__ = __imul__ = __itruediv__ = __ipow__ = _refuse
    __iand__ = __ior__ = __array__ = __array_function__ = _refuse

    def _apply(self, name: str, *operands: Any) -> Any:
        if name == "power" and type(operands[1]) in (int, float) and operands[1] in (2, 3, 0.5, -1):
            return self.formula.assign(f"@0**{operands[1]!r}", operands[:1])
        text = spellings.spelling_of(name, len(operands))
        return self.formula.assign(text or self._refuse(), operands)

    def __array_ufunc__(self, ufunc: Any, method: str, *inputs: Any, **keywords: Any) -> Any:
        name = spellings.ufunc_name(ufunc)
        if not name or keywords or method != "__call__" or not ufunc.types[0].endswith(("e", "f")):
            self._refuse()  # PyTorch makes bytes of a ufunc's bools
        return self._apply(name, *inputs)

    def __elemtune_call__(self, op: Op, inputs: Sequence[Any], keywords: Mapping[str, Any]) -> Any:
        text = spellings.call_of(op.__name__, len(inputs), tuple(keywords))
        operands = (*inputs, *keywords.values())
        return self.formula.assign(text, operands, len(op.description.bool_outputs))


def _define_operator(method: str, name: str) -> None:
    setattr(_Symbol, f"__{method}__", lambda *operands: operands[0]._apply(name, *operands))
    if hasattr(int, f"__r{method}__"):
        setattr(_Symbol, f"__r{method}__", lambda self, other: self._apply(name, other, self))


for _function, _name in spellings.OPERATORS.items():
    if _function is not operator.pos:  # which gives the tensor itself
        _define_operator(_function.__name__.strip("_"), _name)


def _suits(torch: Any, tensors: Sequence[Any]) -> bool:
    return not is_watched(tensors) and all(
        type(x) in (torch.Tensor, torch.nn.Parameter)
        and x.is_cpu
        and x.ndim
        and (x.is_floating_point() or x.is_complex())
        for x in tensors
    )


def fused_on_tensors(
    torch: Any,
    function: Callable[..., Any],
    tier: Tier,
    arguments: Sequence[Any],
    keywords: Mapping[str, Any],
    out: Any,
) -> Any:
    """The result, in `out` if that is given; or None if the function is left to PyTorch."""
    values = (*arguments, *keywords.values())
    tensors = {id(x): x for x in values if isinstance(x, torch.Tensor)}
    others = (function, *[x for x in values if id(x) not in tensors])
    if not tensors or not _suits(torch, [*tensors.values()]):
        return None
    if _native.survey(_sights, others) is not None:
        return None
    formula = _Formula(tier)
    symbols = {key: formula.variable(x) for key, x in tensors.items()}
    try:
        result = function(
            *[symbols.get(id(x), x) for x in arguments],
            **{name: symbols.get(id(x), x) for name, x in keywords.items()},
        )
        names = [symbol.name for symbol in (result if type(result) is tuple else [result])]
        shapes = {x.shape for x in tensors.values()}
        if len(names) > 1 and (len(shapes) > 1 or len(set(names)) < len(names)):
            return None  # a formula's results have one shape, and each its own memory
        if not all(name.startswith("t") for name in names):
            return None
        text = "".join(formula.statements) + ", ".join(names)
        computed = evaluate(text, formula.variables, out=out, tier=tier)
    except (TypeError, ValueError, AttributeError, RuntimeError, OverflowError):
        return None  # if it is the function's own fault, the tensors will show it too
    return (computed,) if type(result) is tuple and len(names) == 1 else computed
