"""Do the registry's rows, the role files and the workflows agree, and is each role held to the least it needs?"""

from collections.abc import Iterator
from pathlib import PurePosixPath

from pytest_questwalk.control.audit.sources import REGISTRY, Finding, Row, Sources
from pytest_questwalk.control.audit.workflow import Call

EDITING_TOOLS = frozenset({"Edit", "MultiEdit", "NotebookEdit", "Write"})


def wiring_findings(sources: Sources) -> Iterator[Finding]:
    rows = {row["name"]: row for row in sources.registry}
    for row in sources.registry:
        yield from _definition_findings(sources, row)
        if row["status"] != "retired":
            yield from _workflow_findings(sources, row)
    yield from _prompt_findings(sources)
    for path, workflow in sources.workflows.items():
        for call in workflow.calls:
            for code, message in _call_problems(sources, path, call, rows.get(call.role)):
                yield Finding(path, workflow.line_of(call.role), code, message)


def _definition_findings(sources: Sources, row: Row) -> Iterator[Finding]:
    name, path = row["name"], row["definition"]
    role = sources.roles.get(path)
    if not role:
        if path and row["status"] != "retired" and not _is_unreadable(sources, path):
            yield row.finding("definition", "missing_role", f"{name} has no role file at {path}")
        return
    if PurePosixPath(path).stem != name:
        yield row.finding("definition", "wrong_name", f"{path} is not the role file of {name}")
    if row["lane"] != "read-only":
        return
    tools = role.listed("tools")
    if editing := [tool for tool in tools if tool.partition("(")[0] in EDITING_TOOLS]:
        yield Finding(
            path, role.line_of("tools"), "too_many_tools", f"{name} is read-only, but has {', '.join(editing)}"
        )
    calls = [call for workflow in sources.workflows.values() for call in workflow.calls if call.role == name]
    confined = calls and all(call.sandboxed or (call.tools and "Bash" not in call.tools) for call in calls)
    if "Bash" in tools and not confined:
        message = f"{name} is read-only, but an unrestricted Bash can edit any file"
        yield Finding(path, role.line_of("tools"), "too_many_tools", message, "warning")


def _workflow_findings(sources: Sources, row: Row) -> Iterator[Finding]:
    name, path = row["name"], row["workflow"]
    if workflow := sources.workflows.get(path):
        if not any(call.role == name for call in workflow.calls):
            yield row.finding("workflow", "role_not_run", f"{path} does not run {name}")
    elif path and not _is_unreadable(sources, path):
        yield row.finding("workflow", "missing_workflow", f"{name} has no workflow at {path}")


def _prompt_findings(sources: Sources) -> Iterator[Finding]:
    defined = {row["definition"] for row in sources.registry}
    for path, prompt in (sources.roles | sources.skills).items():
        is_role = path in sources.roles
        expected = PurePosixPath(path).stem if is_role else PurePosixPath(path).parent.name
        if prompt.meta.get("name") != expected:
            yield Finding(path, prompt.line_of("name"), "wrong_name", f"its `name` must be {expected}")
        if not prompt.meta.get("description"):
            yield Finding(path, 1, "missing_value", "it has no `description`")
        if is_role and prompt.meta.get("tools") is None:
            yield Finding(path, 1, "too_many_tools", "with no `tools`, the role gets every tool")
        if is_role and path not in defined:
            yield Finding(path, 1, "missing_row", f"{expected} has no row in {REGISTRY}")


def _call_problems(sources: Sources, path: str, call: Call, row: Row | None) -> Iterator[tuple[str, str]]:
    if call.permissions in (None, "write-all"):
        yield "too_many_permissions", f"the job {call.job} runs a role, so it must list its `permissions`"
    if row is None:
        yield "missing_row", f"it runs {call.role}, which has no row in {REGISTRY}"
        return
    # A role that serves several lanes stands behind the switch of each; its row names only one of them.
    own = path == row["workflow"]
    if own and row["kill_switch"] and row["kill_switch"] not in call.switches:
        yield (
            "switch_not_tested",
            f"the job {call.job} runs {call.role} without testing that {row['kill_switch']} is `true`",
        )
    if not own and not call.switches:
        yield "switch_not_tested", f"the job {call.job} runs {call.role} behind no kill switch"
    if not own and row["status"] in ("deprecated", "retired"):
        yield "retired_role", f"it depends on {call.role}, which is {row['status']}"
    if role := sources.roles.get(row["definition"]):
        granted = set(role.listed("tools"))
        if extra := [tool for tool in call.tools if granted.isdisjoint((tool, tool.partition("(")[0]))]:
            yield "too_many_tools", f"it grants {call.role} {', '.join(extra)}, which its role file does not list"


def _is_unreadable(sources: Sources, path: str) -> bool:
    return any(finding.file == path for finding in sources.unreadable)
