"""What each command in one sandbox needed and gave, and whether it did its work.

A later error follows from an earlier one only through a thing that the one needs and the other would have given.
"""

import bisect
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Literal

from pytest_questwalk.languages.base import Effects, Thing
from pytest_questwalk.languages.shell_effects import ANY_FILE, REPOSITORY
from pytest_questwalk.page.names import basename
from pytest_questwalk.page.steps import HandWork

type Result = Literal[
    "done", "supplied", "undone", "misprinted", "guessed", "assumed", "borrowed", "left-out", "fragment", "by-hand"
]
"""`misprinted`: it ran, but not as shown. `guessed`: it ran on a value, or an edit, that is not the page's.
`assumed`: an import that the harness added. `borrowed`: a value that it took from another example."""

MAX_ANCESTORS = 300
ABSENT: tuple[Result, ...] = ("undone", "left-out", "fragment", "by-hand")


@dataclass(eq=False)
class Event:
    page: str
    line: int
    """The first line of its step."""
    folder: str
    text: str
    read_effects: Callable[[], Effects]
    result: Result = "done"
    heading: str = ""
    root_line: int = 0
    """The step where the trouble began, if this one only followed from it."""
    hand_work: HandWork | None = None
    calls: Sequence[list[str]] = ()
    outage: bool = False
    lacked: str = ""
    """The last name of what it failed for want of."""
    unopened: str = ""
    """A file that it went on without."""
    index: int = 0

    @cached_property
    def effects(self) -> Effects:
        """Worked out only once something goes wrong."""
        return self.read_effects()

    @property
    def is_absent(self) -> bool:
        return self.result in ABSENT

    @property
    def is_sound(self) -> bool:
        return self.result in ("done", "supplied", "assumed")

    def binds(self, thing: Thing) -> bool:
        """It makes the thing anew, and does not merely change it."""
        return thing in self.effects.gives and thing not in self.effects.needs


class History:
    def __init__(self) -> None:
        self.events: list[Event] = []
        self.sources: dict[str, str] = {}
        """The text of each file that the page wrote, by its name."""
        self.stranded: Event | None = None
        """The change of folder that did not happen, for as long as the shell is in the wrong one."""
        self.meets_readers_files = False
        """A step has worked on files that only the reader has."""
        self.first_failures: dict[str, Event] = {}
        """By their reason."""
        self._givers: dict[Thing, list[Event]] = defaultdict(list)
        self._indexed = 0

    def add(self, event: Event) -> None:
        event.index = len(self.events)
        self.events.append(event)

    def wrote(self, path: str, source: str) -> None:
        self.sources[basename(path)] = source

    def forget_since(self, index: int) -> None:
        """What an exercise did is undone after it, but names stay bound."""
        for event in self.events[index:]:
            kept = frozenset(
                thing
                for thing in event.effects.gives
                if thing.kind == "name" or (event.is_absent and not event.hand_work)
            )
            event.effects = Effects(event.effects.needs, kept - {ANY_FILE, REPOSITORY})
        if self.stranded and self.stranded.index >= index:
            self.stranded = None

    def givers(self, thing: Thing, before: int | None = None) -> Iterator[Event]:
        """The events that gave the thing, or would have, latest first."""
        found = self._index().get(thing, [])
        end = len(found) if before is None else bisect.bisect_left(found, before, key=lambda event: event.index)
        return (found[at] for at in range(end - 1, -1, -1) if thing in found[at].effects.gives)

    def binder(self, thing: Thing, before: int | None = None) -> Event | None:
        return next((event for event in self.givers(thing, before) if event.binds(thing)), None)

    def sound_binders(self, thing: Thing) -> list[Event]:
        """Latest first."""
        return [event for event in self.givers(thing) if event.binds(thing) and event.is_sound]

    def was_supplied(self, name: str) -> bool:
        return any(event.result == "supplied" for event in self.givers(Thing("file", name)))

    def given(self, kind: str) -> set[str]:
        """The names of all things of a kind that some event really gave."""
        index = self._index()
        return {thing.name for thing in index if thing.kind == kind and not all(e.is_absent for e in index[thing])}

    def ancestors(self, needs: Iterable[Thing], folder: str) -> list[Event]:
        """Every event that what is needed comes from, however indirectly, nearest first."""
        found: dict[Event, None] = {}
        waiting = [(thing, len(self.events), folder) for thing in sorted(needs)]
        for thing, before, where in waiting:
            for event in self._sources_of(thing, before, where):
                if event not in found and len(found) < MAX_ANCESTORS:
                    found[event] = None
                    waiting += [(need, event.index, event.folder) for need in sorted(event.effects.needs)]
        return list(found)

    def _sources_of(self, thing: Thing, before: int, folder: str) -> Iterator[Event]:
        if thing == ANY_FILE:
            recent = reversed(self.events[max(0, before - MAX_ANCESTORS) : before])
            nearby = (
                event
                for event in recent
                if not event.is_sound and event.result != "left-out" and overlap(event.folder, folder)
            )
            yield from (event for event in nearby if any(each.kind == "file" for each in event.effects.gives))
            return
        givers = (each for each in self.givers(thing, before) if thing != REPOSITORY or overlap(each.folder, folder))
        if last := next(givers, None):
            yield last
            rewriter = next(self.givers(ANY_FILE, before), None) if thing.kind == "file" else None
            if rewriter and rewriter.index > last.index and REPOSITORY in rewriter.effects.gives:
                yield rewriter

    def _index(self) -> dict[Thing, list[Event]]:
        for event in self.events[self._indexed :]:
            for thing in event.effects.gives:
                self._givers[thing].append(event)
        self._indexed = len(self.events)
        return self._givers


def overlap(folder: str, other: str) -> bool:
    """One is the other, or lies inside it."""
    return f"{folder}/".startswith(f"{other}/") or f"{other}/".startswith(f"{folder}/")
