"""Failures that are the page's own."""

import re

from pytest_questwalk.languages.base import Thing
from pytest_questwalk.languages.programs import EVERYDAY_PROGRAMS
from pytest_questwalk.languages.shell_effects import ANY_FILE
from pytest_questwalk.page.names import basename
from pytest_questwalk.verdict import signs
from pytest_questwalk.verdict.facts import Facts
from pytest_questwalk.verdict.hypothesis import Claim, Hypothesis
from pytest_questwalk.verdict.rule import bash, block, python, rule

LOCAL_ADDRESS = re.compile(r"(?:http://)?(?:localhost|127\.0\.0\.1|0\.0\.0\.0):\d+\S*")


@rule(bash("kill -9 $$"))
def shell_refuses(facts: Facts) -> Hypothesis | None:
    """Bash refuses the line, waits for the rest of it, or dies of it."""
    ending = facts.outcome.ending
    if ending == "unfinished":
        what = "here-document" if "<<" in facts.bare else "quote, bracket or keyword"
        return Hypothesis(Claim.INVALID, f"a {what} is never closed, so the learner is left at a `>` prompt")
    if ending == "died":
        return Hypothesis(Claim.INVALID, "the command kills the learner's shell")
    claim = Claim.FAULT if facts.step.exercise or facts.is_template else Claim.INVALID
    return Hypothesis(claim, facts.complaint) if ending == "syntax" and not facts.uses_history else None


@rule(bash("greet Ada", 'greet() { echo "hello $1"; }'))
def called_too_early(facts: Facts) -> Hypothesis | None:
    """A shell function is called before the page defines it."""
    name = re.escape(facts.lacks("program"))
    defines = rf"(?m)^[ \t]*(?:function +{name}\b|{name} *\(\) *\{{)"
    run = (command for step in facts.page.plan.steps if step.action == "run" for command in step.commands)
    later = (command.text for command in run if command.line > facts.command.line and not command.skip)
    if name and facts.is_lesson and any(re.search(defines, text) for text in later):
        return Hypothesis(Claim.INVALID, facts.complaint, hint=f"{facts.lacks('program')} is not defined yet")
    return None


@rule(bash("ls --colour-me"))
def call_rejected(facts: Facts) -> Hypothesis | None:
    """A program rejects an option, a sub-command, or the script that it is given."""
    sign = facts.sign("bad-option", "bad-command", "syntax", "no-script")
    if not sign or facts.language or facts.sign("no-repository") or (sign.kind == "bad-command" and "git" in sign.line):
        return None
    if facts.stand_in_option or facts.uses_history:
        return None  # a synopsis, or a shortcut
    if facts.is_fed_nothing or facts.absent_plugin:
        return None
    known = (EVERYDAY_PROGRAMS | facts.machine.backend.project) - {facts.example_program}
    has_variables = any(need.kind == "variable" and need.name not in facts.programs for need in facts.needs)
    is_in_a_file = facts.scripts or facts.faulty_source
    may_be_meant_otherwise = facts.step.exercise or facts.is_template or is_in_a_file or has_variables
    is_plain = sign.kind == "syntax" or (sign.subject and sign.kind != "no-script")
    claim = (
        Claim.INVALID if is_plain and known.issuperset(facts.programs) and not may_be_meant_otherwise else Claim.FAULT
    )
    return Hypothesis(claim, sign.line[:300] or facts.complaint, needs=sign.subject)


@rule(bash("git log --onelin"))
def git_option_rejected(facts: Facts) -> Hypothesis | None:
    """A git command is meant for the reader's repository, and git rejects one of its options in any."""
    sign = next((sign for sign in signs.read(facts.said_in_a_repository) if sign.kind == "bad-option"), None)
    is_typed = sign and sign.subject and re.search(rf" -+\w*{re.escape(sign.subject.lstrip('-'))}", facts.bare)
    if not sign or not is_typed or facts.step.exercise or facts.stand_in_option:
        return None
    return Hypothesis(Claim.INVALID, sign.line, needs=sign.subject, hint="tried in a new repository")


@rule(bash("echo a > f", "sed -i '' s/a/b/ f"))
def bsd_sed(facts: Facts) -> Hypothesis | None:
    """`sed -i ''` works on macOS only."""
    if "sed" not in facts.programs or not re.search(r"-i +(?:''|\"\")", facts.command.text):
        return None
    return Hypothesis(Claim.INVALID, facts.complaint, hint="`sed -i ''` is BSD's form; GNU sed takes `-i` alone")


@rule(bash("echo 'echo hi' > run.sh", "./run.sh"))
def not_executable(facts: Facts) -> Hypothesis | None:
    """A script that the page saved is run, and nothing has made it executable."""
    sign = facts.sign("denied")
    if not sign or basename(sign.subject) not in facts.history.sources or facts.outcome.exit_code != 126:
        return None
    return Hypothesis(Claim.FAULT, sign.line, hint=f"nothing makes it executable: chmod +x {sign.subject}")


@rule(bash("pip install no-such-package-anywhere"))
def no_such_package(facts: Facts) -> Hypothesis | None:
    """With packages on, the index says that the package or the version does not exist."""
    unknown = [name for name in facts.outcome.unknown_packages if name.lower() in facts.source.lower()]
    if not unknown:
        return None
    return Hypothesis(Claim.FAULT, facts.complaint, needs=unknown[0], hint=f"the index has no {unknown[0]}")


@rule(bash("test 1 -eq 2"))
def crashed(facts: Facts) -> Hypothesis | None:
    """The command had all that it needs, and failed."""
    if facts.missing or facts.sign("no-repository") or facts.outcome.ending != "exited":
        return None
    return Hypothesis(Claim.FAULT, facts.complaint)


@rule(python("def touch(name):", "    print(name)"), block("console", "$ touch --loud"), on="either")
def example_program(facts: Facts) -> Hypothesis | None:
    """The page's own code defines a program of this name, so the machine's is not the one that is meant."""
    name = facts.example_program
    return Hypothesis(Claim.ASIDE, f"an illustration: {name} stands for the page's own example") if name else None


@rule(bash("python3 -m http.server 8124"), bash("curl -s localhost:8124/note"), on="always")
def own_server_refuses(facts: Facts) -> Hypothesis | None:
    """The page's own server answers a plain request with an error, and the page does not speak of one."""
    address = LOCAL_ADDRESS.search(" ".join(facts.command.shell.words)) if facts.command.shell else None
    sends = re.search(r" -(?:[a-zA-Z]*[XdFTHu]|-(?:data|json|request|header))", facts.bare)
    if not address or sends or facts.programs[:1] != ["curl"] or not facts.sign("http-error"):
        return None
    if re.search(r"(?i)\b[45]\d\d\b|error|not found|missing|exist|delet|gone", facts.nearby) or facts.promise:
        return None
    status = facts.machine.exec(["curl", "-so/dev/null", "-w%{http_code}", address[0]], seconds=10)[1].decode()
    unedited = any(event.is_absent and not event.calls and not event.lacked for event in facts.history.events)
    is_error = status in ("404", "405", "500") and not unedited
    return Hypothesis(Claim.FAULT, f"the page's own server answers {status} for {address[0]}") if is_error else None


@rule(block("console", "$ echo one", "two"), on="mismatch")
def broken_promise(facts: Facts) -> Hypothesis | None:
    """The command had all that it needs, and printed something else than the page shows."""
    return Hypothesis(Claim.FAULT, facts.mismatch)


@rule(block("console", "$ ls", "notes.txt  plan.txt"), on="mismatch")
def readers_listing(facts: Facts) -> Hypothesis | None:
    """The page shows what is in a folder of the reader's, and does not build its own world."""
    asks = any(re.search(each.asks_about_files, facts.source) for each in facts.languages if each.asks_about_files)
    named = re.findall(r"['\"]([\w./-]+\.\w+)['\"]", facts.command.text) if asks else []
    is_unmade = any(Thing("file", basename(name)) not in facts.page.bound for name in named)
    if not (asks or ANY_FILE in facts.needs) or (facts.builds_its_world and not is_unmade):
        return None
    reason = "needs a prerequisite: files that the page lists but does not supply"
    return Hypothesis(Claim.UNSUPPLIED, reason, "prerequisite")
