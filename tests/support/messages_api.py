"""A scripted Messages API on loopback, for the real anthropic library and the real Claude Code CLI.

    with MessagesApi(calls("run", command="ls"), says("Done.")) as api:
        project.questwalk("ai", "--prompt", "Hi", env=api.env())  # or env=api.env("claude-code")
    assert "Hi" in api.requests[0].prompt

Each request takes the next reply, and the last one repeats. A reply may be a function of the `Request`.
"""

import json
import socketserver
import tempfile
import threading
import uuid
from contextlib import suppress
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

from tests.support import claude_cli

API_KEY = "sk-ant-api03-dummy-key-for-tests"
OAUTH_TOKEN = "sk-ant-oat01-dummy-token-for-tests"
USAGE = {"input_tokens": 1000, "output_tokens": 100, "cache_read_input_tokens": 0, "cache_creation_input_tokens": 0}
BLOCK_FIELDS = {
    "text": {"type", "text", "citations", "cache_control"},
    "thinking": {"type", "thinking", "signature"},
    "tool_use": {"type", "id", "name", "input", "caller", "cache_control"},
}
ERROR_TYPES = {
    400: "invalid_request_error",
    401: "authentication_error",
    403: "permission_error",
    404: "not_found_error",
    408: "timeout_error",
    429: "rate_limit_error",
    500: "api_error",
    529: "overloaded_error",
}


@dataclass
class Reply:
    content: list = field(default_factory=list)
    stop_reason: str = "end_turn"
    usage: dict = field(default_factory=USAGE.copy)
    status: int = 200
    message: str = ""
    headers: dict = field(default_factory=dict)
    dropped: bool = False
    """The connection ends half-way through the body."""
    stream_error: str | None = None
    """The type of an error that ends the stream after its first event."""

    def __add__(self, other):
        """One reply with the content of both, such as two tool calls."""
        return Reply(self.content + other.content, other.stop_reason, other.usage)


def says(text, **options):
    return Reply([{"type": "text", "text": text}], **options)


def calls(tool, /, **arguments):
    """A tool call. Under Claude Code the tool's MCP prefix is added for you."""
    return Reply([{"type": "tool_use", "name": tool, "input": arguments}], "tool_use")


def fails(status, message="Scripted failure", retry_after=0):
    headers = {} if retry_after is None else {"retry-after": str(retry_after)}
    return Reply(status=status, message=message, headers=headers)


def text_of(content):
    return content if isinstance(content, str) else "\n".join(block.get("text", "") for block in content)


@dataclass
class Request:
    body: dict
    headers: dict

    @property
    def system(self):
        return text_of(self.body.get("system", ""))

    @property
    def prompt(self):
        return text_of(self.body["messages"][0]["content"])

    @property
    def tools(self):
        """The offered tools: each one's plain name, and its name on the wire."""
        return {tool["name"].rpartition("__")[2]: tool["name"] for tool in self.body.get("tools", [])}

    @property
    def turn(self):
        """How many replies this conversation has had."""
        return sum(message["role"] == "assistant" for message in self.body["messages"])

    @property
    def results(self):
        """The text of every tool result so far."""
        return [text_of(block.get("content", "")) for block in self.blocks("tool_result")]

    @property
    def credential(self):
        return self.headers.get("x-api-key") or self.headers.get("authorization", "").removeprefix("Bearer ")

    def blocks(self, kind):
        contents = [message["content"] for message in self.body["messages"] if isinstance(message["content"], list)]
        return [block for content in contents for block in content if block["type"] == kind]

    def fault(self):
        """What the real API would refuse with a 400."""
        if not all(message["content"] for message in self.body["messages"] if message["role"] != "system"):
            return "all messages must have non-empty content"
        if any(not block["text"].strip() for block in self.blocks("text")):
            return "text content blocks must be non-empty"
        if [use["id"] for use in self.blocks("tool_use")] != [r["tool_use_id"] for r in self.blocks("tool_result")]:
            return "tool_use ids were found without tool_result blocks"
        if any(tool["input_schema"].get("type") != "object" for tool in self.body.get("tools", [])):
            return "input_schema.type: Input should be 'object'"
        if any(block.keys() - BLOCK_FIELDS[kind] for kind in BLOCK_FIELDS for block in self.blocks(kind)):
            return "Extra inputs are not permitted"
        if json.dumps(self.body).count('"cache_control": {') > 4:
            return "A maximum of 4 blocks with cache_control may be provided"
        return None


def in_turn(*replies):
    """A script for each conversation, however many run at once: the reply depends on the turn alone."""

    def reply(request):
        chosen = replies[min(request.turn, len(replies) - 1)]
        return chosen(request) if callable(chosen) else chosen

    return reply


class MessagesApi:
    def __init__(self, *replies):
        self.replies, self.requests = list(replies), []
        self._lock = threading.Lock()

    def __enter__(self):
        self._folder = tempfile.TemporaryDirectory(prefix="api-")
        self._socket = Path(self._folder.name) / "api.sock"
        over_tcp = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
        self._servers = [over_tcp, socketserver.ThreadingUnixStreamServer(str(self._socket), Handler)]
        for server in self._servers:
            server.api, server.daemon_threads = self, True
            threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        self.url = f"http://127.0.0.1:{over_tcp.server_port}"
        return self

    def __exit__(self, *_):
        for server in self._servers:
            server.shutdown()
            server.server_close()
        self._folder.cleanup()

    def env(self, route="api"):
        """The variables that send the product here: over `api`, or over `claude-code` with a subscription."""
        common = {"ANTHROPIC_BASE_URL": self.url, "AI_USAGE_DIR": str(self._socket.parent / "usage")}
        if route == "api":
            return common | {"ANTHROPIC_API_KEY": API_KEY, "AI_FORCE_API": "1"}
        launcher = claude_cli.launcher(self._socket, (API_KEY, OAUTH_TOKEN))
        return common | {"CLAUDE_CODE_OAUTH_TOKEN": OAUTH_TOKEN, "AI_CLAUDE_CLI": str(launcher)}

    def records(self):
        """The usage records that the product has written under `env()`."""
        path = self._socket.parent / "usage/records.jsonl"
        return [json.loads(line) for line in path.read_text().splitlines()] if path.exists() else []

    def answer(self, request):
        with self._lock:
            reply = self.replies[min(len(self.requests), len(self.replies) - 1)]
            self.requests.append(request)
        if fault := request.fault():
            return fails(400, fault)
        return reply(request) if callable(reply) else reply


class Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["content-length"])))
        request = Request(body, {name.lower(): value for name, value in self.headers.items()})
        reply = self.server.api.answer(request) if self.path.partition("?")[0] == "/v1/messages" else fails(404)
        kind = "application/json"
        if reply.status != 200:
            text = json.dumps({"type": "error", "error": {"type": ERROR_TYPES[reply.status], "message": reply.message}})
        elif body.get("stream"):
            kind = "text/event-stream"
            sent = list(events(message(reply, request)))
            if reply.stream_error:
                sent[1:] = [{"type": "error", "error": {"type": reply.stream_error, "message": "Scripted failure"}}]
            text = "".join(f"event: {event['type']}\ndata: {json.dumps(event)}\n\n" for event in sent)
        else:
            text = json.dumps(message(reply, request))
        self.send_response(reply.status)
        for name, value in {"content-type": kind, "content-length": len(text), **reply.headers}.items():
            self.send_header(name, str(value))
        self.end_headers()
        self.wfile.write(text[: len(text) // 2 if reply.dropped else None].encode())

    def handle(self):
        with suppress(ConnectionError):  # the client has given up
            super().handle()

    def log_message(self, *_):
        pass


def message(reply, request):
    def on_the_wire(block):
        if block["type"] != "tool_use":
            return block
        return block | {"id": f"toolu_{uuid.uuid4().hex}", "name": request.tools.get(block["name"], block["name"])}

    return {
        "id": f"msg_{uuid.uuid4().hex}",
        "type": "message",
        "role": "assistant",
        "model": request.body["model"],
        "content": [on_the_wire(block) for block in reply.content],
        "stop_reason": reply.stop_reason,
        "stop_sequence": None,
        "usage": reply.usage,
    }


def events(whole):
    opening = {"content": [], "stop_reason": None, "usage": whole["usage"] | {"output_tokens": 1}}
    yield {"type": "message_start", "message": whole | opening}
    for index, block in enumerate(whole["content"]):
        if block["type"] == "text":
            empty, delta = {"text": ""}, {"type": "text_delta", "text": block["text"]}
        elif block["type"] == "thinking":
            empty, delta = {"thinking": ""}, {"type": "thinking_delta", "thinking": block["thinking"]}
        else:
            empty, delta = {"input": {}}, {"type": "input_json_delta", "partial_json": json.dumps(block["input"])}
        yield {"type": "content_block_start", "index": index, "content_block": block | empty}
        yield {"type": "content_block_delta", "index": index, "delta": delta}
        yield {"type": "content_block_stop", "index": index}
    ending = {"stop_reason": whole["stop_reason"], "stop_sequence": None}
    yield {"type": "message_delta", "delta": ending, "usage": {"output_tokens": whole["usage"]["output_tokens"]}}
    yield {"type": "message_stop"}
