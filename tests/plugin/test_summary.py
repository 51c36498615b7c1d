"""A run says how much it checked, and is not green for having checked nothing."""

import json
import re

import pytest

BLOCKED = "deploy-o-matic status"


def test_the_summary_and_the_results_lead_with_what_was_judged(project):
    project.page("a.md", "true", "ls --no-such-option", BLOCKED)
    project.write("pyproject.toml", '[build-system]\nrequires = []\n[project]\nname = "thing"')
    done = project.pytest("--walk", "--walk-json=out.json")
    assert re.search(r"= questwalk =+\njudged 2 of 3 steps: 1 passed, 1 failed, 1 blocked\n", done.stdout)
    assert re.search(r"unblock the most steps.*\n.*--walk-install \.\n.*deploy-o-matic", done.stdout)
    summary = json.loads(project.read("out.json"))["summary"]
    assert (summary["meant"], summary["judged"]) == (3, 2)


@pytest.mark.parametrize(
    ("blocks", "options", "status", "said"),
    [
        ([BLOCKED], [], 5, "no step could be judged"),
        ([BLOCKED], ["-n1"], 5, "no step could be judged"),
        ([BLOCKED], ["--walk-min-judged=0"], 0, "judged 0 of 1 step"),
        ([], [], 0, "nothing to run"),
        (["true", BLOCKED], ["--walk-min-judged=50"], 0, "judged 1 of 2 steps"),
        (["true", BLOCKED], ["--walk-min-judged=51"], 1, "50% of the steps were judged, and 51% are required"),
    ],
)
def test_the_exit_status_follows_how_much_was_judged(project, blocks, options, status, said):
    project.page("a.md", *blocks)
    done = project.pytest("--walk", *options)
    assert (done.returncode, said in done.stdout) == (status, True), done.stdout


def test_no_text_of_a_page_reaches_the_actions_runner_as_a_command(project):
    noise = r"printf '::add-mask::a\n  ::stop-commands::b\nx ##[warning]c\r::error::d\n'"
    project.write("a.md", f"# ##[error]title\n\n```bash\n{noise}; ls '--##[group]e'\n```\n")
    project.page("b.md", "'##[group]f' now")
    project.write("##[group]g.md", "<!-- questwalk: ##[group]h -->\n```bash\ntrue\n```\n")
    done = project.pytest("--walk", "-rA", "-v", env={"GITHUB_ACTIONS": "true"})
    commands = re.findall(r"^\s*::[\w-]+(?: file=[^,:]*)?|##\[.*", done.stdout, re.MULTILINE)
    assert "::error file=a.md" in commands
    assert [command for command in commands if not re.match("::(error|warning) file=", command)] == []
