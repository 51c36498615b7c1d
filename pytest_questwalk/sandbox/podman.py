"""Where podman's defaults differ from Docker's."""

import json
import resource
from pathlib import Path

from docker import APIClient
from docker.types import Ulimit

from pytest_questwalk.sandbox import cache

KEY_CALLS = {"add_key", "keyctl", "request_key"}
PROFILE = "seccomp.json"
PLENTY = 1 << 14


def ulimits() -> list[Ulimit]:
    """As root it asks for more than some hosts allow, and then starts nothing."""
    kinds = {"nofile": resource.RLIMIT_NOFILE, "nproc": resource.RLIMIT_NPROC}
    allowed = {name: resource.getrlimit(kind)[1] for name, kind in kinds.items()}
    limits = {name: most if 0 < most < PLENTY else PLENTY for name, most in allowed.items()}
    return [Ulimit(name=name, soft=most, hard=most) for name, most in limits.items()]


def security_options(api: APIClient) -> list[str]:
    """Its own filter, less the calls that reach the kernel's keyrings. It takes a filter only as a file."""
    answer = api.get(f"{api.base_url}/v4.0.0/libpod/info", timeout=api.timeout)
    answer.raise_for_status()
    own = Path(answer.json()["host"]["security"]["seccompProfilePath"])
    if not own.is_file():
        return []  # the engine is in a virtual machine, whose keyrings are not the user's
    profile = json.loads(own.read_bytes())
    for rule in profile["syscalls"]:
        rule["names"] = [name for name in rule["names"] if name not in KEY_CALLS]

    def write(entry: Path) -> None:
        (entry / PROFILE).write_text(json.dumps(profile), encoding="utf-8")

    return [f"seccomp={cache.obtain(f'filter-{cache.key_of(profile)}', 'for podman', write) / PROFILE}"]
