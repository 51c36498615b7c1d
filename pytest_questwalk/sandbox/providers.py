"""Which package has a program or a module. Most share their package's name; these are the common exceptions."""

from typing import Literal

PYPI_PROGRAMS = "black coverage flake8 flask gunicorn hatch ipython jupyter mkdocs mypy pdm pipenv pipx poetry"
PYPI_PROGRAMS += " pre-commit pylint pytest ruff tox twine uv uvicorn virtualenv"
NPM_PROGRAMS = "bun deno eslint jest nodemon pnpm prettier ts-node tsx vite vitest webpack yarn"
PROGRAMS = {
    **{name: name for name in PYPI_PROGRAMS.split()},
    **{name: f"npm:{name}" for name in NPM_PROGRAMS.split()},
    **dict.fromkeys(("ssh", "scp", "ssh-add", "ssh-agent", "ssh-keygen"), "apt:openssh-client"),
    **dict.fromkeys(("dig", "nslookup"), "apt:bind9-dnsutils"),
    **dict.fromkeys(("ifconfig", "netstat"), "apt:net-tools"),
    **dict.fromkeys(("ip", "ss"), "apt:iproute2"),
    **dict.fromkeys(("java", "javac"), "apt:default-jdk-headless"),
    **dict.fromkeys(("convert", "magick"), "apt:imagemagick"),
    "bundle": "apt:bundler",
    "crontab": "apt:cron",
    "django-admin": "django",
    "dot": "apt:graphviz",
    "go": "apt:golang-go",
    "man": "apt:man-db",
    "mvn": "apt:maven",
    "mysql": "apt:default-mysql-client",
    "nc": "apt:netcat-openbsd",
    "ping": "apt:iputils-ping",
    "psql": "apt:postgresql-client",
    "redis-cli": "apt:redis-tools",
    "rg": "apt:ripgrep",
    "sphinx-build": "sphinx",
    "tsc": "npm:typescript",
    "uvx": "uv",
}
MODULES = {
    "PIL": "pillow",
    "bs4": "beautifulsoup4",
    "cv2": "opencv-python",
    "dateutil": "python-dateutil",
    "dotenv": "python-dotenv",
    "git": "gitpython",
    "jwt": "pyjwt",
    "psycopg2": "psycopg2-binary",
    "serial": "pyserial",
    "skimage": "scikit-image",
    "sklearn": "scikit-learn",
    "yaml": "pyyaml",
}


def provider_of(kind: Literal["program", "module", "npm"], name: str) -> str:
    """As `--walk-install` takes it. A module's name may be dotted, and an npm package's may go on with a path."""
    if kind == "program":
        return PROGRAMS.get(name, f"apt:{name}")
    if kind == "npm":
        return "npm:" + "/".join(name.split("/")[: 2 if name.startswith("@") else 1])
    top = name.partition(".")[0]
    return MODULES.get(top, top)
