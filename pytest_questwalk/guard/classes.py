"""What kind of file a path is, and the `[tool.questwalk.guard]` settings that say so."""

from pathlib import Path, PurePosixPath
from typing import Any, Literal

from pytest_questwalk.errors import QuestwalkError
from pytest_questwalk.files import convert, decode
from pytest_questwalk.guard.changes import file_at
from pytest_questwalk.guard.patterns import Patterns, why_invalid
from pytest_questwalk.settings import OWN_FILE, Table, our_table, parse_our_table, settings_file

PathClass = Literal["config", "infra", "content", "data"]

# Coding agents read these wherever they lie. They are kept in lower case, and match in any case.
INSTRUCTION_NAMES = frozenset(
    {"agent.md", "agents.md", "agents.override.md", "claude.md", "claude.local.md", "copilot-instructions.md"}
    | {"gemini.md", "qwen.md", "skill.md", "warp.md", ".clinerules", ".cursorrules", ".mcp.json", ".windsurfrules"}
)
INSTRUCTION_ENDINGS = (".agent.md", ".chatmode.md", ".instructions.md", ".prompt.md", ".mdc")
INSTRUCTION_FOLDERS = frozenset(
    {".agents", ".claude", ".clinerules", ".codex", ".cursor", ".gemini", ".junie", ".kiro", ".roo", ".windsurf"}
)
CONTROL_PLANE = ("TASKS.yaml", "PLAN.md", ".github/", "_data/agents/", "CODEOWNERS", "docs/CODEOWNERS", OWN_FILE)


class GuardSettings(Table, frozen=True):
    config: tuple[str, ...] = (
        *("_config*.yml", "_data/ai.yml", "_data/brand/", ".cms/", ".quests/"),
        *("frontmatter.json", ".frontmatter/"),
    )
    infra: tuple[str, ...] = ("scripts/", "_plugins/", "_layouts/", "_includes/", "assets/js/")
    content: tuple[str, ...] = ("pages/", "assets/", "_sass/", "_data/quests/", "_data/navigation/", "**/*.md")
    data: tuple[str, ...] = ("_data/",)
    content_suffixes: tuple[str, ...] = (
        *(".md", ".markdown", ".txt", ".csv", ".json", ".yml", ".yaml", ".css", ".scss"),
        *(".avif", ".gif", ".ico", ".jpeg", ".jpg", ".png", ".svg", ".webp", ".mp3", ".mp4", ".webm", ".pdf", ".vtt"),
    )
    glossary: str = "_data/brand/glossary.yml"
    lint_skip: tuple[str, ...] = ("pages/_quest-reports/", ".quests/DASHBOARD.md")

    def __post_init__(self) -> None:
        try:
            Patterns((*self.config, *self.infra, *self.content, *self.data, *self.lint_skip, self.glossary))
        except QuestwalkError as error:
            raise ValueError(error.cause) from error


def guard_settings(root: Path, ref: str | None = None) -> GuardSettings:
    """With a ref, the settings as committed there, so that a change cannot choose its own."""
    place, table = (str(path := settings_file(root)), our_table(path)) if ref is None else _committed_table(root, ref)
    guard, curriculum = (convert(table.get(name, {}), dict[str, object], place) for name in ("guard", "curriculum"))
    # The network is rebuilt from the pages, so it changes with them wherever it lies.
    if "data" in curriculum and not why_invalid(network := str(PurePosixPath(str(curriculum["data"]), "network.yml"))):
        guard.setdefault("content", (*GuardSettings().content, network))
    return convert(guard, GuardSettings, f"{place} [{'' if place.endswith(OWN_FILE) else 'tool.questwalk.'}guard]")


def _committed_table(root: Path, ref: str) -> tuple[str, dict[str, Any]]:
    own = file_at(root, ref, OWN_FILE)
    name, content = ("pyproject.toml", file_at(root, ref, "pyproject.toml") or b"") if own is None else (OWN_FILE, own)
    place = f"{ref}:{name}"
    return place, parse_our_table(decode(content, place), place)


def is_instruction(path: str) -> bool:
    path = path.casefold()
    return (
        path[path.rfind("/") + 1 :] in INSTRUCTION_NAMES
        or path.endswith(INSTRUCTION_ENDINGS)
        or (_is_hidden(path) and not INSTRUCTION_FOLDERS.isdisjoint(path.split("/")))
    )


class Classes:
    # Build tools act on these by name, though their suffix is that of plain data.
    MANIFESTS = ("/package.json", "/package-lock.json", "/requirements.txt", "compose.yml", "compose.yaml")

    def __init__(self, settings: GuardSettings) -> None:
        self._config, self._content, self._data = map(Patterns, (settings.config, settings.content, settings.data))
        self._infra = Patterns((*CONTROL_PLANE, *settings.infra), any_case=True)
        self._suffixes = tuple(suffix.lower() for suffix in settings.content_suffixes)

    def of(self, path: str) -> PathClass:
        if self._config.match(path):
            return "config"
        if self._infra.match(path) or _is_hidden(path) or is_instruction(path):
            return "infra"
        if self._content.match(path):
            name = path.lower()
            return "content" if name.endswith(self._suffixes) and not name.endswith(self.MANIFESTS) else "infra"
        return "data" if self._data.match(path) else "infra"


def _is_hidden(path: str) -> bool:
    return "/." in path or path[:1] == "."
