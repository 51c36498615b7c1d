"""Ruby."""

import re
from collections.abc import Sequence

from pytest_questwalk.languages._live import LiveLanguage
from pytest_questwalk.languages.base import Ask, Cell, Effects, Fault, ReadingRule, Source, things, words
from pytest_questwalk.languages.base import SignPattern as Sign
lazy from pytest_questwalk.languages import _guesses, _remarks, _tree, _tree_reading

BINDS_BY_FIELD = {
    "assignment": "left",
    "operator_assignment": "left",
    "for": "pattern",
    "method": "name",
    "class": "name",
    "module": "name",
}
CHECKER = ("ruby", "--disable-gems", "-c")
NAMES = words("identifier constant instance_variable global_variable")


class Ruby(LiveLanguage):
    name = "ruby"
    labels = words("ruby rb irb")
    suffixes = words("rb rake gemspec ru")
    file_names = words("gemfile rakefile vagrantfile brewfile")
    interpreters = words("ruby irb")
    tool = "ruby"
    driver = "ruby_driver.rb"
    shape = r"""^(?:require(?:_relative)? ["'][\w/.-]{1,80}["']$|class \w{1,80} < [A-Z])"""
    frame = r"^(?:\tfrom |ruby: |: )?(<page>|[^\s:]{1,300}\.rb):(\d{1,9}):"
    signs = (
        Sign(
            "no-name",
            r"undefined local variable or method [`'](\w+)'|uninitialized constant (?:\w{1,80}::){0,9}(\w+) \("
            r"|undefined method [`']([\w?!]+)' for main\b",
            "a.rb:1:in '<main>': undefined local variable or method 'x' for main (NameError)",
            "x",
        ),
        Sign(
            "no-member",
            r"undefined method [`']([^']+)' for (?!main\b|nil)",
            "a.rb:1:in '<main>': undefined method 'lenght' for an instance of String (NoMethodError)",
            "lenght",
        ),
        Sign(
            "no-module",
            r"cannot load such file -- ([^\s./]\S*)",
            "cannot load such file -- sinatra (LoadError)",
            "sinatra",
        ),
        Sign(
            "no-module", r"Could not find gem '([\w-]+)", "Could not find gem 'rake' in locally installed gems.", "rake"
        ),
        Sign(
            "no-file",
            r"cannot load such file -- ([./]\S*)|No such file or directory (?:@ \w+ -|--) (\S+)",
            "No such file or directory @ rb_sysopen - a.txt (Errno::ENOENT)",
            "a.txt",
        ),
        Sign("no-file", r"Could not locate (Gemfile)|No (Rakefile) found", "Could not locate Gemfile", "Gemfile"),
        Sign(
            "bad-call",
            r"(?:wrong number of arguments|(?:unknown|missing) keywords?:) ",
            "wrong number of arguments (given 0, expected 1) (ArgumentError)",
        ),
        Sign("no-module", r"Could not find '([\w-]+)' \(", "Could not find 'rake' (>= 0) among 9 gems", "rake"),
        Sign("no-variable", r"key not found: \"([A-Z][A-Z\d_]+)\"", 'key not found: "API_KEY" (KeyError)', "API_KEY"),
        Sign("syntax", r"(?:\.rb|<page>):\d+: syntax errors?\b", "a.rb:3: syntax error, unexpected end-of-input"),
        Sign(
            "crash",
            r":\d{1,9}:in [`'].{1,300} \(([A-Z][\w:]{1,80})\)$",
            "a.rb:1:in 'Integer#/': divided by 0 (ZeroDivisionError)",
            "ZeroDivisionError",
        ),
        Sign(
            "red-test",
            r"^\d+ (?:examples?|runs, \d+ assertions), (?:[1-9]\d* failure|0 failures, [1-9])",
            "2 runs, 2 assertions, 1 failures, 0 errors, 0 skips",
        ),
        Sign("no-script", r"Don't know how to build task '([^']+)'", "Don't know how to build task 'tset'", "tset"),
        Sign(
            "no-package",
            r"Could not find a valid gem '([^']+)' .{0,40}in any repository",
            "ERROR:  Could not find a valid gem 'jekyl' (>= 0) in any repository",
            "jekyl",
        ),
        Sign("needs-root", r"Gem::FilePermissionError", "ERROR:  While executing gem ... (Gem::FilePermissionError)"),
    )
    rules = (ReadingRule("ruby-syntax", "Ruby that one small edit would make valid.", "puts(add(1, 2)"),)

    def find_faults(self, sources: Sequence[Source], ask: Ask) -> list[list[Fault]]:
        surroundings = ("x = {@}", "x@", "@end", "begin\n@end")
        reader = _tree_reading.TreeReader(
            ["ruby"], surroundings, r"#(?!\{).*", words("class module return elsif"), [_guesses.lost_comma_between]
        )
        return [reader.faults(source) or reader.refused_by(CHECKER, source, ask) for source in sources]

    def effects(self, code: str) -> Effects:
        """A bare word may be a variable or a method, so only constants and receivers count as needs."""
        used, bound = set[str](), set[str]()
        for node in _tree.descend(_tree.parse("ruby", code)):
            if node.type in BINDS_BY_FIELD and (target := node.child_by_field_name(BINDS_BY_FIELD[node.type])):
                bound.update(_tree.text(each) for each in _tree.descend(target) if each.type in NAMES)
            elif node.type in ("method_parameters", "block_parameters", "lambda_parameters", "exception_variable"):
                bound.update(_tree.text(each) for each in _tree.descend(node) if each.type == "identifier")
            elif node.type == "constant":
                used.add(_tree.text(node))
            elif (receiver := node.child_by_field_name("receiver")) and receiver.type in NAMES:
                used.add(_tree.text(receiver))
        modules = re.findall(r"""^require[ (]["']([\w-]+)""", code, re.MULTILINE)
        given = bound | {"*"} if modules else bound
        return Effects(things("name", used - bound) | things("module", modules), things("name", given))

    def is_program(self, code: str) -> bool:
        return code.startswith("#!") and not self.is_sketch(code)

    def can_try(self, code: str) -> bool:
        root = _tree.parse("ruby", code)
        return not root.has_error and bool(_tree.statements(root)) and not re.search(r"^ *\.\.\.", code, re.MULTILINE)

    def is_sketch(self, code: str) -> bool:
        return _remarks.leaves_out(code, "#")

    def message(self, cell: Cell) -> dict[str, object]:
        top = _tree.statements(_tree.parse("ruby", cell.code))
        rows = _tree.spans(top)
        shown, raising = _remarks.shown_rows(cell, rows), _remarks.raising_rows(cell.code, rows, "#")
        edits: list[_tree.Edit] = []
        for statement, (_, row) in zip(top, rows, strict=True):
            before, after = ("Questwalk.show((", "))") if row in shown else ("", "")
            if row in raising:
                before, after = f"begin;{before}", f"{after};rescue;Questwalk.raised($!);end"
            start, end = statement.start_byte, _tree.last_token(statement).end_byte
            edits += [(start, start, before), (end, end, after)]
        return {"code": _tree.edited(cell.code, edits), "echo": cell.echo or cell.session}


LANGUAGES = (Ruby(),)
