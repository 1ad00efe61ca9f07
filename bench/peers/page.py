"""Measures the figures of docs/performance.md, and writes them between the page's markers."""

import re
import sys
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

from .chart import chart
from .launch import launch
from .options import Options, Size, UsageError
from .report import Table, cell_table, markdown_table, preamble
from .results import ALL_PEERS, CHEAP, RELAXED, TRANSCENDENTAL, USUAL, Results, Standing, rivals

REALS = ("f32", "f64")
TRIG = ("cos", "sin", "tan")
SHORT_SIZES = (1, 2, 3, 4, 8, 16)
LONG_SIZE = Size(512, in_mib=True)

BLOCK = re.compile(r"(<!-- measured: ([a-z0-9-]+) -->\n).*?(<!-- end -->)", re.DOTALL)

Standings = dict[str, Standing]  # by the label of a line


def _standings(
    results: Results, ops: tuple[str, ...], peers: tuple[str, ...] | None = None
) -> Standings:
    return {
        dtype: standing
        for dtype in results.dtypes()
        if (standing := results.standing(dtype, ops, peers or rivals(dtype)))
    }


def _ratio(ratio: float | None) -> str:
    if ratio is None:
        return "-"
    return f"**{ratio:.2f}x**" if round(ratio, 2) < 1 else f"{ratio:.2f}x"


def _summary(standings: Standings, heading: str = "dtype") -> str:
    table = [[heading, "Geometric mean", "Worst op", "Ops behind"]]
    for label, s in standings.items():
        behind = sum(round(ratio, 2) < 1 for ratio in s.ratios.values())
        worst = f"{_ratio(s.ratios[s.worst])} `{s.worst}`"
        table.append([label, _ratio(s.mean), worst, f"{behind} of {len(s.ratios)}"])
    return markdown_table(table) if standings else "No such peer was installed."


def _costs(standings: Standings) -> str:
    """Against the usual, the inverse of a ratio reads better."""
    table = [["dtype", "Geometric mean", "Worst op"]]
    for dtype, s in standings.items():
        table.append([dtype, f"{1 / s.mean:.2f}x", f"{1 / s.ratios[s.worst]:.2f}x `{s.worst}`"])
    return markdown_table(table)


def _matrix(standings: Standings, show: Callable[[float | None], str]) -> str:
    ops = sorted({op for s in standings.values() for op in s.ratios})
    table: Table = [["op", *standings]]
    table += [[f"`{op}`", *(show(s.ratios.get(op)) for s in standings.values())] for op in ops]
    return markdown_table(table)


def _details(results: Results, peers: tuple[str, ...] | None = None) -> str:
    return "\n\n".join(
        f"<details><summary>{dtype}</summary>\n\n"
        f"{markdown_table(cell_table(results, dtype, peers))}\n\n</details>"
        for dtype in results.dtypes()
    )


def _avx2(base: Options, main: Results) -> str:
    held = replace(base, op=TRANSCENDENTAL, dtype=REALS, peer=("mkl-ha",), avx2=True)
    results = launch(held) if main.isa == "avx512" else main
    note = "\n\nThis CPU has no AVX-512, so these come from the main run." * (main.isa == "avx2")
    standings = _standings(results, TRANSCENDENTAL, ("MKL HA",))
    return _summary({dtype: s for dtype, s in standings.items() if dtype in REALS}) + note


def _long_arrays(base: Options) -> str:
    long = replace(base, peer=("memcpy",), size=LONG_SIZE, no_table=True)
    results = launch(replace(long, op=CHEAP))
    results.rows.extend(launch(replace(long, op=("exp2",), dtype=("f32",))).rows)
    standings = _standings(results, (*CHEAP, "exp2"), ("memcpy",))
    return _matrix(standings, lambda share: f"{share:.0%}" if share else "-")


def _short_arrays(base: Options) -> str:
    short = replace(base, op=TRANSCENDENTAL, dtype=("f32",), peer=("libm",))
    runs = {str(n): launch(replace(short, size=Size(n))) for n in SHORT_SIZES}
    standings = {n: _standings(run, TRANSCENDENTAL, ("libm",))["f32"] for n, run in runs.items()}
    return _summary(standings, "Elements")


def _against_usual(options: Options) -> str:
    return _costs(_standings(launch(replace(options, peer=(USUAL,))), options.op, (USUAL,)))


def update_page(page: Path, base: Options) -> None:
    """The page and its chart change only once everything has been measured."""
    if not BLOCK.search(page.read_text(encoding="utf-8")):
        raise UsageError(f"{page} has no '<!-- measured: NAME -->' block, as performance.md has")
    main = launch(base)
    maths = replace(base, op=TRANSCENDENTAL)
    fast = launch(replace(maths, dtype=REALS, tier="fast", peer=("mkl-la", "libmvec", "numpy")))
    accurate_lines = _standings(main, TRANSCENDENTAL)
    fast_lines = _standings(fast, TRANSCENDENTAL, RELAXED)
    cheap_lines = _standings(main, CHEAP, ALL_PEERS)
    blocks: dict[str, Callable[[], str]] = {
        "setup": lambda: "\n\n".join(preamble(main)[:2]),
        "transcendental": lambda: _summary(accurate_lines),
        "ops": lambda: _matrix(_standings(main, tuple(row.op for row in main.rows)), _ratio),
        "avx2": lambda: _avx2(base, main),
        "fast": lambda: _summary(fast_lines),
        "cheap": lambda: _summary(cheap_lines),
        "long-arrays": lambda: _long_arrays(base),
        "short-arrays": lambda: _short_arrays(base),
        "large-angles": lambda: _against_usual(
            replace(base, op=TRIG, dtype=REALS, range=(-1e6, 1e6))
        ),
        "nan": lambda: _against_usual(replace(maths, nan=0.01)),
        "reproducible": lambda: _against_usual(replace(maths, tier="reproducible")),
        "times": lambda: _details(main),
        "fast-times": lambda: _details(fast, RELAXED),
    }
    measured = {}
    for name, measure in blocks.items():
        print(f"figures: {name}", file=sys.stderr)
        measured[name] = measure()

    def fill(block: re.Match[str]) -> str:
        name = block[2]
        return f"{block[1]}\n{measured[name]}\n\n{block[3]}" if name in measured else block[0]

    groups = {
        "Transcendental ops": accurate_lines,
        "Transcendental ops, fast tier": fast_lines,
        "Cheap ops": cheap_lines,
    }
    _replace_file(page.with_suffix(".svg"), chart(groups))
    _replace_file(page, BLOCK.sub(fill, page.read_text(encoding="utf-8")))


def _replace_file(path: Path, text: str) -> None:
    draft = path.with_name(f".{path.name}.new")
    draft.write_text(text, encoding="utf-8")
    draft.replace(path)
