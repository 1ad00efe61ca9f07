"""A program cannot tell `python -m elemtune` from `python`: each is run under both."""

import os
import shutil
import subprocess
import zipfile

import numpy as np
import pytest
from environments import python_with
from loops import needs_loops

import elemtune

pytestmark = needs_loops


@pytest.fixture(scope="module")
def python(tmp_path_factory):
    return python_with(tmp_path_factory.mktemp("venv"), elemtune, np)


@pytest.fixture
def compare(python, tmp_path):
    """Gives the exit status, the output and the files that are left, having seen them agree."""
    folder = tmp_path / "work"

    def run(command, files, text, environment):
        shutil.rmtree(folder, ignore_errors=True)
        (folder / "sub").mkdir(parents=True)
        for name, content in files.items():
            (folder / name).write_text(content)
        if "sub/__main__.py" in files:
            with zipfile.ZipFile(folder / "app.pyz", "w") as archive:
                archive.write(folder / "sub/__main__.py", "__main__.py")
        kept = {name: value for name, value in os.environ.items() if name.startswith("ELEMTUNE_")}
        done = subprocess.run(
            [python, *command],
            cwd=folder,
            env=kept | environment,
            input=text,
            capture_output=True,
            text=True,
            timeout=120,
        )
        written = {path.name: path.read_bytes() for path in folder.glob("*.out")}
        return done.returncode, done.stdout, done.stderr, written

    def both(arguments, files, options=(), text="", **environment):
        plain = run([*options, *arguments], files, text, environment)
        assert run([*options, "-m", "elemtune", *arguments], files, text, environment) == plain
        return plain

    return both


SELF_PORTRAIT = """\
import sys
modules = sorted(sys.modules)
import os, signal, traceback, warnings
print({k: v for k, v in globals().items() if k in ("__name__", "__file__", "__package__")})
print(list(globals()), type(__loader__), __spec__ and __spec__.name, type(__builtins__))
print(sys.argv, sys.orig_argv, sys.path, sys.flags, sys._xoptions, sys.warnoptions, sys.executable)
print(dict(os.environ), os.listdir("/proc/self/fd"), sys.stdout.write_through)
print([frame.name for frame in traceback.extract_stack()])
print(warnings.filters, warnings.filterwarnings.__name__, "numpy" in modules)
print([signal.getsignal(number) for number in range(1, 32)])
ours = ("elemtune", "warnings", "_py_warnings", "_contextvars", "encodings.ascii")
print([name for name in modules if not name.startswith(ours)])
"""
EVERYWHERE = dict.fromkeys(["main.py", "sub/main.py", "sub/__main__.py"], SELF_PORTRAIT)
PROGRAMS = [
    ["main.py"],
    ["./sub/../sub/main.py"],
    ["--", "main.py"],
    ["sub"],
    ["app.pyz"],
    ["-m", "main"],
    ["-msub"],
    ["-c", SELF_PORTRAIT],
    ["-"],
]
OPTIONS = ["-O", "-u -B", "-I", "-E", "-P", "-s", "-bb", "-X dev -X utf8", "-W error -Wonce", "-i"]


@pytest.mark.parametrize("program", PROGRAMS, ids=lambda words: words[0])
def test_each_way_to_name_a_program(compare, program):
    arguments = [*program, "--list", "-m", "elemtune", "a b", "", "\udcff"]
    status, output, _, _ = compare(arguments, EVERYWHERE, text=SELF_PORTRAIT)
    assert status == 0 and "'a b'" in output


@pytest.mark.parametrize("options", OPTIONS)
def test_the_interpreters_options(compare, options):
    assert "sys.flags" in compare(["main.py"], EVERYWHERE, options.split())[1]


@pytest.mark.parametrize(
    "environment",
    [
        {"PYTHONPATH": ""},
        {"PYTHONPATH": "sub::/nowhere"},
        {"PYTHONWARNINGS": "error"},
        {"LC_ALL": "C.UTF-8"},
    ],
    ids=str,
)
def test_the_environment(compare, environment):
    assert "sys.flags" in compare(["main.py"], EVERYWHERE, **environment)[1]


ENDINGS = {
    "a file left open": "def f(): pass\nlog = open('a.out', 'w')\nlog.write('kept')",
    "a checkpoint at exit": """
import atexit, pickle
class State: pass
atexit.register(lambda: open("a.out", "wb").write(pickle.dumps(State())))""",
    "a thread that outlives the script": """
import pickle, threading
class State: pass
def save():
    threading.main_thread().join()
    open("a.out", "wb").write(pickle.dumps(State()))
threading.Thread(target=save).start()""",
    "jobs left in a pool": """
from concurrent.futures import ProcessPoolExecutor
def job(i): open(f"{i}.out", "w").write("done")
if __name__ == "__main__":
    pool = ProcessPoolExecutor(1)
    for i in range(9): pool.submit(job, i)""",
    "an exception": "log = open('a.out', 'w'); log.write('kept')\ndef f(): 1 / 0\nf()",
    "a message": "log = open('a.out', 'w'); log.write('kept'); raise SystemExit('why')",
    "an interrupt": "import os; f = open('a.out', 'w'); f.write('kept'); os.kill(os.getpid(), 2)",
    "a signal": "import os; open('a.out', 'w').write('kept'); os.kill(os.getpid(), 15)",
    "its input": "import sys; open('a.out', 'w').write(sys.stdin.read()); sys.exit(7)",
}


@pytest.mark.parametrize("ending", ENDINGS)
def test_nothing_is_lost_at_the_end(compare, ending):
    *_, written = compare(["main.py"], {"main.py": ENDINGS[ending]}, text="typed")
    assert written and all(written.values())


@pytest.mark.parametrize("program", [["missing.py"], ["-m", "missing"], ["sub"], ["-c", "1 +"]])
def test_a_program_that_cannot_start(compare, program):
    assert compare(program, {})[0] in (1, 2)


def test_files_that_are_named_like_pythons_own(compare):
    names = ["signal", "select", "typing", "random", "subprocess", "workers", "accelerate"]
    files = {f"{name}.py": f"print('my {name}')" for name in names}
    output = compare(["main.py"], files | {"main.py": f"import {', '.join(names)}"})[1]
    assert output.count("my ") == len(names)


WITNESS = """\
import numpy as np
z = np.linspace(1, 2j, 999)
result = np.tan(z)
import elemtune
print(np.array_equal(result, elemtune.tan(z)), end=" ")
elemtune.restore()
print(np.array_equal(result, np.tan(z)))
"""


@pytest.mark.parametrize("start", ["-m elemtune", "-Imelemtune", "-Em elemtune", "-S -m elemtune"])
def test_the_program_is_accelerated_until_it_says_otherwise(python, start):
    site = os.path.dirname(os.path.dirname(np.__file__))
    environment = os.environ | {"PYTHONPATH": f"{os.environ.get('PYTHONPATH', site)}:{site}"}
    command = [python, *start.split(), "-c", WITNESS]
    done = subprocess.run(command, env=environment, capture_output=True, text=True)
    assert (done.stdout, done.stderr) == ("True False\n", "")


@pytest.mark.parametrize("custom", ["import warnings", "import numpy", "pass"])
def test_a_sitecustomize_of_the_users(compare, python, tmp_path, custom):
    (tmp_path / "sitecustomize.py").write_text(f"{custom}\nimport sys; sys._xoptions['mine'] = 1")
    assert "'mine'" in compare(["-c", SELF_PORTRAIT], {}, PYTHONPATH=str(tmp_path))[1]
    command = [python, "-m", "elemtune", "-c", WITNESS]
    environment = os.environ | {"PYTHONPATH": str(tmp_path)}
    assert subprocess.check_output(command, env=environment, text=True) == "True False\n"


@pytest.mark.parametrize("arguments", [[], ["-m"], ["-c"], ["--quick", "a.py"], ["-u", "a.py"]])
def test_bad_usage_is_explained(python, arguments):
    done = subprocess.run([python, "-m", "elemtune", *arguments], capture_output=True, text=True)
    assert done.returncode == 2 and "Usage" in done.stderr
