"""Finds where shell commands end, and their words.

Tutorials' shell is often not valid shell (placeholders, pasted output), so this only tracks what makes a
terminal ask for more: quotes, here-documents, brackets and keywords. Bash itself judges the syntax.
"""

import re

from msgspec import Struct

TOKEN = re.compile(
    r"(?P<space>(?:[ \t]|\\\n)+)|(?P<newline>\n)|(?P<comment>#[^\n]*)|(?P<heredoc><<-?(?!<))"
    r"|(?P<redirect>\d*(?:<<<|&>>?|[<>]&|>>|>\||[<>](?!\()))|(?P<operator>;;&?|;&|&&|\|\||\|&|\(\(|\( *\)|[;&|()])"
)
PLAIN = re.compile(
    r"(?:[^\s;&|()<>\\'\"`$]|[^\x00-\x7f]|[\r\f\v\x1c-\x1f])+|\\.|'[^']*'|\$'(?:[^'\\]|\\.)*'", re.DOTALL
)
PLAIN_ARGUMENTS = re.compile(r"(?: +[\w./:@%+,~*-]+(?=[ \n;|]|\Z))+", re.ASCII)
TAKES_NAMES = frozenset({"function", "read", "mapfile"})
IN_QUOTES = re.compile(r'[^"\\`$]+|\\.', re.DOTALL)
QUOTED_CLOSER = re.compile(r"""'[{}()]'|"[{}()]\"""")
BACKTICKS = re.compile(r"`((?:[^`\\]|\\.)*)`", re.DOTALL)
ASSIGNMENT = re.compile(r"([A-Za-z_]\w*)(?:\[[^\]]*\])?\+?=")
CLOSERS = {"if": "fi", "case": "esac", "{": "}", "[[": "]]"} | dict.fromkeys(
    ("for", "while", "until", "select"), "done"
)
BEFORE_A_COMMAND = frozenset({"if", "then", "elif", "else", "while", "until", "do", "{", "!", "time"})
WRAPPERS = frozenset({"sudo", "env", "nohup", "exec", "nice", "builtin"})


class Statement(Struct):
    """What one press of Enter runs, or one part of that between semicolons."""

    text: str
    row: int
    """The 0-based line of the block on which it starts."""
    calls: list[list[str]]
    """The words of each simple command in it, nested ones too, unquoted, without assignments and redirections."""
    redirected: list[str]
    assigned: list[str]
    """Variables and functions."""
    bare: str
    """The text without comments, quoted text and here-documents."""
    comments: list[str]
    """The comment lines above it."""
    remark: str
    """The comment beside it."""
    complete: bool

    @property
    def plain_calls(self) -> list[list[str]]:
        """Without `sudo` and the like."""
        return [call for call in map(unwrapped, self.calls) if call]

    @property
    def programs(self) -> list[str]:
        return [call[0] for call in self.plain_calls]

    @property
    def words(self) -> list[str]:
        return [word for call in self.calls for word in call] + self.redirected


def unwrapped(call: list[str]) -> list[str]:
    """A call without `sudo`, `env` and the like in front."""
    start = 0
    while start < len(call) - 1 and (call[start] in WRAPPERS or (start and call[start].startswith("-"))):
        start += 2 if call[start] == "-u" else 1
        while start < len(call) - 1 and ASSIGNMENT.match(call[start]):
            start += 1
    return call[start:]


def unquote(word: str) -> str:
    return re.sub(r"""["']|\\(.)""", r"\1", word) if '"' in word or "'" in word or "\\" in word else word


def split(text: str) -> tuple[list[Statement], list[str]]:
    """The statements of a block, and the comment lines after the last."""
    scanner = _Scanner(text)
    statements: list[Statement] = []
    while statement := scanner.statement():
        statements.append(statement)
    return statements, scanner.comments


class _UnfinishedError(Exception):
    """The text ends inside a quote, a bracket or a here-document."""


class _List:
    """Where we are in one list of commands; a `$( )` has its own."""

    def __init__(self) -> None:
        self.open: list[str] = []
        self.call: list[str] | None = None
        self.wants_more = self.in_pattern = False
        self.redirect = ""


class _Scanner:
    def __init__(self, text: str) -> None:
        self.text, self.at = text, 0
        self.comments: list[str] = []
        self._row = self._counted = 0
        self._heredocs: list[tuple[str, bool]] = []

    def statement(self) -> Statement | None:
        self.comments = []
        while (token := TOKEN.match(self.text, self.at)) and token.lastgroup in ("space", "newline", "comment"):
            self.at = token.end()
            if token.lastgroup == "comment":
                self.comments.append(token[0].lstrip("# ").rstrip())
        if self.at >= len(self.text):
            return None
        start = self._end = self.at
        self._row, self._counted = self._row + self.text.count("\n", self._counted, start), start
        self._now = now = Statement("", self._row, [], [], [], "", self.comments, "", True)
        self._bare: list[str] = []
        try:
            self._list(nested=False)
        except _UnfinishedError, RecursionError:
            now.complete, self.at, self._end = False, len(self.text), len(self.text.rstrip("\n"))
        now.text, now.bare = self.text[start : self._end], "".join(self._bare).strip()
        return now

    def _list(self, *, nested: bool) -> None:
        state = _List()
        while self.at < len(self.text):
            if state.call and self._take_plain_arguments(state, state.call):
                continue
            token = TOKEN.match(self.text, self.at)
            if not token:
                self._take_word(state)
                self._end = self.at
                continue
            self.at = token.end()
            if self._take_token(state, token.lastgroup, token[0], nested):
                return
        if nested or state.open or state.wants_more or self._heredocs:
            raise _UnfinishedError

    def _take_plain_arguments(self, state: _List, call: list[str]) -> bool:
        """Most words are nothing else, and are taken all at once."""
        special = state.redirect or state.open or call[0] in TAKES_NAMES
        if special or not (run := PLAIN_ARGUMENTS.match(self.text, self.at)):
            return False
        call += run[0].split()
        self._bare.append(run[0])
        self.at = self._end = run.end()
        return True

    def _take_token(self, state: _List, kind: str | None, token: str, nested: bool) -> bool:
        """True at the end of the list."""
        if kind == "comment":
            self._now.remark = token.lstrip("# ").rstrip()
            return False
        settled = not (nested or state.open or state.wants_more)
        if token == ";" and settled and not self._heredocs and self.at > self._counted + 1:
            return True
        self._bare.append(token)
        if kind == "newline":
            self._read_heredocs()
            state.call, state.redirect = state.call if state.open[-1:] in (["]]"], ["="]) else None, ""
            return settled
        if kind != "space":
            self._end = self.at
        if kind in ("heredoc", "redirect"):
            state.redirect = token
        return kind == "operator" and self._take_operator(state, token) and nested

    def _take_operator(self, state: _List, token: str) -> bool:
        """True for a `)` that closes nothing in this list."""
        top = state.open[-1] if state.open else ""
        if top == "]]" or (state.in_pattern and token != ")"):
            return False
        if token == "((":
            self._skip_brackets("(", ")", depth=2)
        elif token == "(":
            state.open.append(")")
        elif token == ")" and state.in_pattern:
            state.in_pattern = False
        elif token == ")" and top not in (")", "="):
            return True
        elif token == ")":
            state.open.pop()
        elif token[0] == "(" and state.call:
            self._now.assigned.append(self._now.calls.pop()[-1])
        state.in_pattern = top == "esac" and token in (";;", ";;&", ";&")
        state.wants_more = token in ("&&", "||", "|", "|&") or (token[0] == "(" and token[-1] == ")")
        state.call, state.redirect = None, ""
        return False

    def _take_word(self, state: _List) -> None:
        word, state.wants_more = self._word(), False
        top = state.open[-1] if state.open else ""
        if state.redirect:
            if state.redirect.startswith("<<") and state.redirect != "<<<":
                self._heredocs.append((unquote(word), state.redirect == "<<-"))
            elif not state.redirect.endswith(("&", "<<<")):
                self._now.redirected.append(unquote(word))
            state.redirect = ""
        elif word == top and top != "=" and (state.call is None or top == "]]"):
            state.open.pop()
            state.call, state.in_pattern = None, False
        elif word.endswith("=") and self.text.startswith("(", self.at):
            self._now.assigned.append(word.rstrip("+="))
            state.open.append("=")
            self.at += 1
        elif top != "=" and not state.in_pattern:
            self._take_call_word(state, word)

    def _take_call_word(self, state: _List, word: str) -> None:
        call = state.call
        assignment = ASSIGNMENT.match(word)
        if assignment and (call is None or call[0] in ("export", "local", "declare", "readonly", "alias", "let")):
            self._now.assigned.append(assignment[1])
        if call is None:
            if word in CLOSERS:
                state.open.append(CLOSERS[word])
            if not assignment and word not in BEFORE_A_COMMAND:
                state.call = [unquote(word)]
                self._now.calls.append(state.call)
        elif call[0] == "case" and word == "in":
            state.call, state.in_pattern = None, True
        elif call == ["function"]:
            self._now.assigned.append(word)
            state.call, state.wants_more = None, True
        else:
            call.append(unquote(word))
            if call[0] in ("read", "mapfile") or call[:-1] in (["for"], ["select"]):
                self._now.assigned.append(word)

    def _word(self) -> str:
        start = self.at
        while self.at < len(self.text):
            if plain := PLAIN.match(self.text, self.at):
                self.at = plain.end()
                self._bare.append("''" if plain[0][-1] == "'" and plain[0][0] != "\\" else plain[0])
            elif self.text[self.at] == '"':
                self._quoted()
            elif self.text.startswith(("<(", ">("), self.at):
                self.at += 2
                self._list(nested=True)
            elif self.text[self.at] in "'\\":
                raise _UnfinishedError
            elif not self._expansion():
                break
        return self.text[start : self.at]

    def _quoted(self) -> None:
        self.at += 1
        while not self.text.startswith('"', self.at):
            if plain := IN_QUOTES.match(self.text, self.at):
                self.at = plain.end()
            elif not self._expansion():
                raise _UnfinishedError
        self.at += 1
        self._bare.append('""')

    def _expansion(self) -> bool:
        ahead = self.text[self.at : self.at + 3]
        if ahead.startswith("`"):
            if not (inner := BACKTICKS.match(self.text, self.at)):
                raise _UnfinishedError
            self.at = inner.end()
            self._now.calls += [inner[1].split()] if inner[1].strip() else []
        elif ahead == "$((":
            self.at += 3
            self._skip_brackets("(", ")", depth=2)
        elif ahead.startswith("$("):
            self.at += 2
            self._list(nested=True)
        elif ahead.startswith("${"):
            self.at += 2
            self._skip_brackets("{", "}", depth=1)
        elif ahead.startswith("$"):
            self.at += 1
            self._bare.append("$")
        else:
            return False
        return True

    def _skip_brackets(self, opening: str, closing: str, depth: int) -> None:
        while depth:
            if self.at >= len(self.text):
                raise _UnfinishedError
            if quoted := QUOTED_CLOSER.match(self.text, self.at):
                self.at = quoted.end()
                continue
            character = self.text[self.at]
            depth += (character == opening) - (character == closing)
            self.at += 2 if character == "\\" else 1
        self._end = self.at

    def _read_heredocs(self) -> None:
        pending, self._heredocs = self._heredocs, []
        for word, tabs_allowed in pending:
            ending = re.compile(("^\t*" if tabs_allowed else "^") + re.escape(word) + "$", re.MULTILINE)
            if not (found := ending.search(self.text, self.at)):
                raise _UnfinishedError
            self._end, self.at = found.end(), found.end() + 1
