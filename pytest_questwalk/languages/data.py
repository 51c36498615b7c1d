"""Data formats."""

from pytest_questwalk.languages.base import Language, words


class Json(Language):
    name = "json"
    labels = words("json")
    suffixes = words("json webmanifest")


class Jsonc(Language):
    name = "jsonc"
    labels = words("jsonc")
    suffixes = words("jsonc code-workspace code-snippets")
    file_names = words("tsconfig.json jsconfig.json devcontainer.json")


class Yaml(Language):
    name = "yaml"
    labels = words("yaml yml")
    suffixes = words("yaml yml cff")


class Toml(Language):
    name = "toml"
    labels = words("toml")
    suffixes = words("toml")
    file_names = words("pipfile")


LANGUAGES = (
    Json(),
    Jsonc(),
    Yaml(),
    Toml(),
)
