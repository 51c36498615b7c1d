"""The manual's reference, index and tutorial are held to the code."""

import argparse
import doctest
import re
import shlex
import tomllib

import msgspec

from pytest_questwalk.plugin import entry
from pytest_questwalk.settings import Settings
from pytest_questwalk.site import load_plan
from tests.support.needs import ROOT

DOCS = ROOT / "docs"
REFERENCE = (DOCS / "reference.md").read_text(encoding="utf-8")


def test_the_reference_has_every_option_with_its_argument():
    parser = argparse.ArgumentParser(add_help=False)
    entry.add_walk_options(parser.add_argument)
    usage = " ".join(parser.format_usage().split())
    declared = [re.sub(r"[{}]", "", word).replace(",", "\\|") for word in re.findall(r"\[(--.+?)\](?= \[|$)", usage)]
    assert sorted(re.findall(r"^\| `(--[^`]+)`", REFERENCE, re.MULTILINE)) == sorted(declared)


def test_the_reference_has_every_setting_with_its_default():
    rows = re.findall(r"^\| `([a-z][^`]*)` \|(?: `(.+?)`)? \|", REFERENCE, re.MULTILINE)
    documented = tomllib.loads("\n".join(f"{name} = {default}" for name, default in rows if default))
    documented |= {name: None for name, default in rows if not default}
    assert documented == msgspec.json.decode(msgspec.json.encode(Settings()))


def test_the_index_has_every_page_and_no_link_is_dead():
    texts = {path.name: path.read_text(encoding="utf-8") for path in DOCS.glob("*.md")}
    assert {*re.findall(r"\]\(([\w-]+\.md)", texts["README.md"])} == texts.keys() - {"README.md"}
    headings = {
        f"{name}#{re.sub(r'[^\w -]', '', heading.lower()).replace(' ', '-')}"
        for name, text in texts.items()
        for heading in re.findall(r"^#+ (.+)", text, re.MULTILINE)
    }
    links = [(name, link) for name, text in texts.items() for link in re.findall(r"\]\(([\w-]+\.md[^)]*)\)", text)]
    assert [(name, link) for name, link in links if link not in headings | texts.keys()] == []


def test_the_tutorial_works_as_written(project):
    """Sandboxes do not nest, so no walk can follow a page that starts one. Its `questwalk` commands run here."""
    page = DOCS / "tutorial.md"
    project.write("guide.md", next(step.content for step in load_plan(page, ROOT).steps if step.path == "guide.md"))
    commands = re.findall(r"^\$ questwalk (.*)\n((?:(?!\$ |```).*\n)*)", page.read_text(encoding="utf-8"), re.MULTILINE)
    assert len(commands) == 5
    for arguments, shown in commands:
        printed = project.questwalk(*shlex.split(arguments)).stdout
        assert doctest.OutputChecker().check_output(shown, printed, doctest.ELLIPSIS), printed
