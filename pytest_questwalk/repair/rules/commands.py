"""A command that lacks an option or a step before it, and says which."""

import re
import shlex
from collections.abc import Iterator

from pytest_questwalk.repair.failed_step import FailedStep, Proposal

BSD_SED = re.compile(r"""sed(?P<options>(?: -[Er])?) -i (?:''|"")(?P<script> .*) (?P<file>[\w./~-]+|"\$\w+")""")
# What the program says, the call as the page has it, the call as it must be, and why.
MISSING_OPTIONS = (
    (r"^cp: -r not specified", r"\bcp ", "cp -r ", "`cp` copies a folder only with `-r`"),
    (r"^mkdir: .* No such file", r"\bmkdir (?!-p)", "mkdir -p ", "`mkdir` makes the folders above only with `-p`"),
)


def not_executable(failed: FailedStep) -> Iterator[Proposal]:
    denied = failed.says(r"(?<!\S)([^\s/]*+/\S+): Permission denied")
    if denied and failed.command and failed.command.exit_code == 126:
        script = denied[1].removeprefix("./")
        # Where the command changes folder first, the script is found only from there.
        if re.match(r"cd\b", failed.typed):
            text = failed.retyped(
                failed.command, failed.typed.replace(denied[1], f"chmod +x {script} && {denied[1]}", 1)
            )
        else:
            text = failed.preceded_by(f"chmod +x {shlex.quote(script)}")
        yield Proposal(text, f"nothing makes `{script}` executable")


def wrong_shell(failed: FailedStep) -> Iterator[Proposal]:
    if re.match(r"sh [\w./-]+", failed.typed) and re.search(r"#!\S{0,40}(?:env )?bash", failed.quest.source):
        signs = r"Syntax error|Bad substitution|Illegal option|(?:\[\[|source|declare|function): not found"
        if failed.command and failed.says(signs):
            yield Proposal(failed.retyped(failed.command, f"ba{failed.typed}"), "the script is bash, and `sh` is not")


def bsd_sed(failed: FailedStep) -> Iterator[Proposal]:
    """Dropping the `''` would only move the fault to macOS."""
    call = BSD_SED.fullmatch(failed.typed)
    if call and failed.command and failed.says(r"^sed: "):
        portable = call.expand(r"sed\g<options> -i.bak\g<script> \g<file> && rm \g<file>.bak")
        yield Proposal(failed.retyped(failed.command, portable), "`sed -i ''` is BSD's form; `-i.bak` works everywhere")


def default_branch(failed: FailedStep) -> Iterator[Proposal]:
    missing = failed.says(
        r"(?:invalid reference: |pathspec '|refspec |merge: |argument '|object name:? '?|upstream ')main\b"
    )
    made = next((command for command in failed.ran_before if re.search(r"\bgit (?:init|clone)\b", command.text)), None)
    if missing and made and not re.search(r"\bclone\b| -b\b|--initial-branch", made.text):
        named = re.sub(r"\bgit init\b", "git init -b main", made.text)
        yield Proposal(failed.retyped(made, named), "`git init` names the first branch `main` only if it is told to")


def system_folder(failed: FailedStep) -> Iterator[Proposal]:
    """An earlier block has left the reader in a folder of the system."""
    moved = next((command for command in failed.ran_before if re.search(r"\bcd\b", command.text)), None)
    outside = moved and moved.line < failed.step.lines[0] and re.fullmatch(r"cd /(?!tmp|home)\S*", moved.text)
    if moved and outside and failed.says("Read-only file system|Permission denied"):
        yield Proposal(failed.preceded_by("cd ~"), f"line {moved.line} leaves the reader where they may not write")


def missing_option(failed: FailedStep) -> Iterator[Proposal]:
    for complaint, call, mended, why in MISSING_OPTIONS:
        if failed.says(complaint) and not failed.step.instead:
            yield Proposal(failed.substituted(call, mended), why)
