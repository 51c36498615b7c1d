"""The tools that a caller offers to a model, and how a model's request for one is answered."""

import json
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import msgspec

from pytest_questwalk.errors import QuestwalkError, unknown_name
from pytest_questwalk.sandbox.protocol import SandboxError


class Done(NamedTuple):
    """A tool's result that ends the conversation, without paying for one more reply."""

    text: str = "Done."


@dataclass(frozen=True)
class Tool[A: msgspec.Struct]:
    """The model's input is checked against `arguments`. A QuestwalkError from `use` goes back to the model."""

    name: str
    description: str
    arguments: type[A]
    use: Callable[[A], str | Done]

    def schema(self) -> dict[str, Any]:
        """The API wants an object at the top, not a reference to one."""
        (reference,), parts = msgspec.json.schema_components([self.arguments])
        top = parts.pop(reference["$ref"].rpartition("/")[2])
        return {key: value for key, value in top.items() if key != "title"} | ({"$defs": parts} if parts else {})


class Answer(NamedTuple):
    text: str
    is_error: bool = False


class Toolbox:
    def __init__(self, tools: Sequence[Tool[Any]]) -> None:
        self.tools = {tool.name: tool for tool in tools}
        self.done = False
        self.dead_sandbox: SandboxError | None = None

    def definitions(self, schema_key: str) -> list[dict[str, Any]]:
        return [{"name": t.name, "description": t.description, schema_key: t.schema()} for t in self.tools.values()]

    def answer(self, name: str, arguments: object) -> Answer:
        if self.done:
            return Answer("Not run: the work has ended.", is_error=True)
        if name not in self.tools:
            return Answer(unknown_name("tool", name, self.tools), is_error=True)
        tool = self.tools[name]
        try:
            checked = msgspec.json.decode(json.dumps(arguments), type=tool.arguments)
        except msgspec.DecodeError as error:
            return Answer(f"Not run: bad arguments for {name}: {error}", is_error=True)
        try:
            result = tool.use(checked)
        except SandboxError as error:  # also what Ctrl-C comes as; the call must end in order to be recorded
            self.dead_sandbox, result = error, Done(str(error))
        except QuestwalkError as error:
            return Answer(str(error), is_error=True)
        self.done = isinstance(result, Done)
        return Answer((result.text if isinstance(result, Done) else result) or "(nothing)")
