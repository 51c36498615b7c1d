import pytest

MINE = '{"mine": true}\n'


@pytest.mark.parametrize(
    ("argv", "output"),
    [
        (["lint", "a.md", "--json", "out.json"], "out.json"),
        (["drift", "snapshot", "a.md"], ".agent/snapshot.sha256"),
        (["content", "triage", "--from-file", "issues.json"], ".issues/plan.json"),
    ],
)
def test_a_command_replaces_its_own_output_and_no_other_file(project, argv, output):
    project.write("_data/brand/glossary.yml", "preferred: {Github: GitHub}\n")
    project.write(".issues/config.yml", "repo: owner/quests\n")
    project.write("issues.json", "[]")
    project.write("a.md", "Hello\n")
    assert [project.questwalk(*argv).returncode for _ in range(2)] == [0, 0]
    project.write(output, MINE)
    done = project.questwalk(*argv)
    assert ("did not write this file" in done.stderr, project.read(output)) == (True, MINE)
