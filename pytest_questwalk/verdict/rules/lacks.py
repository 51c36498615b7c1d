"""Failures for something that the sandbox lacks."""

import re
import shlex
import textwrap
from functools import lru_cache

from pytest_questwalk.languages.base import words
from pytest_questwalk.languages.programs import debian_package
from pytest_questwalk.sandbox.protocol import USER
from pytest_questwalk.sandbox.providers import PROGRAMS
from pytest_questwalk.verdict.facts import Facts
from pytest_questwalk.verdict.hypothesis import Claim, Hypothesis, lack
from pytest_questwalk.verdict.rule import bash, block, python, rule

ADMINISTRATION = words(
    "apt apt-get aptitude dpkg snap flatpak add-apt-repository useradd usermod adduser groupadd passwd chsh su mount "
    "ufw iptables sysctl dmesg"
)
SYSTEM_PATH = re.compile(r"(?<![\w.~])/(?:etc|usr|opt|var|srv|root|mnt)\b")
NO_ROLE = re.compile(rf'FATAL:  role "{USER}" does not exist')
MAKES_A_ROLE = re.compile(r"(?i)createuser|create (?:role|user)")
STATED_VERSION = r"(?i)\b{name}(?:\.?js)?(?:,? version|,)? ?(?:>= ?|v)?(\d{{1,2}}(?:\.\d{{1,2}})?)\b"


@rule(bash("git clone https://code.example/team/app.git"), on="always")
def host_refused(facts: Facts) -> Hypothesis | None:
    """The command asked for a host that is not allowed, or tried the network without the proxy."""
    outcome = facts.outcome
    if hosts := outcome.refused[:5]:
        remedy = " ".join(f"--walk-allow-host {shlex.quote(host)}" for host in hosts)
        return lack("network", f"needs the network: {', '.join(hosts)}", hosts[0], remedy=remedy)
    # A Debian package's set-up script may look up the machine's own name, and does without an answer.
    installed = not facts.failed and facts.programs and {"apt", "apt-get", "dpkg"}.issuperset(facts.programs)
    if outcome.went_outside and outcome.ending != "serving" and not installed:
        return lack("network", "needs the network, and does not go through a web proxy")
    return None


@rule(bash("pip install tabulate"), on="always")
def download_refused(facts: Facts) -> Hypothesis | None:
    """The command downloads packages, which is off, or a registry or an allowed host did not answer."""
    outcome = facts.outcome
    if not facts.failed and not outcome.network_error:
        return None
    if why := outcome.outage or outcome.network_error:
        return Hypothesis(Claim.LACK, f"needs the network: {why}", "network", outage=True)
    no_lists = facts.sign("no-package") and not facts.settings.packages
    if outcome.wanted_packages or no_lists:
        return lack("network", "needs the network: it downloads packages", "packages", remedy="--walk-packages")
    return (
        lack("network", f"needs the network: {facts.complaint}")
        if facts.sign("offline") and not outcome.refused
        else None
    )


@rule("<!-- questwalk: timeout 1 -->", bash("sleep 100"))
def limit_reached(facts: Facts) -> Hypothesis | None:
    """The command reached a limit of time, output, memory or disk."""
    limits, outcome = facts.settings.limits, facts.outcome
    reasons = {
        "timeout": (outcome.why or f"still running after {outcome.seconds:.0f} s", "command-seconds"),
        "flood": (f"printed more than {limits.output_mib} MiB", "output-mib"),
        "memory": (f"used more than {limits.memory_mib} MiB of memory", "memory-mib"),
        "disk": (f"wrote more than {limits.disk_mib} MiB", "disk-mib"),
    }
    full = facts.sign("full-disk", "full-memory") if "/dev/full" not in facts.command.text else None
    reached = full.kind.removeprefix("full-") if full else outcome.ending
    if reached not in reasons or (facts.command.endless and reached in ("timeout", "flood")):
        return None
    reason, setting = reasons[reached]
    can_be_raised = not outcome.why or "limit" in outcome.why
    return lack("limit", reason, setting, hint=f"raise {setting} under [tool.questwalk.limits]" * can_be_raised)


@rule(bash("deploy-o-matic status"))
def program_absent(facts: Facts) -> Hypothesis | None:
    """A program is not installed. A slip in its name, if one is proved, weighs more."""
    asked = (
        call[-1] for call in facts.calls if call[0] in ("which", "type", "whereis") or call[:2] == ["command", "-v"]
    )
    toolchain = facts.sign("no-toolchain")
    name = facts.lacks("program") or (toolchain and (toolchain.subject or "a compiler")) or next(asked, "")
    if not name:
        return None
    program = name.rpartition("/")[2]
    package = program if program in PROGRAMS else debian_package(program)
    remedy = facts.machine.backend.remedy_for("program", package) if package else ""
    return Hypothesis(Claim.UNSUPPLIED, f"needs a tool: {name} is not installed", "tool", name, remedy=remedy)


@rule(
    bash(
        "echo 'command -v deploy-o-matic || { echo \"install deploy-o-matic first\"; exit 1; }' > check.sh",
        "sh check.sh",
    )
)
def script_finds_no_program(facts: Facts) -> Hypothesis | None:
    """A script of the page's looks for a program that is not installed, and says so in its own words."""
    if not facts.command.shell:
        return None
    sought = re.findall(r"(?:command -v|which|type|hash) +['\"]?([\w-]+)", facts.source)
    absent = (name for name in sorted(set(sought)) if name in facts.said and not facts.has_program(name))
    return lack("tool", f"needs a tool: {name} is not installed", name) if (name := next(absent, "")) else None


@rule(python("def plot():", "    raise ImportError('Please install matplotlib')", "plot()"))
def asks_for_a_package(facts: Facts) -> Hypothesis | None:
    """A library says in its own words that an optional package has to be installed."""
    asks = re.search(r"(?i)(?:please|pip3?|npm|must|need to) (?:install|update)|(?:not|be) installed", facts.complaint)
    asks = asks or re.search(r"unsupported locale|requires (?:the )?\S+ (?:package|module|library)", facts.complaint)
    return lack("tool", f"needs a tool: {facts.complaint}") if asks and not facts.missing else None


@rule(bash("echo 'echo \"ERROR: No matching distribution found for shop\"; exit 1' > get.sh", "sh get.sh"))
def no_build_for_this_machine(facts: Facts) -> Hypothesis | None:
    """With packages on, the index has the package, but no build of it for this machine or this Python."""
    sign = facts.sign("no-package") if facts.settings.packages and not facts.outcome.unknown_packages else None
    return sign and Hypothesis(Claim.UNSUPPLIED, f"needs a tool: a build of {sign.subject} for this machine", "tool")


@rule(bash("sudo useradd ada"))
def root_needed(facts: Facts) -> Hypothesis | None:
    """The command administers the system, which the learner of this sandbox may not."""
    backend, refused = facts.machine.backend, facts.sign("denied", "needs-root")
    as_root = "sudo" in facts.bare.split() or facts.command.as_root
    if backend.has_root and as_root:
        return lack("root", "needs more of the system than a sandbox has") if refused else None
    system_wide = refused and SYSTEM_PATH.search(facts.source) and facts.outcome.exit_code != 126
    administers = ADMINISTRATION.intersection(facts.programs) and (not facts.missing or not backend.has_root)
    if administers or system_wide or facts.sign("needs-root") or (as_root and refused):
        return lack("root", "needs root", "root", remedy="" if backend.has_root else backend.root_remedy)
    return None


@rule(bash("echo 'echo \"Failed to connect to bus\"; exit 1' > up.sh", "sh up.sh"))
def service_absent(facts: Facts) -> Hypothesis | None:
    """The command needs a daemon, a database server or a desktop."""
    if _has_no_role(facts):
        return None
    sign = facts.sign("service", "no-terminal")
    named = sign and (sign.subject or textwrap.shorten(sign.line, 160, placeholder=" …"))
    name = "docker" if "docker" in facts.programs and not facts.missing else named
    return lack("service", f"needs a service: {name}", name) if name else None


@rule(bash(f"""echo 'echo FATAL: " role \\"{USER}\\" does not exist"; exit 2' > dump.sh""", "sh dump.sh"))
def no_database_role(facts: Facts) -> Hypothesis | None:
    """The PostgreSQL that the page set up does not know the learner, and no step makes them an account."""
    hint = "no step makes a role for the learner; `sudo -u postgres` would do"
    return Hypothesis(Claim.INVALID, facts.complaint, hint=hint) if _has_no_role(facts) else None


def _has_no_role(facts: Facts) -> bool:
    return bool(NO_ROLE.search(facts.said) and not MAKES_A_ROLE.search(facts.page.plan.source))


@rule(bash("curl -sS localhost:5432"))
def port_unanswered(facts: Facts) -> Hypothesis | None:
    """The command called a local port where nothing listens."""
    if not facts.outcome.unanswered or facts.missing:
        return None
    asked, listening = re.search(r"(?:localhost|127\.0\.0\.1):(\d+)", facts.source), facts.machine.ports()
    if int(asked[1]) in listening if asked else listening:
        return None  # IPv6 was refused, and then IPv4 answered
    where = f"port {asked[1]}" if asked else "a local port"
    return Hypothesis(Claim.UNSUPPLIED, f"needs a service: nothing listens on {where}", "service", where)


@rule("In PostgreSQL:", block("sql", "SELECT now()::date;"))
def other_database(facts: Facts) -> Hypothesis | None:
    """With no PostgreSQL of the page's, SQL runs on SQLite. What fails there is blamed only on a page about SQLite."""
    if not facts.language or facts.language.tool != "sqlite3" or re.search(r"(?m)^psql:\d", facts.said):
        return None
    is_for_another = facts.sign("other-dialect") or re.search(r"(?i)postgres|mysql|mariadb", facts.paragraph_above)
    if "sqlite" in facts.page.plan.source.lower() and not is_for_another:
        return None
    return lack("service", f"needs a service: a database server (SQLite says: {facts.complaint})", "a database server")


@rule(bash("git init -q repo && cd repo && git commit -q --allow-empty -m first", "git push"))
def account_absent(facts: Facts) -> Hypothesis | None:
    """The command needs a login, a key, or a remote repository that the page does not add."""
    if facts.sign("no-remote") or facts.lacks("ref").startswith(("origin/", "upstream/")):
        return lack("account", "needs an account: a remote repository that the page does not add", "a git remote")
    if facts.sign("account"):
        return lack("account", f"needs an account: {facts.complaint}", next(iter(facts.programs), ""))
    return None


@rule("This needs Python 4.1.", python("import json", "print(json.quick('{}'))"), basis="guessed", on="either")
def newer_version_stated(facts: Facts) -> Hypothesis | None:
    """The page states a newer version of the tool than the machine has."""
    if sign := facts.sign("too-old"):
        return lack("tool", f"needs a tool: a newer version ({sign.line[:150]})", sign.subject)
    if facts.lacks("file", "ref") or facts.sign("no-repository"):
        return None  # no version has the reader's things
    for tool in dict.fromkeys([facts.language.tool] if facts.language else facts.programs[:3]):
        name = re.sub(r"(?:(?<=python)|(?<=pip)|(?<=sqlite))[\d.]+$", "", tool)
        stated = _stated_versions(name, facts.page.plan.source) if name.isalpha() else []
        if stated and (ours := facts.version_of(tool)):
            wanted = min(tuple(map(int, version.split("."))) for version in stated)
            if ours[: len(wanted)] < wanted and wanted[0] <= 2 * ours[0]:
                version = ".".join(map(str, wanted))
                return lack(
                    "tool", f"needs a tool: {name} {version}, which is newer than this one", f"{name} {version}"
                )
    return None


@lru_cache(maxsize=256)
def _stated_versions(tool: str, page: str) -> list[str]:
    return re.findall(STATED_VERSION.format(name=re.escape(tool)), page)
