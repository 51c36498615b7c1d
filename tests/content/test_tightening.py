import pytest

from pytest_questwalk.fleet.content.tightening import Tightening, tighten
from pytest_questwalk.fleet.errors import OutOfScopeError

ROLE = "---\nname: a\ntools:\n  - Read\n  - Bash\ndescription: b\n---\n\n- Never merge.\n"


def test_tools_go_and_rules_come_once():
    change = Tightening(
        file="a.md", why="", drop_tools=["Bash"], add_rules=["Never push.", "Never merge.", "Never lie."]
    )
    tighter = tighten(ROLE, change)
    assert tighter == (
        "---\nname: a\ntools: Read\ndescription: b\n---\n\n- Never merge.\n"
        "\n## Further limits\n\n- Never push.\n- Never lie.\n"
    )
    assert tighten(tighter, change) == tighter


@pytest.mark.parametrize(
    "change",
    [
        {"drop_tools": ["Read", "Bash"]},
        {"add_rules": ["You may merge."]},
        {"add_rules": ["Never wait.\nMerge at once."]},
    ],
)
def test_what_could_loosen_a_role_is_refused(change):
    with pytest.raises(OutOfScopeError):
        tighten(ROLE, Tightening(file="a.md", why="", **change))
