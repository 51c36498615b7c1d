import functools

import pytest

from pytest_questwalk import languages
from pytest_questwalk.languages.base import Frame

PYTHON = languages.by_label("python")


@pytest.fixture
def python(run):
    return functools.partial(run, "python")


def test_names_outlive_a_crash_and_nothing_runs_twice(python):
    assert python("print('once')\ndef half(n):\n    return n / 0") == ("once\n", 0, True, (), False, "")
    crashed = python("kept = 1\nhalf(4)", line=20)
    assert crashed.status == 1
    assert PYTHON.frames(crashed.output) == [Frame("", 12), Frame("", 21)]
    assert "driver" not in crashed.output
    assert python("print(kept)") == ("1\n", 0, False, (), False, "")


def test_a_session_echoes_and_awaits(python):
    python("import asyncio", session=True)
    assert python("await asyncio.sleep(0, 'done')", session=True).output == "'done'\n"
    assert python("for n in (1, 2):\n    _ * n", session=True).output == "'done'\n'donedone'\n"
    assert python("asyncio.run(asyncio.sleep(0, 3))", session=True).output == "3\n"


def test_values_are_shown_only_where_promised(python):
    assert python("1\n2  # => 2\nx = 3\n# => 3\n4", shown=frozenset({11, 13})).output == "2\n3\n"
    assert python("%matplotlib inline\n1\n2", echo=True).output == "2\n"


def test_a_statement_said_to_raise_does_not_end_the_cell(python):
    assert python("int('x')  # raises ValueError\nprint('on')")[:2] == (
        "ValueError: invalid literal for int() with base 10: 'x'\non\n",
        0,
    )
    assert python("int('x')  # never raises").status == 1
    assert python("nit('x')  # raises ValueError").status == 1


def test_a_cell_is_the_main_program(python):
    code = """
import pickle, sys
from multiprocessing import Pool
def double(n): return 2 * n
if __name__ == "__main__":
    with Pool(1) as pool:
        print(sys.argv[1:], pool.map(double, [1]), input("Name? "))
    sys.exit(0)"""
    finished = python(code, answers=["Ada"])
    assert (finished.output.splitlines()[-1], finished.status) == ("[] [2] Ada", 0)
    assert python("sys.exit(3)").status == 3
    assert python("print(double(2))").output == "4\n"


def test_cells_follow_the_shell(machine, python):
    python("import os\nos.environ['MINE'] = 'a'")
    machine.run("set -eux; mkdir sub; cd sub; export THEIRS=b; echo 'n = 1' > own.py; python3 -m venv --without-pip v")
    machine.run("echo 'n = 7' > $(echo v/lib/*/site-packages)/installed.py; . v/bin/activate")
    code = "import own, installed\nprint(os.environ['MINE'], os.environ['THEIRS'], own.n, installed.n)"
    assert python(code).output == "a b 1 7\n"
    machine.run("echo 'n = 22' > own.py")
    assert python(code).output == "a b 22 7\n"


def test_the_openers_script_runs_first(machine, python):
    machine.write("console.py", b"shelf = ['fig']")
    assert python("shelf", session=True, opener="python3 -i console.py").output == "['fig']\n"


def test_a_cell_alone_neither_sees_nor_changes_names(python):
    python("n = 1")
    assert python("print('n' in dir())\nn = 2", alone=True).output == "False\n"
    assert python("print(n)").output == "1\n"


def test_a_lost_interpreter_is_told(python):
    python("import os")
    assert python("os._exit(4)").status == 4
    assert python("1").anew


def test_a_cell_ends_with_its_threads_and_sets_up_logging_afresh(python):
    code = """
import logging, threading, time
logging.basicConfig(format="{} %(message)s")
threading.Thread(target=lambda: (time.sleep(0.02), logging.warning("late"))).start()"""
    assert [python(code.format(word)).output for word in "ab"] == ["a late\n", "b late\n"]
