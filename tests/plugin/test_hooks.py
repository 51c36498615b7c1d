import pytest

from pytest_questwalk.page.plan import plan_page
from tests.support.needs import ROOT

LISTENER = """
def pytest_questwalk_quest_planned(page): print("HOOK planned", page)
def pytest_questwalk_step_finished(step): print("HOOK step", step.status)
def pytest_questwalk_quest_finished(quest): print("HOOK quest", quest.verdict)
def pytest_questwalk_evidence_sealed(sealed): print("HOOK sealed", len(sealed.records))
"""


@pytest.mark.parametrize("options", [(), ("-n", "1")])
def test_hooks_are_called_once_and_in_order(project, options):
    project.write("conftest.py", LISTENER)
    project.page("a.md", "true", "ls --no-such-option")
    calls = [part.partition("\n")[0] for part in project.walk(".", "-s", *options).stdout.split("HOOK ")[1:]]
    assert calls == ["planned a.md", "step passed", "step failed", "quest fail", "sealed 1"]


def test_the_manuals_example_plugin_works(project):
    steps = plan_page((ROOT / "docs/evidence.md").read_text(encoding="utf-8"), "evidence.md").steps
    project.write("conftest.py", next(step.content for step in steps if step.path == "conftest.py"))
    project.page("a.md", "true", "sleep 0.5")
    assert project.walk(".").stdout.partition("slow: ")[2].startswith("a.md:6 took")
