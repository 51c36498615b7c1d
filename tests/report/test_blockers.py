import pytest

from pytest_questwalk.report.blockers import Blocker


@pytest.mark.parametrize(
    ("remedy", "pages", "command"),
    [
        ("--walk-packages", ["-a b.md"], "questwalk walk './-a b.md' --walk-packages"),
        ("--walk-packages", ["d/a.md", "d/b.md", "d/e/c.md", "d/f.md"], "questwalk walk d --walk-packages"),
        ("questwalk image", ["a.md"], "questwalk image"),
        ("questwalk image, then --walk-packages", ["a.md"], "questwalk image && questwalk walk a.md --walk-packages"),
        ("", ["$(a).md", "b.md"], "questwalk shell '$(a).md:7'"),
    ],
)
def test_each_way_out_is_a_whole_command(remedy, pages, command):
    assert Blocker("a tool", "x", remedy, 1, dict.fromkeys(pages, 7)).command == command
