"""Make."""

import re
from collections.abc import Iterator, Sequence

from pytest_questwalk.languages.base import Ask, Fault, Language, ReadingRule, Source, words
from pytest_questwalk.languages.base import SignPattern as Sign

TAB_WIDTH = 8
SPACED_RECIPE = re.compile(r"^[\w%$./][^\n=:#]{0,300}:[^\n=;]{0,300}(?<!\\)\n(?=( +)[\w@$./-])", re.MULTILINE)


class Make(Language):
    name = "make"
    labels = words("make makefile mk mf")
    suffixes = words("mk")
    file_names = words("makefile gnumakefile")
    shape = r"^\.PHONY ?:"
    frame = r"^make[^:\n]{0,9}: \*\*\* \[([^\s:]{1,300}):(\d{1,9}): |^([^\s:]{1,300}):(\d{1,9}): \*\*\* "
    signs = (
        Sign(
            "no-file",
            r"No rule to make target [`'‘]([^'’]+)['’], needed by",
            "make: *** No rule to make target 'a.c', needed by 'a.o'.  Stop.",
            "a.c",
        ),
        Sign(
            "no-script",
            r"No rule to make target [`'‘]([^'’]+)['’]\.",
            "make: *** No rule to make target 'tset'.  Stop.",
            "tset",
        ),
        Sign(
            "no-file",
            r"No targets specified and no (makefile) found",
            "make: *** No targets specified and no makefile found.  Stop.",
            "makefile",
        ),
        Sign(
            "syntax",
            r":\d+: \*\*\* (?:missing|recipe commences|unterminated|multiple target|extraneous)",
            "Makefile:2: *** missing separator.  Stop.",
        ),
    )
    rules = (
        ReadingRule("make-spaces", "A saved recipe is indented with spaces.", "all:\n    cc a.c", "Makefile"),
        ReadingRule("make-syntax", "A $( is never closed.", "OBJECTS = $(wildcard *.o"),
    )

    def find_faults(self, sources: Sequence[Source], ask: Ask) -> list[list[Fault]]:
        return [[*_spaces(source), *_unclosed(source)] for source in sources]


def _spaces(source: Source) -> Iterator[Fault]:
    """Where a block has no tab at all, spaces may be how the page draws one."""
    for found in SPACED_RECIPE.finditer(source.text) if ".RECIPEPREFIX" not in source.text else ():
        if "..." not in found[0] and ("\n\t" in source.text or (source.whole and len(found[1]) != TAB_WIDTH)):
            row = source.text.count("\n", 0, found.end()) + 1
            yield Fault(row, "make-spaces", "a recipe is indented with spaces, but make needs a tab")


def _unclosed(source: Source) -> Iterator[Fault]:
    rows = re.sub(r"#.*|\$\$|'[^'\n]*'", "", source.text).split("\n") if "define " not in source.text else []
    for row, line in enumerate(rows, 1):
        if "$(" in line and line.count("(") > line.count(")") and not line.endswith("\\"):
            yield Fault(row, "make-syntax", "a $( is never closed")


LANGUAGES = (Make(),)
