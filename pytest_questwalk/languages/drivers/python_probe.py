"""Looks up dotted names in the sandbox's Python. Each line of input is a name and the keywords that it is given.

For each that is wrong, it prints the line's number, the wrong word, its owner, and the words that the owner has.
"""

from __future__ import annotations

import contextlib
import importlib
import inspect
import io
import re
import sys
import warnings

MARK = "questwalk:"
MADE = "()"


def wrong_word(path: str, keywords: list[str]) -> list[str]:
    """What a class has may come later, so only modules, and the methods of plain objects, are asked."""
    owner, *parts = path.split(".")
    found: object = importlib.import_module(owner)
    for place, part in enumerate(parts):
        if part == MADE:
            if place != len(parts) - 2 or not inspect.isclass(found) or not is_plain(found):
                return []
            if found.__name__ != owner.rpartition(".")[2]:  # it may stand in for one that needs an optional package
                return []
            owner += MADE
            if not hasattr(found, parts[-1]):
                return [] if is_mentioned(found, parts[-1]) else [parts[-1], owner, *dir(found)]
            continue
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


def own_classes(kind: type) -> list[type]:
    """The class and its bases, without Python's own."""
    return [each for each in kind.__mro__ if each.__module__ not in ("builtins", "typing")]


def is_plain(kind: type) -> bool:
    """Its objects are of this very class, and make up no attribute on demand."""
    hooks = {"__getattr__", "__getattribute__", "__new__"}
    return type(kind).__call__ is type.__call__ and all(hooks.isdisjoint(vars(each)) for each in own_classes(kind))


def is_mentioned(kind: type, name: str) -> bool:
    """Whether the modules of the class and its bases have the word, or a way to set any attribute."""
    modules = {sys.modules[each.__module__] for each in own_classes(kind)}
    return any(re.search(rf"\b{name}\b|setattr\(self|self\.__dict__", inspect.getsource(module)) for module in modules)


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
