"""C."""

from pytest_questwalk.languages.base import Language, words


class C(Language):
    name = "c"
    labels = words("c")
    suffixes = words("c h")


LANGUAGES = (C(),)
