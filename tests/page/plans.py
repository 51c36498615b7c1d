"""A plan in a few words, for tests to compare."""

from pytest_questwalk.page.plan import plan_page


def fence(label, text):
    return f"```{label}\n{text}\n```\n\n"


def describe(text, path="page.md"):
    """A line for each step: its action, file and rule, then whatever else is set."""
    return "\n".join(map(_step, plan_page(text, path).steps))


def _step(step):
    flags = ("append", "merges", "whole", "stuck", "may_fail", "must_run", "optional", "hand_work", "echo")
    flags += ("amid_mistakes",)
    words = [step.action, step.path, step.rule, *(flag for flag in flags if getattr(step, flag))]
    words += [step.promise and f"promise={step.promise.strength}", step.opener and f"opener={step.opener}"]
    for command in step.commands:
        flags = ("may_fail", "hand_work", "as_root", "shows_file")
        marks = [command.rule, *(flag for flag in flags if getattr(command, flag))]
        words += [f"<{mark}>" for mark in marks if mark]
    return " ".join(filter(None, words))
