import pytest

from pytest_questwalk.ai.secrets import mask


@pytest.mark.parametrize(
    "token",
    ["ghp_" + "a1" * 18, "github_pat_11AB_" + "c2" * 20, "ghs_15368_eyJhbGc-iOi.eyJpc3M_iOi-J9.c2ln-bmF_0dXJl"],
)
def test_a_token_is_masked_whole_and_nothing_after_it(token):
    assert mask(f"Bearer {token}. Then {token}, or ({token})") == "Bearer ***. Then ***, or (***)"
