import functools

import pytest

from pytest_questwalk import languages
from pytest_questwalk.languages.base import Frame


@pytest.fixture
def js(run):
    return functools.partial(run, "js")


def test_names_are_shared_and_may_be_declared_again(js):
    assert js("import {\n  sep as s\n} from 'node:path'\nconst n = await 1\nlet m = 1") == ("", 0, True, (), False, "")
    assert js("const n = 2, fs = require('fs')\nm += n\nconsole.log(s, m)") == ("/ 3\n", 0, False, (), False, "")
    assert js("const a = 1\nconst a = 2\nexport function f() { return a + n }\nn = 5").status == 0
    assert js("export default f()\nconsole.log(f(), typeof import.meta.url)").output == "7 string\n"


def test_a_crash_names_the_pages_lines_and_loses_nothing(js):
    js("const old = 1\nfunction boom() {\n  null.x\n}")
    crashed = js("import * as path\n  from 'path'\nconst kept = 2\nboom()\nconst old = 3", line=20)
    assert crashed.status == 1
    assert languages.by_label("js").frames(crashed.output) == [Frame("", 12), Frame("", 23)]
    assert js("console.log(old, kept)").output == "1 2\n"


def test_a_cell_ends_as_a_script_does(js):
    assert js("setTimeout(() => console.log('late'), 20)").output == "late\n"
    assert js("Promise.reject(new Error('no'))").status == 1
    assert js("const n = 1\nsetInterval(() => {}, 9)\nprocess.exit(3)\nconsole.log('never')")[:2] == ("", 3)
    assert js("require('http').createServer().listen(8100, () => { throw 1 })").status == 1
    assert js("console.log(n, process.argv.slice(2))") == ("1 []\n", 0, False, (), False, "")


def test_values_are_shown_only_where_promised(js):
    code = "1;\n'a'.repeat(2); // => 'aa'\nconst list = [1]\n// => [ 1 ]\nnull.x // throws\n4"
    assert js(code, shown=frozenset({11, 13, 14})).output.splitlines() == [
        "'aa'",
        "[ 1 ]",
        "TypeError: Cannot read properties of null (reading 'x')",
    ]
    assert js("list.length", echo=True).output == "1\n"


def test_modules_resolve_from_the_shells_folder(machine, js):
    assert "Cannot find package 'pkg'" in js("import 'pkg'").output
    machine.write("app/node_modules/pkg/package.json", b'{"type": "module", "exports": {"import": "./a.js"}}')
    machine.write("app/node_modules/pkg/a.js", b"export default 'd'; export const e = 'e'")
    machine.write("app/own.mjs", b"export const n = 1")
    machine.run("cd app; export THEIRS=b")
    code = "import d, { e } from 'pkg'\nconsole.log(d, e, (await import('./own.mjs')).n, process.env.THEIRS)"
    assert js(code).output == "d e 1 b\n"
    machine.write("own.mjs", b"export const n = 2")
    assert js(code).output == "d e 2 b\n"
    assert "does not provide an export named 'gone'" in js("import { gone } from 'pkg'").output


def test_a_cell_reads_the_terminal(js):
    code = """import { createInterface } from 'node:readline/promises'
const lines = createInterface({ input: process.stdin, output: process.stdout })
console.log('Hi ' + await lines.question('Name? '))
lines.close()"""
    assert js(code, answers=["Ada"]).output.endswith("Hi Ada\n")


def test_typescript_shares_names_with_javascript(run):
    code = """import { sep, ParsedPath, type X } from 'node:path'
import type { Y } from 'nowhere'
export interface P { n: number }
export type Q = ParsedPath
const p: P = { n: 1 } satisfies P"""
    assert run("ts", code)[:2] == ("", 0)
    assert run("js", "console.log(p.n, sep)").output == "1 /\n"


@pytest.mark.parametrize("code", ["{ a: 1, b: 2 }", "name: 'x'", "return 1", "<A />", "f(...)", "this.x = 1", "// no"])
def test_a_slice_is_not_tried(code):
    assert not languages.by_label("js").can_try(code)


def test_every_example_with_node_test_really_runs(js):
    code = "import test from 'node:test'\ntest('one', () => {{ {} }})"
    assert [js(code.format(body)).status for body in ("", "throw 1")] == [0, 1]


def test_a_line_that_starts_with_a_bracket_is_an_example_of_its_own(js):
    assert js("Number('1') // 1\n[2].length // 1", shown=frozenset({10, 11})).output == "1\n1\n"


def test_a_child_that_waits_for_ever_holds_up_neither_its_cell_nor_the_next(js):
    assert js("const n = 1\nprocess.on('SIGALRM', () => {})\nrequire('child_process').spawn('sort')").status is None
    assert js("console.log(n)") == ("1\n", 0, False, (), False, "")


def test_a_crashed_cells_child_does_not_take_the_next_command(machine, js):
    code = """const cat = require('child_process').spawn('cat', { stdio: ['inherit', 'pipe'] })
cat.on('spawn', () => setTimeout(() => { throw 1 }, 30))"""
    js(code)
    assert machine.run("echo next", 3).output == "next\n"
