"""Tells whether two texts are the same value, however each version of a language, or an author, spells it."""

import re
from itertools import starmap
from typing import Literal, NamedTuple

TOKEN = re.compile(
    r"""\s*+(?:(?P<text>[ub]?(?:"{3}(?s:.*?)"{3}|'(?:[^'\\]|\\.)*+'|"(?:[^"\\]|\\.)*+"|`[^`]*+`))
    |(?P<based>0(?:x[\da-fA-F]{1,16}|b[01]{1,64}|o[0-7]{1,22}))\b
    |(?P<number>-?\d[\d_]*+(?:\.(?!\.)\d*+)?(?:e[+-]?\d++)?)[Ln]?(?![\w.])
    |(?P<gap>\.{2,}+|…)
    |<(?:class|type)\ '(?:[\w.]*\.)?(?P<type>\w++)'>
    |\[(?:Boolean|Number|String):\ (?P<boxed>[^\]]*+)\]
    |(?P<opaque><(?:[^<>]|<[^<>]*+>)++>|\[(?:Function|class|AsyncFunction|Getter|Circular|object)\b[^\]]*+\]
        |lambda\b[^,)\]}]*+|\[(?:Object|Array)\]|Array\(\d++\)(?!\ \[)|\[Arguments\]\ \{[^{}]*+\})
    |(?P<word>(?:[^\W\d]|\$)[\w$]*+(?:\.\w++)*+)
    |(?P<mark>=>|[][(){}:,=]))""",
    re.VERBOSE,
)
NO_PART = re.compile(r"\[Object: null prototype\] |(?<=\w)\(\d++\)(?= [\[{])|^\(\d++\)(?= \[)|;$")
HOLES = re.compile(r"<(\d{1,2}) empty items?>|\b(?:undefined|empty) [x×] (\d{1,2})\b")
CONSTANTS = ("true", "false", "null", "none", "nil", "undefined", "nan")
CLOSERS = {"[": "]", "(": ")", "{": "}"}
# They print with their name in some versions, and without it in others.
WRAPPERS = re.compile(r"(?:np|numpy)\.\w+|(?:frozen)?set|Object|Array")
MAPPINGS = re.compile(r"(?:\w+\.)?(?:OrderedDict|defaultdict|dict|mappingproxy)")
MAX_TEXT = 20_000
MAX_DEPTH = 40
MAX_PAIRS = 10_000

type Kind = Literal["text", "number", "word", "gap", "opaque", "pair", "[", "(", "{"]


class Value(NamedTuple):
    kind: Kind
    text: str = ""
    """Of a group, the name before its bracket."""
    items: tuple[Value, ...] = ()


UNDEFINED = Value("word", "undefined")


def is_same(shown: str, real: str, *, loosely: bool) -> bool:
    """`loosely`, as in a comment, a text may lack its quotes, a number be rounded, and an object its class."""
    wanted, got = parse(shown), parse(real)
    return bool(wanted and got and _Comparison(loosely).same(wanted, got))


def are_of_a_kind(shown: str, real: str) -> bool:
    """Whether each line is a value, and of the same kind as the other text's."""
    wanted, got = ([parse(line) for line in text.split("\n") if line.strip()] for text in (shown, real))
    pairs = zip(wanted, got, strict=False)
    return len(wanted) == len(got) and all(one and other and one.kind == other.kind for one, other in pairs)


def count(text: str) -> int:
    """How many of its lines are values."""
    return sum(bool(parse(line)) for line in text.split("\n"))


def parse(text: str) -> Value | None:
    """None if the text is no value. Values with commas between them are a tuple."""
    if len(text) > MAX_TEXT:
        return None
    text = HOLES.sub(lambda holes: ", ".join(["undefined"] * int(holes[1] or holes[2])), NO_PART.sub("", text.strip()))
    tokens, end = [], 0
    while token := TOKEN.match(text, end):
        tokens.append(token)
        end = token.end()
    items = _Parser(tokens).items("", 0) if end == len(text) else None
    if not items:
        return None
    return items[0] if len(items) == 1 else Value("(", "", items)


class _Parser:
    def __init__(self, tokens: list[re.Match[str]]) -> None:
        self._tokens = tokens[::-1]

    def items(self, closer: str, depth: int) -> tuple[Value, ...] | None:
        found = []
        while self._tokens and not self._next_is(closer):
            value = self._value(depth)
            if value and self._take(":", "=", "=>"):
                second = self._value(depth)
                key = value._replace(kind="text") if value.kind == "word" else value
                value = second and Value("pair", "", (key, second))
            if not value or not (self._take(",") or self._next_is(closer) or not self._tokens or value.kind == "gap"):
                return None
            found.append(value)
        return tuple(found) if not closer or self._take(closer) else None

    def _value(self, depth: int) -> Value | None:
        if not self._tokens or depth > MAX_DEPTH:
            return None
        token, name = self._tokens.pop(), ""
        if token["word"] and self._next_is(*CLOSERS):
            name, token = token["word"], self._tokens.pop()
        if not (mark := token["mark"]):
            return _atom(token)
        items = self.items(CLOSERS[mark], depth + 1) if mark in CLOSERS else None
        return None if items is None else _group("[" if mark == "[" else "(" if mark == "(" else "{", name, items)

    def _next_is(self, *marks: str) -> bool:
        return bool(self._tokens) and self._tokens[-1]["mark"] in marks

    def _take(self, *marks: str) -> bool:
        return self._next_is(*marks) and bool(self._tokens.pop())


def _atom(token: re.Match[str]) -> Value | None:
    if text := token["text"]:
        quotes = 3 if text.lstrip("ub").startswith('"""') else 1
        inner = re.sub(r"""\\(["'])""", r"\1", text.lstrip("ub")[quotes:-quotes]).replace("\n", r"\n")
        return Value("text", f"b {inner}" if text[0] == "b" else inner)
    if token["boxed"]:
        return parse(token["boxed"])
    if token["based"]:
        return Value("number", str(int(token["based"], 0)))
    if token["number"]:
        return Value("number", token["number"])
    if word := token["word"] or token["type"]:
        return Value("word", word)
    return Value("gap") if token["gap"] else Value("opaque", token["opaque"])


def _group(kind: Kind, name: str, items: tuple[Value, ...]) -> Value:
    if MAPPINGS.fullmatch(name):
        entries = items[name.endswith("defaultdict") :]
        entries = entries[0].items if len(entries) == 1 and entries[0].kind in "[{" else entries
        return Value("{", name, tuple(each._replace(kind="pair") if each.kind == "(" else each for each in entries))
    if WRAPPERS.fullmatch(name) and kind == "(" and len(items) == 1:
        return items[0]._replace(kind="{") if name.endswith("set") else items[0]
    return Value(kind, "" if WRAPPERS.fullmatch(name) else name, items)


class _Comparison(NamedTuple):
    loosely: bool

    def same(self, wanted: Value, got: Value) -> bool:
        is_folded = wanted.kind == "opaque" and wanted.text.startswith(("Array", "[Array", "[Object"))
        if wanted.kind == "gap" or is_folded or (self.loosely and "opaque" in (wanted.kind, got.kind)):
            return True
        if {wanted.kind, got.kind} <= {"text", "word"}:
            return (self.loosely or wanted.kind == got.kind) and _fits(wanted.text, got.text)
        if wanted.kind == "word" and got.kind == "{" and wanted.text.lower() not in CONSTANTS:
            return self.loosely  # the author's name for the object
        if wanted.kind != got.kind:
            return self.loosely and bool(got.text) and len(got.items) == 1 and self.same(wanted, got.items[0])
        if wanted.kind == "number":
            return self._same_number(wanted.text, got.text)
        if wanted.kind == "opaque":
            return _facts_in(wanted.text) <= _facts_in(got.text)
        names = {each.text.rpartition(".")[2] for each in (wanted, got)}
        if len(names - {""} if self.loosely else names) > 1:
            return False
        return self._same_in_any_order(wanted, got) if wanted.kind == "{" else self._same_in_order(wanted, got)

    def _same_number(self, wanted: str, got: str) -> bool:
        digits = len(wanted.partition(".")[2])
        if self.loosely and digits and "e" not in wanted:
            return abs(float(wanted) - float(got)) < 0.1**digits * (1 - 1e-9)
        return wanted == got or (self.loosely and float(wanted) == float(got))

    def _same_in_order(self, wanted: Value, got: Value) -> bool:
        """What stands between the first gap and the last is left out."""
        gaps = [index for index, item in enumerate(wanted.items) if item.kind == "gap"]
        if gaps:
            head, tail = wanted.items[: gaps[0]], wanted.items[: gaps[-1] : -1]
            is_long_enough = len(head) + len(tail) <= len(got.items)
            ends = [*zip(head, got.items, strict=False), *zip(tail, got.items[::-1], strict=False)]
            return is_long_enough and all(starmap(self.same, ends))
        # Node.js lists a match's `index` and `input` after its items.
        items = [item for item in got.items if item.kind != "pair"] if self.loosely and got.kind == "[" else got.items
        items = got.items if len(got.items) == len(wanted.items) else items
        return len(wanted.items) == len(items) and all(map(self.same, wanted.items, items, strict=True))

    def _same_in_any_order(self, wanted: Value, got: Value) -> bool:
        left = list(got.items)
        if len(left) * len(wanted.items) > MAX_PAIRS:
            return False
        for item in (item for item in wanted.items if item.kind != "gap"):
            if not (match := next((each for each in left if self.same(item, each)), None)):
                return False
            left.remove(match)
        left = [item for item in left if not (self.loosely and item.items[1:] == (UNDEFINED,) and item.kind == "pair")]
        return not left or any(item.kind == "gap" for item in wanted.items)


def _fits(wanted: str, got: str) -> bool:
    head, gap, tail = wanted.partition("...")
    return got.startswith(head) and got.endswith(tail.rpartition("...")[2]) if gap else wanted == got


def _facts_in(description: str) -> set[str]:
    """How the interpreter words `<re.Match object; span=(0, 5)>` is its own affair, but not the data in it."""
    data = re.search(r"(?:\w=|: |\[)(.*)", re.sub(r"\b0x\w+|\bencoding=\S+|\S*\.\.\.\S*", "", description))
    return set(re.findall(r"\w+", data[1])) if data else set()
