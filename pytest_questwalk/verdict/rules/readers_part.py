"""Failures for something that the page leaves to its reader: an answer, a value, a choice."""

import re

from pytest_questwalk.evidence.records import Cause
from pytest_questwalk.languages.base import Thing
from pytest_questwalk.verdict.facts import Facts
from pytest_questwalk.verdict.hypothesis import Claim, Hypothesis, lack
from pytest_questwalk.verdict.rule import bash, python, rule

STAND_IN = re.compile(
    r"(?i:\byour[-_]?[a-z]\w*|path/to\b|\bx{3,}\b|\b(?:user-?name|repo-?name|branch-?name|commit-?(?:hash|id|sha))\b)"
    r"|(?<![$%@])\{[a-z_-]+\}|<[a-z][\w -]{0,40}>|\[[a-z][a-z -]{2,40}\](?!\S)"
    r"|(?<![\w$={.-])(?!HEAD|README|LICENSE|TODO|ERROR|POST|PATCH|DELETE|EOF)[A-Z]{3,}+(?:[_-][A-Z]++)*+(?![\w=.:}])"
)
SAMPLE_HASH = re.compile(r"(?<![\w./-])(?=[0-9a-f]{0,39}\d)[0-9a-f]{6,40}(?![\w/-])")
SECRET = re.compile(r"\b[A-Z][A-Z_]{0,60}_(?:TOKEN|KEY|SECRET|PASSWORD)\b")
TICK, CROSS = r"(?i)✅|✓|✔|\bpass(?:ed)?\b", r"(?i)❌|✗|✘|\bfail(?:ed)?\b"


@rule(bash('read -p "Name: " name'))
def waits_for_input(facts: Facts) -> Hypothesis | None:
    """The command waits for an answer that the page does not give."""
    if facts.outcome.ending != "input":
        return None
    prompt = facts.said.strip().rpartition("\n")[2][-80:]
    hint = 'give the answers in <!-- questwalk: answers "…" --> above the block'
    return lack("input", "waits for a person's input" + f": {prompt}" * bool(prompt), hint=hint)


@rule(bash("cd your-project"), basis="guessed")
def stand_in(facts: Facts) -> Hypothesis | None:
    """The command fails over a name that stands for one of the reader's, such as `your-project` or `USERNAME`."""
    shell = facts.command.shell
    if not shell or "<<" in shell.bare or facts.programs[:1] == ["grep"] or facts.lacks("program"):
        return None
    arguments = " ".join(word for word in shell.words if " " not in word)
    blanks = STAND_IN.findall(arguments) + (SAMPLE_HASH.findall(arguments) if "git" in facts.programs else [])
    if facts.stand_in_option:
        return Hypothesis(Claim.ASIDE, f"a synopsis: {facts.stand_in_option} stands for real options")
    for blank in blanks:
        is_own = facts.history.binder(Thing("file", blank)) or facts.history.binder(Thing("variable", blank))
        unrelated = blank.isupper() or facts.missing or facts.sign("bad-option", "bad-command", "syntax")
        if not is_own and (blank in facts.said or not unrelated):
            reason = f"needs a person's input: {blank} is for the reader to fill in"
            return Hypothesis(Claim.UNSUPPLIED, reason, "input", blank)
    return None


@rule(bash("echo !!:s^x^y"))
def history_shortcut(facts: Facts) -> Hypothesis | None:
    """Bash refuses a shortcut into the history, which holds other commands for the reader."""
    is_refused = facts.outcome.ending == "syntax" and facts.uses_history
    return Hypothesis(Claim.ASIDE, "a shortcut into the reader's own history") if is_refused else None


@rule("Press Ctrl-Z, and then:", bash("fg %1"))
def job_control(facts: Facts) -> Hypothesis | None:
    """The command works on a job that the reader has suspended with Ctrl-Z."""
    if "no such job" not in facts.said or not re.search(r"(?i)\^z|ctrl.{1,15}z\b", facts.page.plan.source):
        return None
    return Hypothesis(Claim.UNSUPPLIED, "needs a person's input: a job that was suspended with Ctrl-Z", "input")


@rule(bash("if true; then", "    # your code", "fi"))
def template(facts: Facts) -> Hypothesis | None:
    """Bash refuses a construct whose body is only a comment, where the reader's code is to go."""
    return Hypothesis(Claim.ASIDE, "a template") if facts.outcome.ending == "syntax" and facts.is_template else None


@rule(bash('mkdir "$PROJECT_DIR"'), on="either")
def variable_unset(facts: Facts) -> Hypothesis | None:
    """The command uses a variable that nothing on the page sets."""
    named = facts.lacks("variable")
    if named in facts.history.given("variable") or (facts.missing and not named and facts.lacks("program")):
        return None
    secrets = sorted(set(SECRET.findall(facts.said[-4000:])).intersection(SECRET.findall(facts.source)))
    unset = [name for name in facts.unset_variables if name.isupper() or not facts.page.makes_what_it_uses]
    unset += [name for name in facts.unset_variables if facts.page.plan.genre != "lesson"]
    name = named or next((name for name in (*secrets, *unset) if name not in facts.history.given("variable")), "")
    if not name:
        return None
    cause: Cause = "account" if SECRET.fullmatch(name) else "input"
    what = "an account" if cause == "account" else "a person's input"
    reason, remedy = f"needs {what}: nothing on the page sets ${name}", f"--walk-value {name}=VALUE"
    return Hypothesis(Claim.UNSUPPLIED, reason, cause, f"${name}", remedy=remedy)


@rule(
    "## Exercise: write an essay",
    "## Check",
    bash('echo \'echo "✅ folder"; test -s *.md || { echo "❌ essay"; exit 1; }\' > check.sh', "sh check.sh"),
    basis="guessed",
)
def checks_own_work(facts: Facts) -> Hypothesis | None:
    """A script of the page's ticks off a list, and some of the list was the reader's to do."""
    if not (re.search(TICK, "\n".join(facts.scripts.values())) and re.search(CROSS, facts.said)):
        return None
    undone = any(event.is_absent and event.page == facts.page.name for event in facts.history.events)
    tasks = undone or re.search(r"(?im)^\W{0,9}(?:task|challenge|exercise)\b", facts.page.plan.source)
    reason = "needs a person's input: it checks the tasks that the page sets"
    return Hypothesis(Claim.UNSUPPLIED, reason, "input") if tasks else None


@rule("::: challenge", "Run this:", bash("test 1 -eq 2"), ":::", basis="guessed", on="either")
def optional_step(facts: Facts) -> Hypothesis | None:
    """A step of an exercise, or a command in a sentence, holds no learner up."""
    after_a_blank = any("blank" in each.rule and each.line < facts.command.line for each in facts.step.commands)
    optional = facts.step.optional or ("it checks the reader's answer to an exercise" if after_a_blank else "")
    return Hypothesis(Claim.ASIDE, f"{optional}, and here: {facts.mismatch or facts.complaint}") if optional else None


@rule(
    python(
        "import argparse", "parser = argparse.ArgumentParser()", "parser.add_argument('name')", "parser.parse_args()"
    )
)
def arguments_wanted(facts: Facts) -> Hypothesis | None:
    """A listing that reads its command line was tried without one."""
    if not facts.language or facts.refuses_given_arguments:
        return None
    if facts.shows_usage:
        return Hypothesis(Claim.STATED, "runs, and asks for its arguments")
    is_own_fault = facts.sign("no-name", "no-module", "no-member", "bad-call", "syntax")
    gives_up = not (facts.signs or facts.frames or facts.step.must_run)
    has_commands = re.search(r"subparser|set_defaults|SUPPRESS", facts.source)
    lacks_an_option = has_commands and "'Namespace' object has no" in facts.complaint
    stops = not facts.frames and not facts.sign("red-test") and not re.search(r"(?m)^Ran \d+ test", facts.said)
    is_seen_to = facts.outcome.read_arguments and (stops or lacks_an_option)
    is_a_main = gives_up and facts.outcome.exit_code and re.search(r"__main__|\.parse\w*\(", facts.command.text)
    reads_them = is_a_main or is_seen_to or (re.search(r"\b(?:argv|ARGV)\b", facts.command.text) and not is_own_fault)
    return Hypothesis(Claim.ASIDE, "a program to be run with arguments") if reads_them else None
