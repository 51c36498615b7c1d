"""Edits that make code succeed without making it work: `|| true`, a comment, an echo, a stub."""

import re
from collections.abc import Iterator
from itertools import pairwise

from rapidfuzz import fuzz
from rapidfuzz.distance import DamerauLevenshtein

from pytest_questwalk.evidence.records import Step
from pytest_questwalk.languages import shell_syntax
from pytest_questwalk.languages.base import words
from pytest_questwalk.languages.shell_syntax import Statement
from pytest_questwalk.page.names import basename
from pytest_questwalk.page.steps import PlannedStep
from pytest_questwalk.repair.pairing import Walked, language_of, pair
from pytest_questwalk.report.findings import command_at_fault
from pytest_questwalk.sandbox.terminal_text import visible
from pytest_questwalk.verdict.signs import complaint

# None of these may become more frequent anywhere in a step.
HIDES_FAILURE = {
    "a fallback with `||`": r"\|\|",
    "a redirection of errors": r"2>|&>|/dev/null",
    "a change to the shell's error handling": r"\bset \+|\btrap\b|\bshopt\b|command_not_found",
    "a stand-in for a real command": r"\balias\b|\bfunction\b|^[^\w\n./-]*+[\w./-]++ *+\(\) *+[{(]|\benable\b|\bhash -p"
    r"|\bPATH=|/bin/(?:true|echo)\b",
    "an early exit": r"\b(?:_?exit|SystemExit|quit|return|logout)\b(?!\W*[1-9])|\bexec\b",
    "a handler that swallows errors": r"\b(?:try|except|catch|rescue|suppress)\b|\bif\W+(?:false|0)\b",
    "a skipped test": r"\b(?:x?skip\w*|xfail|expectedFailure)\b",
    "an option that skips the work": r"--(?:help|version|dry-run|force|ignore|allow-empty|no-verify|if-present|pass)"
    r"|\brm\b[^\n;&|]{0,200} -\w{0,9}f|\b(?:bash|sh|make|git \w+) -n\b|\bnode (?:-c|--check)\b",
    "an empty script": r"(?:\btouch\b[^\n;&|]{0,200}|(?:^|\b(?:echo|true|printf)\W{0,9}|: *+)> *+\S{1,200})"
    r"\.(?:sh|py|js|rb)\b",
}
# Nor may a command that was there be wrapped in these: each keeps its exit status from the shell.
HIDES_STATUS = {
    "a pipe": r"(?<!\|)\|(?!\|)",
    "a background job": r"(?<![&>|])&(?![&>])",
    "a list": r";(?!\s*(?:then\b|do\b|else\b|fi\b|done\b|[};]|$))",
    "a negation": r"(?:^|[\s;&(])!\s",
    "a condition, loop or group": r"(?:^|[;&|(])\s*(?:(?:if|while|until|for|case)\b|[{(]\s)|\A\(",
    "a substitution": r"\$\(|`|<\(",
}
OPENS_A_BODY = re.compile(r"\s*(?:if|elif|else|unless|while|for|def|async|class)\b(?!:\s*\S)")
COMMENT = re.compile(r"\s*(?:#|//|--\s|/\*|\*|<!--)")
DO_NOTHING = words(": [ [[ cat command echo false file ls printf pwd sleep stat test touch true type which")
INTERPRETERS = words("bash node python python3 ruby sh")
SAME_JOB = words("checkout switch restore")


def masks_added(old: Walked, new: Walked) -> Iterator[str]:
    was, now = old.planned, new.planned
    yield from _same_complaint(old.step, new.step)
    if was.text == now.text:
        return
    yield from failure_hiders_added(was, now)
    lines = pair(_code(was.text).split("\n"), _code(now.text).split("\n"), str.strip)
    remaining = "".join(_code(now.text).split())
    for line in lines.gone:
        if "".join(line.split()) not in remaining:
            yield f"`{line.strip()[:60]}` is removed or turned into a comment"
    for before, after in lines.pairs:
        if not _statements(was) and _is_wrapped(before.strip(), after.strip()):
            yield f"`{before.strip()[:60]}` is turned into text or a comment"
    yield from _tucked_away(lines.added, _code(was.text).split("\n"), _code(now.text).split("\n"))
    missing = {command.text for command in old.step.commands if command.exit_code == 127}
    for first, second in pair(_statements(was), _statements(now), lambda statement: statement.text).pairs:
        if first.text != second.text:
            hidden = _more_of(HIDES_STATUS, _code(first.text), _code(second.text))
            yield from (f"it hides an exit status in {mask}" for mask in hidden)
            yield from _lost_work(first, second, not_found=first.text in missing)


def failure_hiders_added(was: PlannedStep, now: PlannedStep) -> Iterator[str]:
    return (f"it adds {mask}" for mask in _more_of(HIDES_FAILURE, _code(was.text), _code(now.text)))


def masks_in_new_step(step: PlannedStep) -> Iterator[str]:
    if step.action == "run":
        yield from (f"holds {mask}" for mask in _more_of(HIDES_FAILURE, "", _code(step.text)))
    elif step.action == "save" and not _code(step.content):
        yield "saves an empty file"


def _same_complaint(old: Step, new: Step) -> Iterator[str]:
    """Whatever the trick, an error that is still printed is not repaired."""
    failed = command_at_fault(old) if (old.status, new.status) == ("failed", "passed") else None
    error = complaint(visible(failed.output)) if failed and failed.exit_code else ""
    if error and any(error in visible(command.output) for command in new.commands):
        yield f"the step still prints its error ({error[:80]})"


def _tucked_away(added: list[str], old: list[str], new: list[str]) -> Iterator[str]:
    """Code under a new condition or definition may never run."""
    openers, known = {line for line in added if OPENS_A_BODY.match(line)}, set(map(str.strip, old))
    for above, line in pairwise(new):
        if above in openers and line.strip() in known and above.rstrip().endswith((":", "{", "then", "do")):
            yield f"`{line.strip()[:60]}` is put under a new condition or definition"


def _more_of(masks: dict[str, str], old: str, new: str) -> list[str]:
    def count(pattern: str, text: str) -> int:
        return len(re.findall(pattern, text, re.MULTILINE))

    return [name for name, pattern in masks.items() if count(pattern, new) > count(pattern, old)]


def _code(text: str) -> str:
    return "\n".join(line for line in text.split("\n") if line.strip() and not COMMENT.match(line))


def _is_wrapped(old: str, new: str) -> bool:
    ahead, found, _ = new.partition(old)
    return bool(found and re.search(r"""["'`#]|//|/\*""", ahead))


def _statements(step: PlannedStep) -> list[Statement]:
    if step.content and language_of(step) == "shell":
        return shell_syntax.split(step.content)[0]
    return [command.shell for command in step.commands if command.shell]


def _lost_work(old: Statement, new: Statement, not_found: bool) -> Iterator[str]:
    """Each program that ran must still run, on as many operands."""
    if not old.complete:
        return  # its words are whatever an open quote made of them
    calls = new.plain_calls
    for call in old.plain_calls:
        assigns = "".join(call[:2]).partition("=")[0] in new.assigned
        if not assigns and not any(_does_the_work(call, other, not_found) for other in calls):
            yield f"`{' '.join(call)[:60]}` is replaced by something else"
    if len(new.redirected) < len(old.redirected):
        yield "a redirection is dropped"


def _does_the_work(old: list[str], new: list[str], not_found: bool) -> bool:
    program, other = basename(old[0]), basename(new[0])
    if len(new) > 1 and basename(new[1]) == program and other not in DO_NOTHING:
        new = new[1:]  # `bash build.sh` for `./build.sh`
    elif {program, other} != {"sh", "bash"} and program != other:
        typo = DamerauLevenshtein.distance(program.lower(), other.lower()) <= 2 or program.startswith(other)
        if not not_found or (other in DO_NOTHING and not typo):
            return False
    was, now = _operands(old), _operands(new)
    if program == "git" and was and now and not (_resemble(was[0], now[0], 65) or {was[0], now[0]} <= SAME_JOB):
        return False
    if program in INTERPRETERS and was and now and not _resemble(was[0], now[0], 50):
        return False  # the script is only handed to some other program
    return len(now) >= len(was) and all(any(_resemble(word, each, 40) for each in now) for word in was)


def _operands(call: list[str]) -> list[str]:
    """Split again, since a repair may put right where the words part."""
    parts = " ".join(call[1:]).split()
    return [word for word in parts if not word.startswith(("-", "–", "—")) and word not in ("do", "then")]


def _resemble(old: str, new: str, percent: int) -> bool:
    return max(fuzz.ratio(old.lower(), new.lower()), fuzz.ratio(basename(old), basename(new))) >= percent
