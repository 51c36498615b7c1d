"""One request to the Messages API through the anthropic library, with retries. Every attempt is recorded."""

import time
from typing import Any, NamedTuple

import msgspec
lazy import anthropic

from pytest_questwalk.ai import usage
from pytest_questwalk.ai.call import Call
from pytest_questwalk.ai.failure import KIND_OF_STATUS, CallError, Failure
from pytest_questwalk.ai.prices import Usage
from pytest_questwalk.errors import QuestwalkError

RETRY_WAITS = (2, 4, 8)
LONGEST_WAIT = 60
CONNECT_SECONDS = 20
CUT_OFF = frozenset({"max_tokens", "model_context_window_exceeded"})


class Message(msgspec.Struct):
    content: list[dict[str, Any]]
    id: str | None = None
    model: str | None = None
    stop_reason: str | None = None
    usage: Usage = msgspec.field(default_factory=Usage)

    @property
    def text(self) -> str:
        return "".join(str(block.get("text", "")) for block in self.content if block.get("type") == "text")


class Attempt(NamedTuple):
    message: Message | None = None
    failure: Failure | None = None
    worth_retrying: bool = False
    retry_after: float | None = None


class MessagesClient:
    """The library's own retries are off: it records nothing, and obeys a `retry-after` of any length."""

    def __init__(self, call: Call, *, whole_replies_only: bool) -> None:
        try:
            import anthropic
        except ImportError as error:
            raise QuestwalkError('the Messages API needs an extra: pip install ".[ai]" in the checkout') from error
        self._call, self._whole_replies_only = call, whole_replies_only
        version = call.config.file.api_version
        self._client = anthropic.Anthropic(
            api_key=call.config.api_key,
            base_url=call.config.base_url,
            default_headers={"anthropic-version": str(version)} if version else None,
            timeout=anthropic.Timeout(call.seconds, connect=CONNECT_SECONDS),
            max_retries=0,
        )

    def close(self) -> None:
        self._client.close()

    def send(self, request: dict[str, Any]) -> Message:
        """Raises CallError."""
        waits = iter(RETRY_WAITS)
        while True:
            with self._call.cap.hold(self._call.worst_reply_cost(len(msgspec.json.encode(request)))) as hold:
                started = time.monotonic()
                attempt = self._attempt(request)
                hold.cost = self._record(attempt, time.monotonic() - started).cost_usd
            if not attempt.failure:
                assert attempt.message
                return attempt.message
            wait = next(waits, None)
            if wait is None or not attempt.worth_retrying or (attempt.retry_after or 0) > LONGEST_WAIT:
                raise CallError(attempt.failure)
            time.sleep(wait if attempt.retry_after is None else attempt.retry_after)

    def _attempt(self, request: dict[str, Any]) -> Attempt:
        limits = {"model": self._call.model, "max_tokens": self._call.config.max_tokens}
        try:
            # As bytes, because the library would let a gateway's HTML page pass for a message.
            body = self._client.post("/v1/messages", body=limits | request, cast_to=bytes)
            message = msgspec.json.decode(body, type=Message)
        except anthropic.APIStatusError as error:
            kind = KIND_OF_STATUS.get(error.status_code, "other")
            failure = Failure(kind, f"the API answered {error.status_code}: {error.body or 'no reason given'}")
            asked = error.response.headers.get("retry-after", "")
            seconds = float(asked) if asked.replace(".", "", 1).isdecimal() else None
            advice = error.response.headers.get("x-should-retry")
            is_passing = error.status_code in (408, 409, 429) or error.status_code >= 500  # as the library has it
            return Attempt(None, failure, advice == "true" or (is_passing and advice != "false"), seconds)
        except anthropic.APITimeoutError:
            return Attempt(None, Failure("timeout", f"the API did not answer within {self._call.seconds:g} seconds"))
        except anthropic.APIConnectionError as error:
            return Attempt(None, Failure("other", f"the connection to the API failed: {error.__cause__}"), True)
        except (msgspec.DecodeError, UnicodeDecodeError) as error:
            return Attempt(None, Failure("other", f"the API's reply is not a message: {error}"))
        return Attempt(message, self._fault_of(message))

    def _fault_of(self, message: Message) -> Failure | None:
        if message.stop_reason == "refusal":
            return Failure("refusal", "refusal: the model declined to answer")
        if message.stop_reason in CUT_OFF and self._whole_replies_only:
            return Failure("other", f"the reply was cut off ({message.stop_reason}); AI_MAX_TOKENS sets the limit")
        return None

    def _record(self, attempt: Attempt, seconds: float) -> usage.Record:
        call, message = self._call, attempt.message
        record = usage.Record(
            agent=call.role, source="api-fallback", auth="api_key", model=call.model, duration_ms=round(seconds * 1000)
        )
        if message:
            record.model, record.num_turns = message.model or call.model, 1
            record.tokens = usage.tokens_of(message.usage)
            record.cost_usd = call.config.prices.cost(record.model, message.usage)
            share = usage.ModelUsage(**msgspec.structs.asdict(record.tokens), cost_usd=round(record.cost_usd, 8))
            record.model_usage = {record.model: share}
        call.records.append(usage.log(record, message.id if message else None, attempt.failure))
        return record
