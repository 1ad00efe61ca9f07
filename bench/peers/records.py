"""Measurements as flat records, and the means, tables and text that are made of them."""

import textwrap
from collections.abc import Callable, Sequence
from statistics import geometric_mean
from typing import Any

Record = dict[str, Any]  # labels such as "op" and "dtype", and as a rule a "ratio"
Table = list[list[str]]  # the first row is the heading


def split(records: list[Record], *labels: str) -> dict[str, list[Record]]:
    """By the values of those labels, in the order in which they first appear."""
    parts: dict[str, list[Record]] = {}
    for record in records:
        parts.setdefault(", ".join(str(record[label]) for label in labels), []).append(record)
    return parts


def mean(records: list[Record]) -> float:
    return geometric_mean(record["ratio"] for record in records)


def is_behind(ratio: float) -> bool:
    return round(ratio, 2) < 1


def summary(records: list[Record]) -> Record:
    """The labels that all share, the mean ratio, and the worst with the labels that tell it apart.
    A summary is its own summary."""
    worst = min(records, key=lambda record: record["ratio"])
    shared = {k: v for k, v in worst.items() if all(record.get(k) == v for record in records)}
    return {
        "ratio": mean(records),
        "worst": worst["ratio"],
        "at": " ".join(str(worst[k]) for k in worst if k == "op" or k not in (*shared, "ratio")),
        "behind": sum(is_behind(record["ratio"]) for record in records),
        "of": len(records),
    } | shared


def summaries(records: list[Record], *labels: str) -> list[Record]:
    return [summary(part) for part in split(records, *labels).values()]


def pivot(
    records: list[Record],
    rows: Sequence[str],
    columns: Sequence[str],
    show: Callable[[list[Record]], str],
) -> Table:
    """A cell shows the records that have its row's and its column's labels."""
    headings = list(split(records, *columns))
    table = [["", *headings]]
    for name, row in split(records, *rows).items():
        cells = split(row, *columns)
        table.append([name, *(show(cells[h]) if h in cells else "-" for h in headings)])
    return table


def paragraph(text: str, indent: str = "") -> str:
    return textwrap.fill(text, 100, subsequent_indent=indent, break_on_hyphens=False)


def bullets(notes: dict[str, str]) -> str:
    return "\n".join(paragraph(f"- {name}: {note}", "  ") for name, note in notes.items())


def markdown(table: Table) -> str:
    rows = [table[0], ["---"] * len(table[0]), *table[1:]]
    return "\n".join(f"| {' | '.join(row)} |" for row in rows)
