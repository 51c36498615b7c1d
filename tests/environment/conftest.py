import pytest

from tests.support.indexes import Indexes
from tests.support.modes import MODES


@pytest.fixture(params=MODES)
def mode(request):
    return request.param


@pytest.fixture
def indexes():
    """They also hold a newer, published release of each sample project, which no page may get."""
    with Indexes() as indexes:
        indexes.add_wheel("loud", "1.0", "def loud(text): return text.upper()")
        indexes.add_wheel("quiet", "1.0", "def quiet(text): return text.lower()")
        indexes.add_wheel("greeter", "9.0", "raise SystemExit('the published one')")
        indexes.add_tarball("loud", "1.0.0", "module.exports = text => text.toUpperCase()")
        indexes.add_tarball("greeter", "9.0.0", "throw 'the published one'")
        yield indexes
