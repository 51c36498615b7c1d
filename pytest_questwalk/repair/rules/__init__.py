"""Repairs that need no model, because the fault leaves one way to put it right. The gate still judges each."""

from collections.abc import Callable, Iterator

from pytest_questwalk.repair.failed_step import FailedStep, Proposal
from pytest_questwalk.repair.rules import commands, fences, listings, names, syntax

RULES: tuple[Callable[[FailedStep], Iterator[Proposal]], ...] = (
    fences.unclosed_fence,
    listings.json_comment,
    listings.json_trailing_comma,
    listings.yaml_tabs,
    listings.makefile_spaces,
    syntax.readers_correction,
    syntax.typographic_dash,
    syntax.here_document_end,
    syntax.cramped_test,
    syntax.missing_semicolon,
    syntax.print_statement,
    commands.not_executable,
    commands.wrong_shell,
    commands.bsd_sed,
    commands.default_branch,
    commands.system_folder,
    commands.missing_option,
    names.near_miss,
    names.missing_folder,
)


def certain_repairs(failed: FailedStep) -> Iterator[Proposal]:
    return (proposal for rule in RULES for proposal in rule(failed) if proposal.text != failed.quest.source)
