"""`questwalk doctor`: exit 1 if something is broken."""

import argparse

from pytest_questwalk.adoption.doctor import examine_docs
from pytest_questwalk.adoption.survey import runs_a_curriculum
from pytest_questwalk.markup import log_line
lazy from pytest_questwalk.fleet.doctor import examine


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """It has none of its own."""


def run(args: argparse.Namespace) -> int:
    notes = []
    for note in (examine if runs_a_curriculum(args.curriculum) else examine_docs)(args.curriculum):
        print(log_line(f"{note.state:8} {note.subject:20} {note.detail}"), flush=True)
        notes.append(note)
    broken = [note for note in notes if note.state == "broken"]
    if broken:
        print(f"\nNext: {broken[0].command or f'put the {broken[0].subject} right, as its line says'}")
    else:
        print(f"\nNext: {next((note.command for note in notes if note.command), 'questwalk walk')}")
    return int(bool(broken))
