"""The tool loop over Claude Code, with its built-in tools off and ours served through MCP.

The MCP messages travel on the CLI's own stdin and stdout, as `control_request` lines of its stream-json protocol,
which is how the Claude Agent SDK serves in-process tools. No port is opened and no second process is started.

The SDK itself is not used. It gives the CLI our whole environment, where we withhold secrets, and only an interface
that it calls internal avoids that. Its wheel also holds a second copy of the CLI, of over 300 MB.
"""

import json
import tempfile
from contextlib import suppress
from pathlib import Path
from typing import Any

import msgspec

from pytest_questwalk.ai import claude_code
from pytest_questwalk.ai.call import Call
from pytest_questwalk.ai.claude_code import Process, Result
from pytest_questwalk.ai.failure import CallError, Failure, Kind
from pytest_questwalk.ai.prices import Usage
from pytest_questwalk.ai.task import Task

SERVER = "questwalk"
NOTHING_BUT_OUR_TOOLS = (
    *("--input-format", "stream-json", "--output-format", "stream-json", "--verbose"),
    *("--mcp-config", json.dumps({"mcpServers": {SERVER: {"type": "sdk", "name": SERVER}}})),
    *("--tools=", f"--allowedTools=mcp__{SERVER}", "--setting-sources="),
    *("--disable-slash-commands", "--no-session-persistence"),
)
KIND_OF_ERROR: dict[str, Kind] = {
    "authentication_failed": "credential",
    "billing_error": "credential",
    "rate_limit": "rate_limit",
}
METHOD_NOT_FOUND = -32601


def run(call: Call, task: Task) -> None:
    """Raises CallError unless the model, or a tool, ends the conversation within its budget."""
    variables = {
        "CLAUDE_CODE_MAX_OUTPUT_TOKENS": str(call.config.max_tokens),
        "CLAUDE_CODE_DISABLE_AUTO_MEMORY": "1",
        "ENABLE_TOOL_SEARCH": "false",  # else a turn goes on finding our tools
    }
    worst_case = task.budget * call.worst_reply_cost(len(task.system) + sum(map(len, task.prompt)))
    with call.cap.hold(worst_case) as hold, tempfile.TemporaryDirectory(prefix="questwalk-") as folder:
        system = Path(folder) / "system.txt"
        system.write_text(task.system, encoding="utf-8")
        arguments = [*NOTHING_BUT_OUR_TOOLS, "--system-prompt-file", str(system), "--max-turns", str(task.budget)]
        arguments += claude_code.budget_arguments(hold.left)
        with claude_code.running(call, arguments, Path(folder), variables) as process:
            dialogue = Dialogue(process, task)
            dialogue.hold()
        failure = None if task.toolbox.done else claude_code.failure_of(call, process, dialogue.result)
        if failure and failure.kind == "other":
            failure = Failure(dialogue.error, failure.reason)
        hold.cost = claude_code.record(call, process, dialogue.result or dialogue.so_far(), failure).cost_usd
    if failure:
        raise CallError(failure)


class Dialogue:
    """Our side of the stream-json protocol."""

    def __init__(self, process: Process, task: Task) -> None:
        self._process, self._task = process, task
        self._replies: dict[str, Usage] = {}
        self.result: Result | None = None
        self.error: Kind = "other"

    def hold(self) -> None:
        with suppress(BrokenPipeError):  # it has died, and its exit code will say why
            self._open()
            for line in self._process.stdout:
                with suppress(msgspec.DecodeError):
                    self._receive(msgspec.json.decode(line, type=dict[str, Any]))

    def so_far(self) -> Result:
        """What a CLI that was killed had used, as far as its replies tell."""
        counts = [msgspec.structs.astuple(usage)[:4] for usage in self._replies.values()]
        totals = (sum(count or 0 for count in column) for column in zip(*counts, strict=True))
        return Result("result", usage=Usage(*totals), num_turns=len(counts))  # type: ignore[arg-type]

    def _open(self) -> None:
        hooks = {"PostToolUse": [{"matcher": None, "hookCallbackIds": ["after-tool"]}]}
        self._send(type="control_request", request_id="open", request={"subtype": "initialize", "hooks": hooks})
        content = [{"type": "text", "text": part} for part in self._task.prompt]
        # `client_composed` has the text delivered as written, with no slash command or file mention read into it.
        self._send(type="user", message={"role": "user", "content": content}, client_composed=True)

    def _receive(self, event: dict[str, Any]) -> None:
        match event:
            case {"type": "control_request", "request_id": number, "request": request}:
                response = {"subtype": "success", "request_id": number, "response": self._control(request)}
                self._send(type="control_response", response=response)
            case {"type": "assistant", "error": str(error)}:
                self.error = KIND_OF_ERROR.get(error, "other")
            case {"type": "assistant", "message": {"id": reply, "usage": usage}}:
                self._replies[reply] = msgspec.convert(usage, Usage)
                self._task.turns = len(self._replies)
            case {"type": "result"}:
                self._process.stdin.close()
                self.result = msgspec.convert(event, Result)
                self._task.text = "" if self.result.is_error else self.result.result or ""

    def _control(self, request: dict[str, Any]) -> dict[str, Any]:
        match request:
            case {"subtype": "mcp_message", "message": message}:
                return {"mcp_response": {"jsonrpc": "2.0", "id": message.get("id"), **self._serve(message)}}
            case {"subtype": "hook_callback"}:
                return {"continue": not self._task.toolbox.done}
        return {}

    def _serve(self, message: dict[str, Any]) -> dict[str, Any]:
        toolbox = self._task.toolbox
        match message:
            case {"method": "initialize", "params": {"protocolVersion": version}}:
                about = {"serverInfo": {"name": SERVER, "version": "1"}, "capabilities": {"tools": {}}}
                return {"result": {"protocolVersion": version, **about}}
            case {"method": "tools/list"}:
                return {"result": {"tools": toolbox.definitions("inputSchema")}}
            case {"method": "tools/call", "params": {"name": name, **rest}}:
                text, is_error = toolbox.answer(name, rest.get("arguments", {}))
                return {"result": {"content": [{"type": "text", "text": text}], "isError": is_error}}
            case {"method": method, "id": _} if method != "ping":
                return {"error": {"code": METHOD_NOT_FOUND, "message": f"no method {method}"}}
        return {"result": {}}

    def _send(self, **event: object) -> None:
        if not self._process.stdin.closed:
            self._process.stdin.write(msgspec.json.encode(event) + b"\n")
            self._process.stdin.flush()
