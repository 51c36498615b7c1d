"""A name that the page gets wrong, or a folder that it forgets."""

import posixpath
import re
import shlex
from collections.abc import Iterator

from rapidfuzz.distance import OSA

from pytest_questwalk.languages import READING_RULES
from pytest_questwalk.page.names import basename
from pytest_questwalk.repair.failed_step import FailedStep, Proposal

SLIP = 2
REMOVES = re.compile(r"\b(?:rm|rmdir|shred|unlink)\b|-delete\b")


def near_miss(failed: FailedStep) -> Iterator[Proposal]:
    """The walk has found the name that was meant, and as a rule has tried it."""
    if not failed.step.instead or failed.step.decided_by in READING_RULES:
        return
    wrong, right = failed.step.instead
    if REMOVES.search(failed.typed) and not failed.says("command not found"):
        return  # what a reader is told to delete is not for us to choose
    if basename(wrong) == basename(right):
        yield _renamed(failed, wrong, right, f"`{wrong}` is at `{right}`")
    elif wrong.isdigit():
        yield _renamed(failed, wrong, right, f"the page's server listens on port {right}")
    elif _is_the_only_slip(failed, wrong, right):
        source = failed.quest.source
        if len(re.findall(_word(wrong), source)) > len(re.findall(_word(right), source)) == 1:
            # The page spells it one way throughout, except where it makes it.
            for maker in (command for command in failed.ran_before if re.search(_word(right), command.text)):
                lines = {n: re.sub(_word(right), _literal(wrong), failed[n]) for n in failed.lines_of(maker)}
                yield Proposal(failed.edited(lines), f"`{right}` is a slip for `{wrong}`")
        yield _renamed(failed, wrong, right, f"`{wrong}` is a slip for `{right}`")


def missing_folder(failed: FailedStep) -> Iterator[Proposal]:
    """A file is written into a folder that the page has not so much as named before."""
    refused = failed.says(r"^(?:bash: (?:line \d+: )?|tee: |touch: cannot touch ')([\w./-]+)'?: No such file")
    folder = posixpath.dirname(refused[1]) if refused else ""
    if not refused or not folder or folder.startswith(("/", "..")) or failed.step.instead:
        return
    writes = re.search(
        rf"""(?:>|\b(?:touch|tee)\b[^;&|<]{{0,200}}\s)\s{{0,9}}["']?{re.escape(refused[1])}""", failed.typed
    )
    if writes and not any(re.search(_word(basename(folder)), command.text) for command in failed.ran_before):
        yield Proposal(failed.preceded_by(f"mkdir -p {shlex.quote(folder)}"), f"nothing makes the folder `{folder}`")


def _is_the_only_slip(failed: FailedStep, wrong: str, right: str) -> bool:
    """Not if the page has used another name that is as near."""
    saved = (step.path or "" for step in failed.quest.steps if step.lines[0] < failed.line)
    used = re.findall(r"[\w.-]+", " ".join([*saved, *(command.text for command in failed.ran_before)]))
    slip = OSA.distance(wrong, right, processor=str.lower)
    rivals = (name for name in used if name not in (wrong, right))
    is_near = slip <= SLIP or failed.step.basis == "proved"
    return is_near and all(OSA.distance(wrong, name, processor=str.lower) > slip for name in rivals)


def _renamed(failed: FailedStep, wrong: str, right: str, why: str) -> Proposal:
    if right.endswith(f"/{wrong}") or "/" in wrong:
        pattern = rf"(?<![\w./-])(?:\./)?{re.escape(wrong.removeprefix('./'))}(?![\w-]|\.\w)"
        right = right if "/" in right or not failed.typed.startswith("./") else f"./{right}"
    else:
        pattern = _word(wrong)
    return Proposal(failed.substituted(pattern, _literal(right)), why)


def _word(name: str) -> str:
    return rf"(?<![\w.-]){re.escape(name)}(?![\w-]|\.\w)"


def _literal(replacement: str) -> str:
    return replacement.replace("\\", r"\\")
