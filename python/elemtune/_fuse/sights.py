"""Judges the objects that a fused function can reach, for the walk in native/fuse/survey.c.

Python code is read for the names that it uses. Compiled code cannot be read, so it must be on a
list here; whatever is not makes the function run as it would without the decorator.
"""

import dis
import functools
import gc
import math
import types
from collections import OrderedDict, defaultdict, deque
from collections.abc import Callable, Collection, Iterator, Mapping
from enum import IntEnum
from typing import Any, NamedTuple

from elemtune._ops.op import Op


class Way(IntEnum):
    HARMLESS = 0
    OBSTACLE = 1
    CONTAINER = 2  # all that it holds is looked at
    RECORD = 3  # a container, whose attributes are looked at only where code names them
    WRAPPER = 4  # it stands for its __wrapped__
    FUNCTION = 5
    BY_IDENTITY = 6  # its type does not tell


class Sight(NamedTuple):
    way: Way
    namespaces: tuple[Mapping[str, Any], ...] = ()
    lazy_names: Collection[str] = ()  # which a module makes when it is asked
    attributes: tuple[str, ...] = ()  # that its code may ask of any object
    globals: tuple[str, ...] = ()
    imports: tuple[str, ...] = ()


class Sights(NamedTuple):
    of_instances: Callable[[type], Sight]
    of_object: Callable[[Any], Sight]
    of_code: Callable[[types.CodeType, str], Sight]
    referents: Callable[[Any], list[Any]] = gc.get_referents


class Trust(NamedTuple):
    """What a function may use."""

    modules: Collection[str]  # whose functions and classes are taken on trust
    names: Callable[[str], bool]  # those among them that are
    containers: Collection[type]
    allows: Callable[[types.CodeType, list[dis.Instruction]], bool]


_HARMLESS, _OBSTACLE = Sight(Way.HARMLESS), Sight(Way.OBSTACLE)


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


# ---- On NumPy arrays ----

_TELLING = _words(
    # They see a stand-in's type, or reach objects without naming them.
    "type id getattr setattr delattr vars dir globals locals eval exec compile __import__"
    " breakpoint attrgetter methodcaller"
    # They need a true array, or its buffer.
    " open memoryview bytes bytearray bytes_ void frombuffer nditer nested_iters SeedSequence"
    # They give arrays with operators of their own.
    " matrix asmatrix bmat memmap recarray"
)
_TELLING_ATTRIBUTES = _words(
    "__dict__ __globals__ __closure__ __getattribute__ __array_interface__ __array_struct__"
    " __array__ __buffer__ from_bytes resize shuffle permuted flags setflags"
)
_LAYOUT = _words("shape dtype strides data")

# These methods of a true array insist on another as `out`, which follows so many arguments. NumPy's
# functions of the same names do not.
_BEFORE_OUT = {"compress": 0, "conj": 0, "conjugate": 0, "argmax": 1, "argmin": 1, "choose": 1}
_BEFORE_OUT |= {"dot": 1, "round": 1, "cumprod": 2, "cumsum": 2, "take": 2, "trace": 4}
_MODULE_NAMES = _words("np numpy elemtune")


def _may_pass_out(instructions: list[dis.Instruction], at: int, names_out: bool) -> bool:
    """The call of the method that is loaded there starts at the same place in the source."""
    owner, method, *rest = instructions[at - 1 :]
    if owner.opname in ("LOAD_GLOBAL", "LOAD_DEREF") and owner.argval in _MODULE_NAMES:
        return False
    calls = (i for i in rest if i.opname in ("CALL", "CALL_KW") and _start(i) == _start(method))
    return names_out or next((i.argval for i in calls), math.inf) > _BEFORE_OUT[method.argval]


def _start(i: dis.Instruction) -> object:
    return i.positions and (i.positions.lineno, i.positions.col_offset)


def _suits_stand_ins(code: types.CodeType, instructions: list[dis.Instruction]) -> bool:
    keywords = {name for names in code.co_consts if type(names) is tuple for name in names}
    for at, i in enumerate(instructions):
        if i.opname == "STORE_ATTR" and i.argval in _LAYOUT:
            return False
        is_picky = i.opname in ("LOAD_ATTR", "LOAD_METHOD") and i.argval in _BEFORE_OUT
        if is_picky and _may_pass_out(instructions, at, "out" in keywords):
            return False
    return "buffer" not in keywords and _TELLING_ATTRIBUTES.isdisjoint(code.co_names)


_WRAPPERS = {types.CellType, types.MethodType, property, staticmethod, classmethod}

FOR_ARRAYS = Trust(
    _words(
        "builtins math cmath _operator itertools _functools time random _random _warnings numbers"
        " abc enum typing collections.abc numpy numpy.linalg numpy.fft numpy.random.mtrand"
        " numpy.random numpy.dtypes numpy.exceptions numpy.lib.stride_tricks"
        " elemtune._reductions.functions elemtune._fuse.scipy_names"
    ),
    lambda name: name not in _TELLING and name not in _TELLING_ATTRIBUTES,
    {tuple, list, dict, set, frozenset, slice, deque, OrderedDict, defaultdict, functools.partial}
    | _WRAPPERS,
    _suits_stand_ins,
)

# ---- On tensors, where a function may run twice, and so must change nothing ----


def _is_pure(code: types.CodeType, instructions: list[dis.Instruction]) -> bool:
    changes = ("STORE_", "DELETE_", "IMPORT_", "YIELD_")
    return not code.co_exceptiontable and not any(
        i.opname.startswith(changes) and "FAST" not in i.opname for i in instructions
    )


_PURE = _words("abs min max pow sum int float complex range zip enumerate reversed tuple")

FOR_TENSORS = Trust(
    ("builtins", "math"),
    lambda name: name in _PURE or hasattr(math, name),
    {tuple} | _WRAPPERS,
    _is_pure,
)

# ---- Judging ----

# These hold nothing of the program's. Descriptors only lead to what their instance holds.
_HARMLESS_TYPES = _words(
    "builtins.range builtins.object builtins.getset_descriptor builtins.member_descriptor"
    " collections._tuplegetter _collections._tuplegetter numpy.ufunc numpy.finfo numpy.iinfo"
)
_HARMLESS_ON_ARRAYS = _words(
    "numpy._ArrayFunctionDispatcher numpy.random.mtrand.RandomState random.Random"
)
_ROUTINES = _words(
    "builtin_function_or_method builtin_method method_descriptor wrapper_descriptor"
    " classmethod_descriptor cython_function_or_method"
)

# Python calls no special method but these without code that names it, or only to make text.
_NEVER_IMPLIED = _words(
    "__init__ __new__ __repr__ __str__ __format__ __hash__ __eq__ __setattr__ __delattr__"
    " __getstate__ __setstate__ __reduce__ __reduce_ex__ __getnewargs__ __copy__ __deepcopy__"
    " __replace__ __init_subclass__ __class_getitem__ __annotate__ __annotate_func__"
)


_ARRAY_HOOKS = ("__array_ufunc__", "__array_function__", "__array_interface__", "__array__")

# These methods of NumPy's Generator write to `out` without checking its type, so each of their
# names leads to an obstacle.
_TAKING_OUT = _words("random standard_normal standard_exponential standard_gamma")
_GENERATOR = Sight(Way.HARMLESS, (dict.fromkeys(_TAKING_OUT, id),))


def _is_generator(thing: Any) -> bool:
    """Whether it is NumPy's Generator, or makes one."""
    module = str(getattr(thing, "__module__", ""))
    return module.startswith("numpy.random") and thing.__name__ in ("Generator", "default_rng")


def _is_trusted(trust: Trust, module: object, name: str) -> bool:
    return module in trust.modules and trust.names(name)


def _is_python_class(cls: type) -> bool:
    heap_type, immutable = 1 << 9, 1 << 8
    return cls.__flags__ & (heap_type | immutable) == heap_type and "__module__" in vars(cls)


def _members(trust: Trust, cls: type, way: Way, also: tuple[str, ...]) -> Sight:
    spaces = [
        vars(base)
        for base in cls.__mro__
        if _is_python_class(base) and base.__module__ not in trust.modules
    ]
    implied = {
        name
        for space in spaces
        for name, member in space.items()
        if name.startswith("__") and callable(member) and name not in _NEVER_IMPLIED
    }
    return Sight(way, (*spaces, {"__class__": cls}), attributes=(*implied, *also))


def _of_instances(trust: Trust, cls: type) -> Sight:
    name = f"{cls.__module__}.{cls.__qualname__}"
    if cls is types.FunctionType:
        return Sight(Way.FUNCTION)
    if issubclass(cls, type | types.ModuleType) or cls.__name__ in _ROUTINES:
        return Sight(Way.BY_IDENTITY)
    if vars(cls).get("_stands_for_wrapped"):
        return Sight(Way.WRAPPER)
    if issubclass(cls, Op) or name in _HARMLESS_TYPES:
        return _HARMLESS
    if trust is FOR_ARRAYS and (name in _HARMLESS_ON_ARRAYS or "._index_tricks" in name):
        return _HARMLESS
    if trust is FOR_ARRAYS and _is_generator(cls):
        return _GENERATOR
    compiled = [base for base in cls.__mro__ if not _is_python_class(base)]
    if compiled[0] not in (object, types.SimpleNamespace, *trust.containers):
        return _OBSTACLE
    if any(hook in vars(base) for base in cls.__mro__ for hook in _ARRAY_HOOKS):
        return _OBSTACLE
    return _members(trust, cls, Way.RECORD if cls.__dictoffset__ else Way.CONTAINER, ())


def _of_object(trust: Trust, thing: Any) -> Sight:
    if isinstance(thing, types.ModuleType):
        space = vars(thing)
        lazy = frozenset(dir(thing)) - space.keys() if "__getattr__" in space else ()
        return Sight(Way.HARMLESS, (space,), lazy)
    is_class = isinstance(thing, type)
    module = getattr(thing, "__module__", None) or getattr(
        getattr(thing, "__objclass__", None), "__module__", None
    )
    if trust is FOR_ARRAYS and str(module).partition(".")[0] == "numpy":
        owner, _, name = thing.__qualname__.rpartition(".")
        if owner == "ndarray" or (owner == "Generator" and name in _TAKING_OUT):
            return _OBSTACLE  # such a method insists on a true array
        if name == "ndarray":
            return Sight(Way.HARMLESS, (vars(thing),))
        if _is_generator(thing):
            return _GENERATOR
        module = "numpy.random" if str(module).startswith("numpy.random") else module
    if _is_trusted(trust, module, thing.__name__) or (is_class and _is_scalar_type(thing)):
        return _HARMLESS
    if is_class and _of_instances(trust, thing).way in (Way.RECORD, Way.CONTAINER):
        return _members(trust, thing, Way.HARMLESS, ("__init__", "__new__"))
    return _OBSTACLE


def _is_scalar_type(cls: type) -> bool:
    return not _is_python_class(cls) and any(base.__name__ == "generic" for base in cls.__mro__)


def with_inner_code(code: types.CodeType) -> Iterator[types.CodeType]:
    yield code
    for constant in code.co_consts:
        if isinstance(constant, types.CodeType):
            yield from with_inner_code(constant)


def _of_code(trust: Trust, code: types.CodeType, module: str) -> Sight:
    if module in trust.modules:
        return _HARMLESS if trust.names(code.co_name) else _OBSTACLE
    names: dict[str, set[str]] = {"attributes": set(), "globals": set(), "imports": set()}
    for part in with_inner_code(code):
        instructions = list(dis.get_instructions(part))
        if not trust.allows(part, instructions):
            return _OBSTACLE
        for i in instructions:
            if i.opname == "IMPORT_NAME":
                names["imports"] |= {i.argval, i.argval.partition(".")[0]}
            elif i.opname.startswith("LOAD_") and ("GLOBAL" in i.opname or "NAME" in i.opname):
                names["globals"].add(i.argval)
            elif i.opcode in dis.hasname and "GLOBAL" not in i.opname:
                names["attributes"] |= {i.argval, *["__setattr__"] * (i.opname == "STORE_ATTR")}
    attributes, globals_, imports = map(tuple, names.values())
    return Sight(Way.FUNCTION, (), (), attributes, globals_, imports)


def sights_for(trust: Trust) -> Sights:
    def cached(judge: Callable[..., Sight]) -> Callable[..., Sight]:
        return functools.lru_cache(maxsize=1024)(functools.partial(judge, trust))

    return Sights(cached(_of_instances), cached(_of_object), cached(_of_code))
