"""Looks at the files that formats.sh made, in its folder. The argument is the elemtune command."""

import copy
import json
import subprocess
import sys
import unittest
from html.parser import HTMLParser
from pathlib import Path

import jsonschema

HERE = Path(__file__).parent
TABLES = HERE.parent.parent / "tables"
ELEMTUNE = sys.argv.pop()


def load(path):
    return json.loads(Path(path).read_text())


def loads_in_elemtune(table):
    Path("case.json").write_text(json.dumps(table))
    run = subprocess.run([ELEMTUNE, "report", "case.json"], capture_output=True, check=False)
    return {0: True, 2: False}[run.returncode]


class Schema(unittest.TestCase):
    def setUp(self):
        schema = load(TABLES / "table.schema.json")
        jsonschema.Draft202012Validator.check_schema(schema)
        self.validator = jsonschema.Draft202012Validator(schema)

    def test_tables_meet_it(self):
        shipped = set(TABLES.glob("*.json")) - {TABLES / "table.schema.json"}
        for path in ["t.json", HERE / "samples/table-v1.json", *shipped]:
            self.validator.validate(load(path))
            self.assertTrue(loads_in_elemtune(load(path)), path)

    def test_it_describes_every_key_that_is_written(self):
        table, schema = load("t.json"), self.validator.schema
        self.assertLessEqual(set(table), set(schema["properties"]))
        for entry in table["entries"]:
            self.assertLessEqual(set(entry), set(schema["$defs"]["entry"]["properties"]))

    def test_the_runtime_agrees_with_it(self):
        cases = [
            (True, "bands", [[0, "a"], [9, "b", 2], {"from": 10, "variant": "c", "new": []}]),
            (True, "bands", [[n, "a", 1024, "b", -5] for n in range(8)]),
            (True, "unknown", 1.5),
            (False, "bands", [[n, "a"] for n in range(9)]),
            (False, "bands", []),
            (False, "bands", [[0]]),
            (False, "bands", [[1, "a"]]),
            (False, "bands", [[0, "a"], [0, "b"]]),
            (False, "bands", [[0, "a"], [2.5, "b"]]),
            (False, "bands", [[0, "a", 0]]),
            (False, "bands", [{"from": 0, "variant": "a", "threads": 1025}]),
            (False, "bands", [{"from": 0}]),
            (False, "bands", ["a"]),
            (False, "op", 7),
            (False, "version", 2),
            (False, "format", "other"),
            (False, "fingerprint", {"arch": "x86_64"}),
        ]
        for valid, key, value in cases:
            table = copy.deepcopy(load("t.json"))
            (table if key in table else table["entries"][0])[key] = value
            with self.subTest(key=key, value=value):
                self.assertEqual(self.validator.is_valid(table), valid)
                self.assertEqual(loads_in_elemtune(table), valid)


class Results(unittest.TestCase):
    def test_bench_writes_samples_and_their_aggregates(self):
        results = load("results.json")
        self.assertEqual(results["context"]["version"], 1)
        name = "first/f32/scalar-quick/64"
        times = {row["name"]: row["real_time"] for row in results["benchmarks"]}
        samples = [row for row in results["benchmarks"] if row["name"] == name]
        self.assertEqual([row["repetition_index"] for row in samples], [0, 1, 2])
        self.assertEqual(times[name + "_median"], sorted(row["real_time"] for row in samples)[1])
        for row in samples:
            self.assertAlmostEqual(row["bytes_per_second"] * row["real_time"] / 512e9, 1, places=4)

    def test_tune_keeps_the_timings_of_variants_and_of_a_copy(self):
        names = {row["name"] for row in load("t.measurements")["benchmarks"]}
        self.assertIn("first/f32/scalar-quick/1", names)
        self.assertIn(f"conj/f32/memcpy/{2**20 // 8}", names)


class Page(HTMLParser):
    def __init__(self, path):
        super().__init__()
        self.tags, self.text = [], []
        self.feed(Path(path).read_text())

    def handle_starttag(self, tag, attrs):
        self.tags.append((tag, dict(attrs)))

    def handle_data(self, data):
        self.text.append(data.strip())

    def find(self, wanted):
        return [attrs for tag, attrs in self.tags if tag == wanted]


class Report(unittest.TestCase):
    def test_it_shows_a_plugin_like_the_rest(self):
        page, entries = Page("page.html"), load("t.json")["entries"]
        bands = sum(len(entry["bands"]) for entry in entries)
        self.assertGreaterEqual(len(page.find("rect")), bands)  # a default may stand for several
        self.assertEqual(page.text.count("memcpy"), len(entries))
        self.assertLessEqual({"first f32", "exp2 f32", "scalar-slow"}, set(page.text))

    def test_it_leads_with_the_gain_and_names_the_default(self):
        table, measured = load(HERE / "samples/table-v1.json"), load("hostile.measurements")
        table["entries"][1]["bands"] = [[0, "default"], [50, "default", 2]]
        measured["cells"][0] |= {"gain": 1.44, "best_gain": 3}
        measured["cells"].append(
            {"label": "tan/c128/cpu/accurate", "variants": [], "untuned": [[0, "a"], [99, "b"]]}
        )
        Path("gain.json").write_text(json.dumps(table))
        Path("gain.measurements").write_text(json.dumps(measured))
        subprocess.run([ELEMTUNE, "report", "gain.json", "--output", "gain.html"], check=True)
        text = [
            part.replace("\N{MULTIPLICATION SIGN}", "x") for part in Page("gain.html").text if part
        ]
        self.assertRegex(text[3], r"^Tuning gained 1\.20x .* up to 3\.00x on exp2 f32\..* 1 of 2 ")
        self.assertEqual(text[-6:], ["a", "0", "a x2", "50", "b x2", "99"])

    def test_it_draws_what_was_measured(self):
        page = Page("sample.html")
        self.assertIn("elemtune on AMD EPYC", page.text)
        self.assertIn("0.250", page.text)  # 8 bytes at 32 GB/s
        self.assertIn("0.87", page.text)
        curve = next(line for line in page.find("polyline") if line["class"] == "c1")
        # From 1 to 2^20 elements on 364 units, and from 0 to 40 GB/s on 160.
        self.assertEqual(curve["points"].split(), ["0.0,152.0", "200.2,32.0", "364.0,96.0"])

    def test_it_is_self_contained_and_keeps_names_as_text(self):
        page = Page("hostile.html")
        self.assertIn("<script>'&", page.text)
        self.assertEqual([tag for tag, _ in page.tags], [t for t, _ in Page("sample.html").tags])
        anchors = {"#" + attrs["id"] for attrs in page.find("section")}
        for tag, attrs in page.tags:
            self.assertNotIn(tag, ("script", "img", "link"))
            self.assertIn(attrs.get("href", "#e0"), anchors)


unittest.main()
