"""Finds the sub-command and imports only that one.

Each sub-command is a module here with `add_arguments(parser)` and `run(args) -> int`.
`args.curriculum` is the repository that it acts on.
"""

import argparse
import io
import os
import sys
from importlib import import_module
from pathlib import Path
from typing import Any

from pytest_questwalk.errors import QuestwalkError, unknown_name
from pytest_questwalk.garbage import collect_seldom
lazy from pytest_questwalk.cli import walk

GROUPS = {
    "Check your docs": {
        "walk": "follow pages in a sandbox, and say which line is broken",
        "init": "set a repository up: its settings and its CI",
        "doctor": "say what works, what is missing and what to run next",
        "plan": "show what a page would run and why; runs nothing",
        "shell": "open a terminal in the sandbox, just before a page's line",
        "explain": "say what a rule decides, with an example",
        "fix": "print the repairs that a second walk has proved",
        "image": "build the learner's machine",
        "cache": "show or clear the cache of images, environments and downloads",
    },
    "Read a run": {
        "report": "write a run's HTML report",
        "video": "film a run's quests, and publish the films",
        "verify": "check every seal in a reports folder",
    },
    "Run a curriculum": {
        "slice": "show the quests of a character's level, in order",
        "score": "give each quest its structure score",
        "network": "rebuild the quest network, or check it for drift",
        "sheets": "bring the character sheets' roadmaps up to date",
        "ledger": "keep the ledger and its dashboard",
        "crawl": "visit a site's routes and record what is broken",
        "lint": "check prose against the brand glossary",
        "unwrap": "put each paragraph on one line",
        "content": "the model-free parts of the content lanes: worklist, ideas, triage, proposals",
    },
    "Run and guard the AI lanes": {
        "migrate": "replace a repository's own automation, or an older release's, with the lanes",
        "lane": "run one lane of the fleet",
        "ai": "call a model, and record the cost",
        "usage": "report what the model calls cost",
        "scope": "check that a diff stays within its allowed paths",
        "policy": "check a diff against its task in TASKS.yaml",
        "gate": "say whether the freeze and the kill switches let a lane work",
        "tasks": "name the next ready task, or print the schema or a starter file",
        "overseer": "bring the overseer's part of PLAN.md up to date",
        "drift": "snapshot files, and verify that they have not changed",
        "audit": "check the agent registry, roles and workflows against each other",
    },
}
COMMANDS = {name: summary for group in GROUPS.values() for name, summary in group.items()}


class CommandParser(argparse.ArgumentParser):
    """Takes `--curriculum`. argparse makes a parser's sub-commands of its own class, so they take it too."""

    def __init__(self, **options: Any) -> None:
        super().__init__(**options)
        self.add_argument(
            "--curriculum", type=Path, default=argparse.SUPPRESS, metavar="DIR", help="the repository (default: here)"
        )


def main(argv: list[str] | None = None) -> int:
    if argv is None:
        collect_seldom()
    name, *arguments = (sys.argv[1:] if argv is None else argv) or [""]
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")
    if name in ("-h", "--help"):
        print(_overview())
        return 0
    if name not in COMMANDS:
        print(f"questwalk: {unknown_name('command', name, COMMANDS)}" if name else _overview(), file=sys.stderr)
        return 2
    try:
        return walk.main(arguments) if name == "walk" else _run(name, arguments)
    except QuestwalkError as error:
        print(f"questwalk {name}: {error}", file=sys.stderr)
        return 2
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 141
    except KeyboardInterrupt:
        return 130


def _run(name: str, arguments: list[str]) -> int:
    module = import_module(f"pytest_questwalk.cli.{name}")
    parser = CommandParser(prog=f"questwalk {name}", description=COMMANDS[name])
    module.add_arguments(parser)
    args = parser.parse_args(arguments, argparse.Namespace(curriculum=Path()))
    if not args.curriculum.is_dir():
        raise QuestwalkError("no such folder", args.curriculum)
    args.curriculum = args.curriculum.resolve()
    return int(module.run(args))


def _overview() -> str:
    lines = ["usage: questwalk COMMAND [--help] ...", "", "Start with `questwalk walk README.md docs`."]
    for title, group in GROUPS.items():
        lines += ["", f"{title}:", *(f"  {name:10}{summary}" for name, summary in group.items())]
    return "\n".join(lines)
