"""Plants one fault at a time in steps that passed, and counts those reported at their own block.

    python bench/planted_faults.py PATH... [--per-kind N] [--seed N] [-v]

A change that the sandbox shows to be harmless (the command still exits 0 and complains of nothing) is not a fault,
and is left out. A fault that is called blocked or skipped is a miss.
"""

import argparse
import random
import re
from collections import Counter
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import NamedTuple

from pytest_questwalk.evidence.records import Quest, Step
from pytest_questwalk.page.plan import plan_page
from pytest_questwalk.settings import Settings
from pytest_questwalk.walk.quest import Walker

SLOW_PAGE_SECONDS = 5
START = r"^(\s*(?:\$ )?)"
FILE = r"[\w-]{3,}\.[a-z]{2,4}"
READS = rf"{START}((?:cat|cp|mv|wc|head|tail|sort|source|bash|python3|chmod \S+|git add)(?: -\w+)* (?:[\w./-]+/)?)"


def swapped(word: str) -> str:
    at = next((at for at in range(1, len(word) - 1) if word[at] != word[at + 1]), 0)
    return word[:at] + word[at + 1] + word[at] + word[at + 2 :]


Change = tuple[str, str | Callable[[re.Match[str]], str]]
IN_A_COMMAND: dict[str, Change] = {
    "swapped letters in a program": (rf"{START}([a-z]{{3,}}\d?)(?= |$)", lambda m: m[1] + swapped(m[2])),
    "a letter missing in a program": (rf"{START}([a-z]{{2}})[a-z]([a-z]+\d?)(?= )", r"\1\2\3"),
    "a capital in a program": (rf"{START}([a-z]{{2,}})(?= )", lambda m: m[1] + m[2].capitalize()),
    "a mistyped git command": (rf"{START}git ([a-z]{{3,}})", lambda m: f"{m[1]}git {swapped(m[2])}"),
    "an unknown option": (rf"{START}(ls|mkdir|cp|mv|cat|touch|chmod|grep|git \w+) ", r"\1\2 --quick-mode "),
    "a dash that a word processor changed": (rf"{START}((?:ls|cp|grep|git \w+)(?: \w+)*) --?(?=\w)", r"\1\2 –"),
    "a mistyped file": (rf"{READS}({FILE})", lambda m: m[1] + m[2] + swapped(m[3])),
    "a file that nothing makes": (rf"{READS}({FILE})", r"\1\2quarterly-\3"),
    "a wrong suffix": (rf"{READS}([\w-]{{3,}})\.[a-z]{{2,4}}", r"\1\2\3.dat"),
    "a mistyped folder": (r"\bcd ((?:~/)?)([\w-]{3,})", lambda m: f"cd {m[1]}{swapped(m[2])}"),
    "a mistyped script": (rf"{START}\./([\w-]{{3,}})", lambda m: f"{m[1]}./{swapped(m[2])}"),
    "a script without ./": (rf"{START}\./([\w-]+\.sh)", r"\1\2"),
    "a mistyped branch": (r"(git (?:switch|checkout|merge)) (\w[\w/-]{2,})", lambda m: f"{m[1]} {swapped(m[2])}"),
    "a missing -p": (r"mkdir -p (?=[\w.-]+/\w)", "mkdir "),
    "a missing operand": (rf"{START}(mkdir|touch|cp|mv|chmod) .*", r"\1\2"),
    "an unclosed quote": (r'^([^"#]*"[^"]*)"([^"]*)$', r"\1\2"),
    "a stray bracket": (rf"{START}([a-z]+ [^#\\<]*\w)$", r"\1\2 )"),
    "a dangling pipe": (rf"{START}([a-z]+ [^#\\<]*\w)$", r"\1\2 | | cat"),
    "spaces around =": (rf"{START}(\w+)=", r"\1\2 = "),
    "a check that does not hold": (rf"{START}((?:mkdir|touch|echo) [^#\\<]*\w)$", r"\1\2; test 1 -eq 2"),
}
IN_ANY_LINE: dict[str, Change] = {
    "an unclosed here-document": (r"^(\s*)EOF$", r"\1EOT"),
    "a missing fi or done": (r"^(fi|done)$", ""),
}
IN_A_FILE: dict[str, dict[str, Change]] = {
    "python": {"broken Python": (r"^(\s*(?:def|if|for) .*):$", r"\1")},
    "json": {"broken JSON": (r'^(\s*".*"),$', r"\1")},
    "yaml": {"broken YAML": (r"^(\s*\w+:) (\w[\w ]*)$", r"\1 [\2")},
    "bash": {"a broken script": (r"^(\s*)(fi|done)$", r"\1")},
    "javascript": {"broken JavaScript": (r"^\}\)?;?$", "")},
}
IN_PROMISED_OUTPUT: dict[str, Change] = {
    "a wrong promise": (r"^([^#$]*?)(?<![\w/])[A-Za-z]{4,}\b(?![./@-])", r"\1walrus")
}


class Fault(NamedTuple):
    kind: str
    path: Path
    line: int
    block: tuple[int, int]
    text: str


def faults_in(path: Path, quest: Quest) -> Iterator[Fault]:
    lines = quest.source.split("\n")
    for planned, step in zip(plan_page(quest.source, path).steps, quest.steps, strict=True):
        if step.status != "passed" or step.lines[0] == step.lines[1]:
            continue
        inside = range(step.lines[0] + 1, step.lines[1])
        places = [(line, IN_A_FILE.get(planned.language, {})) for line in inside]
        for command in (each for each in step.commands if each.exit_code == 0 and planned.rule == "shell"):
            places.append((command.line, IN_A_COMMAND))
            last = command.line + command.text.count("\n")
            places += [(last, IN_ANY_LINE)] * (last > command.line)
        promises = [planned.promise, *(command.promise for command in planned.commands)]
        places += [
            (each.line, IN_PROMISED_OUTPUT) for each in promises if each and each.strength == "firm" and step.commands
        ]
        for line, changes in places:
            for kind, (pattern, replacement) in changes.items():
                changed = re.sub(pattern, replacement, lines[line - 1], count=1)
                if changed != lines[line - 1]:
                    yield Fault(kind, path, line, step.lines, "\n".join([*lines[: line - 1], changed, *lines[line:]]))


def is_harmless(fault: Fault, step: Step) -> bool:
    ran = [command for command in step.commands if command.exit_code is not None]
    here = [command for command in ran if command.line <= fault.line <= command.line + command.text.count("\n")]
    quiet = all(each.exit_code == 0 and not re.search("not found|No such|error", each.output) for each in here)
    return bool(here) and quiet and step.status == "passed" and fault.kind not in IN_PROMISED_OUTPUT


def outcome(walker: Walker, fault: Fault) -> tuple[str, str]:
    steps = walker.walk(fault.path, fault.text).steps
    step = next(each for each in steps if each.lines[0] <= fault.block[1] and fault.block[0] <= each.lines[1])
    return "harmless" if is_harmless(fault, step) else step.status, step.reason


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("paths", type=Path, nargs="+")
    parser.add_argument("--per-kind", type=int, default=15)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("-v", action="store_true", help="list the misses")
    args = parser.parse_args()
    pages = [page for path in args.paths for page in ([path] if path.is_file() else sorted(path.rglob("*.md")))]
    # Making a virtual environment takes seconds, and a page is walked again for every fault.
    pages = [page for page in pages if "-m venv" not in page.read_text(encoding="utf-8")]
    walker = Walker(Path.cwd(), Settings(sandbox="bwrap"))
    with ThreadPoolExecutor(4) as pool:
        walked = [(page, quest) for page, quest in zip(pages, pool.map(walker.walk, pages), strict=True)]
        usable = [(page, quest) for page, quest in walked if quest.steps and quest.seconds < SLOW_PAGE_SECONDS]
        candidates = [fault for page, quest in usable for fault in faults_in(page, quest)]
        random.Random(args.seed).shuffle(candidates)
        kinds = sorted({fault.kind for fault in candidates})
        chosen = [each for kind in kinds for each in [f for f in candidates if f.kind == kind][: args.per_kind]]
        results = list(zip(chosen, pool.map(lambda fault: outcome(walker, fault), chosen), strict=True))
    real = Counter(fault.kind for fault, (status, _) in results if status != "harmless")
    found = Counter(fault.kind for fault, (status, _) in results if status == "failed")
    for fault, (status, reason) in results:
        if args.v and status not in ("failed", "harmless"):
            print(
                f"{fault.path.name}:{fault.line} {fault.text.splitlines()[fault.line - 1][:70]!r}: {status}, {reason}"
            )
    for kind in real:
        print(f"{found[kind]:4} of {real[kind]:<4} {kind}")
    share = found.total() / real.total()
    print(f"{found.total()} of {real.total()} faults of {len(real)} kinds reported at their own block: {share:.1%}")


if __name__ == "__main__":
    main()
