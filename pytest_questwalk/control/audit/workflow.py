"""What a GitHub workflow does with roles. It is read as YAML, so a comment proves nothing."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from msgspec import Struct, field

from pytest_questwalk.files import convert, parse_yaml

Values = dict[str, object] | str | None
"""A mapping, or an expression that yields one."""
NAME = r"""[ =]+["']?([\w-]+)"""
TOOLS_FLAG = re.compile(r"""--(?:tools|allowedTools|allowed-tools)[ =]+(?:"([^"]*)"|'([^']*)'|(\S+))""")
ASKS_THE_GATE = re.compile(r"\bquestwalk\s+(?:lane|gate)\b")


class Part(Struct, kw_only=True):
    """A workflow, a job or a step: all three have some of these keys."""

    condition: object = field(name="if", default=None)
    env: Values = None
    inputs: Values = field(name="with", default=None)
    permissions: Values = None
    needs: list[str] | str = []
    run: object = None
    jobs: dict[str, Part] = {}
    steps: list[Part] = []

    def script(self) -> str:
        return re.sub(r"(?m)^\s*#.*", "", str(self.run or ""))


@dataclass(frozen=True)
class Call:
    """A step that runs a role."""

    role: str
    job: str
    tools: list[str]
    sandboxed: bool
    """Run by `questwalk lane`, where a role's shell works on a copy of the tree."""
    switches: frozenset[str]
    """The variables that its job, or a job that it waits for, compares with `true`."""
    permissions: Values


@dataclass(frozen=True)
class Workflow:
    text: str
    calls: list[Call]

    def line_of(self, word: str) -> int:
        lines = (line.partition("#")[0] for line in self.text.split("\n"))
        return next((number for number, line in enumerate(lines, 1) if word in line), 1)


def parse_workflow(text: str, name: str) -> Workflow:
    data = parse_yaml(text, name)
    # YAML reads the key `on` as a boolean.
    workflow = convert({str(key): data[key] for key in data} if isinstance(data, dict) else data, Part, name)
    return Workflow(text, [call for job in workflow.jobs for call in _calls(workflow, job)])


def split_tools(value: object) -> list[str]:
    """A YAML list, or one string with commas, where `Bash(a, b)` is one entry."""
    text = ",".join(map(str, value)) if isinstance(value, list) else str(value or "")
    return re.findall(r"[^\s,(]+(?:\([^)]*\))?", text)


def _calls(workflow: Part, name: str) -> Iterator[Call]:
    job = workflow.jobs[name]
    switches = frozenset(switch for earlier in _with_needs(workflow, name) for switch in _switches(workflow, earlier))
    for step in job.steps or [job]:
        inputs = _merged(step.inputs)
        arguments = f"{step.script()}\n{inputs.get('claude_args', '')}"
        sandboxed = bool(re.search(r"\bquestwalk\s+lane\b", arguments))
        roles = [*split_tools(inputs.get("agent")), *re.findall(f"--agent{NAME}", arguments)]
        roles += split_tools(_merged(workflow.env, job.env, step.env).get("QUESTWALK_ROLES")) if sandboxed else []
        tools = split_tools([inputs.get("tools", ""), *map("".join, TOOLS_FLAG.findall(arguments))])
        permissions = workflow.permissions if job.permissions is None else job.permissions
        if "${{" not in inputs.get("agent", ""):
            yield from (Call(role, name, tools, sandboxed, switches, permissions) for role in roles)


def _with_needs(workflow: Part, name: str) -> list[Part]:
    names = [name]
    for current in names:
        names += [need for need in split_tools(workflow.jobs[current].needs) if need in workflow.jobs.keys() - names]
    return [workflow.jobs[each] for each in names]


def _switches(workflow: Part, job: Part) -> Iterator[str]:
    for step in (job, *job.steps):
        script = step.script()
        env = _merged(workflow.env, job.env, step.env)
        tested = " ".join((str(step.condition), script, *env.values()))
        yield from re.findall(r"""\bvars\.(\w+)[\s}"]*[=!]=?\s*["']?true\b""", tested)
        for variable, value in env.items():
            compared = re.search(rf"""(?:env\.|\$\{{?){re.escape(variable)}\b[^\s=!]*\s*[=!]=?\s*["']?true\b""", tested)
            passed = re.fullmatch(r"\$\{\{\s*vars\.(\w+)\s*\}\}", value)
            if passed and (compared or (passed[1] == variable and ASKS_THE_GATE.search(script))):
                yield passed[1]


def _merged(*layers: Values) -> dict[str, str]:
    return {key: str(value) for layer in layers if isinstance(layer, dict) for key, value in layer.items()}
