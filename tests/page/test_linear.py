"""Any text gets a plan or a clear error, in a time that grows no faster than the text."""

import gc
import json
import time
from contextlib import suppress

from hypothesis import given, settings
from hypothesis import strategies as st

from pytest_questwalk.errors import QuestwalkError
from pytest_questwalk.page.plan import plan_page

PIECES = [*"\n\n\n  \t'\"`$()[]{}<>#|&;\\/.:=-*_,@%!aA1é", "\n\n", "    ", "```", "```bash\n", "```python\n", "~~~"]
PIECES += ["$ ", ">>> ", "<<EOF", "EOF", "if ", "case ", "nano a.sh", "Create `a.sh`:", "cat ", " # => 1", "Windows "]
PIECES += [
    "!!! a",
    ":::",
    "<details>",
    "<Tab>",
    "---",
    "- ",
    "<!--",
    "{% ",
    "{{#include ",
    "{/*",
    "```{note}\n",
    "{: .a}",
]
PIECES += [".. ", "::", ".. note::\n", ".. code:: sh\n", "====\n", "----\n", "[source,sh]\n", "include::a[]", "a:: "]
PLACES = {
    "a.md": [
        "{}",
        "# {}\n\n```bash\nls\n```",
        "a {}\n\n```bash\nls\n```\n\n```\na\n```",
        "```bash\nls\n```\nRun {}",
        "```js {}\nf()\n```",
        "````bash\n{}\n````",
        "````console\n$ {}\n````",
        "````\n{}\n````",
        "````pycon\n>>> {}\n````",
        "Add to `a.txt`:\n\n````text\n{}\n````",
        "---\na: {}\n---\n",
    ],
    "a.rst": ["{}", "a {}::\n\n  b"],
    "a.adoc": ["{}", "----\n{}\n----"],
}
PAGES = st.sampled_from([(path, place) for path, places in PLACES.items() for place in places])


@given(st.sampled_from([*PLACES, "a.mdx", "a.ipynb"]), st.lists(st.sampled_from(PIECES), max_size=60).map("".join))
def test_any_text_gets_a_plan_inside_the_page_or_a_clear_error(path, text):
    if path == "a.ipynb":
        cells = [{"cell_type": kind, "source": text.splitlines(keepends=True)} for kind in ("markdown", "code")]
        text = json.dumps({"cells": cells}, indent=1)
    try:
        steps = plan_page(text, path).steps
    except QuestwalkError as error:
        steps = []
        assert error.line  # noqa: PT017
    assert all(1 <= step.lines[0] <= step.lines[1] <= text.count("\n") + 1 for step in steps)


def seconds(path, place, piece, size):
    """Of this process's own work, so that a busy machine does not count."""
    text = place.replace("{}", piece * (size // len(piece)))
    gc.disable()
    start = time.process_time()
    with suppress(QuestwalkError):
        plan_page(text, path)
    gc.enable()
    return time.process_time() - start


@settings(max_examples=60, deadline=None)
@given(PAGES, st.lists(st.sampled_from(PIECES), min_size=1, max_size=3).map("".join))
def test_time_is_linear(page, piece):
    """Eight times the text would take 64 times as long if it were not."""
    small, large = (seconds(*page, piece, size) for size in (2_000, 16_000))
    assert large < 0.25 + 24 * small
