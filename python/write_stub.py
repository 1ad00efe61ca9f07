"""Writes the built-in ops' signatures for type checkers, from the ops' own descriptions.

write_stub.py FOLDER-OF-THE-NATIVE-MODULE STUB
"""

import importlib
import os
import sys
from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from elemtune._calls.descriptions import Description

HEAD = """\
# Written by the build, from the ops' descriptions.
from typing import Any, Protocol, TypeVar

from elemtune._ops.op import Tier

class _Shaped(Protocol):
    @property
    def ndim(self) -> int: ...

_Array = TypeVar("_Array", bound=_Shaped)

"""


def _inputs(op: "Description") -> list[str]:
    if len(op.bool_inputs) == 1:
        return ["x: _Array"]
    return [
        f"{name}: {'_Shaped | bool' if is_bool else '_Array | complex'}"
        for name, is_bool in zip("abc", op.bool_inputs, strict=False)
    ]


def signature(op: "Description") -> str:
    if not op.bool_inputs:
        return "(out: _Array, value: complex, /) -> _Array"
    results = ["Any" if is_bool or op.changes_dtype else "_Array" for is_bool in op.bool_outputs]
    outs = [f"{'_Shaped' if result == 'Any' else result} | None" for result in results]
    out, result = f"tuple[{', '.join(outs)}] | None", f"tuple[{', '.join(results)}]"
    if len(results) == 1:
        out, result = f"{outs[0]} | tuple[{outs[0]}]", results[0]
    dtype = ["dtype: object = None"] if op.changes_dtype else []
    params = [f"{name}: float | None = {default!r}" for name, default in op.params]
    arguments = [*_inputs(op), "/", *dtype, f"out: {out} = None", "*", *params]
    return f"({', '.join(arguments)}, tier: Tier = 'accurate') -> {result}"


def main(native_folder: str, stub: str) -> None:
    for name in [name for name in os.environ if name.startswith("ELEMTUNE_")]:
        del os.environ[name]  # the builder's plugins and tables are no part of the package
    sys.path.insert(1, native_folder)
    sys.modules["elemtune._native"] = importlib.import_module("_native")
    from elemtune._ops.op import by_name

    ops = by_name.items()
    lines = [f"def {name}{signature(op.description)}: ...\n" for name, op in ops]
    Path(stub).write_text(HEAD + "".join(lines), encoding="utf-8")


if __name__ == "__main__":
    main(*sys.argv[1:])
