"""Examples in a programming language: a name or a module that is not there, and a crash."""

import re
import sys

from pytest_questwalk.languages.base import Thing, words
from pytest_questwalk.verdict import wording
from pytest_questwalk.verdict.facts import Facts
from pytest_questwalk.verdict.hypothesis import Claim, Hypothesis, unsupplied
from pytest_questwalk.verdict.names import INVENTED, INVENTED_MEMBER, READERS_OWN
from pytest_questwalk.verdict.rule import bash, python, rule
from pytest_questwalk.verdict.surroundings import project_tries_to_import

REMOVED_FROM_PYTHON = words(
    "aifc asynchat asyncore audioop cgi cgitb chunk crypt distutils imghdr imp lib2to3 mailcap nntplib pipes smtpd "
    "sndhdr sunau telnetlib uu xdrlib urllib2 urlparse StringIO cStringIO cPickle ConfigParser Tkinter Queue httplib"
)


@rule(python("result = client.fetch(thing)"))
def fragment(facts: Facts) -> Hypothesis | None:
    """An example lacks a name that no earlier one binds, or elides a part, and is not given as a whole program."""
    if not facts.language or facts.step.must_run:
        return None
    name = facts.lacks("name")
    if "relative import" in facts.complaint:
        return Hypothesis(Claim.ASIDE, f"a module of a package: {facts.complaint}")
    if facts.step.whole and not (name and facts.page.defines(name)):
        return None
    if name:
        return Hypothesis(Claim.ASIDE, f"a fragment: nothing before it binds {name}", needs=name)
    has_tables = "create table" in facts.page.code.lower() or facts.history.meets_readers_files or facts.step.opener
    if "no such column" in facts.complaint and not has_tables:
        return Hypothesis(Claim.ASIDE, f"a fragment: {facts.complaint}")
    unbound = [need.name for need in sorted(facts.needs) if need.kind == "name" and need not in facts.page.bound]
    if unbound and not facts.history.binder(Thing("name", unbound[0])) and not facts.sign("no-member", "no-module"):
        return Hypothesis(Claim.ASIDE, f"a fragment: nothing on the page binds {unbound[0]}", needs=unbound[0])
    if not facts.missing and not facts.blames_a_library and any(e.result == "assumed" for e in facts.ancestors):
        return Hypothesis(Claim.ASIDE, f"a fragment that assumes some set-up: {facts.complaint}")
    elides = facts.language.is_sketch(facts.command.text) or re.search(r"""\((['"])\.\.\.\1""", facts.command.text)
    is_sketch = elides and not facts.sign("no-member", "no-module")
    if facts.sign("stand-in") or is_sketch or (facts.sign("syntax") and not facts.step.is_session):
        return Hypothesis(Claim.ASIDE, f"a fragment: {facts.complaint}")
    return None


@rule("Save this as `app.py`:", python("exec('prnt(1)')"), bash("python3 app.py"))
def unbound_name(facts: Facts) -> Hypothesis | None:
    """A script, or an example that is given as whole, uses a name that nothing binds."""
    name = facts.lacks("name")
    return Hypothesis(Claim.FAULT, facts.complaint, needs=name) if name else None


@rule(python("import flask_restful"))
def module_absent(facts: Facts) -> Hypothesis | None:
    """A module is not installed. A module of the reader's own, such as `myapp`, makes the example an illustration."""
    if not (name := facts.lacks("module")) or (name in facts.outcome.unknown_packages and name in facts.source):
        return None
    top = "/".join(name.split("/")[:2]) if name.startswith("@") else re.split(r"[./]", name)[0]
    if top in REMOVED_FROM_PYTHON or (top != name and facts.is_installed(top)):
        return None
    if facts.language and (not top or INVENTED.fullmatch(top) or READERS_OWN.fullmatch(top) or top == "app"):
        return Hypothesis(Claim.ASIDE, f"an illustration: {name} is a module of the reader's")
    is_npm, is_python = "Cannot find" in facts.said, "No module named" in facts.said
    remedy = facts.machine.backend.remedy_for("npm" if is_npm else "module", top) if is_npm or is_python else ""
    return Hypothesis(Claim.UNSUPPLIED, f"needs a tool: {top} is not installed", "tool", top, remedy=remedy)


@rule(python("from distutils.version import LooseVersion"))
def module_removed(facts: Facts) -> Hypothesis | None:
    """The module has left the standard library, or is not in the package that is installed."""
    name = facts.lacks("module")
    top = re.split(r"[./]", name)[0]
    if top in REMOVED_FROM_PYTHON and "No module named" in facts.said:
        return Hypothesis(Claim.FAULT, facts.complaint, needs=name, hint=f"{top} is no longer part of Python")
    if top != name and (facts.is_installed(top) or top in sys.stdlib_module_names):
        return Hypothesis(Claim.FAULT, facts.complaint, needs=name, hint=f"{top} is installed, and has no such part")
    return None


@rule(python("import json", "print(json.parse_string('{}'))"))
def no_such_member(facts: Facts) -> Hypothesis | None:
    """Code uses a function, an attribute or an argument that the library does not have."""
    sign = facts.sign("no-member", "bad-call")
    return sign and Hypothesis(Claim.FAULT, facts.complaint, needs=sign.subject)


@rule(python("from shop import DjangoTill"))
def optional_member(facts: Facts) -> Hypothesis | None:
    """The installed project has this name only where an optional package is installed too."""
    sign = facts.sign("no-member") if re.search(r"\bmodule\b|cannot import name", facts.complaint) else None
    if not sign or not project_tries_to_import(facts.machine, sign.subject):
        return None
    return Hypothesis(
        Claim.UNSUPPLIED, f"needs a tool: the optional package behind {sign.subject}", "tool", sign.subject
    )


@rule(python("print(shop.ring())"))
def object_named_like_a_module(facts: Facts) -> Hypothesis | None:
    """The walk took an unbound name for the project's module, and what the example asks of it is an object's member."""
    if not facts.language or not (sign := facts.sign("no-member")):
        return None
    member = sign.subject.rpartition(".")[2]
    names = re.findall(rf"(?<![\w.])(\w+)\.{re.escape(member)}\b", facts.command.text)
    binders = ((name, facts.history.binder(Thing("name", name))) for name in names if name.islower())
    guessed = [name for name, event in binders if event and event.result == "assumed" and "node:" not in event.text]
    if not guessed or guessed[0] in sys.stdlib_module_names or not facts.subject_has_member(member):
        return None
    return Hypothesis(Claim.ASIDE, f"a fragment: nothing before it makes the object {guessed[0]}", needs=guessed[0])


@rule(python("from json import something"), basis="guessed")
def invented_member(facts: Facts) -> Hypothesis | None:
    """What a module is said to lack has a name such as `foo` or `my_function`, which stands for any of its names."""
    sign = facts.sign("no-member")
    name = sign.subject.rpartition(".")[2] if sign and facts.language else ""
    if not INVENTED_MEMBER.fullmatch(name) or facts.page.defines(name) or not facts.blames_a_library:
        return None
    return Hypothesis(Claim.ASIDE, f"an illustration: {name} is an invented name")


@rule("## One", python("price = 3"), "## Two", python("print(price['net'])"), basis="guessed", on="either")
def borrowed_name(facts: Facts) -> Hypothesis | None:
    """The example uses a name from another section of a manual, which it may mean otherwise.

    That does not cover a member that a library's own object lacks.
    """
    is_remark = facts.promise and facts.promise.in_comment
    if not facts.borrowed or (facts.is_lesson and facts.mismatch and not is_remark) or facts.blames_a_library:
        return None
    return Hypothesis(Claim.DOUBT, f"it means another {facts.borrowed[0]} than the one that an earlier section binds")


@rule(python("count = 0", "while count < 5:", "    print(count)"))
def loop_never_ends(facts: Facts) -> Hypothesis | None:
    """A loop has a condition that nothing in it changes, and the page does not speak of endless loops."""
    goes_on = facts.language and facts.command.endless and facts.outcome.ending in ("timeout", "flood")
    loop = goes_on and re.search(r"(?m)^\s*while (?!\(?(?:True|1)\b)(.*):", facts.command.text)
    if not loop or wording.NEVER_ENDS.anywhere_in(facts.page.plan.source):
        return None
    return Hypothesis(Claim.INVALID, f"the loop never ends, since nothing in it changes `{loop[1]}`")


@rule(bash("SHOP_NAME=figs", "python3 -c 'import os; os.environ[\"SHOP_NAME\"]'"))
def not_exported(facts: Facts) -> Hypothesis | None:
    """A program reads a variable that the page has set and not exported."""
    name = facts.lacks("variable")
    if not name or name not in facts.history.given("variable"):
        return None
    if f"export {name}" in facts.page.plan.source:
        return unsupplied(f"${name}, which the page exports in another terminal", f"${name}")
    return Hypothesis(Claim.FAULT, facts.complaint, needs=name, hint=f"{name} is set, but not exported")
