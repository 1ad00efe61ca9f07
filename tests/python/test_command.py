"""The command that comes with the package, from the shell and through elemtune.tune()."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from processes import ROOT

import elemtune

QUICK = "op='sin', dtype=['f32'], tier='accurate', memory=1, budget=2, fresh=True, plugin=None"
SCRIPT = Path(sys.executable).with_name("elemtune")


@pytest.mark.parametrize("output", [None, "chosen.json", "chosen/"])
def test_the_table_is_written_and_used_at_once(tmp_path, output):
    code = f"import elemtune; elemtune.tune({QUICK}, output={output!r})\n"
    code += "print(elemtune.explain('sin', 'f32', 9).table)"
    done = subprocess.run(
        [sys.executable, "-c", code],
        cwd=tmp_path,
        env=os.environ | {"XDG_DATA_HOME": str(tmp_path), "ELEMTUNE_TABLE": "", "PATH": ""},
        capture_output=True,
        text=True,
    )
    assert "[1/1] sin f32" in done.stderr
    table = tmp_path / done.stdout.strip()
    assert table.is_relative_to(tmp_path / (output or "elemtune/tables"))
    assert [entry["op"] for entry in json.loads(table.read_text())["entries"]] == ["sin"]


def test_the_commands_refusal_is_raised():
    with pytest.raises(RuntimeError, match=r"status 2: .*sine"):
        elemtune.tune(op="sine")
    with pytest.raises(RuntimeError, match=r"status 2: .*--hang-before"):
        elemtune.tune(hang_before=1)


def test_a_package_without_the_command_says_so(monkeypatch, tmp_path):
    monkeypatch.setattr("elemtune._tune._COMMAND", tmp_path / "elemtune")
    with pytest.raises(FileNotFoundError, match="ELEMTUNE_BUILD_COMMAND"):
        elemtune.tune()


def test_the_script_is_the_command_itself(tmp_path):
    strict = os.environ | {"ELEMTUNE_STRICT": "1", "ELEMTUNE_TABLE": str(tmp_path / "missing")}
    assert subprocess.check_output([SCRIPT, "--version"], env=strict).startswith(b"elemtune ")
    done = subprocess.run([SCRIPT, "explain", "a b", "f32", "1"], capture_output=True, text=True)
    assert done.returncode == 2 and "'a b'" in done.stderr


def test_the_script_ignores_no_signal_that_its_caller_did_not(tmp_path):
    shutil.copy(ROOT / "python/_elemtune_command.py", tmp_path)
    command = tmp_path / "elemtune/bin/elemtune"
    command.parent.mkdir(parents=True)
    command.symlink_to(shutil.which("grep"))
    ours, plain = (
        subprocess.check_output([way, "SigIgn", "/proc/self/status"], env={"PYTHONPATH": tmp_path})
        for way in (SCRIPT, command)
    )
    assert ours == plain


def test_the_prefix_holds_an_installation():
    prefix = subprocess.check_output([sys.executable, "-m", "elemtune", "--prefix"], text=True)
    for name in [
        "include/elemtune.h",
        "lib/libelemtune.so",
        "lib/cmake/elemtune",
        "share/elemtune",
    ]:
        assert Path(prefix.strip(), name).exists()
