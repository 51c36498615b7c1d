import re

import pytest

from pytest_questwalk.verdict import signs
from pytest_questwalk.verdict.catalogue import entries
from pytest_questwalk.verdict.common_signs import COMMON_SIGNS
from pytest_questwalk.verdict.rules import RULES
from tests.support.project import Project

# They need a package index or a project, and are tested with one. The readers' rules are tested with their languages.
TESTED_ELSEWHERE = {"no-such-package", "optional-member", "object-named-like-a-module"}
WITH_PACKAGES = "no-build-for-this-machine"


def test_each_rule_decides_its_own_example(tmp_path, subtests):
    project = Project(tmp_path / "project")
    examples = {name: entries()[name].example for name in {*RULES, "broken-fence", "absent-member"} - TESTED_ELSEWHERE}
    for name, example in examples.items():
        project.write(f"{name}/page.md", example.encode())
    quests = project.walk(".").quests | project.walk(WITH_PACKAGES, "--walk-packages").quests
    for name in examples:
        with subtests.test(name):
            steps = quests[f"{name}/page.md"]["steps"]
            assert name in [step.get("decided_by") for step in steps], [
                (s.get("decided_by"), s["reason"]) for s in steps
            ]


@pytest.mark.parametrize("sign", COMMON_SIGNS, ids=lambda sign: sign.example)
def test_each_sign_reads_its_own_example(sign):
    assert re.search(sign.pattern, sign.example)
    assert (sign.kind, sign.subject) in [found[:2] for found in signs.read(sign.example)]
