"""What a lane learns from its environment: the repository, the tokens, the event and the inputs."""

import os
import re
from collections.abc import Mapping
from pathlib import Path
from urllib.parse import urlsplit

import msgspec

from pytest_questwalk.ai.config import variable
from pytest_questwalk.errors import QuestwalkError, unknown_name
from pytest_questwalk.files import read_json
from pytest_questwalk.fleet.declaration import Declaration
from pytest_questwalk.fleet.github.models import Event
from pytest_questwalk.fleet.github.transport import api_url
from pytest_questwalk.git import git

PUSH_TOKENS = ("AUTO_PR_GITHUB_TOKEN", "PAT_TOKEN")
REPOSITORY_NAME = r"[\w-]+/(?!\.\.?$)[\w.-]+?"


def push_token() -> str | None:
    """A push or pull request made with the token of Actions starts no checks; one made with this does."""
    return next(filter(None, map(variable, PUSH_TOKENS)), None)


def default_token() -> str | None:
    return variable("GITHUB_TOKEN") or variable("GH_TOKEN") or push_token()


def checked_name(name: str) -> str:
    if not re.fullmatch(REPOSITORY_NAME, name, re.ASCII):
        raise QuestwalkError(f"{name!r} is not a repository's name, as in OWNER/NAME")
    return name


def repository_name(root: Path) -> str | None:
    """GITHUB_REPOSITORY, else the remote `origin` if that is on the host whose API we call."""
    if name := variable("GITHUB_REPOSITORY"):
        return checked_name(name)
    try:
        url = git(root, "remote", "get-url", "origin").decode().strip()
    except QuestwalkError:
        return None
    host = re.escape((urlsplit(api_url()).hostname or "").removeprefix("api."))
    found = re.fullmatch(rf"(?:\w+://)?(?:[^@/]+@)?{host}(?::\d+/|[:/])({REPOSITORY_NAME})(?:\.git)?/?", url, re.I)
    return found[1] if found else None


def read_event() -> Event:
    path = variable("GITHUB_EVENT_PATH")
    event = read_json(Path(path), Event) if path else Event()
    return msgspec.structs.replace(event, name=os.environ.get("GITHUB_EVENT_NAME", ""))


def lane_inputs(lane: Declaration, event: Event, given: Mapping[str, str]) -> dict[str, str]:
    """The inputs that are not blank. Those of a dispatch come from the event's file, so no shell sees them."""
    for name in given.keys() - lane.inputs.keys():
        raise QuestwalkError(unknown_name("input", name, lane.inputs))
    dispatched = {name: str(value) for name, value in (event.inputs or {}).items() if value and name in lane.inputs}
    return {name: value.strip() for name, value in (dispatched | dict(given)).items() if value.strip()}
