"""How the project reads YAML: a repeated key is an error, and `0010` stays as written. See `files.parse_yaml`."""

import re
from typing import Any

import yaml


class Loader(yaml.CSafeLoader):
    def construct_mapping(self, node: yaml.MappingNode, deep: bool = False) -> dict[Any, Any]:
        seen = set()
        for key, _ in node.value:
            if isinstance(key, yaml.ScalarNode) and key.value != "<<":
                if key.value in seen:
                    raise yaml.MarkedYAMLError(
                        problem=f"the key `{key.value}` is repeated", problem_mark=key.start_mark
                    )
                seen.add(key.value)
        return super().construct_mapping(node, deep)

    def construct_integer(self, node: yaml.ScalarNode) -> Any:
        """YAML 1.1 would take a level such as `0010` for octal."""
        return node.value if re.fullmatch(r"0\d+", node.value) else self.construct_yaml_int(node)


Loader.add_constructor("tag:yaml.org,2002:int", Loader.construct_integer)


class TextLoader(Loader):
    """Every scalar is text, and a key with no value is left out."""

    def construct_object(self, node: yaml.Node, deep: bool = False) -> Any:
        if isinstance(node, yaml.ScalarNode):
            return None if node.tag.endswith(":null") else node.value
        return super().construct_object(node, deep)

    def construct_mapping(self, node: yaml.MappingNode, deep: bool = False) -> dict[Any, Any]:
        return {key: value for key, value in super().construct_mapping(node, deep).items() if value is not None}
