"""Data formats."""

from collections.abc import Sequence

from pytest_questwalk.languages.base import Ask, Fault, Language, ReadingRule, Source, words
lazy from pytest_questwalk.languages import _data_reading


class Json(Language):
    name = "json"
    labels = words("json")
    suffixes = words("json webmanifest")
    rules = (
        ReadingRule("json-syntax", "JSON that cannot be parsed, and is no excerpt.", '{\n  "a": 1\n  "b": 2\n}'),
        ReadingRule("json-comment", "A saved JSON file has a comment.", '{\n  "a": 1 // one\n}', "package.json"),
        ReadingRule(
            "json-trailing-comma",
            "A saved JSON file has a comma before a closing bracket.",
            '{"a": 1,}',
            "package.json",
        ),
    )

    def find_faults(self, sources: Sequence[Source], ask: Ask) -> list[list[Fault]]:
        return [_data_reading.json_faults(source) for source in sources]


class Jsonc(Language):
    name = "jsonc"
    labels = words("jsonc")
    suffixes = words("jsonc code-workspace code-snippets")
    file_names = words("tsconfig.json jsconfig.json devcontainer.json")

    def find_faults(self, sources: Sequence[Source], ask: Ask) -> list[list[Fault]]:
        return [_data_reading.json_faults(source, lenient=True) for source in sources]


class Yaml(Language):
    name = "yaml"
    labels = words("yaml yml")
    suffixes = words("yaml yml cff")
    rules = (ReadingRule("yaml-syntax", "YAML that cannot be parsed, and is no template.", "a: 1\n  b: 2"),)

    def find_faults(self, sources: Sequence[Source], ask: Ask) -> list[list[Fault]]:
        return [_data_reading.yaml_faults(source) for source in sources]


class Toml(Language):
    name = "toml"
    labels = words("toml")
    suffixes = words("toml")
    file_names = words("pipfile")
    rules = (ReadingRule("toml-syntax", "TOML that cannot be parsed, and is no excerpt.", "debug = True"),)

    def find_faults(self, sources: Sequence[Source], ask: Ask) -> list[list[Fault]]:
        return [_data_reading.toml_faults(source) for source in sources]


LANGUAGES = (
    Json(),
    Jsonc(),
    Yaml(),
    Toml(),
)
