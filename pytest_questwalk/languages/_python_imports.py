"""The imports that a page's Python has, and those that it takes for granted."""

import ast
import copy
import sys
from collections.abc import Collection

from pytest_questwalk.languages.base import words

GUESSED = "  # or from one of its modules"
"""Ends an import that we guessed, for which the driver searches the package."""
WELL_KNOWN = {
    name: module
    for module, names in {
        "abc": "ABC abstractmethod",
        "collections": "Counter OrderedDict defaultdict deque namedtuple",
        "contextlib": "asynccontextmanager contextmanager",
        "dataclasses": "dataclass",
        "datetime": "timedelta",
        "decimal": "Decimal",
        "enum": "Enum IntEnum StrEnum",
        "fractions": "Fraction",
        "functools": "lru_cache partial reduce wraps",
        "io": "BytesIO StringIO",
        "pathlib": "Path",
        "pprint": "pprint",
        "time": "sleep",
        "typing": """Annotated Any Callable ClassVar Dict Generic Iterable Iterator List Literal Mapping NamedTuple
            Optional Protocol Sequence Set Tuple Type TypedDict TypeVar Union get_args get_origin""",
        "uuid": "UUID uuid4",
    }.items()
    for name in names.split()
}
ALSO_COMMON_NAMES = words(
    """abc antigravity array calendar cmd code copy datetime email html keyword locale mailbox numbers operator profile
    queue resource select signal site stat string symtable test this token trace turtle types wave xml"""
)
"""Standard modules whose names more often mean something else."""


def imports(tree: ast.Module) -> dict[str, str]:
    found = {}
    for statement in tree.body:
        if isinstance(statement, ast.Import | ast.ImportFrom):
            for alias in statement.names:
                alone = copy.replace(statement, names=[alias])
                found[alias.asname or alias.name.partition(".")[0]] = ast.unparse(alone)
    return found


def import_of(name: str, packages: Collection[str], *, standard: bool) -> str:
    modules = [module for each in packages if (module := each.replace("-", "_")).isidentifier()]
    if standard and name in WELL_KNOWN:
        return f"from {WELL_KNOWN[name]} import {name}"
    if name in modules or (standard and name in sys.stdlib_module_names - ALSO_COMMON_NAMES):
        return f"import {name}"
    return f"from {min(modules, key=len)} import {name}{GUESSED}" if modules else ""
