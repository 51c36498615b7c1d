"""Failures that follow from something earlier. One cause is one finding, so these point at it."""

import re
from collections.abc import Callable

from pytest_questwalk.page.names import is_file_name, names_in
from pytest_questwalk.walk.blame.attempt import Attempt
from pytest_questwalk.walk.history import Trouble
from pytest_questwalk.walk.ruling import Ruling, blocked

TICK, CROSS = r"✅|✓|✔|\bpass(?:ed)?\b", r"❌|✗|✘|\bfail(?:ed)?\b"
NOTHING_CHANGED = (
    r"nothing (?:added )?to commit|no changes added|No (?:local changes|stash entries)|no (?:merge|rebase)"
    r"|any commits yet"
)


def variable_left_unset(attempt: Attempt) -> Ruling | None:
    return _follow(attempt, _first(attempt, lambda trouble: bool(trouble.variables & attempt.variables)))


def defined_by_trouble(attempt: Attempt, name: str) -> Ruling | None:
    def defines(trouble: Trouble) -> bool:
        return not trouble.chore and name in trouble.variables | trouble.names

    trouble = _first(attempt, defines)
    return _follow(attempt, trouble) if trouble and name not in trouble.programs else None


def trouble_naming(attempt: Attempt, path: str) -> Trouble | None:
    """Trouble that names the missing thing, or a missing folder above it."""
    parts = path.rstrip("/").split("/")
    wanted = names_in(" ".join([*(part for part in parts[:-1] if part not in attempt.present_names), parts[-1]]))
    return _first(attempt, lambda trouble: bool(trouble.names & wanted))


def knock_on(attempt: Attempt) -> Ruling | None:
    if attempt.stands_alone:
        return None
    name = attempt.missing_name("file", "ref")
    blamed = attempt.names | set(filter(is_file_name, names_in(attempt.said[-2000:])))

    def names_the_same(found: Trouble) -> bool:
        shared = found.names & blamed
        return any(map(is_file_name, shared)) if found.chore and found.chore.left_out else bool(shared)

    trouble = trouble_naming(attempt, name) if name else _first(attempt, names_the_same)
    trouble = trouble or _first(attempt, lambda found: _spoils_the_folder(attempt, found))
    trouble = trouble or _first(attempt, lambda found: _just_before(attempt, found))
    return _follow(attempt, trouble, name)


def self_check(attempt: Attempt) -> Ruling | None:
    """The page's own script ticks off a list, and the reader was to do some of it in their own way."""
    script = attempt.history.source_of(attempt.command.text).removeprefix(attempt.command.text)
    if not (re.search(TICK, script, re.IGNORECASE) and attempt.says(CROSS)):
        return None
    sets_tasks = re.search(r"^\W*(?:task|challenge|exercise)\b", attempt.plan.source, re.IGNORECASE | re.MULTILINE)
    own_work = (
        blocked("input", "needs a person's input: it checks the tasks that the page sets") if sets_tasks else None
    )
    return _follow(attempt, _first(attempt, lambda found: found.page == attempt.page)) or own_work


def _spoils_the_folder(attempt: Attempt, trouble: Trouble) -> bool:
    here = attempt.folder == trouble.folder
    if trouble.wrong_folder or (trouble.whole_folder and attempt.missing):
        return here
    if "git" not in attempt.programs or not here:
        return False
    if trouble.chore:
        just_asked = trouble.chore in attempt.step.hand_work and any(map(is_file_name, trouble.names))
        return (trouble.changes_files or just_asked) and (
            attempt.outcome.exit_code == 0 or bool(attempt.says(NOTHING_CHANGED))
        )
    return trouble.changes_files or trouble.whole_folder


def _just_before(attempt: Attempt, trouble: Trouble) -> bool:
    """Trouble in the same block, or work by hand that the text asks for right before it."""
    if trouble.chore:
        if attempt.missing and (not trouble.chore.creates or any(map(is_file_name, trouble.names))):
            return False  # it makes no file, or says which, and that is not the missing one
        return trouble.chore.edits and (
            trouble.chore in attempt.step.hand_work or trouble.line >= attempt.step.lines[0]
        )
    return trouble.is_from(attempt.page, attempt.step.lines[0]) and not attempt.missing


def _first(attempt: Attempt, explains: Callable[[Trouble], bool]) -> Trouble | None:
    """Steps explain better than chores, which are only our reading of a sentence."""
    found = [trouble for trouble in attempt.history.troubles if explains(trouble)]
    return min(found, key=lambda trouble: bool(trouble.chore), default=None)


def _follow(attempt: Attempt, trouble: Trouble | None, needs: str = "") -> Ruling | None:
    if not trouble:
        return None
    if trouble.chore and trouble.chore.left_out:
        return blocked("prerequisite", f"needs what an earlier block would give: {trouble.chore.what}", needs)
    if trouble.chore:
        return blocked("input", f"needs a person's input: on line {trouble.line} {trouble.chore.what}", needs)
    elsewhere = trouble.page != attempt.page
    place = f"{trouble.page}:{trouble.line}" if elsewhere else f"line {trouble.line}"
    ruling = blocked("earlier", f"follows from the earlier step at {place}")
    ruling.after = None if elsewhere else trouble.line
    return ruling
