import pytest

from pytest_questwalk.page.merging import merged

FACTORY = "import os\n\ndef make(a=1):\n    app = os.sep\n\n    return app\n\nLAST = 1\n"
PART = "def make():\n    app = ...\n    # existing code omitted\n\n    app += 'x'\n\n    return app\n"


@pytest.mark.parametrize(
    ("old", "listing", "path", "wanted"),
    [
        (None, "print(1)\n", "a.py", "print(1)\n"),
        ("import os\n", "print(os.sep)\n", "a.py", "import os\n\nprint(os.sep)\n"),
        ("import os\n", "def f():\n    pass\n", "a.py", "import os\n\ndef f():\n    pass\n"),
        ("import os\nprint(1)\n", "import os\nprint(os.sep)\n", "a.py", "import os\nprint(os.sep)\n"),
        ("print(1)\n", "print(2)\n", "a.py", "print(2)\n"),
        ("[a]\nb = 1\n", "[c]\n", "a.toml", "[a]\nb = 1\n\n[c]\n"),
        ("[x]\n[a]\nb = 1\n", "[a]\nb = 2\n", "a.toml", "[a]\nb = 2\n"),
        (FACTORY, PART, "a.py", FACTORY.replace("    return", "    app += 'x'\n\n    return")),
        (FACTORY.replace("return app", "return 1"), PART, "a.py", None),
        (FACTORY.replace("make", "maker"), PART, "a.py", None),
        (None, PART, "a.py", None),
        ("a\n", "...\nb\n", "a.txt", None),
    ],
)
def test_a_listing_takes_its_place_in_the_file(old, listing, path, wanted):
    assert merged(old, listing, path) == wanted
