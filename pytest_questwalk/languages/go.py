"""Go."""

from pytest_questwalk.languages.base import Language, words


class Go(Language):
    name = "go"
    labels = words("go golang")
    suffixes = words("go")


LANGUAGES = (Go(),)
