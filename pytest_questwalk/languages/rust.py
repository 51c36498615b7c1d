"""Rust."""

from pytest_questwalk.languages.base import Language, words


class Rust(Language):
    name = "rust"
    labels = words("rust rs")
    suffixes = words("rs")


LANGUAGES = (Rust(),)
