"""Parses what a page saves. Scripts are parsed by the sandbox's own interpreters, and never run."""

import json
import re
import tomllib
from typing import NamedTuple

lazy import yaml

from pytest_questwalk.sandbox.machine import Machine

COMPILE_PYTHON = """import sys
try:
    compile(sys.stdin.buffer.read(), "", "exec")
except SyntaxError as error:
    sys.exit(f"line {error.lineno}: {type(error).__name__}: {error.msg}")
"""
PARSERS = {
    "bash": ["bash", "-O", "extglob", "-n"],
    "python": ["python3", "-ISWignore", "-c", COMPILE_PYTHON],
    "javascript": ["node", "--check"],
    "ruby": ["ruby", "--disable-gems", "-c"],
}
JSONC_EXTRAS = re.compile(r'("(?:[^"\\\n]|\\.)*")|//[^\n]*|/\*.*?(?:\*/|\Z)', re.DOTALL)
NOT_INSTALLED = 127


class Fault(NamedTuple):
    row: int
    """1-based, in the content."""
    message: str


class NoParserError(Exception):
    """The sandbox lacks the interpreter."""


def first_fault(syntax: str, content: str, machine: Machine) -> Fault | None:
    if syntax in PARSERS:
        return _script_fault(syntax, content, machine)
    parse = {"json": _json_fault, "jsonc": _jsonc_fault, "yaml": _yaml_fault, "toml": _toml_fault}.get(syntax)
    try:
        return parse(content) if parse else None
    except (RecursionError, ValueError) as error:
        return Fault(1, f"cannot be parsed: {error}")


def _script_fault(syntax: str, content: str, machine: Machine) -> Fault | None:
    argv = PARSERS[syntax]
    if syntax == "javascript" and re.search(r"^(?:import|export)\b|^(?:\w.*)?\bawait\b", content, re.MULTILINE):
        argv = [*argv, "--input-type=module"]
    code, printed = machine.exec(argv, content.encode())
    said = printed.decode(errors="replace")
    if code == NOT_INSTALLED:
        raise NoParserError(argv[0])
    if not code and "delimited by end-of-file" not in said:
        return None
    if syntax == "javascript" and "Unexpected token '<'" in said:
        return None  # JSX, which a bundler reads
    row = re.search(r"(?:at line |line |\[stdin\]:|-:)(\d+)", said)
    lines = said.strip().split("\n")
    message = next((line for line in lines if re.search("(?i)syntax ?error|Error:", line)), lines[0])
    return Fault(int(row[1]) if row else 1, re.sub(r"^(?:bash: )?(?:line \d+|-:\d+): ", "", message)[:300])


def _json_fault(content: str) -> Fault | None:
    try:
        json.loads(content)
    except json.JSONDecodeError as error:
        comment = content[error.pos :].startswith(("//", "/*", "#"))
        return Fault(error.lineno, "not valid JSON: " + ("JSON has no comments" if comment else error.msg))
    return None


def _jsonc_fault(content: str) -> Fault | None:
    plain = JSONC_EXTRAS.sub(lambda found: found[1] or "\n" * found[0].count("\n"), content)
    return _json_fault(re.sub(r",(?=\s*[}\]])", "", plain))


def _yaml_fault(content: str) -> Fault | None:
    try:
        for _ in yaml.parse(content, yaml.CSafeLoader):  # events only: no objects are built, and any tag is fine
            pass
    except yaml.MarkedYAMLError as error:
        return Fault(error.problem_mark.line + 1 if error.problem_mark else 1, f"not valid YAML: {error.problem}")
    except yaml.YAMLError as error:
        return Fault(1, f"not valid YAML: {error}")
    return None


def _toml_fault(content: str) -> Fault | None:
    try:
        tomllib.loads(content)
    except tomllib.TOMLDecodeError as error:
        row = re.search(r" \(at line (\d+).*", str(error))
        return Fault(int(row[1]) if row else 1, f"not valid TOML: {str(error).removesuffix(row[0] if row else '')}")
    return None
