"""Running and reading, through the real command."""

from tests.support import needs

PAGES = {
    "python.md": (["python\nn = 2", "python\nprint(n)  # 2\nprint(n.lenght)"], 7),
    "node.md": (["ts\nconst n: number = 2", "js\nconsole.log(n) // 2\nn.toFix()"], 7),
    "ruby.md": (["ruby\nn = 2", "ruby\nputs n\nn.lenght"], 7),
    "sql.md": (["sqlite\ncreate table a(x);\nselect y from a;"], 3),
    "c.md": (["c\n#include <stdio.h>\nint main(void) {\n  puts(word);\n}"], 4),
    "blocked.md": (["bash\ncurl https://api.example/a \\\n  -H 'A: b'\n  -d c"], 3),
    "go.md": (["go\nn : = 1"], 2),
}


def test_a_fault_in_each_language_is_blamed_on_its_line(project):
    for program in ("node", "ruby", "sqlite3", "cc"):
        needs.program(program)
    for name, (blocks, _) in PAGES.items():
        project.write(name, "".join(f"```{block}\n```\n\n" for block in blocks).encode())
    quests = project.walk(".").quests
    blamed = {name: [step["line"] for step in quests[name]["steps"] if step["status"] == "failed"] for name in PAGES}
    assert blamed == {name: [line] for name, (_, line) in PAGES.items()}


def test_reading_uses_the_page_around_a_block(project):
    pages = {
        "good.md": "```js\n// bad\nf(a));\n\n// good\nf(b));\n```\n",
        "swap.md": "```python\nform.value = other.value or field.vlaue\n```\n",
        "bare.md": "```python\nn = 1\n```\n\n## Locks\n\n```\nwith lock()\n    go(n)\n```\n",
        "typo.md": "This has a typo:\n\n```js\nif (ready) f(a));\n```\n",
        "old.md": "In Python 2:\n\n```python\nprint 'a'\n```\n",
    }
    for name, text in pages.items():
        project.write(name, text.encode())
    quests = project.walk(".").quests
    blamed = {name: [step["line"] for step in quests[name]["steps"] if step["status"] == "failed"] for name in pages}
    assert blamed == {"good.md": [6], "swap.md": [2], "bare.md": [8], "typo.md": [], "old.md": []}


def test_an_endless_loop_and_a_body_left_out_are_no_faults(project):
    project.write(
        "a.md",
        """
        ```python
        import time
        while True:
            time.sleep(0.1)
        ```

        ```pycon
        >>> def area(shape):
        ...     # your code
        ...
        ```
        """,
    )
    loop, sketch = project.walk("a.md").quests["a.md"]["steps"]
    assert (loop["status"], loop["reason"]) == ("passed", "runs until Ctrl-C")
    assert sketch["status"] == "skipped"
