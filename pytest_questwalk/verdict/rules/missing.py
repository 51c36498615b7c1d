"""Something is missing, and nothing earlier explains it: did the page forget it, or never mean to supply it?"""

import posixpath
import re

from pytest_questwalk.languages.base import words
from pytest_questwalk.languages.shell_effects import cloned_folder
from pytest_questwalk.page.names import basename
from pytest_questwalk.sandbox.protocol import HOME
from pytest_questwalk.verdict.facts import Facts
from pytest_questwalk.verdict.hypothesis import Claim, Hypothesis, unsupplied
from pytest_questwalk.verdict.names import INVENTED, MANIFESTS
from pytest_questwalk.verdict.rule import bash, python, rule
from pytest_questwalk.verdict.surroundings import PROJECT, short

LEFT_BY_NPM = words("package.json package-lock.json node_modules")
WANTS_A_PROJECT = r"npm (?:error|ERR!) code E(?:NOLOCK|USAGE)|No virtual environment found"
MEDIA = re.compile(r"(?i)\.(?:png|jpe?g|gif|webp|pdf|mp[34]|wav|xlsx?|docx?)$")
"""A page cannot spell one of these out."""
FINDS_NOTHING = re.compile(r"[\w.]*(?:Key|Index|Lookup|Assertion|No[A-Z]\w+)Error\b|StopIteration")
RECENT_LINES = 40
SHORT_REMARK = 40
"""The letters after a block in which a sentence that it interrupts comes to its end."""
OWN_WORLD = bash("mkdir shop && cd shop", "echo fig > stock.txt")


@rule(OWN_WORLD, bash("python3 tools/grade.py"))
def forgotten(facts: Facts) -> Hypothesis | None:
    """The page builds its own world, and uses a file, a branch or a table that no step makes."""
    name = facts.lacks("file", "ref", "table").removeprefix(facts.folder + "/")
    if facts.writes_in_a_lesson:
        name = posixpath.relpath(facts.absent_part, facts.folder)
    elif not name or not facts.builds_its_world or facts.misses_an_unnamed_file:
        return None
    return Hypothesis(Claim.FAULT, facts.complaint, needs=name, hint=f"no step makes {name}")


@rule(bash("sort prices.csv"))
def readers_file(facts: Facts) -> Hypothesis | None:
    """A page that does not build its own world works on a file, a branch or a table of the reader's."""
    name = facts.lacks("file", "ref", "table").removeprefix(facts.folder + "/")
    if not name or INVENTED.fullmatch(basename(name)):
        return None
    of_a_project = basename(name) in MANIFESTS and (facts.page.builds_on_something or facts.folder == HOME)
    is_introduced = facts.programs in (["ls"], ["tree"]) and facts.promise and facts.page.mentions[basename(name)] > 2
    is_the_pages = (facts.builds_its_world or facts.writes_in_a_lesson) and not facts.misses_an_unnamed_file
    if is_the_pages and not (of_a_project or is_introduced or (MEDIA.search(name) and not facts.near_file)):
        return None
    return unsupplied(f"{name}, which the page does not supply", name)


@rule(
    python("import configparser", "settings = configparser.ConfigParser()", "settings.read('shop.ini')"),
    python("settings['till']"),
    on="either",
)
def absence_swallowed(facts: Facts) -> Hypothesis | None:
    """A library has gone on in silence without a file that the example names, and the example finds nothing."""
    names = (facts.outcome.unopened, *(event.unopened for event in facts.ancestors))
    name, member = next(filter(None, names), ""), facts.sign("no-member")
    finds_nothing = facts.mismatch or FINDS_NOTHING.match(facts.complaint) or (member and "module" not in member.line)
    if not name or facts.missing or facts.sign("bad-call") or not finds_nothing:
        return None
    return unsupplied(f"{name}, which the page does not supply", name)


@rule(bash(f"cat {PROJECT}lib/gone.js"))
def broken_install(facts: Facts) -> Hypothesis | None:
    """The installed project itself asks for a file that it lacks."""
    name = facts.lacks("file")
    hint = "the project, as it is installed, lacks this file"
    return Hypothesis(Claim.INVALID, facts.complaint, needs=name, hint=hint) if name.startswith(PROJECT) else None


@rule(bash("make install"))
def no_project(facts: Facts) -> Hypothesis | None:
    """A build tool finds no script or target, in a folder that holds no project."""
    if not facts.sign("no-script") and not re.search(WANTS_A_PROJECT, facts.said):
        return None
    present = {name for name in MANIFESTS if facts.absolute(name) in facts.files}
    if facts.programs == ["make"]:
        present &= {"makefile", "Makefile"}
    is_npms_own = "package.json" in present and "package.json" not in facts.history.sources
    if is_npms_own and b'"scripts"' not in (facts.machine.read("package.json") or b""):
        present -= LEFT_BY_NPM
    return None if present else unsupplied(f"a project of the reader's ({facts.complaint})", "a project")


@rule(bash("cat file.txt"), basis="guessed")
def invented_name(facts: Facts) -> Hypothesis | None:
    """What is missing has a name such as `file.txt` or `foo`, and no sentence tells the reader to run the command."""
    name = basename(facts.lacks("file", "ref", "table"))
    told_to_run = len(facts.step.commands) == 1 and re.search(r"(?i)\b(?:run|execute) (?:the|it|this)\b", facts.lead)
    if not INVENTED.fullmatch(name) or (told_to_run and facts.builds_its_world):
        return None
    return Hypothesis(Claim.ASIDE, f"an illustration: {name} is an invented name")


@rule(bash("mkdir notes", "cat /var/log/shop/today.log"))
def outside_the_page(facts: Facts) -> Hypothesis | None:
    """The missing file is one of the system's, or one of the reader's own settings."""
    name = facts.lacks("file")
    path = facts.absolute(name)
    is_a_setting = path.startswith(f"{HOME}/.") and not path.startswith((f"{HOME}/.git", f"{HOME}/.venv"))
    is_a_setting &= name.startswith(("/", "~")) or basename(path).startswith(".")
    if name and (is_a_setting or not path.startswith((HOME, "/tmp", PROJECT))):
        return unsupplied(f"{short(path)} is not on this machine", short(path))
    return None


@rule(bash("git clone https://code.example/team/sorter.git"), bash("pip install -r requirements.txt"))
def clone_not_entered(facts: Facts) -> Hypothesis | None:
    """The command before this one clones a repository, and the page then works as if it stood inside it."""
    name, before = facts.lacks("file"), facts.history.events[-1:]
    folder = next(filter(None, (cloned_folder(call) for event in before for call in event.calls)), "")
    enters = facts.programs == ["cd"] and name.strip("./") == basename(name)
    if folder in ("", ".") or not re.fullmatch(r"[\w.-]+", folder) or folder in name or len(before[0].calls) > 1:
        return None
    between = facts.page.lines(before[0].line, facts.step.lines[0]).partition(before[0].text)[2]
    between += facts.page.paragraph(facts.step.lines[1], 1)[:SHORT_REMARK]
    told = re.search(r"(?i)\bcd\b|director|folder|\broot\b|\binside\b|source tree|checkout", between)
    told = told or re.search(rf"\bcd {re.escape(folder)}\b", facts.page.lines(1, before[0].line))  # by another way
    is_meant = facts.page.mentions[basename(name)] == 1 or basename(name) in re.split(r"[-_.]", folder)
    if (enters and is_meant) or (basename(name) in MANIFESTS and not told):
        hint = f"the clone makes the folder {folder}, and nothing enters it"
        return Hypothesis(Claim.INVALID, facts.complaint, needs=basename(name), hint=hint)
    return None


@rule(bash("git status"))
def no_repository(facts: Facts) -> Hypothesis | None:
    """Git finds no repository. That is a fault if the page has just made one elsewhere, or a folder without one."""
    if not facts.sign("no-repository"):
        return None
    recent = [event for event in facts.history.events if 0 <= facts.command.line - event.line < RECENT_LINES]
    made = [event for event in recent if any(call[:2] == ["git", "init"] for call in event.calls)]
    places = [posixpath.dirname(path) for path in facts.files if basename(path) == ".git"]
    if made and places:
        hint = f"line {made[-1].line} made the repository in {short(min(places))}"
        return Hypothesis(Claim.FAULT, facts.complaint, hint=hint)
    is_fresh = facts.folder != HOME and any(event.folder != facts.folder for event in recent)
    never = not re.search("git (?:init|clone)", facts.page.plan.source) and not facts.page.builds_on_something
    if is_fresh and never and facts.builds_its_world:
        return Hypothesis(Claim.FAULT, facts.complaint, hint="nothing runs `git init` in this folder")
    return unsupplied("a git repository of the reader's", "a git repository")


@rule(bash("git clone https://code.example/team/checks.git ."))
def home_is_not_empty(facts: Facts) -> Hypothesis | None:
    """The command wants an empty folder. Starting at home was the walk's choice, not the page's."""
    sign = facts.sign("exists")
    at_home = sign and sign.subject in (".", "./") and facts.folder == HOME
    return unsupplied("an empty folder to start in", "an empty folder") if at_home else None


@rule(bash("cd /usr/bin"), bash("mkdir project"))
def left_in_system_folder(facts: Facts) -> Hypothesis | None:
    """An earlier step left the learner in a folder of the system's, and this one writes there."""
    if not facts.is_shut_out:
        return None
    if f"{HOME}/".startswith(f"{facts.folder}/") and "cd .." in facts.page.code:
        return unsupplied("a folder of the reader's to step out of", "a folder")  # to start at home was our choice
    hint = f"line {facts.line_of_last_move} left the learner in {facts.folder}, where they may not write"
    return Hypothesis(Claim.FAULT, facts.complaint, hint=hint)
