"""An example of every planning rule, and of every way in which a rule's wording can be put."""

import re
import sys

import pytest

from pytest_questwalk.page import plan
from pytest_questwalk.page.blocks import rule_name
from pytest_questwalk.page.phrases import Phrase
from pytest_questwalk.page.rules import commands
from tests.page.plans import describe, fence

LS = fence("bash", "ls")
MKDIR = fence("bash", "mkdir a")
PYTHON = fence("python", "import os\nprint(os.sep)")
TEXT = fence("text", "a b")
SCRIPT = fence("bash", "#!/bin/sh\necho hi")
SAVED = "Create `a.py`:\n\n" + PYTHON

PAGES = [
    ("<!-- questwalk: skip -->\n" + LS, "none skipped-by-author"),
    ("<!-- skip: next -->\n" + LS, "none skipped-by-author"),
    (fence("rust,ignore", "fn main() {}"), "none skipped-by-author"),
    ("<!-- questwalk: save-as x -->\n" + TEXT, "save x saved-by-author whole"),
    ("<!-- questwalk: run -->\n" + TEXT, "run run-by-author must_run"),
    (fence("python", "{{#include a.py}}"), "none unresolved-include stuck"),
    ("```bash\nls\n", "check broken-fence"),
    (
        fence("bash", "nano a.txt") + TEXT,
        "run shell <editor>\nsave a.txt typed-into-editor whole",
    ),
    (fence("output", "a"), "none output"),
    ("Create `a.py`:\n\n" + fence("text", "shop/\n    a.py"), "none directory-tree hand_work"),
    (fence("powershell", "ls"), "none other-shell"),
    (fence("", "PS C:\\> dir"), "none other-shell"),
    ("## macOS\n\n" + MKDIR + "## Linux\n\n" + LS, "none section-not-taken\nrun shell hand_work"),
    ("## Sessions\n\n## Windows\n\n" + LS, "run shell"),
    ("## Windows and panes\n\nOn Linux.\n\n" + LS, "run shell"),
    ("On Windows:\n\n" + LS, "none lead-in-not-taken"),
    ("Or, in short:\n\n" + LS, "run shell"),
    (fence("python", "# ❌ slow\nprint(1)"), "none bad-example"),
    (fence("python", "x = ____"), "none exercise-blank"),
    ("::: challenge\nWhat does it do?\n\n" + LS + ":::\n", "none thought-exercise optional"),
    ("::: challenge\nWhat does it do?\n\n" + PYTHON + ":::\n", "run example optional"),
    ("Create `a.txt`:\n\n" + fence("", "app\n└── a.txt"), "none directory-tree hand_work"),
    (fence("", ">>> 1"), "run session"),
    (fence("js", "> 1 + 1\n2"), "run session echo"),
    (
        fence("bash", "python3 -i a.py") + fence("python", ">>> x"),
        "none shell <opens-a-prompt>\nrun session opener=python3 -i a.py",
    ),
    (fence("console", "$ python3\nPython 3\n>>> 1\n1"), "run session opener=python3"),
    (fence('text title="go.mod"', "module a"), "save go.mod titled-file merges"),
    (fence('py title="a.py"', "x = 1"), "run a.py titled-file merges"),
    (fence('py title="a.py"', "x = 1") + LS, "save a.py titled-file merges\nrun shell"),
    ("See `a.js`:\n\n" + fence("js", "app.go()") + LS, "run example\nrun shell"),
    ("Create `a.sh`:\n\n" + SCRIPT + fence("bash", "a.sh"), "save a.sh named-in-sentence whole\nrun shell"),
    (fence('js title="vi.spyOn"', "f()"), "run example"),
    (
        fence('py title="a.py"', "import os") + fence('py title="a.py"', "print(os.sep)") + LS,
        "save a.py titled-file merges\nsave a.py titled-file append\nrun shell",
    ),
    (SAVED, "save a.py named-in-sentence whole"),
    ("Create a file called `a.xyz`:\n\n" + TEXT, "save a.xyz named-in-sentence whole"),
    (fence("yaml", "# a.yml\nb: 1"), "save a.yml path-comment merges"),
    ("`a.txt`:\n\n" + TEXT, "save a.txt named-nearby merges"),
    ("Create `a.sh`.\n\nIt greets.\n\n" + SCRIPT, "save a.sh named-further-up whole hand_work"),
    (
        2 * (PYTHON + fence("console", "$ python main.py")),
        "\n".join(2 * ["save main.py named-by-next-command\nrun transcript"]),
    ),
    (fence("python", "DEBUG = True") + fence("bash", "python manage.py"), "run example\nrun shell"),
    (fence("bash", "<<<<<<< HEAD\na\n>>>>>>> b"), "none conflict-markers"),
    (fence("json", "$ cat a.json\n{}"), "run transcript <shows_file>"),
    (SCRIPT, "check unnamed-script whole"),
    ("The syntax is:\n\n" + fence("bash", "grep pattern file"), "none synopsis"),
    (fence("bash", "TypeError: no\n  at f (a.js:1)"), "none pasted-text"),
    (fence("bash", "Lorem ipsum\ndolor sit amet,\nsed diam\neirmod tempor"), "none pasted-text"),
    ("a.txt\n\n" + fence("bash", "Lorem ipsum\ndolor sit amet,\nsed diam\neirmod"), "save a.txt named-nearby merges"),
    (LS + fence("bash", "Hello there"), "run shell promise=likely"),
    (LS + "The output that you would get is:\n\n" + fence("bash", "pears figs"), "run shell promise=firm"),
    (LS + fence("bash", "mytool init\nmytool run"), "run shell\nrun shell"),
    (fence("bash", "ls\nor\nmytool"), "run shell <not-a-command>"),
    ("On Linux and Windows:\n\n" + fence("", "$ pwd") + fence("", "> cd"), "run transcript\nnone other-shell"),
    ("Create `a.txt`:\n\n" + fence("", "v{{ site.version }}"), "none a.txt named-in-sentence stuck hand_work"),
    (
        SAVED + "Fix the end of `a.py`:\n\n" + fence("py", "print(os.name)"),
        "save a.py named-in-sentence whole\nnone a.py named-in-sentence stuck hand_work",
    ),
    (PYTHON + "In there, create `b.py` and copy the code from above.", "run example\nsave b.py saved-again"),
    (
        PYTHON + fence("python", "os.name") + "## Try it\n\n" + fence("bash", "mytool dev main.py"),
        "save main.py named-by-next-command\nrun example\nrun shell",
    ),
    (2 * PYTHON + fence("bash", "uv run python ./a.py"), "run example\nsave a.py named-by-next-command\nrun shell"),
    (PYTHON + fence("bash", "git add a.py"), "run example\nrun shell"),
    (
        fence("py", "app = dict()\nprint(app)") + fence("sh", "serve web:app"),
        "save web.py named-by-next-command\nrun shell",
    ),
    (
        "".join(f"/// tab | {name}\n{PYTHON}///\n" for name in "AB") + fence("bash", "python a.py"),
        "save a.py named-by-next-command\nrun example\nrun shell",
    ),
    (fence("bash", "git ch[TAB][TAB]"), "none shell <key-press>"),
    (
        fence("js", "// parent.js\nfork('child.js')") + fence("js", "// child.js\nprocess.send(1)"),
        "save child.js path-comment merges\nrun parent.js path-comment merges",
    ),
    ("Put this in a file next to `a.py` named `b.yaml`:\n\n" + TEXT, "save b.yaml named-in-sentence whole"),
    (fence("bash", "tool add \\\n  'f(x)'"), "run shell"),
    (fence("bash", "echo a >> $GITHUB_OUTPUT"), "none meant-for-ci"),
    (fence("bash", "mytool a") + fence("", "mytool 1.0"), "run shell promise=likely"),
    (fence("bash", "mytool a") + "Next:\n\n" + fence("", "mytool b"), "run shell\nrun unlabelled-commands"),
    (fence("", "mytool add --all"), "run unlabelled-commands"),
    (fence("", "git status"), "run unlabelled-commands"),
    ("Given `a.csv`:\n\n" + TEXT, "save a.csv named-nearby merges"),
    (fence("", "import os\nprint(os.sep)"), "run example"),
    (fence("python", "print(total)"), "run example"),
    (fence("python", "def f(:"), "none fragment"),
    (fence("json", "{}"), "none listing"),
    (fence("bash", "ls\nbrew install a"), "run shell <other-systems-program>"),
    (fence("bash", "ls\nwc ____"), "run shell <blank-to-fill>"),
    (fence("bash", "for a in b; do"), "none shell <opening-line>"),
    (fence("bash", "ls [OPTIONS] FILE"), "none shell <usage>"),
    (fence("bash", "git ch<TAB>"), "none shell <key-press>"),
    (fence("bash", "cd <your folder>"), "run shell <placeholder>"),
    (fence("bash", "xdg-open a.html"), "none shell <desktop-program>"),
    (fence("bash", "git rebase -i main"), "run shell <needs-a-person>"),
    (fence("bash", "tail -f a.log"), "run shell <endless>"),
    (
        fence("bash", "git status\nOn branch main\nnothing to commit\n\nls\npwd"),
        "run shell <not-a-command> <not-a-command>",
    ),
    (fence("bash", "mkdir a\nGti init"), "run shell"),
    (fence("bash", "# macOS\nls\n\npwd"), "run shell <comment-not-taken>"),
    (fence("bash", "# macOS\nls\n\npwd\n# Linux\nls"), "run shell <comment-not-taken> <comment-not-taken>"),
    (fence("bash", "grep a b\necho $?"), "run shell <may_fail>"),
    (SAVED + "Then run `python3 a.py`.", "save a.py named-in-sentence whole\nrun inline-command"),
]

# A page with a gap, what its plan must then hold, and words for the gap. With other words there, it must not.
WORDINGS = [
    ("# {}\n\n## Quoting\n\n" + LS, "amid_mistakes", ["Gallery of bad code", "Common mistakes"]),
    ("{}\n\n" + LS, "lead-in-not-taken", [
        "Windows", "macOS (Intel):", "Windows users:", "Windows setup:", "If you are on Fedora, run:",
        "To do so in PowerShell:",
    ]),
    ("On Windows{}:\n\n" + LS, "run shell", [
        " too", " you also need this", " even", " both work", " it is the same", " it is not needed",
    ]),
    ("{}\n\n" + MKDIR, "lead-in-not-taken", ["Option B:", "Alternatively:", "Or, in short:"]),
    ("## Linux\n\n## Windows\n\n## {}\n\n" + LS, "section-not-taken", ["Cloud", "Web", "Docker"]),
    ("{}\n\n" + LS, "bad-example", [
        "❌ Slow", "Wrong:", "Before:", "Never run this:", "In pseudocode:", "Look at this broken command:",
        "The following is incorrect:", "Don't copy this",
    ]),
    ("::: {}\n" + LS + ":::\n", "optional", ["challenge", "exercise", "solution", "quiz"]),
    ("::: challenge\n{}\n\n" + LS + ":::\n", "thought-exercise", ["And this?", "Which is faster", "Suppose we ran:"]),
    ("::: challenge\n{}\n\n" + PYTHON + ":::\n", "bad-example", ["Fix the bugs.", "What is wrong", "Fix this"]),
    ("Make a folder called `lib`. {}, create `a.py`:\n\n" + PYTHON, "lib/a.py", ["In that folder"]),
    ("{}\n\n" + fence("bash", "grep pattern"), "synopsis", ["The general form is:"]),
    (fence("bash", "cut # {}"), "blank-to-fill", ["write your answer here", "???"]),
    ("{}\n\n" + LS, "may_fail", [
        "This command fails:", "The push is rejected:", "We get an error:", "This won't work:",
        "The following are not allowed:",
        "An error is thrown:", "We mistype it on purpose:", "Make a deliberate mistake:", "It exits with 1:",
        "Run it and watch it fail:",
    ]),
    ("{} you get an error.\n\n" + LS + "END", "run shell\n", [
        "If", "Unless it is there,", "Without it", "Run it, or", "It may be that", "Perhaps it might be that",
        "Do this to avoid that",
    ]),
    (LS + "{}\n\n" + TEXT, "promise=firm", [
        "Expected:", "Output:", "It prints:", "The result:", "The response:", "That gives:", "You should see:",
        "The terminal will show:", "It says:",
    ]),
    (LS + "Output, {}:\n\n" + TEXT, "promise=sample", [
        "for example", "or similar", "like this", "something like", "roughly", "it may be", "if all is well",
        "which varies", "yours differs", "yours will look different",
    ]),
    (LS + "Once that has ended without any trouble at all, {} the output:\n\n" + TEXT, "promise=likely", [
        "paste", "save",
    ]),
    ("{}\n\n" + PYTHON, "example whole", ["Here is the complete program:"]),
    ("{} `a.txt` with all these words in it:\n\n" + TEXT, "save a.txt", [
        "Create", "Save", "Write", "We want one called", "Overwrite", "This is how it looks like in",
        "The whole file is now",
    ]),
    (SAVED + "Now {} `a.py` with care:\n\n" + fence("python", "print(os.name)"), "append", [
        "append to", "go to the end of", "add to",
    ]),
    (SAVED + "Now {} `a.py` with care:\n\n" + fence("python", "  x = 1"), "stuck", ["update", "insert into"]),
    ("The words below, {} `a.csv` as you see, are two:\n\n" + TEXT, "shown-file", ["given", "here is", "contents of"]),
    (TEXT + "{} `a.txt`.", "named-nearby", ["Save this as"]),
    (fence("yaml", "# a.yml ({})\nb: 1"), "none a.yml", ["excerpt", "continued", "simplified", "inside jobs"]),
    (fence("bash", "# {}\ngit add ."), "<hand_work>", [
        "Edit it", "Then make some changes", "Open it and look", "Merge by hand", "... later", "Add a line to a.txt",
    ]),
    (SAVED + "{} `python3 a.py`.", "inline-command", ["Run", "Make use of", "Check it with", "Then", "Try"]),
    ("{} `mkdir a`.", "inline-command", ["Now run"]),
    (SAVED + "Run `python3 a.py`{}.\nEND", "whole\n\n", [
        " if you like", ", as you could", ", not the other", " later", " for example",
    ]),
    ("{} `b.txt`.\n\nSo:\n\n" + LS, "hand_work", [
        "Now create", "Download", "Edit", "Make a change to", "Go to the site and download",
    ]),
    ("{}.\n\nSo:\n\n" + LS, "hand_work", [
        "Edit the file", "Create a folder", "Resolve the conflict", "Make some changes", "Run `git clone a`",
    ]),
    ("::: {}\n- Create a folder.\n:::\n\nSo:\n\n" + LS + "END", "run shell\n", ["objectives", "challenge"]),
    ("{} the file.\n\nSo:\n\n" + LS + "END", "run shell\n", ["Save"]),
    ("Open {}.\n\nSo:\n\n" + LS + "END", "run shell\n", ["a browser", "the file if you like"]),
    (SAVED + "{} as `b/a.py`.", "saved-again", ["Save the script above"]),
]  # fmt: skip
NEUTRAL = {"Open {}.": "the file", "On Windows{}": "", "{} you get": "Here", "{} the file": "Edit"}


def filled(page, words):
    """A page that ends in END wants nothing after what is looked for."""
    return describe(page.removesuffix("END").replace("{}", words, 1)) + "\n\n" * page.endswith("END")


@pytest.mark.parametrize(("page", "wanted"), PAGES, ids=[wanted for _, wanted in PAGES])
def test_a_page_is_planned(page, wanted):
    assert describe(page) == wanted


@pytest.mark.parametrize(("page", "wanted", "wordings"), WORDINGS, ids=[ways[0] for _, _, ways in WORDINGS])
def test_wording_makes_the_difference(page, wanted, wordings):
    neutral = next((words for start, words in NEUTRAL.items() if page.startswith(start)), "")
    assert wanted not in filled(page, neutral or "so" * (not page.startswith("On")))
    assert [words for words in wordings if wanted not in filled(page, words)] == []


@pytest.mark.parametrize(
    "sentence",
    [
        "This works on Windows too:",
        "Run this. If you get an error, check the name.",
        "Unlike on macOS, nothing needs installing:",
        "Windows are listed by:",
        "Create it first, or the check will fail:",
        "Don't do this when a proxy stands in front of it.",
        "Alternative delimiters are found by:",
        "[FIX] Fixed `a.py`. Add support for `x`. So:",
        "Run `ls -l` again. `delete(key)`: delete a file. We first create a new `Query`. So:",
    ],
)
def test_a_mere_mention_changes_nothing(sentence):
    assert describe(f"{sentence}\n\n{MKDIR}") == "run shell"


BUILDING_ON = [
    "As in the previous lesson.",
    "Open your project.",
    "Prerequisites",
    "From the root of the tree.",
    "Once downloaded.",
]
GENRES = [
    ("reference", "`f`, g(a)"),
    ("reference", "Synopsis, Options"),
    ("reference", "License, Contributing"),
    ("notes", "A, B, C, D, E (f)"),
    ("lesson", "A, B, C, D, Chapter E"),
    ("lesson", "A, B, C, D, Exercise"),
    ("lesson", "A, B, C, D, Step 1"),
]


def genre_of(headings):
    return plan.plan_page("".join(f"## {heading}\n" for heading in headings.split(", ")), "page.md").genre


def builds_on(words):
    return plan.builds_on_something(plan.plan_page(words, "page.md"))


def test_what_kind_of_page_it_is():
    assert [(genre_of(headings), headings) for _, headings in GENRES] == GENRES
    assert [words for words in [*BUILDING_ON, "Start afresh."] if not builds_on(words)] == ["Start afresh."]


def test_every_rule_has_an_example_and_a_description():
    shown = set(re.findall(r"[\w-]+", " ".join(wanted for _, wanted in PAGES) + " ".join(each[1] for each in WORDINGS)))
    rules = (*plan.BEFORE_OUTPUT, *plan.AFTER_OUTPUT, *commands.RULES)
    assert [rule_name(rule) for rule in rules if rule_name(rule) not in shown or not rule.__doc__] == []


def test_every_way_of_every_phrase_has_an_example(monkeypatch):
    modules = [module for name, module in sys.modules.items() if name.startswith("pytest_questwalk.page.")]
    phrases = {value for module in modules for value in vars(module).values() if isinstance(value, Phrase)}
    unused = {(phrase, way) for phrase in phrases for way in phrase.ways}
    found_in = Phrase.found_in

    def noting(phrase, text):
        if found := found_in(phrase, text):
            unused.difference_update({(phrase, way) for way in phrase.ways if found_in(Phrase(way), text)})
        return found

    monkeypatch.setattr(Phrase, "found_in", noting)
    monkeypatch.setattr(Phrase, "anywhere_in", noting)
    for page, _, wordings in WORDINGS:
        for words in wordings:
            filled(page, words)
    test_what_kind_of_page_it_is()
    assert sorted(way for _, way in unused) == []
