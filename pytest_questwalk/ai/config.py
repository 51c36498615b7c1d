"""Everything that a call depends on, read before any agent can edit the tree."""

import os
import re
import shutil
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Literal

from msgspec import Struct

from pytest_questwalk.ai.prices import Prices, load_prices
from pytest_questwalk.errors import QuestwalkError
from pytest_questwalk.files import read_yaml
from pytest_questwalk.settings import Positive

OAUTH_VARIABLE = "CLAUDE_CODE_OAUTH_TOKEN"
KEY_VARIABLE = "ANTHROPIC_API_KEY"
DEFAULT_MODEL = "claude-opus-4-8"
DEFAULT_QUEST_MODEL = "claude-sonnet-5"
DEFAULT_MAX_TOKENS = 32_000  # thinking, which newer models do unasked, counts against it
AI_FILE = "_data/ai.yml"
CLAUDE_CODE_PACKAGE = "@anthropic-ai/claude-code@2.1.361"
ANTHROPIC = "https://api.anthropic.com"

Route = Literal["claude-code", "api"]


class AiFile(Struct, forbid_unknown_fields=True):
    """`_data/ai.yml`."""

    provider: Literal["anthropic"] = "anthropic"
    model: str | None = None
    fallback_model: str | None = None
    max_tokens: Positive = DEFAULT_MAX_TOKENS
    api_version: Any = None  # without quotes, YAML reads a date
    api_base: str = ANTHROPIC


@dataclass(frozen=True)
class Config:
    root: Path
    file: AiFile
    prices: Prices
    cli: str | None
    base_url: str
    max_tokens: int
    api_key: str | None = field(repr=False)

    @property
    def route(self) -> Route | None:
        """Claude Code first, the Messages API second; None if neither is at hand."""
        return "claude-code" if self.cli else "api" if self.api_key else None

    def model(self, chosen: str | None, route: Route | None) -> str:
        fallback = self.file.fallback_model if route == "api" else None
        return chosen or variable("AI_MODEL") or fallback or self.file.model or DEFAULT_MODEL


def repository(given: Path) -> Path:
    """The tree to act on: the one given, unless that is just the current folder and the environment names one."""
    named = variable("AI_REPO_ROOT") or variable("GITHUB_WORKSPACE")
    root = Path(named).resolve() if named and given == Path.cwd() else given
    if not root.is_dir():
        raise QuestwalkError("AI_REPO_ROOT or GITHUB_WORKSPACE names no folder", root)
    return root


def load_config(root: Path) -> Config:
    path = root / AI_FILE
    file = read_yaml(path, AiFile) if path.exists() else AiFile()
    cli = None if variable("AI_FORCE_API") == "1" else shutil.which(variable("AI_CLAUDE_CLI") or "claude")
    return Config(
        root=root,
        file=file,
        prices=load_prices(root),
        cli=cli and str(Path(cli).absolute()),
        base_url=variable("ANTHROPIC_BASE_URL") or _trusted(file.api_base, path),
        max_tokens=count_variable("AI_MAX_TOKENS") or file.max_tokens,
        api_key=variable(KEY_VARIABLE),
    )


def quest_model() -> str:
    """The one model of the quest lanes: the preflight, the walker and the fixer."""
    return variable("QUEST_AI_MODEL") or DEFAULT_QUEST_MODEL


def has_credential() -> bool:
    return bool(variable(OAUTH_VARIABLE) or variable(KEY_VARIABLE))


def variable(name: str) -> str | None:
    """An unset CI secret arrives as an empty string."""
    return os.environ.get(name, "").strip() or None


def count_variable(name: str) -> int | None:
    value = variable(name)
    if value and not (value.isdecimal() and int(value) > 0):
        raise QuestwalkError(f"{name} must be a whole number above 0, not {value!r}")
    return int(value) if value else None


def _trusted(api_base: str, path: Path) -> str:
    """A pull request or an earlier agent can edit the file, so it may not send the key to another machine."""
    if api_base.rstrip("/") == ANTHROPIC or re.fullmatch(r"https?://(localhost|127\.0\.0\.1)(:\d+)?(/.*)?", api_base):
        return api_base
    raise QuestwalkError(f"api_base would send the key to {api_base}; to allow that, set ANTHROPIC_BASE_URL", path)
