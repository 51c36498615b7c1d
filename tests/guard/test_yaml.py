import pytest

from pytest_questwalk import frontmatter
from pytest_questwalk.errors import QuestwalkError
from pytest_questwalk.files import parse_yaml


def front_matter(text, name):
    return frontmatter.parse(f"---\n{text}---\n", name).meta


@pytest.mark.parametrize(("read", "line"), [(parse_yaml, 3), (front_matter, 4)])
def test_a_level_stays_as_written_and_a_repeated_key_names_its_line(read, line):
    assert read("level: 0010\nxp: 10\n", "a.yml") == {"level": "0010", "xp": 10}
    with pytest.raises(QuestwalkError, match=f"a.yml:{line}: broken YAML: the key `level` is repeated"):
        read("level: 0010\nxp: 10\nlevel: 1\n", "a.yml")


def test_a_merged_key_may_be_overridden():
    assert parse_yaml("a: &a {x: 1, y: 1}\nb: {<<: *a, x: 2}\n", "a.yml")["b"] == {"x": 2, "y": 1}
