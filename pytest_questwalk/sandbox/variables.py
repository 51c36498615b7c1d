"""The environment variables that a page starts with."""

from collections.abc import Sequence

from pytest_questwalk.sandbox.packages.clients import CLIENT_VARIABLES, PROXY
from pytest_questwalk.sandbox.protocol import HOME, HOSTNAME, USER, Additions

NOT_PROXIED = f"localhost,127.0.0.1,0.0.0.0,::1,{HOSTNAME}"
ENVIRONMENT = {
    "HOME": HOME,
    "USER": USER,
    "LOGNAME": USER,
    "SHELL": "/bin/bash",
    "LC_CTYPE": "C.UTF-8",  # all that C.UTF-8 changes; with LANG, every program would load twelve locale files
    "TERM": "xterm-256color",
    "EMAIL": f"{USER}@example.com",  # with the account's name, an identity for git that any git setting overrides
    "PAGER": "cat",
    "GIT_EDITOR": "sed -i '1s/^$/A message/'",  # the learner saves the message that git proposes, or writes one
    **dict.fromkeys(("http_proxy", "https_proxy", "HTTP_PROXY", "HTTPS_PROXY"), PROXY),
    **dict.fromkeys(("no_proxy", "NO_PROXY"), NOT_PROXIED),
    **CLIENT_VARIABLES,
    # So that `pip install`, `npm install -g` and `gem install` need neither a virtual environment nor sudo.
    "GEM_HOME": f"{HOME}/.local",
    "PIP_BREAK_SYSTEM_PACKAGES": "1",
    "npm_config_prefix": f"{HOME}/.local",
    # Calls home that no step asked for would count as the step's need of the network.
    "PIP_DISABLE_PIP_VERSION_CHECK": "1",
    "npm_config_update_notifier": "false",
    "npm_config_audit": "false",
    "CHECKPOINT_DISABLE": "1",
    "DO_NOT_TRACK": "1",
}


def variables_of(additions: Additions, programs: Sequence[str]) -> dict[str, str]:
    """`programs` are the back end's own folders for PATH."""
    path = (f"{HOME}/.local/bin", *additions.path, *programs)
    return {**ENVIRONMENT, "PATH": ":".join(path), **additions.variables}
