"""Which variables are secret: their values are masked in all output, and withheld from the agent's process."""

import os
import re

from pytest_questwalk.evidence.seal import KEY_VARIABLE
from pytest_questwalk.markup import one_line

SECRET_NAME = re.compile(r"(?:TOKEN|(?:^|_|API)KEY|_PAT|CREDENTIALS?)$|SECRET|PASSWORD", re.IGNORECASE)
ANTHROPIC_KEY = re.compile(r"sk-ant-[\w-]{8,}", re.ASCII)
# An app's token is `ghs_APPID_JWT`, with dots and dashes in it. A dot that ends a sentence is no part of it.
GITHUB_TOKEN = re.compile(r"\b(?:gh[pousr]_|github_pat_)[\w-]{8,}+(?:\.[\w-]++)*+", re.ASCII)
OTHER_TOKEN = re.compile(r"\b(?:A[KS]IA[A-Z0-9]{16}\b|AIza[\w-]{35}|xox[abprs]-[\w-]{10,}|ya29\.[\w-]{20,})", re.ASCII)
GITHUB_TOKEN_NAME = re.compile(r"(?:^|_)(?:GH|GITHUB)_(?:\w+_)?(?:TOKEN|PAT)$", re.IGNORECASE)
# Whoever can write to these files steers the job's later steps, which do hold tokens.
JOB_CONTROL = frozenset({"GITHUB_ENV", "GITHUB_OUTPUT", "GITHUB_PATH", "GITHUB_STATE"})
SHORTEST_SECRET = 8


def mask(text: str) -> str:
    """Hide the usual shapes of token, and the real value of every secret in the environment."""
    text = ANTHROPIC_KEY.sub("sk-ant-***", text)
    for secret in sorted(_secret_values(), key=len, reverse=True):
        text = text.replace(secret, "***")
    return OTHER_TOKEN.sub("***", GITHUB_TOKEN.sub("***", text))


def masked_line(text: str, limit: int) -> str:
    """Masked before it is cut, so that no part of a secret is left at the end."""
    return one_line(mask(text), limit)


def is_forbidden(name: str) -> bool:
    """A variable that no agent gets, whatever its MCP config asks for."""
    return name == KEY_VARIABLE or bool(GITHUB_TOKEN_NAME.search(name) or GITHUB_TOKEN.search(os.environ.get(name, "")))


def agent_environment() -> dict[str, str]:
    """Our environment without its secrets, under whatever name."""
    secrets = _secret_values()

    def is_harmless(name: str, value: str) -> bool:
        withheld = SECRET_NAME.search(name) or name in JOB_CONTROL or is_forbidden(name)
        return not withheld and not any(secret in value for secret in secrets)

    return {name: value for name, value in os.environ.items() if is_harmless(name, value)}


def _secret_values() -> set[str]:
    values = {value.strip() for name, value in os.environ.items() if SECRET_NAME.search(name)}
    return {value for value in values if len(value) >= SHORTEST_SECRET}
