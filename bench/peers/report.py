"""The results as text, Markdown and JSON."""

import json
import textwrap
from dataclasses import asdict

from .results import Results, Score, rivals, summarise

LEGEND = (
    "Each entry is ns per element, with the largest error in ULPs in brackets. A ratio is a peer's"
    " time over elemtune's, so above 1 elemtune is ahead. The ratio column takes the fastest peer;"
    " for f32 and f64, the fastest that promises 1 ULP (MKL HA, SLEEF, PyTorch, NumPy's f64)."
)

Table = list[list[str]]  # the first row is the heading


def _entry(score: Score | None) -> str:
    if score is None:
        return "-"
    if score.ulp is None:
        return f"{score.ns:.3f}"
    return f"{score.ns:.3f} ({score.ulp:{'.2f' if score.ulp < 100 else '.1e'}})"


def cell_table(results: Results, dtype: str, peers: tuple[str, ...] | None = None) -> Table:
    rows = results.of(dtype)
    names = [name for name in results.notes if any(name in row.scores for row in rows)]
    table = [["op", "ratio", *names]]
    for row in rows:
        ratio = row.ratio(peers or rivals(dtype))
        entries = (_entry(row.scores.get(name)) for name in names)
        table.append([row.op, f"{ratio:.2f}x" if ratio else "-", *entries])
    return table


def _tables(results: Results) -> dict[str, Table]:
    tables = {dtype: cell_table(results, dtype) for dtype in results.dtypes()}
    tables["Summary"] = [["dtype", "ops", "against", "geometric mean", "worst"]] + [
        [
            s.dtype,
            f"{len(s.standing.ratios)} {s.group}",
            s.against,
            f"{s.standing.mean:.2f}x",
            f"{s.standing.ratios[s.standing.worst]:.2f}x {s.standing.worst}",
        ]
        for s in summarise(results)
    ]
    return tables


def _padded(table: Table) -> Table:
    widths = [max(map(len, column)) for column in zip(*table, strict=True)]
    return [[text.ljust(width) for text, width in zip(row, widths, strict=True)] for row in table]


def preamble(results: Results) -> list[str]:
    notes = (f"- {name}: {note}" for name, note in results.notes.items())
    return [
        textwrap.fill(results.method, 100),
        "\n".join(textwrap.fill(note, 100, subsequent_indent="  ") for note in notes),
        textwrap.fill(LEGEND, 100),
    ]


def as_text(results: Results) -> str:
    blocks = preamble(results)
    for title, table in _tables(results).items():
        blocks.append("\n".join([title, *("  ".join(row).rstrip() for row in _padded(table))]))
    return "\n\n".join(blocks)


def markdown_table(table: Table) -> str:
    rows = [table[0], ["---"] * len(table[0]), *table[1:]]
    return "\n".join(f"| {' | '.join(row)} |" for row in rows)


def as_markdown(results: Results) -> str:
    blocks = preamble(results)
    for title, table in _tables(results).items():
        blocks += [f"### {title}", markdown_table(table)]
    return "\n\n".join(blocks)


def as_json(results: Results) -> str:
    document = asdict(results) | {"summary": [asdict(s) for s in summarise(results)]}
    for row, entry in zip(results.rows, document["rows"], strict=True):
        entry["ratio"] = row.ratio(rivals(row.dtype))
        for score in entry["scores"].values():
            if score["ulp"] == float("inf"):  # which JSON has no number for
                score["ulp"] = "inf"
    return json.dumps(document, indent=1, allow_nan=False)


RENDERERS = {"text": as_text, "markdown": as_markdown, "json": as_json}
