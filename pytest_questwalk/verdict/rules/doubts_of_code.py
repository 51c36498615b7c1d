"""Readings in which a page is right although its example went wrong. Each turns a fault into a doubt."""

import re

from pytest_questwalk.languages.base import Thing
from pytest_questwalk.languages.programs import EVERYDAY_PROGRAMS
from pytest_questwalk.sandbox.protocol import HOME
from pytest_questwalk.verdict import wording
from pytest_questwalk.verdict.facts import OWNER, Facts
from pytest_questwalk.verdict.hypothesis import Claim, Hypothesis
from pytest_questwalk.verdict.rule import bash, block, python, rule
from pytest_questwalk.verdict.surroundings import PROJECT

MAX_SKETCH_DISTANCE = 5
LACK_OF_A_LIBRARY = re.compile(
    r"[\w.]+\.\w*(?:NotFound|NotExist|NoSuch|Unavailable|Connection|Auth|Credential|Permission|ReturnCode|Timeout)"
)

STAND_IN = re.compile(
    r"""['"]((?i:your|some|my)[-_ ][\w -]+|X\.Y[.Z]*|[xX]{3,}[\w-]*|<[\w -]+>|/?path/to/[\w./-]+)['"]"""
)
OFFERS_WAYS = re.compile(r"(?i)(?>.*?(?:#|//)) *+(?:or\W*+$|.*\b(?:equivalent|alternatively)\b)")
REJECTS_THE_CALL = re.compile(
    r"(?:Uncaught )?\[?(?:Type|Value|Key|Index|Lookup|Range|Argument|Assertion|Attribute|Syntax|\w*Validation)Error\b"
    r"|.*\b(?i:deprecat\w+|removed|renamed|no longer|unknown|unrecogni[sz]ed|unsupported|unexpected|invalid)\b"
)


@rule("Find the bug in this:", python("print([1][2])"), basis="guessed", on="either")
def bug_to_find(facts: Facts) -> Hypothesis | None:
    """The text above the block speaks of a bug or a mistake in it, or its heading or folder is "Exercises"."""
    places = (facts.step.heading, *facts.page.name.split("/")[-2:-1])
    is_a_task = any(map(wording.SETS_TASKS.found_in, places)) and not facts.blames_a_library
    return Hypothesis(Claim.DOUBT, "the fault is the lesson") if facts.speaks_of_a_bug or is_a_task else None


@rule("An index past the end is a problem:", python("print([1][2])"), basis="guessed")
def meant_to_crash(facts: Facts) -> Hypothesis | None:
    """An example crashes over its own names and values, shows no result, and the text around it speaks of errors.

    A name that a library lacks, or a slip that is proved, stays a fault.
    """
    if not facts.language or facts.step.must_run or facts.missing or facts.blames_a_library:
        return None
    shows_a_result = facts.promise and not facts.promise.in_comment
    is_meant = not shows_a_result and facts.speaks_of_going_wrong
    return Hypothesis(Claim.DOUBT, "the example shows what goes wrong") if is_meant else None


@rule(python("def total(prices):", "    ...  # your code here"), python("print(total([1]) + 1)"), on="either")
def builds_on_a_sketch(facts: Facts) -> Hypothesis | None:
    """The example, or one whose names it uses, leaves code out."""
    if not (language := facts.language) or facts.missing or facts.blames_a_library:
        return None
    made_it = (event.text for event in facts.ancestors[:MAX_SKETCH_DISTANCE] if not event.calls)
    is_sketch = any(map(language.is_sketch, [facts.command.text, *made_it]))
    return Hypothesis(Claim.DOUBT, "it needs code that the page leaves out") if is_sketch else None


@rule(python("import os", "# export SHOP=figs", "print('SHOP' in os.environ)  # => True"), on="either")
def set_up_in_a_comment(facts: Facts) -> Hypothesis | None:
    """A comment in the example sets a variable at the shell, which the walk does not do."""
    sets = facts.language and re.search(r"(?m)^\s*(?:#|//) *\$? *(?:export |[A-Z_]+=\S+ )", facts.step.text)
    return Hypothesis(Claim.DOUBT, "it needs what its comment sets") if sets and not facts.blames_a_library else None


@rule(
    bash("touch shop.py"), "Add this to it:", python("def total():", "    return 1"), python("from shop import total")
)
def own_module_unfinished(facts: Facts) -> Hypothesis | None:
    """The page's own module, or a prototype, lacks a name that a listing defines, which the reader may have added."""
    sign = facts.sign("no-member")
    is_declared = sign and re.search(rf"\binterface \w+ \{{[^}}]*\b{re.escape(sign.subject)}\(", facts.page.code)
    if sign and (is_declared or f".prototype.{sign.subject} =" in facts.page.code):
        return Hypothesis(Claim.DOUBT, "it needs what another example adds to the prototype")
    if sign and "(unknown location)" in sign.line:  # a folder with no code of its own
        return Hypothesis(Claim.DOUBT, "the reader's package has it")
    name = sign.subject.rpartition(".")[2] if sign and f"({HOME}/" in sign.line else ""
    is_saved = any(re.search(rf"\b(?:def|class) {re.escape(name)}\b", text) for text in facts.history.sources.values())
    is_shown = name and ((facts.page.defines(name) and not is_saved) or facts.page.mentions[f"{name}.py"])
    return Hypothesis(Claim.DOUBT, "the reader has added it by hand") if is_shown else None


@rule("# Changelog", python("print(int('one'))"), basis="guessed", on="either")
def describes_the_past(facts: Facts) -> Hypothesis | None:
    """A changelog, an upgrade guide, or a block that the text says to replace, shows code for another version."""
    is_everyday = facts.command.shell and EVERYDAY_PROGRAMS.issuperset(facts.programs) and " -m " not in facts.bare
    if is_everyday or not facts.page.is_of_the_past(facts.step):
        return None
    is_rejected = facts.command.shell and facts.sign("bad-option", "bad-command")
    return Hypothesis(Claim.MISREAD if is_rejected else Claim.DOUBT, "it is written for another version")


@rule(python("import os", "os.environ.get('SHOP').upper()"))
def value_is_none(facts: Facts) -> Hypothesis | None:
    """Code finds `None` where it expects a value, as it does when a setting or an optional package is absent."""
    is_none = facts.language and not facts.step.whole and "'NoneType' object" in facts.complaint
    return Hypothesis(Claim.DOUBT, "a setting or an optional package gives the value") if is_none else None


@rule(block("js", "setTimeout('tick()', 10)"))
def for_another_runtime(facts: Facts) -> Hypothesis | None:
    """JavaScript that loads nothing of Node.js is refused by Node's own `setTimeout` or `require`."""
    is_nodes_own = re.search(
        r'"(?:callback|id)" argument must|\b(?:require|module|process)\.\w+ is not a', facts.complaint
    )
    is_for_node = not facts.language or any(need.kind == "module" for need in facts.needs) or "node:" in facts.source
    return Hypothesis(Claim.DOUBT, "it is written for a browser") if is_nodes_own and not is_for_node else None


@rule(bash("echo 1 > prices.json"), block("js", "import prices from './prices.json'"))
def for_a_bundler(facts: Facts) -> Hypothesis | None:
    """An example imports JSON as bundlers and TypeScript allow it, and Node.js does not."""
    is_refused = facts.language and "ERR_IMPORT_ATTRIBUTE_MISSING" in facts.complaint
    return Hypothesis(Claim.DOUBT, "it is written for a bundler") if is_refused else None


@rule(
    block("js", "const load = (name) => { try { return fs.readFileSync(name) } catch { return '' } }"),
    block("js", "require('assert')(load('prices.csv'))"),
    on="either",
)
def reads_an_absent_file(facts: Facts) -> Hypothesis | None:
    """The code, or what it builds on, opens files and names one that is not there, and gives no error for that."""
    code = "\n".join([facts.command.text, *(event.text for event in facts.ancestors[:MAX_SKETCH_DISTANCE])])
    opens_files = facts.language and re.search(r"\b(?:open|readFile\w*)\(", code)
    if not opens_files or facts.missing or facts.blames_a_library:
        return None
    named = re.findall(r"""['"]([\w./-]+\.[a-z]\w{0,4})['"]""", code)
    absent = next((name for name in named if facts.absolute(name) not in facts.files), None)
    return Hypothesis(Claim.DOUBT, f"it reads the reader's {absent}", needs=absent) if absent else None


@rule(python("import mailbox", "mailbox.MH('letters', create=False)"))
def raised_over_a_lack(facts: Facts) -> Hypothesis | None:
    """A library raises an exception of its own, whose name says that something is absent, refused or out of reach."""
    is_a_lack = facts.language and not facts.missing and LACK_OF_A_LIBRARY.match(facts.complaint)
    return Hypothesis(Claim.DOUBT, "the reader's machine has what it looks for") if is_a_lack else None


@rule(
    bash(
        "mkdir -p node_modules/till",
        "echo 'exports.open = () => { throw Error(\"no drawer\") }' > node_modules/till/index.js",
    ),
    block("js", "require('till').open()"),
)
def library_is_not_ready(facts: Facts) -> Hypothesis | None:
    """A library raises an error that finds no fault with the call.

    Such errors tell of what the library expects around it: a setting, a running application, a device.
    """
    if not facts.language or facts.missing or facts.step.must_run or facts.sign("no-member", "bad-call"):
        return None
    is_its_own = facts.crashed_in_a_library and not REJECTS_THE_CALL.match(facts.complaint)
    return Hypothesis(Claim.DOUBT, "the reader has set the library up") if is_its_own else None


@rule(
    python("class Fruit:", "    pass", "fig = Fruit()"),
    python("class Fruit:", "    def __len__(self):", "        return 1", "len(fig)"),
)
def other_version(facts: Facts) -> Hypothesis | None:
    """An example crashes on what another block built, from a class or a function of which the page has several."""
    if not facts.language or facts.missing or facts.blames_a_library or facts.step.must_run:
        return None
    others = (event for event in facts.ancestors if event.line != facts.step.lines[0] and not event.calls)
    names = {thing.name for event in others for thing in event.effects.needs | event.effects.gives}
    several = sorted(name for name in names if facts.page.definitions[name] > 1)
    return Hypothesis(Claim.DOUBT, f"it means another version of {several[0]}") if several else None


@rule(python("import argparse", "argparse.ArgumentParser().parse_args(['--loud'])"))
def arguments_refused(facts: Facts) -> Hypothesis | None:
    """A parser shows its usage over arguments that the example itself gives it, as a lesson on parsers may."""
    return Hypothesis(Claim.DOUBT, "it shows what the parser refuses") if facts.refuses_given_arguments else None


@rule(
    bash(
        "mkdir -p node_modules/till",
        "echo 'console.log(\"use the CLI\"); process.exit(1)' > node_modules/till/index.js",
    ),
    block("js", "require('till')"),
)
def library_gives_up(facts: Facts) -> Hypothesis | None:
    """A library ends the program with a message of its own and no error, as a test runner does outside its command."""
    if not facts.language or facts.signs or facts.frames or facts.step.must_run or not facts.said.strip():
        return None
    is_its_own = "exit" not in facts.command.text.lower() and any(need.kind == "module" for need in facts.needs)
    return Hypothesis(Claim.DOUBT, "the library is meant to be started otherwise") if is_its_own else None


@rule(python("import uuid", "uuid.UUID('your-id')"), basis="guessed")
def stand_in_refused(facts: Facts) -> Hypothesis | None:
    """A line refuses a value, and has a text that stands for the reader's own, such as `X.Y.Z` or `your-key`."""
    if facts.missing or facts.sign("no-member", "bad-call", "syntax") or not facts.frames:
        return None
    line = next((facts.page.lines(frame.line, frame.line) for frame in facts.frames if not frame.file), "")
    quoted = STAND_IN.search(f"{line} {facts.complaint}")
    is_its_own = quoted and quoted[1] in facts.command.text
    return Hypothesis(Claim.DOUBT, "the reader puts in a value of their own") if is_its_own else None


@rule(python("import fractions", "fractions.Fraction.limit_denominator('1/3')"))
def private_member(facts: Facts) -> Hypothesis | None:
    """What is lacking has a private name that the page has nowhere, so the trouble lies within a library."""
    sign = facts.sign("no-member") if facts.language else None
    name = sign.subject.rpartition(".")[2] if sign else ""
    is_private = name.startswith("_") and not name.endswith("__") and not facts.page.mentions[name]
    return Hypothesis(Claim.DOUBT, "the fault lies within a library") if is_private else None


@rule(python("class Till:", "    pass"), block("patch", "def ring(self):", "    return 1"), python("Till().ring()"))
def given_by_unrun_code(facts: Facts) -> Hypothesis | None:
    """A notebook lacks a name, or the page's own class a member, that an earlier block which was not run gives."""
    sign = facts.sign("no-member")
    owner = sign and OWNER.search(sign.line)
    name = sign.subject if sign and owner and facts.page.defines(owner[1] or "") else ""
    if not (name := name or facts.lacks("name") * facts.step.must_run):
        return None
    unrun = (step for step in facts.page.plan.steps if step.action == "none" and step.lines < facts.step.lines)
    is_given = any(re.search(rf"\bdef {re.escape(name)}\(|\b{re.escape(name)} = ", step.text) for step in unrun)
    is_given = is_given or bool(re.search(r"(?m)^%(?:run|load) ", facts.page.lines(1, facts.step.lines[0])))
    return Hypothesis(Claim.DOUBT, f"a block that was not run gives {name}") if is_given else None


@rule("Write `total`, and try it:", block("{code-cell} python", "total([1, 2])"), basis="guessed")
def left_to_write(facts: Facts) -> Hypothesis | None:
    """A cell lacks a name that no code binds and that the text speaks of, as it does of an exercise's answer."""
    name = facts.lacks("name") if facts.step.must_run else ""
    is_told_of = name and facts.page.speaks_of(name) and Thing("name", name) not in facts.page.bound
    return Hypothesis(Claim.DOUBT, f"the reader writes {name}") if is_told_of else None


@rule(
    python("fruit = {'fig'}", "# These are equivalent:", "fruit.remove('fig')", "fruit.remove('f' + 'ig')"),
    basis="guessed",
)
def ways_side_by_side(facts: Facts) -> Hypothesis | None:
    """An example crashes below a comment that offers several ways to do one thing, of which a reader takes one."""
    crashes_at = next((frame.line for frame in reversed(facts.frames) if not frame.file), 0)
    rows = facts.command.text.split("\n")
    statements = [row for row in rows[: max(0, crashes_at - facts.command.line)] if re.match(r"\s*+\w.*[(=]", row)]
    offers = any(OFFERS_WAYS.match(row[:300]) for row in rows)
    if not offers or not statements or facts.missing or facts.sign("no-member", "bad-call"):
        return None
    return Hypothesis(Claim.DOUBT, "the reader takes only one of the ways")


@rule(bash("mkdir shop", "touch shop/__init__.py shop/till.py"), python("import shop"), python("shop.till.ring()"))
def submodule_not_imported(facts: Facts) -> Hypothesis | None:
    """An excerpt with no imports uses a module of a package that another block has imported."""
    found = facts.lacking_attribute
    if not found or not facts.language or facts.language.imports(facts.command.text):
        return None
    path = f"*/{found[1].replace('.', '/')}/{found[2]}.py"
    exists = facts.machine.exec(["find", HOME, PROJECT, "-path", path, "-print", "-quit"])[1].count(b".py\n")
    return Hypothesis(Claim.DOUBT, f"the reader has imported {found[1]}.{found[2]}") if exists else None
