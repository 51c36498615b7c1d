"""Code as lines of HTML, highlighted where Pygments knows the language."""

from functools import lru_cache

from markupsafe import Markup, escape
from pygments.lexer import Lexer
from pygments.lexers import find_lexer_class, get_all_lexers
from pygments.token import Token

# Some of Pygments' patterns take more than linear time, so a long block stays plain.
LONGEST_HIGHLIGHTED = 8000
CLASSES = {
    Token.Comment: "comment",
    Token.Generic.Output: "comment",
    Token.Keyword: "keyword",
    Token.Generic.Prompt: "keyword",
    Token.Literal.String: "string",
    Token.Generic.Inserted: "string",
    Token.Literal.Number: "value",
    Token.Name.Variable: "value",
    Token.Generic.Deleted: "value",
    Token.Name.Builtin: "name",
    Token.Name.Function: "name",
    Token.Name.Class: "name",
    Token.Name.Tag: "name",
}


def highlighted_lines(code: str, language: str) -> list[Markup]:
    code = code.removesuffix("\n")
    lexer = _lexer(language.lower()) if len(code) <= LONGEST_HIGHLIGHTED else None
    if not lexer:
        return [escape(line) for line in code.split("\n")]
    parts = []
    for token, text in lexer.get_tokens(code + "\n"):
        name = _class_of(token)
        pieces = str(escape(text)).split("\n")
        parts.append("\n".join(f'<span class="{name}">{piece}</span>' if name and piece else piece for piece in pieces))
    return [Markup(line) for line in "".join(parts).removesuffix("\n").split("\n")]


@lru_cache(maxsize=256)
def _class_of(token: tuple[str, ...]) -> str:
    return next((name for kind, name in CLASSES.items() if token[: len(kind)] == kind), "")


@lru_cache(maxsize=256)
def _lexer(language: str) -> Lexer | None:
    """Pygments 2 and 3 share no look-up by alias, and a project that uses Rich is held to 2."""
    name = next((name for name, aliases, *_ in get_all_lexers(plugins=False) if language.lower() in aliases), "")
    lexer = find_lexer_class(name)
    return lexer(stripnl=False) if lexer else None
