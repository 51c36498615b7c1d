"""SQL."""

from pytest_questwalk.languages.base import Language, words


class Sql(Language):
    name = "sql"
    labels = words("sql sqlite sqlite3")
    suffixes = words("sql")
    interpreters = words("sqlite3")


LANGUAGES = (Sql(),)
