"""A name that is a slip away from one that exists. The walk tries each correction, and only that proves it."""

import posixpath
import re
import sys

from rapidfuzz.distance import OSA

from pytest_questwalk.errors import nearest
from pytest_questwalk.languages.base import Thing, words
from pytest_questwalk.languages.misspelling import is_shuffled, near_miss
from pytest_questwalk.languages.programs import EVERYDAY_PROGRAMS, is_real_program
from pytest_questwalk.page.names import basename, whole_word
from pytest_questwalk.page.vocabulary import EDITORS
from pytest_questwalk.verdict.facts import Facts
from pytest_questwalk.verdict.hypothesis import Claim, Hypothesis
from pytest_questwalk.verdict.rule import bash, python, rule
from pytest_questwalk.verdict.surroundings import short

# These succeed whatever follows them, so that one works in another's place proves nothing.
TAKE_ANYTHING = words(
    ": alias case declare eval exec exit export false for function let local return set shift true yes"
)
GIT_EXTENSIONS = words("lfs flow secrets filter-repo subtree svn cliff gui crypt annex sizer extras absorb send-email")


def _correction(
    facts: Facts, wrong: str, right: str | None, hint: str = "", claim: Claim = Claim.FAULT
) -> Hypothesis | None:
    """`claim` is what holds if the correction cannot be proved."""
    if not right:
        return None
    reason = facts.complaint if claim is not Claim.DOUBT else f"{wrong} is not meant to be {right}"
    return Hypothesis(claim, reason, needs=wrong, hint=hint or f"did you mean {right}?", instead=(wrong, right))


@rule(bash("mkdri out"), on="always")
def mistyped_program(facts: Facts) -> Hypothesis | None:
    """No package has a program of this name, and an everyday one, or one that the page uses, is a slip away."""
    name, mentions = facts.lacks("program"), facts.page.mentions
    if not name or name in EDITORS or (mentions[name] > 1 and name.islower()):  # nobody makes the same slip twice
        return None
    if glued := re.fullmatch(r"(cd|ls|\[)([-.~$\"].+)", name):
        return _correction(facts, name, f"{glued[1]} {glued[2]}", claim=Claim.INVALID)
    on_the_page = {word for word in mentions if len(word) > 3 and is_real_program(word)}
    own = facts.history.given("variable") | facts.machine.backend.project
    right = near_miss(name, own | EVERYDAY_PROGRAMS) or near_miss(name, on_the_page)
    if not right or (
        not is_shuffled(name, right) and (is_real_program(name) or right in TAKE_ANYTHING or right == "sh")
    ):
        return None
    if len(right) < 3 and right not in EVERYDAY_PROGRAMS:
        return None
    if name[2:] == right or name[:-2] == right:  # a word of its own, as mkdir is beside dir
        return None
    is_plain = not is_real_program(name) and (is_shuffled(name, right) or mentions[right] > 1)
    return _correction(facts, name, right, claim=Claim.INVALID if is_plain else Claim.DOUBT)


@rule(bash("echo 'echo hi' > wave.sh && chmod +x wave.sh", "wave.sh --twice"))
def not_on_the_path(facts: Facts) -> Hypothesis | None:
    """A script in the current folder is called without `./`."""
    name = facts.lacks("program")
    was_to_move = (last := next(facts.history.givers(Thing("file", name)), None)) and last.is_absent
    is_here = name and not was_to_move and facts.machine.read(name) is not None
    return _correction(facts, name, f"./{name}", claim=Claim.DOUBT) if is_here else None


@rule(bash("git stauts"))
def mistyped_subcommand(facts: Facts) -> Hypothesis | None:
    """A program has no such command, and its own message offers one that is a slip away."""
    sign = facts.sign("bad-command")
    if not sign or not sign.subject or "git" not in facts.programs:
        return None
    name = sign.subject
    if right := name not in GIT_EXTENSIONS and near_miss(name, re.findall(r"(?m)^\t(\S+)$", facts.said)):
        return _correction(facts, name, right, claim=Claim.INVALID)
    return Hypothesis(Claim.UNSUPPLIED, f"needs a tool: git {name} is not installed", "tool", f"git-{name}")


@rule(bash("echo b > notes.txt", "cat notse.txt"), on="always")
def mistyped_file(facts: Facts) -> Hypothesis | None:
    """A file or folder is not there, and one with almost that name is."""
    if not facts.lacks("file") or facts.absent_part in facts.files:
        return None
    wrong, beside = basename(facts.absent_part), facts.made_neighbours
    stem, suffix = posixpath.splitext(wrong)
    if right := facts.near_file:
        return _correction(facts, wrong, right, f"the page made {right}")
    if facts.page.mentions[wrong] > 1 or not facts.page.makes_what_it_uses or not suffix:
        return None
    stems = [other.removesuffix(suffix) for other in beside if other.endswith(suffix)]
    similar = [f"{other}{suffix}" for other in nearest(stem, stems, 1, 0.55) if other.rstrip("0123456789") not in stem]
    alike = [other for other in beside if posixpath.splitext(other)[0] == stem] or similar
    return _correction(facts, wrong, alike[0], f"the page made {alike[0]}") if len(alike) == 1 else None


@rule(bash("curl -O https://files.example/till_1.2.zip", "unzip till-1.2.zip"))
def mistyped_download(facts: Facts) -> Hypothesis | None:
    """The page downloads a file that it never uses, and the next command wants one with almost that name."""
    before = [event for event in facts.history.events[-2:] if {"curl", "wget"} & {call[0] for call in event.calls}]
    given = {thing.name for event in before for thing in event.effects.gives if facts.page.mentions[thing.name] == 1}
    used = facts.needs if {"curl", "wget"}.isdisjoint(facts.programs) else frozenset()
    wanted = (need for need in sorted(used) if need.kind == "file" and "." in need.name and len(need.name) > 7)
    for need in (need for need in wanted if not facts.history.binder(need) and need.name not in given):
        if right := next((name for name in sorted(given) if OSA.distance(name, need.name) == 1), None):
            reason = f"the page downloads {right}, and then uses {need.name}"
            return Hypothesis(Claim.INVALID, reason, needs=need.name, hint=f"did you mean {right}?")
    return None


@rule(bash("mkdir src && touch src/main.c", "wc main.c"))
def file_elsewhere(facts: Facts) -> Hypothesis | None:
    """The file is not where the command looks, but the page made one of that name in another folder."""
    name = facts.lacks("file")
    maker = facts.history.binder(Thing("file", basename(name)))
    if not maker or maker.result != "done" or facts.step.optional or facts.history.stranded:
        return None
    if facts.is_write_target or "cannot move" in facts.complaint or not facts.page.makes_what_it_uses:
        return None
    ending, sought = f"/{basename(name)}", facts.absolute(name)
    places = [path for path in facts.files if path.endswith(ending) and path != sought]
    if len(places) != 1:
        return None
    made = "already" if places[0] == facts.folder else f"and the page made {short(places[0])}"
    wrong, right = name.removeprefix(facts.folder + "/"), posixpath.relpath(places[0], facts.folder)
    return _correction(facts, wrong, right, f"the learner is in {short(facts.folder)}, {made}")


@rule(bash("git init -q r && cd r && git commit -q --allow-empty -m one && git branch drafts", "git switch draft"))
def mistyped_branch(facts: Facts) -> Hypothesis | None:
    """A branch or tag is not there, and one with almost that name is. `main` for `master` counts."""
    if not (name := facts.lacks("ref")):
        return None
    other = {"main": "master", "master": "main"}.get(name)
    if other in facts.git_refs:
        if any(event.lacked == name and event.folder == facts.folder for event in facts.history.events):
            return None
        hint = f"`git init` named the branch {other} here; `git init -b {name}` gives every learner the same"
        return Hypothesis(Claim.INVALID, facts.complaint, needs=name, hint=hint)
    right = near_miss(name, facts.git_refs) or next(iter(nearest(name, facts.git_refs, 1, cutoff=0.7)), None)
    return _correction(facts, name, right, f"the page made {right}")


@rule(bash("target=out", 'mkdir "$traget"'), on="either")
def mistyped_variable(facts: Facts) -> Hypothesis | None:
    """The command uses a variable that nothing sets, and the page has set one with almost that name."""
    known = facts.history.given("variable")
    pairs = ((name, near_miss(name, known)) for name in facts.unset_variables if facts.page.mentions[name] == 1)
    return next((_correction(facts, wrong, right) for wrong, right in pairs if right), None)


@rule(python("odds = [1, 3]", "print(odd[0])"))
def mistyped_name(facts: Facts) -> Hypothesis | None:
    """Code uses a name that nothing has bound, and it has just bound one that is a slip away."""
    name = facts.lacks("name")
    if (
        len(name) < 3
        or not facts.language
        or facts.speaks_of_a_bug
        or (Thing("name", name) in facts.page.bound and not facts.is_lesson)
        or facts.page.speaks_of(name)
    ):
        return None
    recent = [event for event in facts.history.events[-40:] if event.heading == facts.step.heading or facts.is_lesson]
    bound = {thing.name for event in recent for thing in event.effects.gives if thing.kind == "name"}
    new = sorted(thing.name for thing in facts.effects.gives - facts.effects.needs if thing.kind == "name")
    bound.update(new)
    plain = name.replace("_", "").lower()
    right = next((each for each in sorted(bound) if each.replace("_", "").lower() == plain != each.lower()), None)
    right = right or near_miss(name, (each for each in bound if each[0].isupper() == name[0].isupper()))
    if not right and len(name) > 3 and (name.islower() or len(whole_word(name).findall(facts.command.text)) == 1):
        longer = (each for each in new if each.startswith(name) and "_" not in each)
        right = next((each for each in longer if not re.search(rf"{each} = .*\b{name}\b", facts.command.text)), None)
    return _correction(facts, name, right, claim=Claim.DOUBT)


@rule(python("import json", "print(json.dumps(os.sep))"))
def import_forgotten(facts: Facts) -> Hypothesis | None:
    """An example imports all that it uses but one name, which the page imports nowhere."""
    if not (statement := facts.forgotten_import) or not facts.language:
        return None
    first = next(iter(facts.language.imports(facts.command.text).values())).partition("\n")[0]
    hint = f"it lacks `{statement}`"
    return Hypothesis(
        Claim.DOUBT,
        "it is a fragment",
        needs=facts.lacks("name"),
        hint=hint,
        instead=(first, f"{statement.partition('  #')[0]}\n{first}"),
    )


@rule(python("import josn"))
def mistyped_module(facts: Facts) -> Hypothesis | None:
    """A module is not there, and the page's own, the project's or a standard one is a slip away."""
    name = facts.lacks("module")
    if not name or facts.page.mentions[name] > 1:
        return None
    own = [source.rpartition(".")[0] for source in facts.history.sources]
    standard = [module for module in sys.stdlib_module_names if is_shuffled(module, name)]
    right = near_miss(name, [*own, *standard, *facts.machine.backend.project])
    return _correction(facts, name, right, claim=Claim.INVALID)


@rule(bash("python3 -m http.server 8123"), bash("curl -sS localhost:8132"))
def mistyped_port(facts: Facts) -> Hypothesis | None:
    """Nothing listens on a port that the page names only here, and the page's one server listens on another."""
    asked = re.search(r"(?:localhost|127\.0\.0\.1):(\d+)", facts.command.text) if facts.outcome.unanswered else None
    listening = facts.machine.ports() if asked and facts.page.mentions[asked[1]] == 1 else []
    if not asked or len(listening) != 1 or listening[0] == int(asked[1]):
        return None
    return _correction(facts, asked[1], str(listening[0]), f"the page's server listens on port {listening[0]}")
