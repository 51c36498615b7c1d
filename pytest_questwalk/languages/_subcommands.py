"""Sub-commands that tutorials use most. Tools take plug-ins, so only a word that is a slip away from one is wrong."""

import re

from pytest_questwalk.languages.base import words

PACKAGES = "install uninstall reinstall remove autoremove update upgrade search list info clean purge"
CONTAINERS = """attach build builder buildx commit compose config container context create events exec export history
    image images import inspect login logout logs manifest network pause plugin pull push rename restart search secret
    service stack start stats stop swarm system unpause update version volume"""
SUBCOMMANDS = {
    program: words(known)
    for programs, known in (
        ("apt apt-get brew dnf yum zypper snap gem pip pip3 pipx", f"{PACKAGES} services doctor freeze download"),
        ("conda mamba", f"{PACKAGES} activate deactivate create config"),
        ("docker podman docker-compose", CONTAINERS),
        (
            "kubectl",
            """annotate apply attach autoscale config cordon create delete describe drain edit exec explain expose label
            logs patch port-forward proxy replace rollout scale taint uncordon version""",
        ),
        ("helm", f"{PACKAGES} create dependency history package rollback status template"),
        ("systemctl", "start stop restart reload status enable disable daemon-reload unmask"),
        ("terraform", "init plan apply destroy validate output import workspace"),
        ("cargo", f"{PACKAGES} build check bench clippy publish"),
    )
    for program in programs.split()
}
CALL_WITH_SUBCOMMAND = re.compile(
    rf"(?:^|[;&|`(])\s*+(?:sudo )?({'|'.join(SUBCOMMANDS)}) ([a-z][a-z-]{{3,20}}+)(?![^\s`)])"
)
