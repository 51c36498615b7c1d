import pytest

from tests.support.indexes import Indexes


@pytest.fixture
def indexes(monkeypatch, tmp_path):
    """The host's clients are set to these, and the cache is empty."""
    with Indexes() as indexes:
        indexes.add_wheel("tiny", "1.0", "print('from pip')", "Requires-Dist: helper\n")
        indexes.add_wheel("helper", "1.0")
        indexes.add_tarball("@acme/tiny", "1.0.0", "console.log('from npm')")
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        for name, value in (indexes.variables | {"QUESTWALK_CACHE": str(tmp_path / "cache")}).items():
            monkeypatch.setenv(name, value)
        yield indexes
