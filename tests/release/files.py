"""Opens a release's stored files for files.sh, given its folder, the ISAs built and the command."""

import json
import os
import subprocess
import sys
import unittest
from pathlib import Path
from typing import Any

ELEMTUNE = sys.argv.pop()
ISAS = sys.argv.pop().split(",")
RELEASE = Path(sys.argv.pop())
FILES = RELEASE / "files"


def load(path: Path | str) -> Any:
    return json.loads(Path(path).read_text())


def elemtune(*arguments: object, table: str = "none") -> subprocess.CompletedProcess[str]:
    command = [ELEMTUNE, *map(str, arguments)]
    environment = os.environ | {"ELEMTUNE_TABLE": table}
    done = subprocess.run(command, env=environment, capture_output=True, text=True, check=False)
    assert done.returncode == 0, done
    return done


def is_built(variant: str) -> bool:
    return variant.partition("-")[0] in ISAS


VARIANTS = json.loads(elemtune("list", "--json").stdout)["variants"]
CELLS = {(v["op"], v["dtype"]) for v in VARIANTS}
RUN_HERE = {(v["op"], v["dtype"], v["variant"]) for v in VARIANTS if v["runs_here"]}
RUN_HERE |= {(op, dtype, "default") for op, dtype in CELLS}


class StoredFiles(unittest.TestCase):
    def test_every_variant_keeps_its_name(self) -> None:
        cells = map(str.split, (RELEASE / "variants.txt").read_text().splitlines())
        released = {(op, dtype, name) for op, dtype, *names in cells for name in names}
        self.assertGreater(len(released), 1000)
        today = {(v["op"], v["dtype"], v["variant"]) for v in VARIANTS}
        lost = [(op, dtype, name) for op, dtype, name in released - today if is_built(name)]
        self.assertEqual(sorted(lost)[:20], [])

    def test_an_entry_chooses_what_it_names_on_a_machine_of_its_class(self) -> None:
        for name in "shipped-table.json", "table.json":
            table = load(FILES / name) | {"fingerprint": load("ours.json")["fingerprint"]}
            Path(name).write_text(json.dumps(table))
            for entry in table["entries"]:
                op, dtype, tier = entry["op"], entry["dtype"], entry.get("tier", "accurate")
                if any((op, dtype, band[1]) not in RUN_HERE for band in entry["bands"]):
                    continue
                start, variant = entry["bands"][-1][:2]
                call = op, dtype, max(start, 1), "--tier", tier, "--json"
                found = json.loads(elemtune("explain", *call, table=name).stdout)
                self.assertEqual(found["source"], "table", entry)
                self.assertIn(variant, ("default", found["variant"]), entry)

    def test_merge_loses_nothing(self) -> None:
        for name in "shipped-table", "table":
            self.assertEqual(elemtune("merge", FILES / f"{name}.json", "--output", name).stderr, "")
            (merged,) = Path(name).glob("*.json")
            self.assertEqual(load(merged), load(FILES / f"{name}.json"))
        measured = load(merged.with_suffix(".measurements"))
        self.assertEqual(measured, load(FILES / "table.measurements"))

    def test_the_report_charts_every_entry(self) -> None:
        report = elemtune("report", FILES / "table.json")
        self.assertEqual(report.stderr, "")
        cards = report.stdout.split("<section")[1:]
        self.assertEqual(len(cards), len(load(FILES / "table.json")["entries"]))
        for card in cards:
            self.assertIn("<polyline", card)

    def test_compare_reads_every_result(self) -> None:
        results = FILES / "results.json"
        printed = elemtune("compare", results, results).stdout
        for row in load(results)["benchmarks"]:
            self.assertIn(row["run_name"], printed)

    def test_tune_takes_every_cell_of_the_workload(self) -> None:
        workload = FILES / "workload.jsonl"
        records = map(json.loads, workload.read_text().splitlines())
        called = {(row["op"], row["dtype"]) for record in records for row in record["calls"]}
        done = elemtune("tune", "--workload", workload, "--memory", 1, "--output", "tuned.json")
        tuned = {(entry["op"], entry["dtype"]) for entry in load("tuned.json")["entries"]}
        self.assertEqual(tuned, called & CELLS)
        for op, dtype in called - CELLS:
            self.assertIn(f"{op} on {dtype}", done.stderr)


unittest.main()
