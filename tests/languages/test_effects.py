import pytest

from pytest_questwalk import languages


def spelt(things):
    return " ".join(sorted(thing.name if thing.kind == "name" else f"{thing.kind}:{thing.name}" for thing in things))


@pytest.mark.parametrize(
    ("label", "code", "needs", "gives"),
    [
        ("python", "import os.path as p\nn = len(items)", "items module:os", "n p"),
        ("python", "n = n + 1\nm += 1", "m n", "m n"),
        ("python", "def f(a):\n    b = a + later + other\nlater = 1", "other", "f later"),
        ("python", "[x for x in rows if x > least]", "least rows", ""),
        ("python", "class A(Base):\n    n = 1\n    m = n", "Base", "A"),
        ("python", "rows.append(1)\nstock['a'] = 1\nprint(text.upper())", "rows stock text", "rows stock"),
        ("python", "@app.route('/')\ndef f(): pass", "app", "app f"),
        ("python", "from a.b import *", "module:a", "*"),
        ("python", "open('a')\nopen('b', 'w')\nopen('b')", "file:a", "file:b"),
        ("python", "os.environ['KEY']", "os variable:KEY", ""),
        ("js", "import a, { b as c } from '@s/p/x'\nconst { d, e: [f] } = g", "g module:@s/p", "a c d f"),
        ("js", "function f(a, { b }) { return a + b + c }", "c", "f"),
        ("js", "app.use(x)\nconsole.log(y.z())", "app x y", "app"),
        ("js", "const u = require('./u')\nfs.writeFileSync('a', '')", "file:./u fs", "file:a fs u"),
        ("ts", "const a: Shape<T> = make()", "make", "a"),
        ("ruby", "class A < B; end\nn = rows.map { |row| row.size }", "B rows", "A n row"),
        (
            "sql",
            "create table if not exists a (x); insert into b select * from c",
            "table:b table:c",
            "table:a table:b",
        ),
        ("sql", "with q as (select 'from x') select * from q join r", "table:r", ""),
    ],
)
def test_what_code_needs_and_gives(label, code, needs, gives):
    effects = languages.by_label(label).effects(code)
    assert (spelt(effects.needs), spelt(effects.gives)) == (needs, gives)


@pytest.mark.parametrize(
    ("label", "name", "packages", "is_bound"),
    [
        ("python", "os", [], True),
        ("python", "Path", ["json"], True),
        ("python", "dumps", ["json"], True),
        ("python", "decoder", ["json"], False),
        ("python", "MIMEText", ["email"], True),
        ("js", "fs", [], True),
        ("js", "join", ["path"], True),
        ("js", "glue", ["path"], False),
    ],
)
def test_an_import_that_is_taken_for_granted_binds_the_name_or_fails(run, label, name, packages, is_bound):
    status = run(label, languages.by_label(label).import_of(name, packages)).status
    assert (status == 0) == is_bound


def test_imports_are_listed_by_name():
    python, js = languages.by_label("python"), languages.by_label("js")
    assert python.imports("from a import b, c as d\nn = 1") == {"b": "from a import b", "d": "from a import c as d"}
    assert js.imports("const a = require('a');\nconst b = require('b')()") == {"a": "const a = require('a');"}
