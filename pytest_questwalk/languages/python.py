"""Python."""

from pytest_questwalk.languages.base import Language, words


class Python(Language):
    name = "python"
    labels = words("python py python3 py3 pycon pycon3 python-repl python-console ipython ipython3 doctest")
    suffixes = words("py pyw")
    interpreters = words("python ipython pypy")


LANGUAGES = (Python(),)
