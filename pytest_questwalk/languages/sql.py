"""SQL, on the PostgreSQL that the page has opened if that answers, and else on SQLite."""

import re
from collections.abc import Sequence

from pytest_questwalk.languages._live import LiveLanguage
from pytest_questwalk.languages.base import Ask, Cell, Effects, Fault, Frame, ReadingRule, Source, things, words
from pytest_questwalk.languages.base import SignPattern as Sign
lazy from pytest_questwalk.languages import _sql_reading, shell_syntax

NOT_CODE = re.compile(r"--[^\n]*|/\*.*?(?:\*/|\Z)|'[^']*'|\$\$.*?(?:\$\$|\Z)", re.DOTALL)
NAME = r"""(?:if (?:not )?exists )?["`\[]?(?:\w{1,64}\.)?(\w{1,64})"""
MAKES = re.compile(rf"(?i)\b(?:create (?:\w{{1,12}} ){{0,3}}?(?:table|view)|rename to) {NAME}")
CHANGES = re.compile(rf"(?i)\b(?:into|(?<!on )(?<!do )(?<!for )update|delete from|(?:alter|drop) table) {NAME}")
READS = re.compile(rf"(?i)\b(?:from|join) {NAME}\b(?!\()")
NAMES_A_QUERY = re.compile(r"(?i)\b(\w{1,64}) ?(?:\([^()]{0,200}\) )?as \(")
STATEMENT = re.compile(
    r"(?i)\s*(?:\.[a-z]|(?:select|insert|update|delete|create|alter|drop|with|begin|commit|rollback|pragma|explain"
    r"|replace|attach|vacuum|analyze|savepoint|release|values)\b)"
)
ERROR_PLACE = r"(?m)^(?:(?:Parse error|Runtime error|Error:) near line |psql:(?=\d+: ERROR))(\d{1,9})"
PLACEHOLDER = re.compile(r"\.\.\.|…|\?|%s|\{|<[A-Za-z_][\w -]{0,40}>|(?<![:\w])[:@$]\w")


def bare(code: str) -> str:
    """The code without its comments and with empty strings, on the same lines."""
    return NOT_CODE.sub(lambda found: "''" * (found[0][0] in "'$") + "\n" * found[0].count("\n"), code)


class Sql(LiveLanguage):
    name = "sql"
    labels = words("sql sqlite sqlite3")
    suffixes = words("sql")
    interpreters = words("sqlite3")
    tool = "sqlite3"
    driver = "sql_driver.py"
    driver_runs_on = "python3"
    shape = r"^(?:CREATE TABLE|INSERT INTO|ALTER TABLE|DELETE FROM) \S|^SELECT .{1,300} FROM \w"
    signs = (
        Sign("no-table", r"no such table: (?:main\.)?([\w.]+)", "Parse error near line 2: no such table: b", "b"),
        Sign(
            "no-member",
            r"(?:no such column:|has no column named) \"?([\w.]+)",
            "Parse error: no such column: age",
            "age",
        ),
        Sign("exists", r"(?:table|index|view|trigger) \"?(\w{1,64})\"? already exists", "table a already exists", "a"),
        Sign(
            "syntax",
            r"near \"([^\"]{1,80})\": syntax error|: incomplete input|unrecognized token: ",
            'Parse error near line 1: near "FORM": syntax error',
            "FORM",
        ),
        Sign(
            "crash",
            r"^(?:Parse|Runtime) error\b|^Error: (?:in prepare|stepping|near line)",
            "Runtime error near line 3: UNIQUE constraint failed: a.id (19)",
        ),
        Sign("no-table", r'ERROR:  relation "([\w.]+)" does not', 'psql:2: ERROR:  relation "b" does not exist', "b"),
        Sign("no-member", r'ERROR:  column "?([\w.]+)', 'psql:2: ERROR:  column "age" does not exist', "age"),
        Sign("exists", r'ERROR:  \w+ "(\w+)" already exists', 'psql:2: ERROR:  relation "a" already exists', "a"),
        Sign("syntax", r'ERROR:  syntax error at or near "(\S+)"', 'ERROR:  syntax error at or near "FORM"', "FORM"),
        Sign("crash", r"^psql:\d+: ERROR", "psql:3: ERROR:  division by zero"),
        Sign(
            "other-dialect",
            r"may be meant for another database",
            "The SQL ran on SQLite, and may be meant for another database.",
        ),
        Sign(
            "no-file",
            r"^Error: (?:cannot open|unable to open database) \"([^\"]+)\"",
            'Error: cannot open "a.csv"',
            "a.csv",
        ),
    )
    rules = (ReadingRule("sql-syntax", "SQL that no database takes.", "SELCT name FROM users;"),)

    def find_faults(self, sources: Sequence[Source], ask: Ask) -> list[list[Fault]]:
        return [_sql_reading.faults(bare(source.text)) for source in sources]

    def effects(self, code: str) -> Effects:
        plain = " ".join(bare(code).lower().split())
        made, changed = set(MAKES.findall(plain)), set(CHANGES.findall(plain))
        used = changed.union(READS.findall(plain)) - made - set(NAMES_A_QUERY.findall(plain))
        return Effects(things("table", used), things("table", made | changed))

    def can_try(self, code: str) -> bool:
        plain = bare(code)
        return bool(STATEMENT.match(plain)) and not PLACEHOLDER.search(plain)

    def message(self, cell: Cell) -> dict[str, object]:
        opener = shell_syntax.split(cell.opener)[0]
        call = opener[0].calls[-1] if opener and opener[0].calls else []
        psql = [*call, "--no-password"] if "psql" in call else []
        opened = bool(call) and not psql
        closes = bool(re.search(r"^\.(?:quit|exit|q)\b", cell.code, re.MULTILINE))
        arguments = call[1:] if opened else ["-header"]
        return {"code": cell.code, "psql": psql, "arguments": arguments, "opened": opened, "closes": closes}

    def frames(self, output: str) -> list[Frame]:
        rows = re.findall(ERROR_PLACE, output)
        return [Frame("", int(row)) for row in rows]


LANGUAGES = (Sql(),)
