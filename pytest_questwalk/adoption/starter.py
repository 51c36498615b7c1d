"""The two files that `questwalk init` gives a project with no curriculum: its settings and one workflow."""

import json
import re
from collections.abc import Iterable, Iterator
from pathlib import Path

from pytest_questwalk.adoption.survey import Survey, survey
from pytest_questwalk.errors import QuestwalkError
from pytest_questwalk.files import read_text
from pytest_questwalk.git import git
from pytest_questwalk.settings import OWN_FILE, our_table, settings_file

WORKFLOW_FILE = ".github/workflows/questwalk.yml"
BASELINE_FILE = "questwalk-baseline.json"
ON_GITHUB = re.compile(r"git\+https://github\.com/([\w.-]+/[\w.-]+?)(?:\.git)?@([\w./-]+)")

WORKFLOW = """\
name: Docs

on:
  push:
    branches: [{branch}]
  pull_request:
  schedule:
    - cron: "17 5 * * 1"  # docs also break when the world around them changes
  workflow_dispatch:

permissions:
  contents: read

jobs:
  walk:
    runs-on: ubuntu-24.04
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
{action}"""

# `uses` takes only a fixed repository on GitHub, or a folder. Under .git, the folder is no part of the project.
FETCHED_ACTION = """\
      - name: Fetch questwalk
        env:
          SOURCE: {source}
        run: |
          : "${{SOURCE:?set the repository variable QUESTWALK_SOURCE}}"
          url=${{SOURCE#git+}}
          [[ $url == *@* ]] || url+=@HEAD
          git init --quiet .git/questwalk
          git -C .git/questwalk fetch --quiet --depth 1 -- "${{url%@*}}" "${{url##*@}}"
          git -C .git/questwalk checkout --quiet FETCH_HEAD
      - uses: ./.git/questwalk
"""


def starter_files(root: Path, source: str) -> dict[str, str]:
    """`source` is where pip would install us from. A file that exists is named, and is to be kept."""
    if our_table(path := settings_file(root)):
        return {path.name: read_text(path), WORKFLOW_FILE: _workflow(root, source)}
    return {OWN_FILE: "\n".join(_settings_lines(survey(root))) + "\n", WORKFLOW_FILE: _workflow(root, source)}


def ignored_by_git(root: Path, names: Iterable[str]) -> list[str]:
    """Some projects ignore whatever they do not list, and CI would never see these files."""
    try:
        return git(root, "check-ignore", "--", *names).decode().splitlines()
    except QuestwalkError:
        return []  # none is ignored, or this is no repository


def _workflow(root: Path, source: str) -> str:
    on_github = ON_GITHUB.fullmatch(source)
    action = f"      - uses: {on_github[1]}@{on_github[2]}\n" if on_github else FETCHED_ACTION.format(source=source)
    return WORKFLOW.format(branch=_quoted(_default_branch(root)), action=action)


def _settings_lines(found: Survey) -> Iterator[str]:
    yield "# What `questwalk walk` follows."
    yield f"pages = {_quoted(found.pages)}"
    if found.exclude:
        yield f"exclude = {_quoted(found.exclude)}"
    yield '\n# What every page starts with: "." is this project. Also "requests", "npm:NAME" and "apt:NAME".'
    yield f"install = {_quoted(found.install)}"
    yield "\n# Known failures are expected, and known passes must still pass. --walk-baseline-update writes it."
    yield f"baseline = {_quoted(BASELINE_FILE)}"
    if found.chains:
        yield "\n# The pages of a chain share one sandbox, in the order of the site's contents.\n[chains]"
        yield from (f"{_quoted(name)} = {_quoted(entries)}" for name, entries in found.chains.items())


def _quoted(value: str | list[str]) -> str:
    """JSON's strings and lists are TOML's and YAML's too."""
    return json.dumps(value, ensure_ascii=False)


def _default_branch(root: Path) -> str:
    for ref in ("refs/remotes/origin/HEAD", "HEAD"):
        try:
            return git(root, "symbolic-ref", "--short", ref).decode(errors="replace").strip().removeprefix("origin/")
        except QuestwalkError:
            continue
    return "main"
