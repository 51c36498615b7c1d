"""Where a block binds each name and where it uses it, in a form that all languages share."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

type Kind = Literal["parameter", "variable", "import", "definition"]


class Binding(NamedTuple):
    name: str
    row: int
    kind: Kind


class Use(NamedTuple):
    name: str
    row: int
    role: Literal["value", "called", "owner", "kept"] = "value"
    """An `owner` stands before a dot or an index. A name is `kept` in `self.name = name`."""


class Stray(NamedTuple):
    """A use of a name that its block does not bind there."""

    use: Use
    scope: Scope


@dataclass(eq=False)
class Scope:
    """The block itself, or a function. Inner blocks count as part of it, which errs towards a name being there."""

    parent: Scope | None = None
    bindings: dict[str, Binding] = field(default_factory=dict)
    uses: list[Use] = field(default_factory=list)
    inner: list[Scope] = field(default_factory=list)
    members: set[str] = field(default_factory=set)
    """Of the block itself: the names that stand after `self.` or `this.`."""
    is_sketch: bool = False
    """Of the block itself: it leaves code out."""

    def bind(self, name: str, row: int, kind: Kind) -> None:
        self.bindings.setdefault(name, Binding(name, row, kind))

    def open(self) -> Scope:
        self.inner.append(Scope(self))
        return self.inner[-1]

    def outwards(self) -> Iterator[Scope]:
        scope: Scope | None = self
        while scope:
            yield scope
            scope = scope.parent

    def inwards(self) -> Iterator[Scope]:
        pending = [self]
        while pending:
            yield (scope := pending.pop())
            pending += scope.inner

    def strays(self) -> list[Stray]:
        """In the order of the text."""
        found = (
            Stray(use, scope)
            for scope in self.inwards()
            for use in scope.uses
            if not any(use.name in each.bindings for each in scope.outwards())
        )
        return sorted(found, key=lambda stray: stray.use.row)

    def parameters(self) -> list[str]:
        return [name for name, _, kind in self.bindings.values() if kind == "parameter" and name not in ("self", "cls")]

    def idle(self) -> list[Binding]:
        """What it binds and never uses."""
        used = {use.name for scope in self.inwards() for use in scope.uses}
        return [each for each in self.bindings.values() if each.name not in used and not each.name.startswith("_")]
