"""From what a person asks to waive to the waivers, one for each page."""

from collections.abc import Collection
from dataclasses import dataclass

from pytest_questwalk.curriculum.names import find_page
from pytest_questwalk.errors import QuestwalkError, unknown_name
from pytest_questwalk.files import page_name
from pytest_questwalk.ledger.book import Book
from pytest_questwalk.ledger.format import Block
from pytest_questwalk.ledger.standing import Standing
from pytest_questwalk.ledger.summary import need_of
from pytest_questwalk.ledger.waivers import Waiver

UNTESTED = "untested"


@dataclass(frozen=True, kw_only=True)
class Request:
    by: str
    reason: str
    lines: Collection[int] = ()
    causes: Collection[str] = ()
    """Each as `root` or `tool: docker`; `untested` stands for a page with nothing to run."""

    def waivers(self, book: Book, target: str) -> list[Waiver]:
        if not self.by.strip() or not self.reason.strip():
            raise QuestwalkError("a waiver needs a name and a reason")
        is_slice = ":" in target or target in book.slice_ids()
        standings = self._of_slice(book, target) if is_slice else [self._of_quest(book, target)]
        known = sorted({cause for standing in standings for cause in _causes(standing)})
        if not known:
            raise QuestwalkError("it has no blocked step left to waive", target if is_slice else standings[0].page)
        if is_slice and not self.causes:
            raise QuestwalkError(f"say what to waive across {target} with --cause: {', '.join(known)}")
        for cause in sorted(set(self.causes) - set(known)):
            raise QuestwalkError(unknown_name("cause", cause, known))
        waivers = []
        for standing in standings:
            steps = tuple(dict.fromkeys(block.fingerprint for block in standing.blocks if self._covers(block)))
            if steps or (UNTESTED in _causes(standing) and UNTESTED in (self.causes or [UNTESTED])):
                waivers.append(Waiver(standing.page, steps, self.by, self.reason, book.now.date().isoformat()))
        if not waivers:
            raise QuestwalkError("no blocked step has both that line and that cause", target)
        return waivers

    def _covers(self, block: Block) -> bool:
        has_cause = not self.causes or block.cause in self.causes or need_of(block) in self.causes
        return has_cause and (not self.lines or block.line in self.lines)

    def _of_slice(self, book: Book, name: str) -> list[Standing]:
        if self.lines:
            raise QuestwalkError("--line needs a quest, not a slice")
        return [standing for standing in book.standings(book.slice_named(name)) if not standing.gap]

    def _of_quest(self, book: Book, quest: str) -> Standing:
        name = page_name(find_page(book.curriculum, quest), book.curriculum.root)
        page = book.curriculum.pages.get(name)
        standing = book.judge.standing(page, book.ledger.pages.get(name, [])) if page else None
        if not standing or standing.gap:
            why = standing.gap if standing else "no quest of this curriculum"
            raise QuestwalkError(f"the ledger has no result to waive ({why}); walk it with --walk-ledger", name)
        starts = [block.line for block in standing.blocks]
        for line in sorted(set(self.lines) - set(starts)):
            others = f"; they start at {', '.join(map(str, starts))}" if starts else ""
            raise QuestwalkError(f"no blocked step starts here{others}", name, line)
        return standing


def _causes(standing: Standing) -> set[str]:
    """The names under which something on the page can still be waived."""
    if standing.coverage and standing.grade == UNTESTED and not standing.coverage.waived:
        return {UNTESTED}
    return {name for block in standing.blocks for name in (block.cause, need_of(block)) if name}
