import pytest

from tests.support.in_process import InProcess


@pytest.fixture
def project(project):
    return InProcess(project.root)
