"""The same repairs in every page format, each written as that format has it."""

import json

import pytest

from pytest_questwalk.repair.fix import repair_page


def notebook(rows):
    source = [f"{row}\n" for row in ["%%bash", *rows[:-1]]] + rows[-1:]
    return json.dumps({"cells": [{"cell_type": "code", "source": source}]}, indent=1, ensure_ascii=False) + "\n"


def between(head, margin, foot):
    return lambda rows: head + "".join(f"{margin}{row}\n" for row in rows) + foot


PAGES = {
    "a.mdx": between("Type this:\n\n<Box>\n\n```bash\n", "", "```\n\n</Box>\n"),
    "a.md": between("> 1. Type this:\n>\n>    ```bash\n", ">    ", ">    ```\n"),
    "a.rst": between("Type this:\n\n.. code-block:: bash\n   :linenos:\n\n", "   ", ""),
    "a.adoc": between("Type this:\n\n[source,bash]\n----\n", "", "----\n"),
    "a.ipynb": notebook,
}
SCRIPT = 'echo "echo é" > hi.sh'


@pytest.mark.parametrize("name", PAGES)
def test_a_line_is_changed_and_one_is_added(project, runner, name):
    page = PAGES[name]([SCRIPT, "mkdir a/b", "./hi.sh"])
    repairs = repair_page(runner, project.write(name, page.encode()))
    assert repairs.text == PAGES[name]([SCRIPT, "mkdir -p a/b", "chmod +x hi.sh", "./hi.sh"]), repairs.left
