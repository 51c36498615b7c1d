import html
import json
import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from pytest_questwalk.files import decode
from pytest_questwalk.page import formats
from pytest_questwalk.page.formats import commonmark
from pytest_questwalk.page.plan import plan_page
from tests.support import needs

FENCE = "```bash\necho one\necho two\n```"


def indented(prefix):
    return "\n".join(prefix + line for line in FENCE.split("\n"))


WRAPPERS = {
    "plain": FENCE,
    "list": f"1. First\n\n{indented('   ')}",
    "quote": indented("> "),
    "admonition": f"!!! note\n\n{indented('    ')}",
    "tab": f'=== "Linux"\n\n{indented("    ")}',
    "pandoc": f"::::: callout\n{FENCE}\n:::::",
    "details": f"<details>\n<summary>More</summary>\n{FENCE}\n</details>",
    "myst": f"````{{note}}\n{FENCE}\n````",
    "myst-colons": f":::{{note}}\n{FENCE}\n:::",
    "pymdown": f"/// tip | Hint\n{FENCE}\n///",
    "jsx": f'<Callout type="info">\n{indented("    ")}\n</Callout>',
    "raw": f"{{% raw %}}\n{FENCE}\n{{% endraw %}}",
}


@given(st.lists(st.sampled_from([*WRAPPERS.values()]), min_size=1, max_size=6), st.sampled_from(["\n", "\r\n", "\r"]))
def test_a_fence_is_found_on_its_true_lines_wherever_it_stands(parts, newline):
    text = "---\ntitle: Café ☕\n---\n" + "".join(f"\nWords, naïve ones.\n\n{part}\n" for part in parts)
    steps = plan_page(decode(text.replace("\n", newline).encode("utf-8-sig"), "page"), "page").steps
    openings = [number for number, line in enumerate(text.split("\n"), 1) if line.endswith("```bash")]
    assert [(step.lines, [(each.line, each.text) for each in step.commands]) for step in steps] == [
        ((line, line + 3), [(line + 1, "echo one"), (line + 2, "echo two")]) for line in openings
    ]


def test_the_specs_examples():
    """Of the CommonMark layer: the dialects also take a fence straight after a tag, as site generators do."""
    examples = json.loads(needs.shared("corpus/commonmark/fences.json").read_text(encoding="utf-8"))
    for example in examples:
        nodes = commonmark.read(example["markdown"], 1, lambda code, fence: [(fence.info.partition(" ")[0], code.text)])
        blocks = re.findall(r'<pre><code(?: class="language-(.*?)")?>(.*?)</code>', example["html"], re.DOTALL)
        wanted = [(html.unescape(language), html.unescape(text)) for language, text in blocks]
        assert [node for node in nodes if isinstance(node, tuple)] == wanted, example


@pytest.mark.parametrize(
    ("text", "wanted"),
    [
        ("~~~ {.python}\na\n~~~", ("python", "")),
        ("~~~\na\n~~~\n{: .language-python}", ("python", "")),
        ("> ~~~\n> a\n> ~~~\n> {: .python}\n{: .solution}", ("python", "")),
        ('```py title="a b.py" hl_lines="1"\na\n```', ("py", "a b.py")),
        ("```js{1,3} [a.js]\na\n```", ("js", "a.js")),
        ("```js:a.js\na\n```", ("js", "a.js")),
        ("{% filename %}a.py{% endfilename %}\n```python\na\n```", ("python", "a.py")),
        ("{% highlight ruby %}\na\n{% endhighlight %}", ("ruby", "")),
        ("{{< highlight go >}}\na\n{{< /highlight >}}", ("go", "")),
        ("```{code-block} python\n:caption: a.py\n\na\n```", ("python", "a.py")),
        ("```{code-block} python\n---\ncaption: a.py\n---\na\n```", ("python", "a.py")),
        (":::{code-block} sh\na\n:::", ("sh", "")),
        ("```{eval-rst}\n.. code:: sh\n\n   a\n```", ("sh", "")),
        ("```{python}\na\n```", ("python", "")),
        ("```rust\n# a\n```", ("rust", "")),
        ("Words.\n\n    a\n", ("", "")),
    ],
)
def test_a_blocks_language_title_and_text(text, wanted):
    (code,) = formats.read(text + "\n", "a.md").code
    assert (code.language, code.title, code.text) == (*wanted, "a\n")
    assert text.split("\n")[code.first - 1].endswith("a")


@pytest.mark.parametrize(
    ("opening", "closing"),
    [
        ('<TabItem value="x" label="{}">', "</TabItem>"),
        ("//// tab | {}", "////"),
        (":::{{tab-item}} {}", ":::"),
        ("````{{tab}} {}", "````"),
        ('{{{{< tab "{}" >}}}}', "{{< /tab >}}"),
    ],
)
def test_of_several_tabs_ours_is_taken(opening, closing):
    text = "".join(f"{opening.format(name)}\n\n{FENCE}\n\n{closing}\n\n" for name in ("Windows", "Linux", "Other"))
    assert [step.action for step in plan_page(text, "a.md").steps] == ["none", "run", "none"]


def test_a_box_takes_no_indent_from_the_code_in_it():
    text = "<div>\n    Words.\n\n```python\nif a:\n    b\n```\n\n</div>\n"
    assert [code.text for code in formats.read(text, "a.md").code] == ["if a:\n    b\n"]


def test_a_code_group_is_a_choice_unless_its_tabs_are_files():
    group = "::: code-group\n```sh [{}]\nA=1\n```\n```sh [{}]\nA=2\n```\n:::\n"
    steps = plan_page(group.format("npm", "yarn") + group.format("a.sh", "b.sh"), "a.md").steps
    assert [step.action for step in steps] == ["run", "none", "save", "save"]


@pytest.mark.parametrize(
    ("head", "title"),
    [
        ("---\ntitle: Git: the basics\n---\n", "Git: the basics"),
        ('+++\ntitle = "Hugo"\n+++\n', "Hugo"),
        ("---\n\n# Rule\n\nRun:\n\n", "Rule"),
    ],
)
def test_a_page_is_planned_however_it_opens(head, title):
    plan = plan_page(f"{head}{FENCE}\n\n---\n", "a.md")
    assert (plan.title, [step.lines[0] for step in plan.steps]) == (title, [head.count("\n") + 1])


def test_an_inner_fence_that_closes_the_outer_one_is_a_defect_and_a_longer_outer_one_is_none():
    page = "{0}markdown\n" + FENCE + "\nDone.\n{0}\n"
    assert [step.defect and step.defect[0] for step in plan_page(page.format("```"), "a.md").steps] == [1, None]
    assert [step.defect for step in plan_page(page.format("````"), "a.md").steps] == [None]
