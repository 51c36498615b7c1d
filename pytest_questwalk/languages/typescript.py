"""TypeScript."""

from pytest_questwalk.languages.base import Language, words


class TypeScript(Language):
    name = "typescript"
    labels = words("typescript ts mts cts tsx")
    suffixes = words("ts mts cts tsx")
    interpreters = words("ts-node tsx")


LANGUAGES = (TypeScript(),)
