"""Reading YAML files of rules and limits: a repeated key is an error, and every error names its line."""

import re
from functools import lru_cache
from pathlib import Path
from typing import Any

import msgspec
import yaml

from pytest_questwalk.errors import QuestwalkError
from pytest_questwalk.files import decode, parse_yaml
from pytest_questwalk.yaml_loader import TextLoader


def parse_rules[T](content: str | bytes, name: str, shape: type[T]) -> T:
    text = decode(content.encode() if isinstance(content, str) else content, name)
    data = parse_yaml(text, name)
    if data is None:
        raise QuestwalkError("the file is empty", name, 1)
    return _checked(data, shape, text, name, strict=True)


def parse_lenient[T](text: str, name: Path | str, shape: type[T], empty: object) -> T:
    """For files that guard nothing. `shape` alone says what is a number, so `0010` stays text and `"5"` counts.

    A key with no value counts as missing, and an empty file as `empty`.
    """
    return _checked(parse_yaml(text, name, loader=TextLoader) or empty, shape, text, name, strict=False)


def _checked[T](data: object, shape: type[T], text: str, name: Path | str, *, strict: bool) -> T:
    try:
        return msgspec.convert(data, shape, strict=strict)
    except msgspec.ValidationError as error:
        message = str(error)
        place = message.partition("`$")[2]
        steps = [key or int(index) for key, index in re.findall(r"[.\[](\.{3}|[a-z]\w*)|\[(\d+)\]", place)]
        raise QuestwalkError(message, name, line_of(text, *steps, *re.findall(r"field `(\w+)`", message))) from error


def line_of(content: str | bytes, *steps: str | int) -> int:
    """The line of the value that these keys and indexes lead to, or of the last one on the way that exists."""
    node = _nodes(content)
    mark = node.start_mark
    for step in steps:
        if isinstance(node, yaml.SequenceNode) and isinstance(step, int):
            node = node.value[step]
            mark = node.start_mark
        elif isinstance(node, yaml.MappingNode) and (pairs := [pair for pair in node.value if _leads(step, *pair)]):
            mark, node = pairs[0][0].start_mark, pairs[0][1]
    return int(mark.line) + 1


def _leads(step: str | int, key: yaml.Node, value: yaml.Node) -> bool:
    # msgspec writes `[...]` for an entry of a free mapping. Ours hold text, so it means the entry that does not.
    return bool(key.value == step or (step == "..." and not (value.tag.endswith(":str") and value.value)))


@lru_cache(maxsize=1)
def _nodes(content: str | bytes) -> Any:
    return yaml.compose(content, yaml.CSafeLoader)
