"""What an author writes beside a fence, or in a kramdown line under it: its language, title and marks."""

import re

from pytest_questwalk.page.document import Code, Flag
from pytest_questwalk.page.formats import includes
from pytest_questwalk.page.patterns import pattern

LANGUAGE = pattern(r"[{:\s]*+\.?(?:language-|lang-)?([\w+#-]*+)(?!=)")
VALUE = pattern(r"""(?<![\w-])([\w-]++) ?= ?(?:"([^"]*+)"|'([^']*+)'|([^\s}]++))""")
BARE_TITLE = pattern(r"\w++(?:\{[\d,-]*+\})?(?::(\S++)| ++\[([^\[\]]++)\]| ++([^\s=]++)$)")
TITLE_KEYS = ("title", "filename", "file", "name", "caption")
# rustdoc and mdBook, pytest-markdown-docs, pytest-examples, Deno.
FLAGS: dict[str, Flag] = {
    "ignore": "skip",
    "no_run": "skip",
    "compile_fail": "skip",
    "notest": "skip",
    "test=skip": "skip",
    "should_panic": "raises",
    "xfail": "raises",
}


def apply(code: Code, info: str) -> None:
    """What the block already has stays."""
    label = LANGUAGE.match(info)
    language = label[1] if label else ""
    code.language = code.language or language.lower()
    if language == info:
        return
    values = {key: "".join(quoted) for key, *quoted in VALUE.findall(info)}
    if "file" in values and not code.text.strip():
        code.text, code.includes = "\n", {0: includes.imported(values.pop("file"), code.line)}
    bare = BARE_TITLE.match(info)
    titles = [*map(values.get, TITLE_KEYS), *(bare.groups() if bare else ())]
    code.title = code.title or next(filter(None, titles), "")
    marks = re.split(r"[\s,{}]+", info.replace('"', ""))[1:]
    code.flags |= {FLAGS[mark] for mark in marks if mark in FLAGS}
