"""Every id that can stand in a step's `decided_by`, with what it decides and an example."""

from typing import NamedTuple

from pytest_questwalk import languages
from pytest_questwalk.errors import QuestwalkError, unknown_name
from pytest_questwalk.languages import rare_words
from pytest_questwalk.verdict.rule import block
from pytest_questwalk.verdict.rules import RULES


class Entry(NamedTuple):
    description: str
    example: str


def entry_of(name: str) -> Entry:
    if name not in (known := entries()):
        raise QuestwalkError(unknown_name("rule", name, known))
    return known[name]


def entries() -> dict[str, Entry]:
    found = {rule.id: Entry(rule.description, rule.example) for rule in RULES.values()}
    for language in languages.ALL:
        for rule in language.rules:
            lead = f"Save this as `{rule.path}`:\n\n" if rule.path else ""
            found[rule.id] = Entry(rule.description, f"{lead}{block(language.name, rule.example.rstrip())}\n")
    swap = rare_words.RULE
    found[swap.id] = Entry(swap.description, f"{block('python', swap.example)}\n")
    found["broken-fence"] = Entry(
        "A fence is never closed, or is closed by one inside it, so that text and code run together.",
        "```bash\necho one\n\nThen:\n\n## Next\n",
    )
    found["absent-member"] = Entry(
        "Python that did not run uses a name or keyword that the installed project lacks, or mistypes a standard one.",
        block("python", "import os", "if order.is_paid and os.path.exist(order.receipt):", "    print(order)") + "\n",
    )
    found["unexplained"] = Entry("The command failed, and no rule can say why. That is a doubt.", "")
    found["used-to-pass"] = Entry(
        "The baseline shows that the step used to pass. Its text is the same, and it is now blocked or skipped.", ""
    )
    return dict(sorted(found.items()))
