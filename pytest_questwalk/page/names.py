"""Recognising file names in prose, comments and commands."""

import re

from pytest_questwalk.languages import by_file
from pytest_questwalk.languages.base import words
from pytest_questwalk.page.patterns import pattern

PATH = pattern(r"(?:~/|\$HOME/|/)?[\w.@+-]++(?:/[\w.@+-]++)*+", re.ASCII)
CODE_SPAN = pattern(r"`([^`]++)`")
CALLED_A_FILE = pattern(r"(?:\bfile,? (?:called |named )?|\b[Ss]ave (?:\w+ ){1,3}as )`([^`]++)`|`([^`\s]++)` file\b")
NAME = pattern(r"[\w.@+-]+")
PRODUCTS = words("node.js next.js vue.js react.js express.js chart.js d3.js three.js")
# Beside those of the languages that we read. A word with any other suffix may be a module, a method or a host.
SUFFIXES = words(
    "md markdown mdx rst html htm liquid erb css scss txt csv tsv log ini cfg conf env xml svg jsx tsx vue cc cpp hpp "
    "java kt php pl lua r tf hcl awk sed service timer properties gradle proto graphql jsonl dat tex j2 template cs "
    "swift lock in rego"
)
FILES_WITHOUT_SUFFIX = words("CODEOWNERS LICENSE README CNAME justfile makefile")


def basename(path: str) -> str:
    return path.rstrip("/").rpartition("/")[2]


def whole_word(word: str) -> re.Pattern[str]:
    return re.compile(rf"(?<![\w-]){re.escape(word)}(?![\w-])")


def is_file_name(text: str, *, any_suffix: bool = False) -> bool:
    """`any_suffix` is for a place where a file's name is expected."""
    if len(text) > 255 or not PATH.fullmatch(text) or text.lower() in PRODUCTS:
        return False
    name = basename(text)
    stem, dot, suffix = name.rpartition(".")
    if any_suffix and ((dot and suffix[:1].isalpha()) or text.startswith(("/", "~/"))):
        return True
    known_suffix = bool(by_file(name)) or suffix.lower() in SUFFIXES
    if stem:
        return known_suffix or name.startswith((".env.", "Dockerfile."))
    if dot:
        return name == ".env" or name.endswith(("rc", "ignore", "config", "attributes", "profile", "aliases"))
    is_named_file = name in FILES_WITHOUT_SUFFIX or (name.istitle() and name.endswith("file") and name != "Profile")
    return is_named_file or "/hooks/" in text or "bin/" in text


def files_in_prose(text: str) -> list[str]:
    """File names in code spans or bold, else in the plain words."""
    if not any(sign in text.removesuffix(".") for sign in (".", "`", "**", "file")):
        return []
    called = {name for pair in CALLED_A_FILE.findall(text) for name in pair if not name.startswith(".")}
    spans = CODE_SPAN.findall(text.replace("**", "`"))
    marked = [name for name in spans if is_file_name(name, any_suffix=name in called)]
    plain = (word.strip("\"'“”(),:;*").removesuffix(".") for word in CODE_SPAN.sub("", text).split())
    return marked or [
        word for word in plain if ("." in word or word.endswith("file")) and word != "makefile" and is_file_name(word)
    ]


def names_in(text: str) -> frozenset[str]:
    """Every word and path component that could be the name of a file, branch or package."""
    found = {name.strip("+@").removesuffix(".") for name in NAME.findall(text) if not name.startswith("-")}
    return frozenset(found - {"", "."})
