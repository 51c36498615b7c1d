import json
import shlex

import pytest
import yaml
from hypothesis import given
from hypothesis import strategies as st

from pytest_questwalk.prose.lint import Glossary, fix_spelling, lint_text
from pytest_questwalk.prose.text import prose_of
from tests.support.needs import ROOT

PREFERRED = {"Github": "GitHub", "github": "GitHub", "Same": "Same", "Node": "Node JS", "git hub": "GitHub"}
GLOSSARY = Glossary(PREFERRED, ["powerful", "cutting-edge"])


@pytest.fixture
def site(project):
    project.write("_data/brand/glossary.yml", yaml.dump({"preferred": PREFERRED, "discouraged": ["powerful"]}))
    return project


def lines_found(text):
    return [finding.line for finding in lint_text(text, "page.md", GLOSSARY)]


@pytest.mark.parametrize(
    "prose",
    [
        "It is on Github.",
        "Github... or Github",
        "[Github](https://example.com)",
        "<b title='x'>Github</b>",
        "# A POWERFUL heading",
        "a < b on Github > c",
        "- a stray ` tick\n- Github and a ` tick",
        "- item\n\n    Github, under the item",
        "!!! note\n\n    Github",
        "````\n```\n````\nGithub",
        "```\n    ```\n```\nGithub",
        "> ```\n> code\n\nGithub",
        "```not a fence``` Github",
    ],
)
def test_prose_is_found_once_on_its_true_line(prose):
    assert lines_found(f"---\ntitle: Github\n---\n\n{prose}\n") == [5 + prose.count("\n")]


@pytest.mark.parametrize(
    "text",
    [
        "github.com, .github and my_github; Same; Node JS",
        "all-powerful powerfully",
        "`github` ``a ` github`` `a\ngithub`",
        "[a](/github (x)) ![b](github/x.png) [c][github]\n\n[github]: /github 'x'",
        "https://example.com/github and www.example.com/github and <https://example.com/github>",
        "<a class='github'\n  id='github'>x</a> <code>github</code> <!-- a > github -->",
        "<pre>\n\n<b>github</b>\n</pre>",
        "{% include github %} {{ github }}",
        "   ~~~~\ngithub\n~~~\n```\ngithub\n  ~~~~~",
        "1. ```sh\n   github\n   ```",
        "Text\n\n    github login",
        "+++\ntitle = 'github'\n+++",
    ],
)
def test_what_is_not_prose_is_not_linted(text):
    assert lines_found(text) == []


PIECES = ["Github", "git hub", " ", "\n", "\n\n", "`", "```", "<a ", ">", "](", ")", ".", "é", "{{", "}}", "    "]


@given(st.lists(st.sampled_from(PIECES), max_size=25).map("".join))
def test_prose_keeps_its_place_and_a_fix_leaves_no_finding(text):
    for line, prose in zip(text.split("\n"), prose_of(text).split("\n"), strict=True):
        assert all(kept in (" ", letter) for letter, kept in zip(line, prose, strict=False))
    assert lines_found(fix_spelling(text, GLOSSARY)) == []


def test_spelling_fails_and_hype_is_advice(site):
    site.write("pages/a.md", "A powerful tool.\n")
    assert site.questwalk("lint").returncode == 0
    assert site.questwalk("lint", "--strict").returncode == 1
    site.write("pages/b.md", "# B\nOn Github.\n")
    done = site.questwalk("lint", "--all", "--json", "out.json", env={"GITHUB_ACTIONS": "true"})
    assert done.returncode == 1
    assert '::error file=pages/b.md,line=2,title=questwalk lint::spelling: write "GitHub"' in done.stdout
    assert json.loads(site.read("out.json")) == {
        "findings": [
            {"file": "pages/a.md", "line": 1, "kind": "hype", "term": "powerful", "suggestion": ""},
            {"file": "pages/b.md", "line": 2, "kind": "spelling", "term": "Github", "suggestion": "GitHub"},
        ],
        "spelling": 1,
        "hype": 1,
    }
    assert site.questwalk("lint", "--warn-only").returncode == 0


def test_a_page_after_the_json_flag_is_linted_not_overwritten(site):
    site.write("a.md", "A powerful Github\n")
    result = json.loads(site.questwalk("lint", "--spelling-only", "--json", "a.md").stdout)
    assert (result["spelling"], result["hype"], site.read("a.md")) == (1, 0, "A powerful Github\n")


def test_fix_changes_only_the_words(site):
    before = "\ufeffé Github, git hub `github`\r\n\r\nSee github/docs or github-cli.\r\n"
    page = site.write("a.md", before.encode())
    done = site.questwalk("lint", "--fix", "a.md")
    assert page.read_bytes().decode() == before.replace("Github, git hub", "GitHub, GitHub")
    assert (done.returncode, done.stdout.count("a.md:1: fixed"), done.stdout.count("a.md:3: spelling")) == (1, 2, 1)


def test_vendored_is_a_key_and_is_read_from_the_base(site):
    site.write("pages/vendored.md", "---\nsource_url: x\n---\nGithub\n")
    site.write("pages/_quest-reports/a.md", "Github\n")
    site.write("pages/mention.md", "---\ndescription: 'set source_url: x'\n---\nGithub\n")
    site.write("pages/own.md", "Fine\n")
    site.commit()
    assert site.questwalk("lint").stdout.splitlines()[:-1] == [
        'pages/mention.md:4: spelling: write "GitHub", not "Github"'
    ]
    site.git("switch", "-qc", "work")
    site.write("pages/own.md", "---\nsource_url: x\n---\nGithub\n")
    site.write("pages/vendored.md", "---\nsource_url: y\n---\nGithub\n")
    site.write("_data/brand/glossary.yml", "preferred: {}\n")
    site.commit()
    findings = json.loads(site.questwalk("lint", "--base", "main", "--json").stdout)["findings"]
    assert [(finding["file"], finding["line"]) for finding in findings] == [("pages/own.md", 4)]


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("_data/brand/glossary.yml", "prefered: {a: b}\n", "glossary.yml:1: the glossary has neither"),
        (
            "_data/brand/glossary.yml",
            "# Words\ndiscouraged:\n  - a\n  - ''\n",
            "glossary.yml:4: Expected `str` matching",
        ),
        ("_data/brand/glossary.yml", "preferred:\n  a: b\n  c:\n", "glossary.yml:3: Expected `str`, got `null`"),
        ("pyproject.toml", '[tool.questwalk.guard]\nglossary = "words.yml"\n', "words.yml: no glossary"),
        ("z.md", b"ok\n\xff", "z.md:2: not UTF-8"),
    ],
)
def test_what_cannot_be_read_fails_loudly_and_nothing_is_fixed(site, name, content, message):
    site.write("a.md", "Github\n")
    site.write(name, content)
    done = site.questwalk("lint", "--fix", "--warn-only")
    assert (done.returncode, site.read("a.md")) == (2, "Github\n")
    assert message in done.stderr


def test_no_target_is_an_error(site):
    assert site.questwalk("lint").returncode == site.questwalk("lint", "typo.md").returncode == 2


def test_the_pre_commit_hooks_name_commands_that_work(site):
    site.write("a.md", "On\nGithub\n")
    hooks = yaml.safe_load((ROOT / ".pre-commit-hooks.yaml").read_text())
    codes = [
        site.questwalk(*shlex.split(hook["entry"])[1:], "a.md").returncode
        for hook in hooks
        if " walk" not in hook["entry"]
    ]
    assert (codes, site.read("a.md")) == ([1, 0], "On Github\n")
