"""Dockerfiles, which are read and never built."""

import re
from collections.abc import Iterator, Sequence
lazy import json

from pytest_questwalk.languages.base import Ask, Fault, Language, ReadingRule, Source, words

INSTRUCTIONS = words(
    """ADD ARG CMD COPY ENTRYPOINT ENV EXPOSE FROM HEALTHCHECK LABEL MAINTAINER ONBUILD RUN SHELL STOPSIGNAL USER
    VOLUME WORKDIR"""
)
ARGUMENT_LIST = re.compile(r"""(?:CMD|ENTRYPOINT) +(\[ ?["'“][^\n]*\])\s*$""")


class Dockerfile(Language):
    name = "dockerfile"
    labels = words("dockerfile containerfile")
    suffixes = words("dockerfile")
    file_names = words("dockerfile containerfile")
    rules = (
        ReadingRule(
            "dockerfile-lost-backslash",
            "An instruction goes on in the next line, with no backslash.",
            "RUN apt-get update\n    && apt-get install -y git",
        ),
        ReadingRule("dockerfile-arguments", "A list of arguments is not JSON.", "CMD ['node', 'app.js']"),
    )

    def find_faults(self, sources: Sequence[Source], ask: Ask) -> list[list[Fault]]:
        return [[] if re.search("<<|escape=", source.text) else list(_faults(source.text)) for source in sources]


def _faults(text: str) -> Iterator[Fault]:
    above: tuple[int, str] | None = None
    for row, line in enumerate(text.split("\n"), 1):
        first = line.split()[0] if line.strip() else "#"
        if first.startswith("#"):
            continue
        is_instruction = first.upper() in INSTRUCTIONS
        if above and not above[1].endswith("\\"):
            if not is_instruction and above[0] == row - 1 and re.match(r"\s+[\w&|-]|&&", line):
                message = f"the line lacks its backslash, so {first} is taken for an instruction"
                yield Fault(above[0], "dockerfile-lost-backslash", message, "", (above[1], f"{above[1]} \\"))
            above = None
        if (arguments := ARGUMENT_LIST.match(line)) and "..." not in line and not _is_json(arguments[1]):
            yield Fault(row, "dockerfile-arguments", "the list is not JSON, so a shell gets it as one command")
        if above or is_instruction:
            above = (row, line.strip())


def _is_json(text: str) -> bool:
    try:
        json.loads(text)
    except ValueError:
        return False
    return True


LANGUAGES = (Dockerfile(),)
