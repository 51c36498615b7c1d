"""Statuses that are no failure: an answer, or a failure that the page shows or states."""

import re

from pytest_questwalk.languages import by_interpreter
from pytest_questwalk.languages.base import SignKind, words
from pytest_questwalk.languages.programs import is_real_program
from pytest_questwalk.page.names import basename
from pytest_questwalk.page.rules import failures
from pytest_questwalk.verdict import signs
from pytest_questwalk.verdict.facts import Facts
from pytest_questwalk.verdict.hypothesis import Claim, Hypothesis
from pytest_questwalk.verdict.rule import bash, block, python, rule

AS_SAID = "failed, as the page says it will"
SEARCHES = words("grep egrep fgrep rg")
ANSWER_WITH_ONE = words("pgrep pkill killall let expr printenv shopt lsof unalias jq")
LACKING_MEMBER = r"(?i)attribute|import|TypeError|not a function|argument|(?:not|n['’]t) (?:have|exist)|\bhas no\b"
# How a page words a slip that it makes on purpose.
LESSONS: dict[SignKind, str] = {
    "no-program": r"not found|\b127\b|typo|mis-?(?:spel|typ)|(?:not|n['’]t) (?:exist|install)",
    "no-file": r"not found|typo|mis-?(?:spel|typ)|non-?exist|(?:not|n['’]t) (?:exist|find)|no such",
    "no-module": r"ModuleNotFound|ImportError|(?:not|n['’]t) (?:install|find)",
    "no-repository": r"\brepo",
    "denied": r"denied|\b126\b|(?:not|n['’]t) executable|permission",
    "syntax": r"syntax",
    "bad-option": r"\boption|\bflag|\bargument",
}


@rule(block("console", "$ cat missing.txt", "cat: missing.txt: No such file or directory"))
def error_shown(facts: Facts) -> Hypothesis | None:
    """The command fails with the error that the page shows for it."""
    if facts.outcome.ending not in ("exited", "syntax") or not facts.shows_its_error:
        return None
    return Hypothesis(Claim.SHOWN, AS_SAID, needs=facts.complaint * bool(facts.signs))


@rule("<!-- questwalk: expect-failure -->", bash("rmdir /"))
def failure_directive(facts: Facts) -> Hypothesis | None:
    """A directive says that the block must fail, and it does."""
    return Hypothesis(Claim.SHOWN, AS_SAID) if facts.step.must_fail and facts.outcome.ending == "exited" else None


@rule("This will fail, because the folder is not empty:", bash("mkdir -p a/b", "rmdir a"), basis="guessed")
def failure_stated(facts: Facts) -> Hypothesis | None:
    """The page says that the command fails. That covers a command which never got to run only if that is the lesson."""
    if not (facts.step.may_fail or facts.command.may_fail):
        return None
    if is_real_program(facts.lacks("program")):
        return None  # the learner has it
    if facts.language and facts.blames_a_library and not re.search(LACKING_MEMBER, " ".join(facts.told)):
        return None
    slips = [LESSONS[sign.kind] for sign in facts.signs if sign.kind in LESSONS]
    if any(re.search(lesson, facts.nearby, re.IGNORECASE) for lesson in slips):
        own_lack = facts.sign("no-module", "no-program") and facts.page.mentions[facts.lacks("module", "program")] > 2
        return Hypothesis(Claim.STATED if own_lack or facts.sign("denied") else Claim.SHOWN, AS_SAID)
    never_ran = facts.sign("no-program", "no-module", "no-name", "no-repository") or facts.outcome.exit_code == 127
    never_ran = never_ran or any(
        facts.lacks("file").endswith(word)
        for call in facts.calls
        for word in call[:1] + call[1:2] * bool(by_interpreter(call[0]))
    )
    return None if never_ran or facts.outcome.exit_code == 126 else Hypothesis(Claim.STATED, AS_SAID)


@rule("A missing key raises `KeyError`:", python("print({}['fig'])"), basis="guessed")
def exception_named(facts: Facts) -> Hypothesis | None:
    """The example raises an exception that the page names beside it or quotes, or that its own last line raises."""
    raised = re.match(r"(?:Uncaught )?(?:\w+\.)*([A-Z]\w{3,60})(?::|$)", facts.complaint)
    if not raised or not facts.language or facts.sign("no-module"):
        return None
    comments = re.findall(r"(?:#|//) .*", facts.step.text)
    prose = re.sub(r"(?m)^.*\b(?:except|catch|import|raise|throw|class)\b.*[^.:\n]:?$", "", facts.nearby)
    named = raised[1] != "Error" and raised[1] in "\n".join([prose.replace(facts.step.text, ""), *comments])
    named &= not re.search(rf"(?i)\b(?:no|not|avoids?|without|prevents?)\b[^.:\n]{{0,25}}{raised[1]}", prose)
    named |= len(facts.complaint) > len(raised[0]) + 10 and facts.complaint in facts.page.plan.source
    own = re.match(rf"(?:raise|throw new) [\w.]*{raised[1]}", facts.command.text.strip().rpartition("\n")[2])
    return (
        Hypothesis(Claim.SHOWN if facts.sign("no-name", "syntax") else Claim.STATED, AS_SAID) if named or own else None
    )


@rule(block("sql", "CREATE TABLE a(x NOT NULL);", "INSERT INTO a VALUES (NULL); -- This fails."), basis="guessed")
def sql_error_stated(facts: Facts) -> Hypothesis | None:
    """Each SQL statement that fails has a comment beside it, just above it or just below it that says so."""
    if not facts.language or facts.language.name != "sql" or facts.missing or facts.sign("other-dialect"):
        return None
    rows = facts.command.text.split("\n")

    def is_stated(row: int) -> bool:
        before, after = "\n".join(rows[:row]), "\n".join(rows[row:])
        statement = before.rpartition(";")[2] + "\n" + "".join(re.findall(r"\A[^;]*;.*(?:\n *--.*)?", after))
        comments = re.findall(r"-- *(.*)", statement)
        return any(failures.is_stated(each) or failures.REMARKS_FAILURE.search(each) for each in comments)

    failing = [frame.line - facts.command.line for frame in facts.language.frames(facts.said)]
    return Hypothesis(Claim.SHOWN, AS_SAID) if failing and all(map(is_stated, failing)) else None


@rule(bash("git branch -h"))
def usage_asked(facts: Facts) -> Hypothesis | None:
    """The command asks for help, and prints it with a status other than 0."""
    asked = re.search(r" (?:-h|--help)\b", facts.bare) and re.match(r"(?i)\s*usage:", facts.said)
    if facts.calls[:1] == [[*facts.programs, "--help"]] and facts.said.startswith("{0}: {0}".format(*facts.programs)):
        return Hypothesis(Claim.SHOWN, "shows its usage")  # a builtin, whose help may itself speak of invalid options
    return Hypothesis(Claim.STATED, "shows its usage") if asked else None


@rule(bash("ls /nowhere"), bash("exit"))
def leaves_the_shell(facts: Facts) -> Hypothesis | None:
    """A bare `exit` only passes on the status of the command before it."""
    return Hypothesis(Claim.STATED, "leaves the shell") if facts.calls in ([["exit"]], [["logout"]]) else None


@rule(bash("timeout 0.05 sleep 5"))
def stopped_on_purpose(facts: Facts) -> Hypothesis | None:
    """The page itself stops the command, with `timeout` or `kill`."""
    code = facts.outcome.exit_code
    stopped = (code == 124 and "timeout" in facts.programs) or (code in (130, 137, 143) and "wait" in facts.programs)
    return Hypothesis(Claim.STATED, "was stopped, as the page meant") if stopped else None


@rule(bash("echo one > app.log", "tail -f app.log"))
def runs_until_interrupted(facts: Facts) -> Hypothesis | None:
    """The command runs until Ctrl-C, by its nature or because the transcript shows `^C`."""
    is_running = facts.command.endless and facts.outcome.ending in ("timeout", "flood") and not facts.missing
    return Hypothesis(Claim.STATED, "runs until Ctrl-C") if is_running else None


@rule(
    bash(
        "git init -q -b main r && cd r && echo a > f && git add f && git commit -qm a",
        "git switch -qc other && echo b > f && git commit -qam b",
        "git switch -q main && echo c > f && git commit -qam c",
        "git merge other",
        "git merge --abort",
    )
)
def conflict_taught(facts: Facts) -> Hypothesis | None:
    """Git stops at a conflict, on a page that goes on to deal with one."""
    taught = facts.sign("conflict") and re.search(r"(?i)conflict|--abort|--continue", facts.page.plan.source)
    return Hypothesis(Claim.STATED, "stops at the conflict that the page goes on to") if taught else None


@rule(bash("diff <(echo a) <(echo b)"))
def difference_found(facts: Facts) -> Hypothesis | None:
    """A comparison finds a difference, and the page has not said that there is none."""
    compares = {"diff", "cmp"}.intersection(facts.programs) or re.search(r"git diff.* --(?:exit|quiet)", facts.bare)
    same = re.search(r"identical|the same|match|no (?:difference|output)|unchanged", facts.lead)
    differs = compares and not (same and facts.builds_its_world) and facts.outcome.exit_code == 1 and not facts.missing
    return Hypothesis(Claim.STATED, "found a difference") if differs else None


@rule(bash("echo fig | grep pear"))
def answered_no(facts: Facts) -> Hypothesis | None:
    """A search or a condition says "no" with its status. A quiet search is a check, and must find."""
    if facts.outcome.exit_code != 1 or not facts.command.shell or signs.COMPLAINT.search(facts.said):
        return None
    last = facts.calls[-1] if facts.calls else [""]
    conditional = re.match(r"(?:\[|false |test |\(\(|grep |for |while |if ).*&&", facts.bare, re.DOTALL)
    asks = last[0] in ANSWER_WITH_ONE or last[:2] in (
        ["git", "config"],
        ["git", "check-ignore"],
    )
    shown = facts.bare.startswith("((")
    searched = SEARCHES.intersection(facts.programs) and not _is_a_check(facts)
    stopped_jobs = last[0] == "exit" and bool(facts.said.strip())
    is_answer = conditional or asks or shown or searched or stopped_jobs
    return Hypothesis(Claim.STATED, "answered no") if is_answer else None


def _is_a_check(facts: Facts) -> bool:
    if re.search(r"nothing|no (?:match|output|line|result)|not (?:match|find|there)", facts.nearby):
        return False
    call = next(call for call in facts.calls if call[0] in SEARCHES)
    options = "".join(word for word in call[1:] if re.fullmatch(r"-[A-Za-z]+", word))
    if "q" in options or "x" in options:
        return True
    own = {need.name for need in facts.needs if need.kind == "file"} & set(map(basename, facts.files))
    return bool(own) and not set("rRcv").intersection(options) and "git" not in facts.programs
