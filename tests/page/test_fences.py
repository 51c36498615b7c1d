import html
import json
import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from pytest_questwalk.errors import QuestwalkError
from pytest_questwalk.files import decode
from pytest_questwalk.page import formats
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
    examples = json.loads(needs.shared("corpus/commonmark/fences.json").read_text(encoding="utf-8"))
    for example in examples:
        found = formats.read(example["markdown"], "a.md").code
        blocks = re.findall(r'<pre><code(?: class="language-(.*?)")?>(.*?)</code>', example["html"], re.DOTALL)
        wanted = [(html.unescape(language), html.unescape(text)) for language, text in blocks]
        assert [(fence.language, fence.text) for fence in found] == wanted, example


PIECES = [
    *"\n\n\n\n '\"`$()[]{}<>#|&;\\",
    "```",
    "```bash\n",
    "```python\n",
    "~~~",
    "$ ",
    ">>> ",
    "<<EOF",
    "EOF",
    "    ",
]
PIECES += ["if ", "case ", "nano a.sh", "Create `a.sh`:", "!!! a", ":::", "<details>", "---", "- ", "é", "cat ", "<!--"]


@given(st.lists(st.sampled_from(PIECES), max_size=60).map("".join))
def test_any_text_gets_a_plan_inside_the_page_or_a_clear_error(text):
    try:
        steps = plan_page(text, "page").steps
    except QuestwalkError as error:
        steps = []
        assert error.line  # noqa: PT017
    assert all(1 <= step.lines[0] <= step.lines[1] <= text.count("\n") + 1 for step in steps)


@pytest.mark.parametrize(
    ("comment", "complaint"),
    [
        ("questwalk: skpi", "unknown directive 'skpi'; nearest: skip"),
        ("questwalk skip", "starts with `questwalk:`"),
        ("qeustwalk: skip", "starts with `questwalk:`"),
        ("questwalk: timeout soon", "number of seconds"),
        ("questwalk: save-as", "one argument"),
        ('questwalk: answers "a', "unclosed quote"),
    ],
)
def test_a_mistyped_directive_is_an_error(comment, complaint):
    with pytest.raises(QuestwalkError, match=f"page:2: .*{complaint}"):
        plan_page(f"\n<!-- {comment} -->\n{FENCE}", "page")


def test_the_plan_command_names_action_reason_and_rule(project):
    project.write("a.md", f"Save this as `a.txt`:\n\n```\nhi\n```\n\nOn macOS:\n\n{FENCE}\n\n## Then\n\n{FENCE}\n")
    lines = [" ".join(line.split()) for line in project.questwalk("plan", "a.md").stdout.splitlines()]
    assert lines[1:5] == [
        "3-5 save a.txt the sentence before names it [named-in-sentence]",
        "9-12 none for macOS [lead-in-not-taken]",
        "16-19 run shell commands [shell]",
        "$ echo one",
    ]
