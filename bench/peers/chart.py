"""An SVG dot plot: a line for each group of ops, and a dot for each op's ratio."""

import math
from html import escape

from .records import Record, is_behind, summary

WIDTH, LEFT, RIGHT, TOP, LINE = 860, 70, 600, 62, 24
AHEAD, BEHIND, INK, GRID = "#1f6fb2", "#d1410c", "#24292f", "#d8dee4"
TICKS = [step * 10.0**power for power in range(-3, 4) for step in (1, 2, 5)]


def _text(x: float, y: float, text: str, anchor: str = "start", style: str = "") -> str:
    return f'<text x="{x:.0f}" y="{y + 4:.0f}" text-anchor="{anchor}"{style}>{escape(text)}</text>'


def _line(x1: float, y1: float, x2: float, y2: float, colour: str, width: float = 1) -> str:
    return f'<path d="M{x1:.1f} {y1}L{x2:.1f} {y2}" stroke="{colour}" stroke-width="{width}"/>'


class _Axis:
    def __init__(self, ratios: list[float]) -> None:
        self._low, self._high = min(0.5, *ratios) / 1.15, max(2, *ratios) * 1.15
        self.ticks = [tick for tick in TICKS if self._low < tick < self._high]

    def x(self, ratio: float) -> float:
        return LEFT + (RIGHT - LEFT) * math.log(ratio / self._low, self._high / self._low)


def _colour(ratio: float) -> str:
    return BEHIND if is_behind(ratio) else AHEAD


def _row(label: str, records: list[Record], axis: _Axis, y: int) -> list[str]:
    mean, worst, at = (summary(records)[key] for key in ("ratio", "worst", "at"))
    return [
        _text(LEFT - 12, y, label, "end"),
        *(
            f'<circle cx="{axis.x(ratio):.1f}" cy="{y}" r="5" fill="{_colour(ratio)}"'
            f' fill-opacity=".6"><title>{escape(op)} {ratio:.2f}x</title></circle>'
            for op, ratio in ((record["op"], record["ratio"]) for record in records)
        ),
        _line(axis.x(mean), y - 9, axis.x(mean), y + 9, INK, 2.5),
        _text(RIGHT + 56, y, f"{mean:.2f}x", "end", f' fill="{_colour(mean)}"'),
        _text(RIGHT + 72, y, f"{worst:.2f}x {at}", style=f' fill="{_colour(worst)}"'),
    ]


def chart(groups: dict[str, dict[str, list[Record]]]) -> str:
    """`groups` has a title for each group, and within it a label for each line."""
    axis = _Axis([r["ratio"] for g in groups.values() for line in g.values() for r in line])
    bold, y = ' font-weight="bold"', TOP
    grid, marks = [], []
    for title, lines in groups.items():
        marks.append(_text(16, y, title.capitalize(), style=bold))
        top, bottom = y + LINE // 2, y + LINE // 2 + LINE * len(lines)
        grid += [
            _line(axis.x(t), top, axis.x(t), bottom, INK if t == 1 else GRID) for t in axis.ticks
        ]
        for label, records in lines.items():
            y += LINE
            marks += _row(label, records, axis, y)
        y += LINE + 8
    heading = "Fastest peer's time over elemtune's. Left of 1x, in red, elemtune is slower."
    return "\n".join(
        [
            f'<svg xmlns="http://www.w3.org/2000/svg" width="{WIDTH}" height="{y + 8}"'
            f' viewBox="0 0 {WIDTH} {y + 8}" font-family="sans-serif" font-size="13" fill="{INK}">',
            '<rect width="100%" height="100%" fill="#fff"/>',
            _text(16, 18, heading, style=bold),
            _text(16, 36, "A dot is an op or a formula, and a bar the geometric mean."),
            _text(RIGHT + 56, TOP, "mean", "end"),
            _text(RIGHT + 72, TOP, "worst"),
            *grid,
            *marks,
            *(_text(axis.x(tick), y - 8, f"{tick:g}x", "middle") for tick in axis.ticks),
            "</svg>\n",
        ]
    )
