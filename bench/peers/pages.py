"""Writes the stored figures into the README and the manual. It measures nothing.

    <!-- figure: calls means,method rows=op,dtype columns=case isa=avx* -->
    <!-- end -->

Such a block names a figure and some of VIEWS. `rows` and `columns` name labels of the figure's
records, and any other setting keeps the records whose label matches one of its patterns.
"""

import re
import shlex
from collections.abc import Callable
from dataclasses import dataclass
from fnmatch import fnmatch

from .chart import chart
from .data import DATA, ROOT, Figure, load, replace_file
from .options import UsageError
from .records import Record, bullets, is_behind, markdown, mean, paragraph, pivot, split, summary

BLOCK = re.compile(r"(<!-- figure: (.*?) -->)(\n?).*?<!-- end -->", re.DOTALL)


@dataclass(frozen=True)
class Block:
    name: str
    figure: Figure
    records: list[Record]
    rows: list[str]
    columns: list[str]

    def table(self, show: Callable[[list[Record]], str]) -> str:
        return markdown(pivot(self.records, self.rows, self.columns, show))


def _ratio(ratio: float) -> str:
    text = f"{ratio:.{2 if ratio < 1.2 else 1 if ratio < 9.95 else 0}f}x"
    return f"**{text}**" if is_behind(ratio) else text


def _mean(records: list[Record]) -> str:
    return _ratio(mean(records))


def _mean_and_worst(records: list[Record]) -> str:
    found = summary(records)
    return f"{_ratio(found['ratio'])} ({_ratio(found['worst'])} `{found['at']}`)"


def _with_total(block: Block) -> str:
    total = ["*Geometric mean*", *map(_mean, split(block.records, *block.columns).values())]
    return markdown([*pivot(block.records, block.rows, block.columns, _mean), total])


def _losses(block: Block) -> str:
    table = [["", "Ops behind", "By over 10%"]]
    for name, records in split(block.records, *block.rows).items():
        far = sorted((r["ratio"], r["op"]) for r in records if r["ratio"] < 0.9)
        named = ", ".join(f"`{op}` {ratio:.2f}x" for ratio, op in far)
        table.append([name, "{behind} of {of}".format(**summary(records)), named or "-"])
    return markdown(table)


def _errors(block: Block) -> str:
    def largest(records: list[Record]) -> str:
        return "{ulp} `{op}`".format(**max(records, key=lambda record: record["ulp"]))

    inexact = [r | {"bound": f"{r['bound']:g} ULP"} for r in block.records if r["ulp"] > 0.5]
    table = pivot(inexact, ["bound"], ["dtype"], largest)
    return markdown([table[0], *sorted(table[1:])])


def _list(block: Block) -> str:
    rows = [[str(record[column]) for column in block.columns] for record in block.records]
    return markdown([[column.capitalize() for column in block.columns], *rows])


def _chart(block: Block) -> str:
    groups = split(block.records, *block.rows).items()
    picture = chart({title: split(records, *block.columns) for title, records in groups})
    replace_file(DATA.with_name(f"{block.name}.svg"), picture)
    return f"![Each ratio to the fastest peer]({block.name}.svg)"


VIEWS: dict[str, Callable[[Block], str]] = {
    "mean": lambda block: _mean(block.records),
    "quote": lambda block: block.records[0]["gain"],
    "means": lambda block: block.table(_mean),
    "means-and-total": _with_total,
    "means-and-worst": lambda block: block.table(_mean_and_worst),
    "losses": _losses,
    "errors": _errors,
    "list": _list,
    "chart": _chart,
    "peers": lambda block: bullets(block.figure["peers"]),
    "method": lambda block: paragraph("Release {release}. {method}".format(**block.figure)),
}


def _fill(marker: str, figures: dict[str, Figure]) -> str:
    name, views, *words = shlex.split(marker)
    settings = {key: values.split(",") for key, values in (word.split("=") for word in words)}
    rows, columns = settings.pop("rows", []), settings.pop("columns", [])
    records = figures[name]["records"]
    for label, patterns in settings.items():
        records = [r for r in records if any(fnmatch(r[label], p) for p in patterns)]
    if not records:
        raise ValueError("no record has those values")
    block = Block(name, figures[name], records, rows, columns)
    return "\n\n".join(VIEWS[view](block) for view in views.split(","))


def write_pages() -> None:
    figures = load()

    def fill(block: re.Match[str]) -> str:
        try:
            return f"{block[1]}{block[3] * 2}{_fill(block[2], figures)}{block[3] * 2}<!-- end -->"
        except (KeyError, ValueError) as error:
            raise UsageError(f"{DATA.name} cannot fill '{block[2]}': {error!r}") from None

    for page in (ROOT / "README.md", *DATA.parent.glob("*.md")):
        replace_file(page, BLOCK.sub(fill, page.read_text(encoding="utf-8")))
