"""reStructuredText, AsciiDoc and notebooks."""

import json

import pytest
from docutils import core, nodes
from hypothesis import given
from hypothesis import strategies as st

from pytest_questwalk.errors import QuestwalkError
from pytest_questwalk.page import formats
from pytest_questwalk.page.plan import plan_page
from tests.page.plans import describe

RST = [
    "Title\n=====\n\n>>> CODE",
    "Like so::\n\n    CODE\n\n    .. not:: a directive",
    ".. code:: sh\n   :name: NAME\n\n   CODE",
    "* An item::\n\n     CODE",
    "1. .. code:: sh\n\n      CODE",
    ".. note:: Like\n   so::\n\n      CODE",
    ".. warning::\n\n   .. code:: sh\n\n      CODE",
    "Term\n   Its meaning::\n\n      CODE",
    "Words\n" + 310 * "and more\n" + "\nThen::\n\n  CODE",
]
ASCIIDOC = [
    "== Title\n\n[source,sh]\n----\nCODE\n----",
    ".A title\n[,sh]\n------\nCODE <1>\n----\n------\n<1> Why",
    "Words.\n\n CODE",
    "[source,sh]\nCODE",
    "* An item\n+\n....\nCODE\n....",
    "[NOTE]\n====\n```sh\nCODE\n```\n====",
    "////\n----\nhidden\n----\n////\n[listing]\n--\nCODE\n--",
]


def page_of(parts):
    return "".join(
        f"{part}\n\nWords.\n\n".replace("CODE", f"code{at}").replace("NAME", f"n{at}") for at, part in enumerate(parts)
    )


@pytest.mark.parametrize(("path", "pieces"), [("a.rst", RST), ("a.adoc", ASCIIDOC)], ids=["rst", "asciidoc"])
@given(data=st.data())
def test_every_block_is_found_on_its_true_line(path, pieces, data):
    text = page_of(data.draw(st.lists(st.sampled_from(pieces), min_size=1, max_size=5)))
    found = [(code.first, code.text.split("\n")[0].removeprefix(">>> ")) for code in formats.read(text, path).code]
    rows = enumerate(text.split("\n"), 1)
    assert found == [
        (line, word) for line, row in rows for word in row.split() if word[:4] == "code" and word[4].isdigit()
    ]


def test_the_blocks_are_those_that_docutils_renders():
    text = page_of(RST)
    rendered = core.publish_doctree(text).findall(
        lambda node: isinstance(node, nodes.literal_block | nodes.doctest_block)
    )
    assert [code.text for code in formats.read(text, "a.rst").code] == [f"{node.astext()}\n" for node in rendered]


@pytest.mark.parametrize(
    ("path", "text", "wanted"),
    [
        ("a.rst", "Then::\n\n   total = add(1)\n", "run example"),
        ("a.rst", "Then::\n\n   return env.get(name=...)\n", "none listing"),
        ("a.rst", "Then::\n\n   for a in b:\n       f(a)\n", "run example"),
        ("a.rst", ".. plot::\n\n   draw(1)\n\n.. aside::\n\n   Words (in brackets).\n", "run example"),
        ("a.rst", ".. highlight:: bash\n\nThen::\n\n   mytool a\n", "run shell"),
        ("a.rst", "Save this as :file:`a.txt`::\n\n   hi\n", "save a.txt named-in-sentence whole"),
        ("a.rst", ".. code-block:: python\n   :caption: ``a.py``\n\n   x = 1\n", "run a.py titled-file merges"),
        ("a.rst", ".. testsetup::\n\n   x = 1\n\n.. testcleanup::\n\n   del x\n", "run example"),
        ("a.rst", ".. testcode::\n\n   print(1)\n\nSo.\n\n.. testoutput::\n\n   1\n", "run example promise=firm"),
        ("a.rst", ".. doctest::\n   :options: +SKIP\n\n   >>> 1\n", "none skipped-by-author"),
        ("a.rst", ".. unknown:: x\n\n   >>> 1\n\n.. a comment::x\n\n   >>> 2\n", "run session"),
        (
            "a.rst",
            ".. tab:: Windows\n\n   >>> 1\n\n.. tab:: Linux\n\n   >>> 2\n",
            "none section-not-taken\nrun session",
        ),
        ("a.adoc", ".a.py\n[source,python]\n----\nx = 1\n----\n", "run a.py titled-file merges"),
        ("a.adoc", ":source-language: bash\n\n----\nmytool a\n----\n", "run shell"),
        ("a.adoc", "----\nls\n", "check broken-fence"),
        (
            "a.adoc",
            "[tabs]\n====\nmacOS::\n+\n $ ls\n\nLinux::\n+\n $ ls\n\n====\n",
            "none section-not-taken\nrun transcript",
        ),
    ],
)
def test_what_a_format_says_about_a_block(path, text, wanted):
    assert describe(text, path) == wanted


def test_an_rst_block_keeps_its_tabs():
    (code,) = formats.read(".. code:: make\n\n   a:\n\n   \tb\tc\n\nWords.\n", "a.rst").code
    assert code.text == "a:\n\n\tb\tc\n"


def test_no_rst_directive_opens_a_file(tmp_path):
    (secret := tmp_path / "secret").write_text("hidden words")
    directive = f".. include:: {secret}"
    border = "+" + "-" * len(directive) + "+"
    document = formats.read(f"{directive}\n\n{border}\n|{directive}|\n{border}\n", "a.rst")
    assert "hidden" not in repr(document.nodes)


def test_asciidoc_attributes_are_filled_in_only_where_the_page_asks():
    block = "[source,sh{}]\n----\necho {{v}}\n----\n"
    text = ":v: 2\n\n" + block.format(',subs="+attributes"') + block.format("")
    assert [code.text for code in formats.read(text, "a.adoc").code] == ["echo 2\n", "echo {v}\n"]


def notebook(*cells, indent=1):
    return json.dumps({"metadata": {"source": "x"}, "cells": cells}, indent=indent)


def code(source, *outputs, tags=()):
    metadata = {"tags": tags, "source": ["decoy"]}
    return {"cell_type": "code", "metadata": metadata, "outputs": outputs, "source": source.splitlines(keepends=True)}


@pytest.mark.parametrize("indent", [1, None])
def test_a_cells_rows_are_traced_to_the_lines_of_the_file(indent):
    text = notebook({"cell_type": "markdown", "source": "```sh\nls\n```"}, code('a = "}"\nb = 2'), indent=indent)
    _, step = plan_page(text, "a.ipynb").steps
    assert "b = 2" in text.split("\n")[step.locate(step.first + 1)[1] - 1]


@pytest.mark.parametrize(
    ("cell", "wanted"),
    [
        (
            code("1", {"output_type": "execute_result", "data": {"text/plain": ["1"]}}),
            "run example must_run echo promise=firm",
        ),
        (code("1", {"output_type": "stream", "name": "stderr", "text": "warning"}), "run example must_run echo"),
        (
            code("type(1)", {"output_type": "execute_result", "data": {"text/plain": "int"}}),
            "run example must_run echo",
        ),
        (code("1/0", {"output_type": "error", "ename": "ZeroDivisionError"}), "run example may_fail must_run echo"),
        (code("1", tags=["skip-execution"]), "none skipped-by-author"),
        (code("%matplotlib inline\nimport os"), "run example must_run echo"),
        (code("!ls\n%cd a"), "run shell"),
        (code("%%bash\nls"), "run shell"),
        (code("%%writefile a.txt\nhi"), "save a.txt titled-file merges"),
    ],
)
def test_a_notebook_cell(cell, wanted):
    assert describe(notebook(cell), "a.ipynb") == wanted


@pytest.mark.parametrize(
    ("text", "complaint"), [('{\n"cells": [,]}', "a.ipynb:2: broken JSON"), ("{}", "a.ipynb: .*cells")]
)
def test_a_broken_notebook_is_a_clear_error(text, complaint):
    with pytest.raises(QuestwalkError, match=complaint):
        plan_page(text, "a.ipynb")
