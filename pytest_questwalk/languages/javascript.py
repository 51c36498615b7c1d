"""JavaScript, on Node.js."""

import re
from typing import ClassVar

lazy from tree_sitter import Node

from pytest_questwalk.languages._javascript_signs import SIGNS
from pytest_questwalk.languages._live import LiveLanguage
from pytest_questwalk.languages.base import Cell, Effects, SignPattern, words
lazy from pytest_questwalk.languages import _javascript_cell, _javascript_effects, _remarks, _tree


class JavaScript(LiveLanguage):
    name = "javascript"
    labels = words("javascript js node nodejs mjs cjs jsx")
    suffixes = words("js mjs cjs jsx")
    interpreters = words("node nodejs")
    tool = "node"
    driver = "node_driver.cjs"
    signs: ClassVar[tuple[SignPattern, ...]] = SIGNS
    shape = r"""^(?:(?:const|let|var) .{1,200} = require\(|import .{1,200} from ["']|export default |console\.log\()"""
    frame = (
        r"(?:^|[ (])(?:file://)?(<page>|/[^\s:()?]{1,300}\.[cm]?[jt]s)(?:\?\d{1,9})?"
        r":(\d{1,9})(?::\d{1,9}\)?(?: \{)?)?\r?$"
    )
    typed: ClassVar[bool] = False

    def tree(self, code: str) -> Node:
        return _tree.parse(self.name, code)

    def effects(self, code: str) -> Effects:
        try:
            return _javascript_effects.effects(self.tree(code))
        except RecursionError:
            return Effects()

    def is_program(self, code: str) -> bool:
        return bool(re.match(r"#!.{0,40}\b(?:node|tsx)\b", code)) and not self.is_sketch(code)

    def can_try(self, code: str) -> bool:
        return _javascript_cell.can_run(self.tree(code))

    def is_sketch(self, code: str) -> bool:
        return _remarks.leaves_out(code, "//") or bool(re.search(r"^declare ", code, re.MULTILINE))

    def message(self, cell: Cell) -> dict[str, object]:
        return {"code": _javascript_cell.rewritten(self.tree(cell.code), cell, typed=self.typed), "typed": self.typed}


LANGUAGES = (JavaScript(),)
