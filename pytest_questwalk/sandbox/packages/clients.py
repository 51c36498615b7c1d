"""How the package clients in a sandbox are pointed at the gateway."""

import re

PROXY_PORT = 3128
PROXY = GATEWAY = f"http://127.0.0.1:{PROXY_PORT}"
GEM_SETTINGS = "/tmp/.questwalk-gemrc"

# The gateway does the retrying, and sends nothing of a file until it has all of it.
CLIENT_VARIABLES = {
    "PIP_INDEX_URL": f"{GATEWAY}/python/simple/",
    "PIP_RETRIES": "0",
    "PIP_TIMEOUT": "600",
    "UV_DEFAULT_INDEX": f"{GATEWAY}/python/simple/",
    "UV_HTTP_RETRIES": "0",
    "UV_HTTP_TIMEOUT": "600",
    "npm_config_registry": f"{GATEWAY}/npm/",
    "npm_config_fetch_retries": "0",
    "GEMRC": GEM_SETTINGS,
    "BUNDLE_MIRROR__ALL": f"{GATEWAY}/gem/",
    "BUNDLE_RETRY": "0",
    "GOPROXY": f"{GATEWAY}/go",
}

# What no variable can say is set up just before a command that needs it, so the learner's home starts empty.
PREPARATIONS = {
    re.compile(r"\bgem\s"): f"printf ':sources:\\n- {GATEWAY}/gem/\\n' > {GEM_SETTINGS}",  # newer ones read no [list]
    re.compile(r"\bcargo\s"): (
        "command -v cargo && mkdir -p ~/.cargo && set -C && echo '"
        f'source.crates-io.replace-with = "gateway"\nsource.gateway.registry = "sparse+{GATEWAY}/cargo/"'
        "' > ~/.cargo/config.toml"
    ),
    # A learner's machine already has lists of packages; an image has none.
    re.compile(r"\bapt(?:-get)?\s[^\n;&|]{0,200}?\b(?:install|download)\b"): (
        "ls /var/lib/apt/lists/*_Packages* || sudo -n apt-get update"
    ),
}


def preparations(command: str) -> list[str]:
    """Shell scripts to run beside the terminal first. Running one twice does no harm."""
    return [script for needing, script in PREPARATIONS.items() if needing.search(command)]
