import pytest

from pytest_questwalk import languages
from pytest_questwalk.languages.base import Frame
from tests.support import needs


def test_ruby_shares_names_and_names_the_pages_lines(machine, run):
    needs.program("ruby")
    machine.write("own.rb", b"OWN = 5")
    assert run("ruby", "require_relative 'own'\nn = OWN\ndef half(n)\n  n / 0\nend") == ("", 0, True, (), False, "")
    crashed = run("ruby", "half(n)", line=20)
    assert crashed.status == 1
    assert languages.by_label("ruby").frames(crashed.output)[-2:] == [Frame("", 13), Frame("", 20)]
    assert run("ruby", "half(1) # raises\nn + 1 # => 6", shown=frozenset({11})).output.split("\n")[1] == "6"
    assert run("ruby", "exit 3").status == 3
    assert run("ruby", "n", session=True).output == "=> 5\n"


def test_sql_keeps_settings_and_transactions(machine, run):
    needs.program("sqlite3")
    for entry in ("create table a(x);", ".mode csv", "begin;", "insert into a values (1);", "rollback;"):
        assert run("sql", entry, opener="sqlite3 t.db")[:2] == ("", 0)
    assert run("sql", "select count(*), 2 from a", opener="sqlite3 t.db").output.strip() == "0,2"
    failed = run("sql", "select 1;\ninsert into b values (5);", opener="sqlite3 t.db")
    assert (failed.status, languages.by_label("sql").frames(failed.output)) == (1, [Frame("", 11)])
    assert run("sql", ".quit", opener="sqlite3 t.db").status == 0
    assert machine.run("sqlite3 t.db .tables").output.strip() == "a"


def test_only_sql_of_no_named_database_may_be_another_dialect(run):
    needs.program("sqlite3")
    assert "another database" in run("sql", "select now() - interval '1 day';").output
    assert "another database" not in run("sql", "select now();", opener="sqlite3").output


@pytest.mark.parametrize(
    ("label", "program"),
    [
        ("c", "#include <stdio.h>\nint main(void) {\n\n  puts(WORD);\n}"),
        ("go", 'package main\nimport "fmt"\nfunc main() {\n  fmt.Println(WORD)\n}'),
        ("rust", '# use std::fmt;\nfn main() {\n\n  println!("{}", WORD);\n}'),
    ],
)
def test_a_whole_program_is_built_and_run(machine, run, label, program):
    language = languages.by_label(label)
    if machine.run(f"command -v {language.tool}").exit_code:
        pytest.skip(f"{language.tool} is not in the sandbox")
    assert run(label, program.replace("WORD", '"hi"'))[:2] == ("hi\n", 0)
    assert language.frames(run(label, program).output)[0] == Frame("", 13)
