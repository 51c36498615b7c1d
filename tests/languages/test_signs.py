import re

import pytest

from pytest_questwalk import languages

SIGNS = [sign for language in languages.ALL for sign in language.signs]


@pytest.mark.parametrize("sign", SIGNS, ids=lambda sign: sign.example[:50])
def test_every_sign_shows_in_its_example(sign):
    found = re.search(sign.pattern, sign.example)
    assert found
    assert next(filter(None, found.groups()), "") == sign.subject
