"""The brand lint: spelling drift and hype, in prose only."""

import re
from collections.abc import Iterable, Iterator
from itertools import groupby
from pathlib import Path
from typing import Annotated, Literal, NamedTuple

from msgspec import Meta, Struct

from pytest_questwalk import frontmatter
from pytest_questwalk.errors import QuestwalkError
from pytest_questwalk.files import decode, page_name, read_bytes, read_page
from pytest_questwalk.guard.changes import changes_between, file_at, files_at
from pytest_questwalk.guard.classes import guard_settings
from pytest_questwalk.guard.patterns import Patterns
from pytest_questwalk.prose.rewrite import rewrite
from pytest_questwalk.prose.text import is_prose_file, prose_of
from pytest_questwalk.rules_file import parse_rules

Term = Annotated[str, Meta(pattern=r"^\S(.*\S)?\Z")]


class Glossary(Struct, frozen=True):
    preferred: dict[Term, Term] | None = None
    """Wrong spelling to right spelling."""
    discouraged: list[Term] | None = None


class Finding(Struct, frozen=True, order=True):
    file: str
    line: int
    kind: Literal["spelling", "hype"]
    term: str
    suggestion: str = ""

    def message(self) -> str:
        if self.kind == "hype":
            return f'hype: "{self.term}"; say what it does instead'
        return f'spelling: write "{self.suggestion}", not "{self.term}"'


class Hit(NamedTuple):
    line: int
    column: int
    kind: Literal["spelling", "hype"]
    term: str
    suggestion: str


def load_glossary(root: Path, ref: str | None = None) -> Glossary:
    """From the work tree, or as committed at a ref. Without a glossary nothing can be called clean."""
    name = guard_settings(root, ref).glossary
    place = f"{ref}:{name}" if ref else name
    content = file_at(root, ref, name) if ref else read_bytes(root / name) if has_glossary(root) else None
    if content is None:
        raise QuestwalkError("no glossary; write one, or set `glossary` under [tool.questwalk.guard]", place)
    glossary = parse_rules(content, place, Glossary)
    if glossary.preferred is None and glossary.discouraged is None:
        raise QuestwalkError("the glossary has neither `preferred` nor `discouraged`", place, 1)
    return glossary


def has_glossary(root: Path) -> bool:
    return (root / guard_settings(root).glossary).exists()


def lint_text(text: str, name: str, glossary: Glossary) -> list[Finding]:
    """One finding per term and line."""
    return sorted({Finding(name, hit.line, hit.kind, hit.term, hit.suggestion) for hit in _hits(text, glossary)})


def lint_files(root: Path, paths: Iterable[Path], *, fix: bool = False) -> tuple[list[Finding], list[Finding]]:
    """The findings that stand, and those that `fix` has corrected. If a file cannot be read, none is written."""
    glossary, skipped = load_glossary(root), Patterns(guard_settings(root).lint_skip)
    standing: list[Finding] = []
    fixed: list[Finding] = []
    edited = {}
    for path in paths:
        name = page_name(path, root)
        if skipped.match(name) or is_vendored(text := read_page(path), name):
            continue
        found = left = lint_text(text, name, glossary)
        if fix and (corrected := fix_spelling(text, glossary)) != text:
            edited[path], left = corrected, lint_text(corrected, name, glossary)
        standing += left
        fixed += sorted(set(found) - set(left))
    for path, text in edited.items():
        rewrite(path, text)
    return standing, fixed


def lint_changes(root: Path, base: str, head: str = "HEAD") -> list[Finding]:
    """The pages that `head` changes. The glossary, and whether a page is vendored, are read from `base`."""
    glossary, skipped = load_glossary(root, base), Patterns(guard_settings(root, base).lint_skip)
    changed = (change.path for change in changes_between(root, base, head))
    pages = files_at(root, head, {name for name in changed if is_prose_file(name) and not skipped.match(name)})
    found = {name: lint_text(decode(content, name), name, glossary) for name, content in pages.items()}
    before = files_at(root, base, {name for name in found if found[name]})
    vendored = {name for name, content in before.items() if is_vendored(decode(content, name), name)}
    return [finding for name in found if name not in vendored for finding in found[name]]


def is_vendored(text: str, name: str) -> bool:
    """Front matter is parsed only if it could hold one of the keys."""
    return "source_" in frontmatter.split(text)[0] and frontmatter.is_vendored(frontmatter.parse(text, name).meta)


def fix_spelling(text: str, glossary: Glossary) -> str:
    """Correct each wrong spelling, except where it may be part of a path or a package's name."""
    lines = text.split("\n")
    hits = sorted(_hits(text, glossary), key=lambda hit: (hit.line, hit.column, -len(hit.term)))
    for number, on_line in groupby(hits, lambda hit: hit.line):
        line, pieces, copied = lines[number - 1], [], 0
        for hit in on_line:
            if hit.kind == "spelling" and hit.column >= copied and not _in_a_name(line, hit):
                pieces += [line[copied : hit.column], hit.suggestion]
                copied = hit.column + len(hit.term)
        lines[number - 1] = "".join(pieces) + line[copied:]
    return "\n".join(lines)


def _in_a_name(line: str, hit: Hit) -> bool:
    end = hit.column + len(hit.term)
    neighbours = set(line[max(hit.column - 1, 0) : hit.column] + line[end : end + 1])
    return not neighbours.isdisjoint("/\\@$=-" if hit.term.islower() else "/\\@$=")


def _hits(text: str, glossary: Glossary) -> Iterator[Hit]:
    prose = prose_of(text)
    for wrong, right in (glossary.preferred or {}).items():
        if wrong != right:
            for line, column in _places(prose, wrong, r"[\w.]", r"\.?\w", inside=right):
                yield Hit(line, column, "spelling", wrong, right)
    lowered = prose.lower()
    for term in glossary.discouraged or ():
        for line, column in _places(lowered, term.lower(), r"[\w-]", r"[\w-]"):
            yield Hit(line, column, "hype", term, "")


def _places(prose: str, term: str, before: str, after: str, inside: str = "") -> Iterator[tuple[int, int]]:
    """Where the term stands with neither of these neighbours, and not as a part of `inside`."""
    word = re.escape(term)
    line, line_start, position = 1, 0, 0
    # With the term in front, the engine can search for it as a literal.
    for found in re.finditer(f"{word}(?<!{before}{word})(?!{after})", prose):
        start = found.start()
        if term in inside and prose.startswith(inside, max(start - inside.index(term), 0)):
            continue
        line += prose.count("\n", position, start)
        line_start, position = prose.rfind("\n", position, start) + 1 or line_start, start
        yield line, start - line_start
