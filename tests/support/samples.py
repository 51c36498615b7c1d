"""Sample files: many small pages in one, with each step's right result written above it.

`<!-- page: NAME -->` starts a page. `<!-- want: STATUS WORDS -->` is about the next step: WORDS must appear in
its action, cause, reason, hint, remedy or deciding rule. A step with no such comment must pass.
"""

import re

PAGE = re.compile(r"^<!-- page: ([\w-]+) -->\n", re.MULTILINE)
WANT = re.compile(r"<!-- want: (\w+) ?(.*?) -->")


def pages_in(folder):
    pages = {}
    for path in sorted(folder.glob("*.md")):
        _, *parts = PAGE.split(path.read_text(encoding="utf-8"))
        pages |= {f"{path.stem}/{name}.md": text for name, text in zip(parts[::2], parts[1::2], strict=True)}
    return pages


def check(text, quest):
    assert quest["verdict"] != "error", quest["error"]
    wants = [(text.count("\n", 0, want.start()) + 1, want[1], want[2]) for want in WANT.finditer(text)]
    assert quest["steps"]
    for step in sorted(quest["steps"], key=lambda step: step["lines"]):
        _, status, words = wants.pop(0) if wants and wants[0][0] < step["lines"][0] else (0, "passed", "")
        told = " ".join(str(step.get(key, "")) for key in ("action", "cause", "reason", "hint", "remedy", "decided_by"))
        as_wanted = step["status"] == status and all(word in told for word in words.split())
        assert as_wanted, f"line {step['lines'][0]}: {step['status']} {told}"
    assert not wants
