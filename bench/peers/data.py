"""The file of every measured figure that the manual shows."""

import json
from pathlib import Path
from typing import NotRequired, TypedDict, cast

from .records import Record

ROOT = Path(__file__).parents[2]
DATA = ROOT / "docs/measurements.json"
TAKEN_LOOPS = ROOT / "python/elemtune/_numpy/faster_loops.txt"


class Figure(TypedDict):
    release: NotRequired[str]
    method: str  # and the machine
    records: list[Record]
    peers: NotRequired[dict[str, str]]
    times: NotRequired[list[Record]]  # from which the records' ratios come


def load() -> dict[str, Figure]:
    return cast(dict[str, Figure], json.loads(DATA.read_text(encoding="utf-8")))


def _lines(value: object, indent: str = "\n") -> str:
    """JSON with a record on each line, for grep and diff."""
    inner = indent + " "
    if isinstance(value, dict):
        fields = (f"{inner}{json.dumps(k)}: {_lines(v, inner)}" for k, v in value.items())
        return f"{{{','.join(fields)}{indent}}}"
    if isinstance(value, list):
        return f"[{','.join(inner + json.dumps(record) for record in value)}{indent}]"
    return json.dumps(value)


def storable(value: object) -> object:
    """With four digits, and with text for an infinite error, which JSON has no number for."""
    text = json.dumps(value)
    return json.loads(text, parse_float=lambda x: float(f"{float(x):.4g}"), parse_constant=str)


def store(name: str, figure: Figure) -> None:
    replace_file(DATA, _lines({**load(), name: storable(figure)}) + "\n")


def replace_file(path: Path, text: str) -> None:
    draft = path.with_name(f".{path.name}.new")
    draft.write_text(text, encoding="utf-8")
    draft.replace(path)
