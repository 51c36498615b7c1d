"""Failures for something that the sandbox lacks."""

import re

from pytest_questwalk.page.vocabulary import PACKAGE_MANAGERS, words
from pytest_questwalk.sandbox.protocol import NO_ROOT_NOTICE
from pytest_questwalk.walk.blame.attempt import Attempt
from pytest_questwalk.walk.ruling import PASSED, Ruling, blocked

SERVICES = {
    "docker": r"docker daemon|docker\.sock|docker API",
    "systemd": r"booted with systemd|connect to (?:\w+ ){0,2}bus|unrecognized service|No journal files",
    "a database server": r"connection to server|could not connect to|can't connect to \w+ \w+ server|PostgreSQL",
    "a desktop": r"open display|\$DISPLAY|no display|D-Bus|No such schema|No schemas installed",
}
ACCOUNT = (
    r"auth login|not logged in|locate credentials|authentication (?:failed|required)|\(publickey\)|ENEEDAUTH"
    r"|could not read Username|specify a region|no (?:default )?secret key|gpg failed to sign|authentication agent"
)
SECRET = re.compile(r"\b[A-Z][A-Z_]*_(?:TOKEN|KEY|SECRET|PASSWORD)\b")
NO_REMOTE = (
    r"does not appear to be a git repository|No configured push destination|no tracking information"
    r"|No (?:such )?remote"
)
ADMINISTRATION = PACKAGE_MANAGERS | words(
    "useradd usermod adduser groupadd passwd chsh su mount ufw iptables sysctl dmesg"
)
DOCKER_HINT = "`sudo` is real with --sandbox docker"


def cut_short(attempt: Attempt) -> Ruling | None:
    limits, ending = attempt.machine.limits, attempt.outcome.ending
    if ending == "input":
        prompt = attempt.said.strip().rpartition("\n")[2][-80:]
        hint = 'give the answers in <!-- questwalk: answers "…" --> above the block'
        return blocked("input", "waits for a person's input" + f": {prompt}" * bool(prompt), hint=hint)
    if ending in ("timeout", "flood") and attempt.command.endless:
        return PASSED if attempt.said.strip() and not attempt.missing else blocked("input", "runs until Ctrl-C")
    reasons = {
        "timeout": (f"still running after {attempt.outcome.seconds:.0f} s", "command-seconds"),
        "flood": (f"printed more than {limits.output_mib} MiB", "output-mib"),
        "memory": (f"used more than {limits.memory_mib} MiB of memory", "memory-mib"),
        "disk": (f"wrote more than {limits.disk_mib} MiB", "disk-mib"),
    }
    signs = {"disk": "No space left on device", "memory": "MemoryError|Cannot allocate|out of memory|^Killed$"}
    reached = next(
        (limit for limit, sign in signs.items() if attempt.says(sign) and "/dev/full" not in attempt.command.text),
        ending,
    )
    if reached in reasons:
        reason, setting = reasons[reached]
        return blocked("limit", reason, setting, f"raise {setting} under [tool.questwalk.limits]")
    return None


def network(attempt: Attempt) -> Ruling | None:
    outcome = attempt.outcome
    if outcome.refused:
        options = " ".join(f"--walk-allow-host {host}" for host in outcome.refused[:5])
        return blocked("network", f"needs the network: {', '.join(outcome.refused[:5])}", outcome.refused[0], options)
    if outcome.network_error:
        return blocked("network", f"needs the network: {outcome.network_error}")
    if outcome.went_outside and outcome.ending != "serving":
        return blocked("network", "needs the network, and does not go through a web proxy")
    return None


def module(attempt: Attempt) -> Ruling | None:
    if attempt.says("externally-managed-environment"):
        return blocked("tool", "needs a tool: the system's Python takes no installs", "a virtual environment")
    if attempt.says("ensurepip is not"):
        return blocked("tool", "needs a tool: python3-venv is not installed", "python3-venv")
    header = attempt.says(r"fatal error: (\S+\.h\w*): No such file|(\S+): bad interpreter|required file not found")
    if header and header[1] and f'"{header[1]}"' in attempt.said:
        return None  # in quotes, it is the page's own
    name = attempt.missing_name("module") or (header and (header[1] or header[2] or "the script's interpreter"))
    return blocked("tool", f"needs a tool: {name} is not installed", name.partition(".")[0]) if name else None


def root(attempt: Attempt) -> Ruling | None:
    refused = attempt.says(
        r"Read-only file system|Permission denied|not permitted|are you root|must be (?:run as )?root"
        r"|EACCES|EROFS|superuser"
    )
    administers = ADMINISTRATION.intersection(attempt.programs)
    if attempt.machine.backend.has_root:
        unknown_package = administers and attempt.says("Unable to locate package|no installation candidate")
        if unknown_package:
            return blocked("network", "needs the network: the package lists were never fetched")
        if "sudo" in attempt.command.text:
            return blocked("root", "needs more of the system than a container has") if refused else None
    used_sudo = NO_ROOT_NOTICE in attempt.said and (refused or not attempt.missing)
    system_wide = refused and re.search(
        r"(?<![\w.~])/(?:etc|usr|opt|var|srv|root|mnt)\b| -g\b|gem install", attempt.command.text
    )
    if administers or used_sudo or (system_wide and not attempt.says(r"^bash: \./")):
        return blocked("root", "needs root", "root", "" if attempt.machine.backend.has_root else DOCKER_HINT)
    return None


def service(attempt: Attempt) -> Ruling | None:
    name = next((name for name, signs in SERVICES.items() if attempt.says(signs)), None)
    if name and attempt.command.shell and "/" not in "".join(attempt.programs):
        return blocked("service", f"needs a service: {name}", name)
    if "docker" in attempt.programs:
        return blocked("service", "needs a service: docker", "docker")
    return None


def script_lacks_something(attempt: Attempt) -> Ruling | None:
    """A script of the page's looks for a tool or a secret, and says in its own words that it found none."""
    source = attempt.history.source_of(attempt.command.text)
    said = set(re.findall(r"[\w-]+", attempt.said[-4000:]))
    for tool in sorted(said.intersection(re.findall(r"(?:command -v|which|type|hash) +['\"]?([\w-]+)", source))):
        if attempt.machine.exec(["sh", "-c", 'command -v "$0"', tool])[0]:
            return blocked("tool", f"needs a tool: {tool} is not installed", tool)
    for secret in sorted(said.intersection(SECRET.findall(source)) - attempt.history.variables):
        return blocked("account", f"needs an account: nothing on the page sets ${secret}", f"${secret}")
    return None


def local_port(attempt: Attempt) -> Ruling | None:
    if not attempt.outcome.unanswered:
        return None
    asked = re.search(r"(?:localhost|127\.0\.0\.1):(\d+)", attempt.command.text)
    listening = attempt.machine.ports()
    if asked and int(asked[1]) in listening:
        return None  # IPv6 was refused, and then IPv4 answered
    if asked and len(listening) == 1 and not re.search(rf"\b{asked[1]}\b", attempt.plan.source.replace(asked[0], "")):
        hint = f"the page's server listens on port {listening[0]}"
        return Ruling("failed", attempt.complaint, hint=hint, instead=(asked[1], str(listening[0])))
    where = f"port {asked[1]}" if asked else "a local port"
    return (
        None if listening and not asked else blocked("service", f"needs a service: nothing listens on {where}", where)
    )


def account(attempt: Attempt) -> Ruling | None:
    if attempt.says(NO_REMOTE) or (attempt.missing_name("ref").startswith(("origin/", "upstream/"))):
        return blocked("account", "needs an account: a remote repository that the page does not add", "a git remote")
    if attempt.says(ACCOUNT):
        return blocked("account", f"needs an account: {attempt.complaint}", next(iter(attempt.programs), ""))
    return None
