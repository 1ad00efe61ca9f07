"""The decorator, and what it gives. The work is in native/fuse."""

import functools
import inspect
import sys
import types
from collections.abc import Callable, Mapping, Sequence
from typing import Any, NamedTuple, Self, get_args, overload

from elemtune import _native
from elemtune._fuse import rules
from elemtune._fuse.flags import ignores_flags
from elemtune._fuse.reductions import Reduction, reduction_for
from elemtune._fuse.results import finish
from elemtune._fuse.scipy_names import for_stand_ins
from elemtune._fuse.sights import FOR_ARRAYS, Sights, sights_for
from elemtune._fuse.tensors import fused_on_tensors
from elemtune._ops.op import Tier


class _Context(NamedTuple):
    function: Callable[..., Any]
    lazy_function: Callable[..., Any]  # the same, or a copy that suits stand-ins better
    takes_out: bool  # on the function's behalf
    keeps_bits: bool  # whatever the arrays' lengths
    rule_for: Callable[..., rules.Rule | None]
    reduction_for: Callable[..., Reduction | None]
    program_for: Callable[..., object]
    ignores_flags: Callable[[], bool]
    sights: Sights
    finish: Callable[..., Any]
    otherwise: Callable[..., Any]
    habit: bytearray  # see habit.c
    log: list[tuple[str, Any]] | None


def _cached(function: Callable[..., Any], size: int) -> dict[str, Any]:
    cache = functools.lru_cache(maxsize=size)
    return {tier: cache(functools.partial(function, tier)) for tier in get_args(Tier)}


_rules, _programs = _cached(rules.rule_for, 4096), _cached(rules.program_for, 256)
_sights = sights_for(FOR_ARRAYS)


def forget_rules() -> None:
    for cache in (*_rules.values(), *_programs.values()):
        cache.cache_clear()


def _without_stand_ins(
    function: Callable[..., Any],
    tier: Tier,
    out: Any,
    arguments: Sequence[Any],
    keywords: Mapping[str, Any] = types.MappingProxyType({}),
) -> Any:
    torch = sys.modules.get("torch")
    result = torch and fused_on_tensors(torch, function, tier, arguments, keywords, out)
    return finish(function(*arguments, **keywords), out) if result is None else result


def _has_its_own_out(function: Callable[..., Any]) -> bool:
    try:
        parameters = inspect.signature(function).parameters.values()
    except ValueError:  # a compiled function that does not tell
        return False
    return any(p.name == "out" or p.kind is p.VAR_KEYWORD for p in parameters)


class Fused(functools.partial[Any]):
    """A partial, since that calls the native module with no Python frame in between."""

    _stands_for_wrapped = True
    __wrapped__: Callable[..., Any]
    _tier: Tier

    def __new__(cls, function: Callable[..., Any], tier: Tier) -> Self:
        context = _Context(
            function,
            for_stand_ins(function),
            not _has_its_own_out(function),
            tier == "reproducible",
            _rules[tier],
            reduction_for,
            _programs[tier],
            ignores_flags,
            _sights,
            finish,
            functools.partial(_without_stand_ins, function, tier),
            bytearray(16),
            None,
        )
        self = super().__new__(cls, _native.call_fused, context)
        functools.update_wrapper(self, function)
        self._tier = tier
        return self

    def __get__(self, instance: Any, owner: type | None = None) -> Any:
        return self if instance is None else types.MethodType(self, instance)

    def __repr__(self) -> str:
        return f"elemtune.fuse({self.__wrapped__!r})"

    def __reduce__(self) -> tuple[Any, ...]:
        """Where the function's name now leads to us, it gets the name by which it can be found."""
        function: Any = self.__wrapped__
        found: Any = sys.modules.get(getattr(function, "__module__", ""))
        for name in getattr(function, "__qualname__", "").split("."):
            found = getattr(found, name, None)
        if found is self and isinstance(function, types.FunctionType):
            function.__qualname__ += ".__wrapped__"
        return Fused, (function, self._tier)

    def explain(self, /, *arguments: Any, **keywords: Any) -> str:
        """Calls the function on NumPy arrays, and gives a line for each thing that was done."""
        log: list[tuple[str, Any]] = []
        _native.call_fused(
            self.args[0]._replace(habit=bytearray(16), log=log), *arguments, **keywords
        )
        return "\n".join(_line(*entry) for entry in log) or "nothing is fused"


def _line(what: str, subject: Any) -> str:
    name = getattr(subject, "__qualname__", None) or f"a {type(subject).__name__}"
    if what == "pass":
        return f"one pass: {subject.decode().strip()}"
    if what == "call":
        return f"NumPy: {name}"
    if what == "exposed":
        return "NumPy: all further work on an array that was converted, as by np.asarray"
    if what == "end":
        return f"NumPy: {name}, and all that follows"
    if what == "loop":
        return "NumPy: the rest of a loop over short pieces, and all that follows"
    if type(subject) is sys.modules["numpy"].ndarray:
        name = "an array that overlaps an argument, or holds objects"
    return f"nothing is fused: the function reaches {'too much' if subject is ... else name}"


@overload
def fuse(function: Callable[..., Any], /, *, tier: Tier = "accurate") -> Fused: ...
@overload
def fuse(*, tier: Tier = "accurate") -> Callable[[Callable[..., Any]], Fused]: ...
def fuse(function: Any = None, /, *, tier: Tier = "accurate") -> Any:
    """Makes a function do its elementwise work in few passes, and return what it did before.

    The fused function also takes `out`, unless it does so already.
    """
    if tier not in _rules:
        raise ValueError(f"tier must be 'accurate', 'fast' or 'reproducible', not {tier!r}")
    return functools.partial(fuse, tier=tier) if function is None else Fused(function, tier)
