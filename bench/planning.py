"""CPU time of planning in each format: a page 16 times as long against a short one, and against Markdown.

Usage: python bench/planning.py
"""

import json

import cpu_time

from pytest_questwalk.page.plan import plan_page

SHORT, TIMES = 100, 16
CELLS = [
    {"cell_type": "markdown", "source": ["## Part\n", "\n", "Make a folder:"]},
    {"cell_type": "code", "source": ["!mkdir -p shop"]},
]
PAGES = {
    "a.md": lambda parts: "## Part\n\nMake a folder:\n\n```bash\nmkdir -p shop\n```\n\n" * parts,
    "a.rst": lambda parts: "Part\n----\n\nMake a folder:\n\n.. code:: bash\n\n   mkdir -p shop\n\n" * parts,
    "a.adoc": lambda parts: "== Part\n\nMake a folder:\n\n[source,bash]\n----\nmkdir -p shop\n----\n\n" * parts,
    "a.ipynb": lambda parts: json.dumps({"cells": CELLS * parts}, indent=1),
}


def seconds(name, parts):
    text = PAGES[name](parts)
    assert len(plan_page(text, name).steps) == parts
    return cpu_time.of_call(lambda: plan_page(text, name))


if __name__ == "__main__":
    markdown = seconds("a.md", SHORT)
    for name in PAGES:
        short, long = seconds(name, SHORT), seconds(name, SHORT * TIMES)
        print(f"{name:8} {long / short:5.1f}x for {TIMES}x the blocks; {short / markdown:4.1f}x Markdown's time")
