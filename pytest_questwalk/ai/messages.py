"""One streamed request to the Messages API through the anthropic library, with retries. Every attempt is recorded."""

import time
from typing import Any, NamedTuple

import msgspec
lazy import anthropic
lazy import httpx2

from pytest_questwalk.ai import usage
from pytest_questwalk.ai.call import Call
from pytest_questwalk.ai.failure import KIND_OF_STATUS, CallError, Failure
from pytest_questwalk.ai.prices import Usage
from pytest_questwalk.errors import QuestwalkError
from pytest_questwalk.retry import TryAgainError, retried

FIRST_WAIT = 2
LONGEST_WAIT = 60
CONNECT_SECONDS = 20
CUT_OFF = frozenset({"max_tokens", "model_context_window_exceeded"})
# An error in the middle of a stream comes under the status 200, with only its type to go by.
STATUS_OF_ERROR = {"rate_limit_error": 429, "api_error": 500, "timeout_error": 504, "overloaded_error": 529}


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
        return retried(lambda earlier: self._send_once(request, earlier), longest_wait=LONGEST_WAIT)

    def _send_once(self, request: dict[str, Any], earlier: int) -> Message:
        with self._call.cap.hold(self._call.worst_reply_cost(len(msgspec.json.encode(request)))) as hold:
            started = time.monotonic()
            attempt = self._attempt(request, deadline=started + self._call.seconds)
            hold.cost = self._record(attempt, time.monotonic() - started).cost_usd
        if not attempt.failure:
            assert attempt.message
            return attempt.message
        error = CallError(attempt.failure)
        wait = FIRST_WAIT * 2**earlier if attempt.retry_after is None else attempt.retry_after
        raise TryAgainError(error, wait) if attempt.worth_retrying else error

    def _attempt(self, request: dict[str, Any], deadline: float) -> Attempt:
        """Streamed, since a connection that stays silent for a long reply gets cut. A part of a reply is paid for."""
        so_far = None
        try:
            with self._client.messages.stream(
                model=self._call.model, max_tokens=self._call.config.max_tokens, **request
            ) as stream:
                for event in stream:
                    so_far = stream.current_message_snapshot if so_far or event.type == "message_start" else None
                    if event.type == "message_stop" and (message := _as_message(so_far)):
                        return Attempt(message, self._fault_of(message))
                    if time.monotonic() > deadline:
                        raise TimeoutError
            failed = Attempt(None, Failure("other", "the API's reply is not a whole message"), so_far is not None)
        except anthropic.APIStatusError as error:
            failed = _refused(error)
        except anthropic.APITimeoutError, httpx2.TimeoutException, TimeoutError:
            failed = Attempt(None, Failure("timeout", f"the API did not answer within {self._call.seconds:g} seconds"))
        except (anthropic.APIConnectionError, httpx2.TransportError) as error:
            reason = f"the connection to the API failed: {error.__cause__ or error}"
            failed = Attempt(None, Failure("other", reason), True)
        except ValueError as error:
            failed = Attempt(None, Failure("other", f"the API's reply is not a message: {error}"))
        return failed._replace(message=_as_message(so_far))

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


def _as_message(streamed: anthropic.types.Message | None) -> Message | None:
    if streamed is None:
        return None
    return msgspec.convert(streamed.to_dict(mode="json", exclude_none=True, warnings=False), Message)


def _refused(error: anthropic.APIStatusError) -> Attempt:
    status, headers = error.status_code, error.response.headers
    if status == 200:
        status = STATUS_OF_ERROR.get(error.type or "", 400)
    failure = Failure(
        KIND_OF_STATUS.get(status, "other"), f"the API answered {status}: {error.body or 'no reason given'}"
    )
    asked, advice = headers.get("retry-after", ""), headers.get("x-should-retry")
    seconds = float(asked) if asked.replace(".", "", 1).isdecimal() else None
    is_passing = status in (408, 409, 429) or status >= 500  # as the library has it
    return Attempt(None, failure, advice == "true" or (is_passing and advice != "false"), seconds)
