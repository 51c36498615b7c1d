"""Looks up dotted names in the sandbox's Python. Each line of input is a name and the keywords that it is given.

For each that is wrong, it prints the line's number, the wrong word, its owner, and the words that the owner has.
"""

from __future__ import annotations

import contextlib
import importlib
import inspect
import io
import sys
import warnings

MARK = "questwalk:"


def wrong_word(path: str, keywords: list[str]) -> list[str]:
    """Only modules are asked: what a class or an object has may come later, or be made up on demand."""
    owner, *parts = path.split(".")
    found: object = importlib.import_module(owner)
    for part in parts:
        if not inspect.ismodule(found):
            if not inspect.isclass(found) or not hasattr(found, part):
                return []
        elif not hasattr(found, part) and not has_module(f"{found.__name__}.{part}"):
            return [part, owner, *dir(found)]
        found, owner = getattr(found, part), f"{owner}.{part}"
    if not keywords or not callable(found):
        return []
    parameters = inspect.signature(found, follow_wrapped=False).parameters
    if any(each.kind is each.VAR_KEYWORD for each in parameters.values()):
        return []
    return next(([keyword, f"{owner}()", *parameters] for keyword in keywords if keyword not in parameters), [])


def has_module(name: str) -> bool:
    try:
        return bool(importlib.import_module(name))
    except ModuleNotFoundError as error:
        if error.name != name:
            raise
    return False


def main() -> None:
    warnings.simplefilter("ignore")
    for number, line in enumerate(sys.stdin.readlines()):
        path, *keywords = line.split()
        words = []
        # A name that cannot be looked up, for want of an optional package say, is not known to be wrong.
        with contextlib.suppress(Exception, SystemExit), contextlib.redirect_stdout(io.StringIO()):
            words = wrong_word(path, keywords)
        if words:
            print(f"\n{MARK}", number, *words)


if __name__ == "__main__":
    main()
