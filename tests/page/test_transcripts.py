import pytest
from hypothesis import given
from hypothesis import strategies as st

from pytest_questwalk.page.plan import plan_page
from tests.page.plans import fence

PROMPTS = [
    "$ ",
    "% ",
    "> ",
    "❯ ",
    "host:~$ ",
    "(venv)$ ",
    "(venv) $ ",
    "bash-5.2$ ",
    "bash-5.2# ",
    "~/app (main) $ ",
    "[me@box app]$ ",
    "me@box ~ % ",
    "root@4f2a:/srv# ",
    "(base) me@box:~/My Docs$ ",
    "➜  app git:(main) ✗ ",
    "➜  ~ ",
    "# ",
]


def typed(label, text):
    (step,) = plan_page(fence(label, text), "page.md").steps
    return [(command.text, command.promise and command.promise.text) for command in step.commands]


@given(st.sampled_from(PROMPTS), st.lists(st.sampled_from(["ls -l", "echo '$ 5'", "git log | wc"]), min_size=1))
def test_a_prompt_is_known_by_its_shape(prompt, commands):
    text = "\n".join(f"{prompt}{command}\nout" for command in commands)
    assert typed("console", text) == [(command, "out") for command in commands]


@pytest.mark.parametrize(
    ("label", "text", "wanted"),
    [
        ("python", "$ ls\na", [("ls", "a")]),
        ("console", "$ ls\n% done\n> more\n  $ shown", [("ls", "% done\n> more\n  $ shown")]),
        ("console", "$ cat -A a\nline$", [("cat -A a", "line$")]),
        ("console", "$ . v/bin/activate\n(v) $ ls", [(". v/bin/activate", None), ("ls", None)]),
        ("console", "$ echo a \\\n> b\na b", [("echo a \\\nb", "a b")]),
        ("console", "$ for a in b; do\n$ ls\n$ done", [("for a in b; do\nls\ndone", None)]),
        ("console", "$ cat > a <<E\n$ b\nE", [("cat > a <<E\n$ b\nE", None)]),
        ("console", "$ echo 'a\n$ ls", [("echo 'a", None), ("ls", None)]),
        ("console", "// First\n$ ls\na\n\n// Next\n$ pwd", [("ls", "a"), ("pwd", None)]),
        ("console", "$ cat a\n# title\n$ ls", [("cat a", "# title"), ("ls", None)]),
        ("console", '$ ls\n<font color="red"><b>a</b></font> &lt;b&gt;', [("ls", "a <b>")]),
        ("console", "$ cat a\n<b>a</b>", [("cat a", "<b>a</b>")]),
        ("console", "$ ask\n# Name: $ Ada\n---> 100%", [("ask", "Name: Ada\n...")]),
        ("console", "$ ping a\npong\n^C\n1 sent", [("ping a", "pong")]),
        ("bash", "cd a\n$ ls\nb", [("cd a", None), ("ls", "b")]),
        ("bash", "# make a folder\nmkdir a", [("mkdir a", None)]),
        ("console", "# make a folder\nmkdir a", [("mkdir a", None)]),
        ("bash", "grep a$ b", [("grep a$ b", None)]),
        ("bash", "~/bin/tool # why", [("~/bin/tool", None)]),
        (
            "pycon",
            ">>> def f():\n...     pass\n...\n>>> f\n<BLANKLINE>\nx",
            [("def f():\n    pass", None), ("f", "\nx")],
        ),
        ("pycon", ">>> if a:\n>>>     b\n>>> else:\n>>>     c", [("if a:\n    b\nelse:\n    c", None)]),
        ("pycon", ">>> f(\n    1\n)\n2\n\n# next\n>>> 3", [("f(\n    1\n)", "2"), ("3", None)]),
        ("pycon", ">>> for a in b:\n...     print(a)\n  1", [("for a in b:\n    print(a)", "  1")]),
        ("python", "import os\n\n>>> os.sep\n'/'", [("import os", None), ("os.sep", "'/'")]),
        ("python", "In [1]: 1 + 1\nOut[1]: 2", [("1 + 1", "2")]),
        (
            "js",
            "> const f =\n  () => 1\nundefined\n> [1]\n  .map(f)\n=> [1]",
            [("const f =\n  () => 1", None), ("[1]\n  .map(f)", "[1]")],
        ),
        ("pycon", ">>> import os\n\nprint(os.sep)\n/", [("import os", None)]),
        ("pycon", ">>> f()\n... and so on", [("f()", "... and so on")]),
        ("console", "$ cat a\nb\n# of $0\n$ ls", [("cat a", "b"), ("ls", None)]),
        ("console", "$ ls\na\n\n##### add your solution here\nb", [("ls", "a")]),
        ("ruby", "irb(main):001* def f\nirb(main):002*   1\nirb(main):003> end\n=> :f", [("def f\n  1\nend", ":f")]),
        ("console", ">> 1\n=> 1", [("1", "1")]),
        ("ruby", "irb(main):001> 1 + 1\n=> 2", [("1 + 1", "2")]),
        ("sql", "sqlite> select\n   ...> 1;\n1", [("select\n1;", "1")]),
        (
            "pycon",
            ">>> f()  # doctest: +IGNORE_EXCEPTION_DETAIL\nTraceback (most recent call last):\na.Error: why",
            [("f()  # doctest: +IGNORE_EXCEPTION_DETAIL", "Traceback (most recent call last):\nError: ...")],
        ),
    ],
)
def test_what_is_typed_and_what_is_shown(label, text, wanted):
    assert typed(label, text) == wanted


def test_marks_on_single_commands():
    page = fence("console", "# sleep 9\n^C") + fence("pycon", ">>> a  # doctest: +SKIP\n>>> exit()\n>>> b")
    root, session = plan_page(page, "page.md").steps
    assert (root.commands[0].as_root, root.commands[0].endless) == (True, True)
    assert [command.rule for command in session.commands] == ["skipped-by-author", "leaves-the-prompt", ""]


@pytest.mark.parametrize(
    ("label", "text", "wanted"),
    [
        ("python", "print(1)  # => 1\nx = 2\nprint(x)  # 2", ("1\n\n2", "firm", set())),
        ("python", "print(a)\n#> b=1 c=2", ("b=1 c=2", "firm", set())),
        ("python", "print(a)\n# Output:\n# one\n# two", ("\none\ntwo", "firm", set())),
        ("python", "print(a)\n#> 1\n# and now\nf()", ("1", "firm", set())),
        ("python", "print(a)  # I am 5 years old.", ("I am 5 years old.", "likely", set())),
        ("python", "1 + 1  # => 2", ("2", "firm", {2})),
        ("python", "print(a)  # prints the name", ("the name", "likely", set())),
        ("js", "console.log('a'); // 'a'", ("a", "firm", set())),
        ("js", "f(\n  1,\n)\n//=> [1, 2]", ("[1, 2]", "firm", {5})),
        ("bash", 'echo ${a::2} #=> "Jo" (a slice)', ("Jo", "firm", set())),
        ("python", "limit = 5  # 300", None),
        ("python", "print(a)  # (1)", None),
        ("python", "print('a # => b')", None),
        ("python", "def f():\n    print(1)  # => 1", None),
        ("js", "f() // [!code ++]", None),
        ("ts", "f() // => { a: number }", None),
        ("bash", "ls # 2", None),
    ],
)
def test_output_promised_in_a_comment(label, text, wanted):
    (command,) = plan_page(fence(label, text), "page.md").steps[0].commands
    assert (command.promise and (command.promise.text, command.promise.strength, command.shown)) == wanted
