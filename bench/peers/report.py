"""The results as text, Markdown and JSON."""

import json
from dataclasses import asdict

from .data import storable
from .records import Table, bullets, markdown, mean, paragraph, pivot, split
from .results import Cases, Results, Score

LEGEND = (
    "All contenders share the same arrays and take turns in random order; a time is the best of its"
    " samples. PyTorch and NumPy have the time of the same call on two elements taken off."
    " Each entry is ns per element, with the largest error on these inputs in ULPs in brackets. A"
    " ratio is a peer's time over elemtune's, so above 1 elemtune is ahead. An op's rivals are all"
    " peers, but for f32 and f64 those that promise 1 ULP (MKL HA, SLEEF, PyTorch, NumPy's f64),"
    " and in arithmetic all but MKL LA. The fastest counts."
)


def _entry(score: Score | None) -> str:
    if score is None:
        return "-"
    if score.ulp is None:
        return f"{score.ns:.3f}"
    return f"{score.ns:.3f} ({score.ulp:{'.2f' if score.ulp < 100 else '.1e'}})"


def _times(results: Results, dtype: str) -> Table:
    rows = [row for row in results.rows if row.dtype == dtype]
    names = [name for name in results.notes if any(name in row.scores for row in rows)]
    table = [["op", "ratio", *names]]
    for row in rows:
        entries = (_entry(row.scores.get(name)) for name in names)
        table.append([row.op, f"{ratio:.2f}x" if (ratio := row.ratio()) else "-", *entries])
    return table


def _tables(results: Results | Cases) -> dict[str, Table]:
    if isinstance(results, Cases):
        labels = ["isa", "case"]
        tables = {
            title: pivot(records, ["op"], ["case"], lambda cell: f"{mean(cell):.2f}x")
            for title, records in split(results.records(), "dtype", "isa").items()
        }
    else:
        labels = ["dtype", "group", "against"]
        tables = {dtype: _times(results, dtype) for dtype in split(results.times(), "dtype")}
    tables["Summary"] = [[*labels, "count", "geometric mean", "worst"]] + [
        [
            *(s[k] for k in labels),
            str(s["of"]),
            f"{s['ratio']:.2f}x",
            f"{s['worst']:.2f}x {s['at']}",
        ]
        for s in results.summaries()
    ]
    return tables


def _padded(table: Table) -> str:
    widths = [max(map(len, column)) for column in zip(*table, strict=True)]
    return "\n".join("  ".join(map(str.ljust, row, widths)).rstrip() for row in table)


def render(results: Results | Cases, style: str) -> str:
    if style == "json":
        document = asdict(results) | {"summary": results.summaries()}
        if isinstance(results, Results):
            document["rows"] = [asdict(row) | {"ratio": row.ratio()} for row in results.rows]
        return json.dumps(storable(document), indent=1)
    blocks = [paragraph(results.method)]
    if isinstance(results, Results):
        blocks += [bullets(results.notes), paragraph(LEGEND)]
    for title, table in _tables(results).items():
        blocks += (
            [f"{title}\n{_padded(table)}"] if style == "text" else [f"### {title}", markdown(table)]
        )
    return "\n\n".join(blocks)
