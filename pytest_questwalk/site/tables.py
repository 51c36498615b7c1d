"""Reads each generator's table of contents as data. No generator's code or configuration is run."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any
from urllib.parse import unquote

lazy import yaml

from pytest_questwalk.errors import QuestwalkError
from pytest_questwalk.files import parse_yaml, read_page
from pytest_questwalk.page.formats import READER_OF
from pytest_questwalk.site.pages import by_name, is_page

SUMMARY_LINK = re.compile(r"([ \t]*+)(?:[-*+] ++)?\[.*?\]\(([^()#]*+)")
TOCTREE = re.compile(r"([ \t]*+)(?:\.\. toctree::|([`:]{3,}+)\{toctree\})")
STRING = re.compile(r"""(?:(\w++)["']?: *+)?["']([^"'\n]*+)["']|([\[\]])""")
MAX_DEPTH = 20
MAX_ENTRIES = 100_000


@dataclass(slots=True)
class Entry:
    page: Path | None = None
    children: list[Entry] = field(default_factory=list)


class _Site:
    """A folder that may hold a table, which can name nothing outside the repository."""

    def __init__(self, folder: Path, repository: Path) -> None:
        self.folder, self.repository = folder, repository
        self.entries = 0

    def text(self, path: Path) -> str:
        return read_page(path) if self.holds(path) else ""

    def holds(self, path: Path) -> bool:
        return path.is_file(follow_symlinks=True) and path.resolve().is_relative_to(self.repository)

    def is_own_page(self, path: Path) -> bool:
        return is_page(path) and self.holds(path)

    def yaml(self, *names: str) -> dict[str, Any]:
        """The base loader builds only text, lists and mappings, so `!!python/name` and `!ENV` tags are harmless."""
        path = next((self.folder / name for name in names if self.holds(self.folder / name)), None)
        data = path and parse_yaml(self.text(path), path, loader=yaml.CBaseLoader)
        return data if isinstance(data, dict) else {}

    def page(self, folder: Path, name: str) -> Path | None:
        """The page of that name, which may lack its suffix."""
        candidates = (folder / (name + suffix) for suffix in ("", *READER_OF, ".txt"))
        return next((path for path in candidates if self.is_own_page(path)), None)

    def tree(self, data: object, folder: Path, depth: int = 0) -> Entry:
        """Nested lists and mappings whose leaves name pages."""
        self.entries += 1
        if self.entries > MAX_ENTRIES or depth > MAX_DEPTH:
            raise QuestwalkError("the table of contents is too large, or holds itself", self.folder)
        if isinstance(data, str):
            return Entry(self.page(folder, data))
        items = list(data.values()) if isinstance(data, dict) else data if isinstance(data, list) else []
        children = [self.tree(item, folder, depth + 1) for item in items]
        return children[0] if isinstance(data, dict) and len(children) == 1 else Entry(None, children)


def table_in(folder: Path, repository: Path) -> Entry | None:
    site = _Site(folder, repository)
    return next((table for reader in READERS if (table := reader(site)) and table.children), None)


def _mkdocs(site: _Site) -> Entry:
    config = site.yaml("mkdocs.yml", "mkdocs.yaml")
    return site.tree(config.get("nav", []), site.folder / str(config.get("docs_dir", "docs")))


def _carpentries(site: _Site) -> Entry:
    """Any other project may have a file of that name too."""
    episodes = site.folder / "episodes"
    return site.tree(site.yaml("config.yaml").get("episodes", []) if episodes.is_dir() else [], episodes)


def _summary(site: _Site) -> Entry:
    """mdBook and GitBook: a nested list of links."""
    table = Entry()
    parents = [(-1, table)]
    for link in filter(None, map(SUMMARY_LINK.match, site.text(site.folder / "SUMMARY.md").split("\n"))):
        indent = len(link[1].expandtabs(4))
        while parents[-1][0] >= indent or len(parents) > MAX_DEPTH:
            parents.pop()
        parents[-1][1].children.append(entry := Entry(site.page(site.folder, unquote(link[2]))))
        parents.append((indent, entry))
    return table


def _docusaurus(site: _Site) -> Entry:
    """Of a sidebars file, only the brackets and the strings that name a page are read."""
    text = "".join(site.text(site.folder / f"sidebars.{suffix}") for suffix in ("json", "js", "ts"))
    docs = site.folder / "docs"
    by_id = (
        {_doc_id(path.relative_to(docs)): path for path in docs.rglob("*") if site.is_own_page(path)} if text else {}
    )
    lists = [Entry()]
    for key, name, bracket in STRING.findall(text):
        if bracket == "[" and len(lists) < MAX_DEPTH:
            lists[-1].children.append(inner := Entry())
            lists.append(inner)
        elif bracket == "]" and len(lists) > 1:
            lists.pop()
        elif key == "dirName":
            below = [path for path in by_id.values() if path.is_relative_to(docs / name)]
            lists[-1].children += map(Entry, sorted(below, key=lambda path: _position(site, path)))
        elif key in ("", "id") and name in by_id:
            lists[-1].children.append(Entry(by_id[name]))
    return lists[0]


def _doc_id(path: Path) -> str:
    return "/".join(re.sub(r"\A\d++ *+[-_.]++ *+", "", part) for part in path.with_suffix("").parts)


def _position(site: _Site, path: Path) -> tuple[object, ...]:
    stated = re.search(r"^sidebar_position: *+(\d{1,9})", site.text(path), re.MULTILINE)
    return by_name(path.parent), int(stated[1]) if stated else 1 << 30, by_name(path)


def _sphinx(site: _Site) -> Entry | None:
    first = site.page(site.folder, "index") or site.page(site.folder, "contents")
    return _with_toctrees(site, first, {first}, 0) if first else None


def _with_toctrees(site: _Site, page: Path, seen: set[Path], depth: int) -> Entry:
    entry = Entry(page)
    for name in _toctree_names(site.text(page)) if depth < MAX_DEPTH else ():
        folder, name = (site.folder, name.lstrip("/")) if name.startswith("/") else (page.parent, name)
        globbed = sorted(path for path in folder.glob(name) if site.is_own_page(path)) if "*" in name else []
        for child in (*globbed, site.page(folder, name)):
            if child and child not in seen:
                seen.add(child)
                entry.children.append(_with_toctrees(site, child, seen, depth + 1))
    return entry


def _toctree_names(text: str) -> Iterator[str]:
    opening = None
    for line in text.split("\n") if "toctree" in text else ():
        name = line.strip()
        if opening and name and (name == opening[2] if opening[2] else not line.startswith(opening[1] + " ")):
            opening = None
        if opening and name and not name.startswith(":"):
            yield name.removesuffix(">").rpartition("<")[2]
        opening = opening or TOCTREE.match(line)


READERS: tuple[Callable[[_Site], Entry | None], ...] = (_mkdocs, _summary, _carpentries, _docusaurus, _sphinx)
