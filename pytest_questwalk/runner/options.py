"""The options that shape a walk, declared once for pytest, `fix` and `shell`. Every pytest run imports this."""

from argparse import Namespace
from collections.abc import Callable
from typing import Any


def _repeated(metavar: str, text: str) -> dict[str, Any]:
    return {"action": "append", "default": [], "metavar": metavar, "help": f"{text}; may be repeated"}


def _flag(text: str) -> dict[str, Any]:
    return {"action": "store_true", "help": text}


MACHINE = {
    "--sandbox": {"choices": ("auto", "docker", "bwrap"), "help": "auto: Docker if it has the image, else bubblewrap"},
    "--walk-install": _repeated("SPEC", "every page starts with this: `.`, a Python requirement, npm:NAME, apt:NAME"),
    "--walk-packages": _flag("the pages' own install steps may download packages"),
    "--walk-allow-host": _repeated("HOST[:PORT]", "let steps reach this host"),
    "--walk-allow-internet": _flag("let steps reach any public host"),
    "--walk-files": {"metavar": "DIR", "help": "the learner's home starts as a copy of DIR"},
    "--walk-value": _repeated("NAME=VALUE", "fill in a placeholder or variable"),
    "--walk-secret": _repeated("NAME", "mask this value; if none is given, take the environment's"),
    "--walk-env-file": {"metavar": "FILE", "help": "read values from this .env file"},
}
ORDER = {
    "--walk-chain": _flag("the pages share one sandbox, in order"),
    "--walk-required": _flag("play each quest's required quests first, in its sandbox"),
    "--walk-jobs": {"type": int, "metavar": "N", "help": "pages walked at once (default: twice the processors)"},
}


def add_options(add: Callable[..., object], options: dict[str, dict[str, Any]] = MACHINE | ORDER) -> None:
    """`add` is argparse's `add_argument`, or pytest's `addoption`."""
    for flag, keywords in options.items():
        add(flag, **keywords)


def attribute(flag: str) -> str:
    return flag.removeprefix("--").replace("-", "_")


def as_typed(options: Namespace) -> list[str]:
    """The words that give another command the same machine."""
    words: list[str] = []
    for flag in MACHINE:
        given = getattr(options, attribute(flag))
        for value in filter(None, given if isinstance(given, list) else [given]):
            words += [flag] if value is True else [flag, value]
    return words
