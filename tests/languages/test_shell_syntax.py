import subprocess

from hypothesis import given
from hypothesis import strategies as st

from pytest_questwalk.languages.shell_syntax import split

WORDS = [
    "a",
    "'b ; c'",
    '"d $(e "f") #"',
    "g\\ h",
    "$((1 << 2))",
    "${i:-'}'}",
    "`j`",
    "'k\nl'",
    "\\\n m",
    "done",
    "<(n)",
]
SIMPLE = st.lists(st.sampled_from(WORDS), max_size=3).map(lambda words: " ".join(["echo", *words]))
SHAPES = [
    "if true; then\n{}\nfi",
    "for x in 1 2\ndo\n{}\ndone",
    "while false; do\n# it's a comment\n{}\ndone",
    "f() {{\n{}\n}}",
    "(\n{}\n)",
    "case x in\n(a|b) {}\n;;\n*) ;;\nesac",
    "true &&\n{}",
    "y=$(\n{}\n)",
    "{{ cat <<'END'\nit's )\nEND\n{}\n}}",
    "[[ a < b && ( x ) ]] || {}",
    "z=(1\n2) && {}",
]
STATEMENTS = st.recursive(SIMPLE, lambda inner: st.builds(str.format, st.sampled_from(SHAPES), inner), max_leaves=4)


def bash_accepts(text):
    return subprocess.run(["bash", "-n"], input=text, text=True, capture_output=True).stderr == ""


@given(st.lists(STATEMENTS, min_size=1, max_size=4))
def test_statements_end_where_bash_ends_them(statements):
    assert bash_accepts("\n".join(statements))
    found = split("\n\n# between\n".join(statements) + "\n")[0]
    assert [(each.text, each.complete) for each in found] == [(text, True) for text in statements]


@given(STATEMENTS)
def test_a_statement_without_its_last_line_is_unfinished(statement):
    cut = statement.rpartition("\n")[0] + "\n"
    if not cut.endswith("\\\n"):
        assert all(each.complete for each in split(cut)[0]) == bash_accepts(cut)
