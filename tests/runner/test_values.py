import base64
from argparse import Namespace
from urllib.parse import quote

import pytest
from hypothesis import given
from hypothesis import strategies as st

from pytest_questwalk.errors import QuestwalkError
from pytest_questwalk.runner.secrets import Secrets
from pytest_questwalk.runner.setup import merge
from pytest_questwalk.settings import Settings

SECRET = "s3cr3t/value+of-ours"


def test_an_option_beats_the_env_file_which_beats_the_settings(project, monkeypatch):
    project.write("questwalk.toml", 'env-file = ".env"\nsecrets = ["HOME"]\n[values]\nA = "set"\nB = "set"\nC = "set"')
    project.write(".env", b'\xef\xbb\xbfB="file ${HOME}"\r\n\r\n# note\r\nexport C=file\r\nAPI_TOKEN=t\r\n')
    monkeypatch.setenv("PIN", "1234")
    settings = merge(project.root, Namespace(walk_value=["C=a=b"], walk_secret=["PIN"])).settings
    assert settings.values == {"A": "set", "B": "file ${HOME}", "C": "a=b", "API_TOKEN": "t", "PIN": "1234"}
    assert settings.secrets == ("API_TOKEN", "HOME", "PIN")


@pytest.mark.parametrize(
    ("name", "complaint"), [(".env", r"\.env:3: expected NAME=VALUE"), ("../.env", "must lie in the project")]
)
def test_a_bad_env_file_is_refused(project, name, complaint):
    project.write(".env", "A=1\n\nnot a binding\n")
    project.write("questwalk.toml", f'env-file = "{name}"')
    with pytest.raises(QuestwalkError, match=complaint):
        merge(project.root, Namespace())


def test_a_secret_reaches_the_page_and_nothing_that_is_stored_or_printed(project):
    project.page("a.md", f'$ echo -n "$API_TOKEN" | wc -c\n{len(SECRET)}', 'echo "$API_TOKEN"; ls "--$API_TOKEN"')
    done = project.walk("a.md", f"--walk-value=API_TOKEN={SECRET}", "--junitxml=junit.xml")
    assert done.quests["a.md"]["steps"][0]["status"] == "passed"
    stored = [path.read_text() for path in project.root.parent.rglob("*") if path.is_file()]
    assert "'--***'" in str(done.quests)
    assert not [text for text in (done.stdout, *stored) if SECRET[:8] in text]


@given(st.text("ab …\n", max_size=5), st.integers(8, len(SECRET)), st.text("ab …\n", max_size=5))
def test_a_secret_is_masked_however_it_is_printed(before, cut, after):
    secrets = Secrets(Settings(values={"S": SECRET}, secrets=("S",)))
    coloured, encoded = f"{SECRET[:cut]}\x1b[1m{SECRET[cut:]}", base64.b64encode(SECRET.encode()).decode()
    for printed in (SECRET, f"{SECRET[:cut]}…", coloured, quote(SECRET, safe=""), encoded):
        masked = secrets.mask(before + printed + after)
        assert masked.startswith(f"{before}***")
        assert printed[:6] not in masked
