"""Make."""

from pytest_questwalk.languages.base import Language, words
from pytest_questwalk.languages.base import SignPattern as Sign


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


LANGUAGES = (Make(),)
