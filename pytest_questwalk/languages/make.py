"""Make."""

from pytest_questwalk.languages.base import Language, words


class Make(Language):
    name = "make"
    labels = words("make makefile mk mf")
    suffixes = words("mk")
    file_names = words("makefile gnumakefile")


LANGUAGES = (Make(),)
