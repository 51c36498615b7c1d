"""A name that nothing binds is usually the reader's own. These are the cases in which the page shows that it is not."""

import itertools
import sys
from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from functools import cached_property

from pytest_questwalk import languages
from pytest_questwalk.languages._scopes import Scope, Stray
from pytest_questwalk.languages.base import Fault, words
from pytest_questwalk.languages.misspelling import Gap, gap, is_restyled, is_reworded

MAX_STRAYS = 50
MAX_NAMES = 2000
NEAR_ROWS = 12
ALWAYS_TAKEN = words("self cls args kwargs")
SHORT_AND_LONG = [
    set(pair.split("/"))
    for pair in words("e/err e/error err/error e/event req/request res/response res/result msg/message cb/callback")
]
ABBREVIATIONS = [set(pair.split("/")) for pair in words("i/idx i/index f/file img/image ctx/context val/value n/num")]


class PageNames:
    """What a page's blocks in one language bind. `given` are the language's own names."""

    def __init__(self, language: str, blocks: Sequence[Scope], given: Collection[str]) -> None:
        self._language, self._blocks, self._given = language, blocks, given
        self.shared = {name for block in blocks for name in block.bindings}

    @cached_property
    def _functions(self) -> list[Scope]:
        return [scope for block in self._blocks for scope in block.inwards() if scope.parent]

    @cached_property
    def anywhere(self) -> set[str]:
        return self.shared.union(*(scope.bindings for scope in self._functions))

    @cached_property
    def _companions(self) -> set[tuple[str, str]]:
        """Each function's first parameter with each of its others."""
        lists = (scope.parameters() for scope in self._functions)
        return {(names[0], other) for names in lists for other in names[1:]}

    @cached_property
    def _usable(self) -> list[str]:
        return sorted(self.shared)[:MAX_NAMES] + sorted(self._given)

    @cached_property
    def _uses(self) -> Counter[str]:
        return Counter(use.name for block in self._blocks for scope in block.inwards() for use in scope.uses)

    @cached_property
    def _unbound(self) -> list[str]:
        return [name for name in self._uses if name not in self.anywhere and name not in self._given][:MAX_NAMES]

    def _usual(self, rare: str) -> list[str]:
        """Names that the page keeps using, wherever they come from."""
        return [name for name, count in self._uses.most_common(MAX_NAMES) if count > 2] if self._uses[rare] == 1 else []

    def misspelt_imports(self, block: Scope) -> Iterator[Fault]:
        """The block imports a name that the page never uses, and uses one that is a slip away."""
        for name, row, kind in list(block.bindings.values())[:MAX_STRAYS]:
            unbound = self._unbound if kind == "import" and not self._uses[name] else ()
            near = (each for each in unbound if gap(name, each) <= (Gap.EDIT if self._uses[each] > 2 else Gap.INNER))
            if meant := next(near, ""):
                yield Fault(row, f"{self._language}-misspelt-name", f"{meant} is spelt {name}", "", (name, meant))

    def strays(self, block: Scope) -> list[Stray]:
        """The first use of each name that is neither given nor bound at the top of any block."""
        first: dict[str, Stray] = {}
        for stray in block.strays() if "*" not in self.shared else ():
            if stray.use.name not in self.shared and stray.use.name not in self._given:
                first.setdefault(stray.use.name, stray)
        return list(first.values())

    def faults(self, block: Scope, strays: list[Stray]) -> Iterator[Fault]:
        for stray in strays[:MAX_STRAYS]:
            name, row, _ = stray.use
            if meant := self._meant_by(stray):
                message = f"{name} is not defined, but {meant} is"
                yield Fault(row, f"{self._language}-misspelt-name", message, "", (name, meant))
            elif why := self._out_of_reach(block, stray):
                yield Fault(row, f"{self._language}-undefined-name", why)

    def _meant_by(self, stray: Stray) -> str:
        name = stray.use.name
        scopes = list(stray.scope.outwards())
        near = [each for scope in scopes for each in itertools.islice(scope.bindings.values(), MAX_NAMES)]
        for each in near:
            if each.kind == "parameter" and {name, each.name} in SHORT_AND_LONG:
                return each.name
        for each in (each for each in near if _is_like(name, each.name)):
            is_earlier = each.row < stray.use.row and each.kind != "definition"
            if is_earlier and any(each in scope.idle() for scope in scopes):
                return each.name
        if name in self.anywhere or len(name) < 4 or self._is_standard(name) or name in sys.stdlib_module_names:
            return ""
        if self._uses[name] == 1 and (renamed := self._renamed(stray)):
            return renamed
        known = (
            each for each in [*(each.name for each in near), *self._usable, *self._usual(name)] if each[:1] == name[0]
        )
        return next((each for each in known if gap(name, each) <= Gap.INNER or is_restyled(name, each)), "")

    def _is_standard(self, name: str) -> bool:
        language = languages.by_label(self._language)
        return bool(language and language.import_of(name, ()))

    def _renamed(self, stray: Stray) -> str:
        """A variable just above, which the page never uses, and whose name is much like this one."""
        name, row, role = stray.use
        above = (each for each in stray.scope.idle() if each.kind == "variable" and 0 < row - each.row <= NEAR_ROWS)
        unused = (each.name for each in above if not self._uses[each.name] and role != "called")
        return next((each for each in unused if is_reworded(name, each)), "")

    def _out_of_reach(self, block: Scope, stray: Stray) -> str:
        """The name is another function's own, and this one is plainly a copy that was not edited to the end."""
        name, row, role = stray.use
        if role == "kept" and stray.scope.parameters():
            return f"{name} is not defined, and is not among the parameters"
        if not stray.scope.parent or not name[:1].islower() or self._is_standard(name):
            return ""
        if name in block.members and role in ("value", "owner"):
            return f"{name} is not defined, but the object has a member of that name"
        if name not in self.anywhere or block.is_sketch:
            return ""
        parameters = stray.scope.parameters()
        if len(parameters) > 1 and (parameters[0], name) in self._companions:
            return f"{name} is not defined here, though the page's other functions take it as a parameter"
        idle = [each for each in stray.scope.idle() if each.name not in ALWAYS_TAKEN and each.row <= row]
        variables = [each.name for each in idle if each.kind == "variable" and each.row < row]
        if variables and len(name) > 1 and any(name in scope.bindings for scope in block.inwards()):
            return f"{name} is not defined here, and {variables[-1]} is never used"
        unused = variables + [each.name for each in idle if each.kind == "parameter"]
        is_a_callback = len(parameters) > 1 and unused == parameters[-1:]
        if len(unused) == 1 and (role != "called" or is_a_callback):
            return f"{name} is not defined here, and {unused[0]} is never used"
        return ""


def _is_like(name: str, other: str) -> bool:
    return {name, other} in ABBREVIATIONS or (len(name) > 3 and gap(name, other) <= Gap.EDIT)
