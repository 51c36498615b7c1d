"""Languages in which only a whole program can run."""

import re
from typing import ClassVar

from pytest_questwalk.languages.base import FOLDER, Cell, Language, Launch
lazy from pytest_questwalk.languages import _remarks, _tree

PROGRAM = f"{FOLDER}/program"


class CompiledLanguage(Language):
    marks_of_a_program: ClassVar[tuple[str, ...]]
    """Patterns for lines that a whole program has, all of them."""
    source_file: ClassVar[str]
    command: ClassVar[str]
    """Builds `source_file` and runs it."""

    def source(self, cell: Cell) -> str:
        """The file's text, such that errors name the page's lines."""
        raise NotImplementedError

    def is_program(self, code: str) -> bool:
        return self._has_main(code) and not self.is_sketch(code)

    def can_try(self, code: str) -> bool:
        return self._has_main(code) and not _tree.parse(self.name, code).has_error

    def is_sketch(self, code: str) -> bool:
        return _remarks.leaves_out(code, "//") or bool(re.search(r"^[ \t]*(?:\.\.\.|…)", code, re.MULTILINE))

    def launch(self, cell: Cell) -> Launch:
        return Launch(self.command, {self.source_file: self.source(cell).encode(errors="replace")})

    def _has_main(self, code: str) -> bool:
        return all(re.search(mark, code, re.MULTILINE) for mark in self.marks_of_a_program)
