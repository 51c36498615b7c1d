"""JavaScript."""

from pytest_questwalk.languages.base import Language, words


class JavaScript(Language):
    name = "javascript"
    labels = words("javascript js node nodejs mjs cjs jsx")
    suffixes = words("js mjs cjs jsx")
    interpreters = words("node nodejs")


LANGUAGES = (JavaScript(),)
