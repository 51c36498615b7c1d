"""Faults in JSON, YAML and TOML."""

import json
import re
import textwrap
lazy import tomllib

lazy import yaml

from pytest_questwalk.languages._guesses import STRING, lost_comma, lost_comma_between, swaps
from pytest_questwalk.languages._slips import STAND_IN, Grammar
from pytest_questwalk.languages.base import Fault, Source

COMMENTS = r"(?<!:)//.*|/\*[\s\S]*?(?:\*/|\Z)|#.*"
TRAILING_COMMA = re.compile(r",(?=\s*+[}\]])")
READ_WITH_COMMENTS = re.compile(
    r"(?i)(?:^|/)(?:[tj]sconfig|\.|deno|biome|turbo|tslint|typedoc|appsettings|settings|launch|tasks|keybindings|renovate)"
)
"""Files whose own programs take comments and trailing commas."""
TEMPLATE = re.compile(
    r"(?<!\$)\{\{|\{%|<%|^[ \t]*+(?:- )?(?:\.\.\.?|…|\[\.\.\.\])|[ \[{]\.\.\.|^[-+][^\s-]|(?:^| )// ", re.MULTILINE
)
HALF_QUOTED = re.compile(
    r"""^ *+(?:- )?[\w-]++: (?:\[(?:"[^"\n]*+", ?)*+)?[\w.]++"(?:$|[,\]])|^ *+\w++":$""", re.MULTILINE
)
"""YAML takes the quote as a part of the value."""
OPEN_QUOTE = re.compile(r""" *+(?:- |[\w-]++: )++["'][^"'\n]++""")
YAML_LINE = re.compile(r"""\s*(?:#|$|[-*] |-$|---|["']?[\w./$<-][^:\s]{0,200}["']?:(?!/))""")


def _json_error(text: str) -> json.JSONDecodeError | None:
    try:
        json.loads(text, parse_int=str, strict=False)
    except json.JSONDecodeError as error:
        return error
    except RecursionError:
        pass
    return None


def _relaxed(text: str) -> str:
    """Without comments and trailing commas, every other character in its place."""
    plain = re.sub(f"({STRING})|{COMMENTS}", lambda found: found[1] or re.sub(".", " ", found[0]), text)
    return re.sub(f"({STRING})|{TRAILING_COMMA.pattern}", lambda found: found[1] or " ", plain)


def _is_json_slice(text: str) -> bool:
    return any(not _json_error(_relaxed(place.replace("@", text + "\n"))) for place in ("@", "{@}", "[@]"))


JSON = Grammar(
    "json-syntax",
    _is_json_slice,
    lambda text: getattr(_json_error(_relaxed(text)), "lineno", 1) - 1,
    COMMENTS,
    guesses=(
        lost_comma,
        lost_comma_between,
        swaps(r'(?<=") (?=["\[{\dtfn])', ": ", "a colon is missing after the key"),
        swaps(r'(?<=") ?=', ":", "a key is followed by = in place of a colon"),
        swaps(r"(?<=,) ?,", "", "a comma is doubled"),
        swaps(r";$", ",", "a semicolon stands in place of a comma"),
    ),
)


def json_faults(source: Source, *, lenient: bool = False) -> list[Fault]:
    text = source.text
    if not (error := _json_error(text)) or not text.strip():
        return []
    masked = JSON.masked(text)
    sketch = bool(STAND_IN.search(masked) or re.search(r"(?://|/\*|#) ?(?:\.\.\.|…)", text))
    if not _is_json_slice(text):
        error = _json_error(_relaxed(text)) or error
        if slip := JSON.slip_in(text, whole=source.whole and not sketch):
            return [slip]
        broken = source.whole and not sketch and not error.msg.startswith("Extra data")
        return [Fault(error.lineno, "json-syntax", f"not valid JSON: {error.msg}")] if broken else []
    if lenient or sketch or READ_WITH_COMMENTS.search(source.path) or _json_error(_relaxed(text)):
        return []
    return _json_extras(source, masked)


def _json_extras(source: Source, masked: str) -> list[Fault]:
    """An excerpt may have remarks, and a comma where it leaves off."""
    rows = zip(source.text.split("\n"), masked.split("\n"), strict=True)
    remarks = [row for row, (line, code) in enumerate(rows, 1) if len(line.rstrip()) > len(code.rstrip())]
    if not source.whole or not source.path:
        return []
    if remarks:
        return [Fault(remarks[0], "json-comment", "JSON has no comments")]
    comma = TRAILING_COMMA.search(masked)
    if not comma:
        return []
    row = masked.count("\n", 0, comma.start()) + 1
    return [Fault(row, "json-trailing-comma", "JSON takes no comma before a closing bracket")]


def _yaml_error(text: str) -> yaml.MarkedYAMLError | None:
    try:
        for _ in yaml.parse(text, yaml.CSafeLoader):  # events only: no objects are built, and any tag is fine
            pass
    except yaml.MarkedYAMLError as error:
        return error
    except yaml.YAMLError, UnicodeError:
        pass
    return None


def yaml_faults(source: Source) -> list[Fault]:
    text = textwrap.dedent(source.text)
    if half := HALF_QUOTED.search(text):
        return [Fault(text.count("\n", 0, half.start()) + 1, "yaml-syntax", 'a word lacks its opening "')]
    if not (error := _yaml_error(text)) or not error.problem_mark or TEMPLATE.search(text):
        return []
    rows = text.split("\n")
    row = min(error.problem_mark.line, len(rows) - 1)
    if error.context_mark and "quoted scalar" in f"{error.context}" and "end of stream" in f"{error.problem}":
        row = error.context_mark.line
        if OPEN_QUOTE.fullmatch(rows[row]) and not STAND_IN.search(rows[row]):
            return [Fault(row + 1, "yaml-syntax", "a quote is never closed")]
    if not source.whole and not _is_one_yaml_excerpt(rows, row):
        return []
    return [] if STAND_IN.search(rows[row]) else [Fault(row + 1, "yaml-syntax", f"not valid YAML: {error.problem}")]


def _is_one_yaml_excerpt(rows: list[str], row: int) -> bool:
    """Each paragraph may be cut from another place, and a block under this label may hold other text too."""
    starts = [index + 1 for index in range(row) if not rows[index].strip() or rows[index].lstrip().startswith("#")]
    paragraph = rows[max(starts, default=0) : row + 1]
    if paragraph[0].lstrip().startswith("* "):
        return False
    if not all(map(YAML_LINE.match, paragraph)) or not paragraph[-1].strip():
        return False
    text = textwrap.dedent("\n".join(paragraph))
    is_prose = text[:1].isupper() and "\n " not in text
    return not is_prose and not text[:1].isspace() and bool(_yaml_error(text))


def _toml_error(text: str) -> tomllib.TOMLDecodeError | None:
    try:
        tomllib.loads(text)
    except tomllib.TOMLDecodeError as error:
        return error
    except RecursionError, ValueError:
        pass
    return None


TOML = Grammar(
    "toml-syntax",
    lambda text: not _toml_error(text),
    lambda text: getattr(_toml_error(text), "lineno", 1) - 1,
    r"""#.*|\"\"\"[\s\S]*?(?:\"\"\"|\Z)|'''[\s\S]*?(?:'''|\Z)""",
    guesses=(
        lost_comma,
        lost_comma_between,
        swaps(r"\bTrue\b", "true", "TOML's word is true"),
        swaps(r"\bFalse\b", "false", "TOML's word is false"),
        swaps(r"""(?<=[\w"]): (?=["\[\d])""", " = ", "a key is followed by a colon in place of ="),
        swaps(r"(?<=\S),$", "", "a comma follows the value"),
    ),
)


def toml_faults(source: Source) -> list[Fault]:
    if not (error := _toml_error(source.text)):
        return []
    whole = source.whole and not STAND_IN.search(TOML.masked(source.text))
    if slip := TOML.slip_in(source.text, whole=whole):
        return [slip]
    return [Fault(error.lineno, "toml-syntax", f"not valid TOML: {error.msg}")] if whole else []
