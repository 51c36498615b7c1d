"""Dockerfiles, which are read and never built."""

import re
from collections.abc import Iterator, Sequence
lazy import json

from pytest_questwalk.languages.base import Ask, Fault, Language, ReadingRule, Source, words

INSTRUCTIONS = words(
    """ADD ARG CMD COPY ENTRYPOINT ENV EXPOSE FROM HEALTHCHECK LABEL MAINTAINER ONBUILD RUN SHELL STOPSIGNAL USER
    VOLUME WORKDIR"""
)
UNKNOWN_INSTRUCTION = re.compile(r"[A-Z]{3,12} [^A-Z]")
LONE_SOURCE = re.compile(r"(?:COPY|ADD) +(?:--\S+ +)*+[\w./*-]+ *")
ARGUMENT_LIST = re.compile(r"""(?:CMD|ENTRYPOINT) +(\[ ?["'“][^\n]*\])\s*$""")


class Dockerfile(Language):
    name = "dockerfile"
    labels = words("dockerfile containerfile")
    suffixes = words("dockerfile")
    file_names = words("dockerfile containerfile")
    shape = r"\A(?:#.*+\n|\n)*+FROM [a-z][\w./:@-]*+(?: (?i:as) \w++)? *+\n(?s:.*)^(?:RUN|COPY|ADD|CMD|WORKDIR) "
    rules = (
        ReadingRule(
            "dockerfile-lost-backslash",
            "An instruction goes on in the next line, with no backslash.",
            "RUN apt-get update\n    && apt-get install -y git",
        ),
        ReadingRule(
            "dockerfile-spare-backslash",
            "A backslash joins an instruction to the one above it.",
            "RUN apt-get update \\\nCOPY . /app",
        ),
        ReadingRule("dockerfile-instruction", "A line starts with no instruction.", "FROM node\nPORT 80"),
        ReadingRule(
            "dockerfile-arguments",
            "A list of arguments is not JSON, or a COPY has no destination.",
            "CMD ['node', 'app.js']",
        ),
    )

    def find_faults(self, sources: Sequence[Source], ask: Ask) -> list[list[Fault]]:
        return [[] if re.search("<<|escape=", source.text) else list(_faults(source.text)) for source in sources]


def _faults(text: str) -> Iterator[Fault]:
    above: tuple[int, str] | None = None
    quotes = (0, 0)
    for row, line in enumerate(text.split("\n"), 1):
        first = line.split()[0] if line.strip() else "#"
        if first.startswith("#"):
            continue
        is_instruction = first.upper() in INSTRUCTIONS
        if above and above[1].endswith("\\") and first in INSTRUCTIONS and line.startswith(first):
            is_quoted = any(count % 2 for count in quotes)
            if not is_quoted and not above[1].startswith(("HEALTHCHECK", "ONBUILD")):
                message = f"the backslash makes the {first} below a part of this instruction"
                yield Fault(above[0], "dockerfile-spare-backslash", message, "", (above[1], above[1].rstrip("\\ ")))
        elif above and not above[1].endswith("\\"):
            if not is_instruction and UNKNOWN_INSTRUCTION.match(line) and "FROM " in text:
                yield Fault(row, "dockerfile-instruction", f"{first} is no instruction")
            if not is_instruction and above[0] == row - 1 and re.match(r"\s+[\w&|-]|&&", line):
                message = f"the line lacks its backslash, so {first} is taken for an instruction"
                yield Fault(above[0], "dockerfile-lost-backslash", message, "", (above[1], f"{above[1]} \\"))
            above = None
        if (arguments := ARGUMENT_LIST.match(line)) and "..." not in line and not _is_json(arguments[1]):
            yield Fault(row, "dockerfile-arguments", "the list is not JSON, so a shell gets it as one command")
        if LONE_SOURCE.fullmatch(line) and "..." not in line:
            yield Fault(row, "dockerfile-arguments", f"{first} has no destination")
        before = quotes if above else (0, 0)
        quotes = (before[0] + line.count('"'), before[1] + line.count("'"))
        if above or is_instruction:
            above = (row, line.strip())


def _is_json(text: str) -> bool:
    try:
        json.loads(text)
    except ValueError:
        return False
    return True


LANGUAGES = (Dockerfile(),)
