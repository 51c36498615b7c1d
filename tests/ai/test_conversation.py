"""The tool loop, through the real anthropic library and the real Claude Code CLI."""

import json
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from dataclasses import replace

import pytest
from msgspec import Struct

from pytest_questwalk.ai.config import load_config
from pytest_questwalk.ai.conversation import converse
from pytest_questwalk.ai.cost_cap import CostCap
from pytest_questwalk.ai.tools import Done, Tool
from pytest_questwalk.errors import QuestwalkError
from tests.support.messages_api import API_KEY, MessagesApi, Reply, calls, fails, in_turn, says


class Note(Struct):
    text: str


class Talk:
    """Converses with a script, offering a tool that takes notes and one that ends the work."""

    def __init__(self, route, root, patch, stack):
        self.route, self.root, self.patch, self.stack, self.notes = route, root, patch, stack, []

    def script(self, *replies):
        self.api = self.stack.enter_context(MessagesApi(*replies))
        for name, value in self.api.env(self.route).items():
            self.patch.setenv(name, value)
        return self

    def note(self, arguments):
        if arguments.text == "forbidden":
            raise QuestwalkError("that may not be noted")
        self.notes.append(arguments.text)
        return f"noted {arguments.text}"

    def __call__(self, prompt="Take notes.", turns=5, **options):
        tools = [Tool("note", "Take a note.", Note, self.note), Tool("stop", "End.", Note, lambda _: Done())]
        config = load_config(self.root)
        return converse(config, role="scribe", system="SYSTEM", prompt=prompt, tools=tools, turns=turns, **options)


@pytest.fixture(params=["api", "claude-code"])
def talk(request, tmp_path, monkeypatch):
    with ExitStack() as stack:
        yield Talk(request.param, tmp_path, monkeypatch, stack)


over_the_api = pytest.mark.parametrize("talk", ["api"], indirect=True)


def test_tools_run_in_order_and_their_results_go_back(talk):
    done = talk.script(calls("note", text="a") + calls("note", text="é"), says("All noted."))()
    assert (done.ended, done.text, done.turns, talk.notes) == ("finished", "All noted.", 2, ["a", "é"])
    first, last = talk.api.requests
    assert set(first.tools) == {"note", "stop"}
    assert "SYSTEM" in first.system
    assert "budget is 5 turns" in first.prompt
    assert "cache_control" in json.dumps(first.body)
    assert [result.split("\n")[0] for result in last.results] == ["noted a", "noted é"]
    assert sum(record["tokens"]["output"] for record in talk.api.records()) == 200
    assert {record["auth"] for record in talk.api.records()} == {"api_key" if talk.route == "api" else "oauth"}


def test_a_tool_can_end_the_work_on_the_last_turn_without_another_reply(talk):
    done = talk.script(calls("stop", text="") + calls("note", text="late"))(turns=1)
    assert (done.ended, len(talk.api.requests), talk.notes) == ("finished", 1, [])
    assert [(record.status, record.tokens.output) for record in done.records] == [("success", 100)]


def test_ending_early_costs_no_further_reply(talk):
    assert talk.script(calls("stop", text=""))().ended == "finished"
    assert len(talk.api.requests) == 1


def test_a_model_that_never_stops_gets_exactly_its_turns(talk):
    done = talk.script(calls("note", text="again"))(turns=3)
    assert (done.ended, done.turns, len(talk.api.requests)) == ("budget_exhausted", 3, 3)


def test_malformed_calls_are_answered_and_not_run(talk, tmp_path):
    host = calls("Bash", command=f"touch {tmp_path}/escaped")
    done = talk.script(calls("note", text=7) + calls("note") + host + calls("note", text="forbidden"), says("Sorry."))()
    assert (done.ended, talk.notes) == ("finished", [])
    assert [block["is_error"] for block in talk.api.requests[1].blocks("tool_result")] == [True] * 4
    assert not (tmp_path / "escaped").exists()


def test_a_file_mention_in_the_prompt_reads_nothing_of_the_host(talk, tmp_path):
    (tmp_path / "private.txt").write_text("HOST-ONLY")
    talk.script(calls("note", text=f"@{tmp_path}/private.txt"), says("ok"))(prompt=f"/cost @{tmp_path}/private.txt")
    assert len(talk.api.requests) == 2
    assert "HOST-ONLY" not in json.dumps(talk.api.requests[-1].body)


@pytest.mark.parametrize(
    ("reply", "kind", "ended"),
    [
        (fails(401, f"bad key {API_KEY}"), "credential", "error"),
        (fails(429), "rate_limit", "rate_limited"),
        (fails(529), "overloaded", "error"),
        (fails(400, "line 429 is odd"), "other", "error"),
        (says("No.", stop_reason="refusal"), "refusal", "error"),
    ],
)
def test_a_failure_half_way_keeps_the_work_and_its_cost(talk, reply, kind, ended):
    done = talk.script(calls("note", text="kept"), reply)()
    assert (done.failure.kind, done.ended, talk.notes) == (kind, ended, ["kept"])
    assert sum(record.cost_usd for record in done.records) > 0
    assert talk.api.records()[-1]["status"] == "error"
    assert API_KEY not in json.dumps(talk.api.records()) + str(done.failure)


def test_a_reply_cut_off_at_the_length_limit_is_asked_for_again(talk):
    done = talk.script(says("I will", stop_reason="max_tokens"), calls("note", text="whole"), says("ok"))()
    assert (done.ended, talk.notes) == ("finished", ["whole"])


@over_the_api
def test_a_tool_call_that_was_cut_off_is_not_run(talk):
    talk.script(replace(calls("note", text="hal"), stop_reason="max_tokens"), says("ok"))()
    assert talk.notes == []
    assert "cut off" in talk.api.requests[1].results[0]


@over_the_api
def test_blank_text_is_not_sent_back(talk):
    done = talk.script(says(" ") + calls("note", text="a"), Reply(stop_reason="max_tokens"), says("ok"))()
    assert done.ended == "finished"


@over_the_api
def test_retries_obey_retry_after_and_each_attempt_has_a_record(talk, monkeypatch):
    waits = []
    monkeypatch.setattr(time, "sleep", waits.append)
    talk.script(fails(429, retry_after=17), fails(529, retry_after=None), says("half", dropped=True), says("ok"))
    assert talk().text == "ok"
    assert [wait for wait in waits if wait >= 1] == [17, 4, 8]
    assert [record["status"] for record in talk.api.records()] == ["error", "error", "error", "success"]


@over_the_api
def test_replies_are_streamed_with_room_to_think_and_the_thinking_goes_back_whole(talk):
    thought = {"type": "thinking", "thinking": "First a note.", "signature": "signed"}
    assert talk.script(Reply([thought]) + says("Well") + calls("note", text="a"), says("ok"))().text == "ok"
    last = talk.api.requests[-1]
    assert (last.body["stream"], last.body["max_tokens"], last.blocks("thinking")) == (True, 32_000, [thought])


@over_the_api
def test_a_stream_that_ends_in_an_error_is_paid_for_and_tried_again(talk):
    overloaded = says("half", stream_error="overloaded_error", headers={"retry-after": "0"})
    first, second = talk.script(overloaded, says("ok"))().records
    assert (first.status, first.tokens.input, second.status) == ("error", 1000, "success")


@over_the_api
@pytest.mark.parametrize(
    ("model", "usd"),
    [("claude-sonnet-5", 0.003), ("claude-opus-5-5", 0.006), ("claude-opus-4-1-20250805", 0.0225), ("new", 0.015)],
)
def test_each_model_has_its_own_price_with_no_price_file(talk, model, usd):
    assert talk.script(says("ok"))(model=model).records[0].cost_usd == pytest.approx(usd)


@over_the_api
@pytest.mark.parametrize("reply", [fails(401), fails(403), fails(429, retry_after=3600)])
def test_a_lasting_failure_is_not_retried_and_halts_the_run(talk, reply):
    cap = CostCap()
    first, second = talk.script(reply)(cap=cap), talk(cap=cap)
    assert len(talk.api.requests) == 1
    assert second.failure == first.failure


def test_concurrent_conversations_pass_the_cap_by_one_reply_at_most(talk):
    cap = CostCap(0.025)  # a reply costs $0.0075
    talk.script(in_turn(calls("note", text="more")))
    with ThreadPoolExecutor(4) as pool:
        endings = set(pool.map(lambda _: talk(turns=30, cap=cap).ended, range(4)))
    assert endings == {"cost_cap"}
    assert len(talk.api.requests) == 4
    assert sum(record["cost_usd"] for record in talk.api.records()) == pytest.approx(0.03)


def test_the_time_limit_ends_a_call_that_hangs(talk):
    released = threading.Event()
    done = talk.script(lambda _: released.wait(60) and says("late"))(seconds=1)
    released.set()
    assert done.failure.kind == "timeout"
    assert talk.api.records()[-1]["error"]["subtype"] == "timeout"


def test_without_a_cli_or_a_key_nothing_is_tried(tmp_path):
    config = load_config(tmp_path)
    assert config.cli is None, "no test may find a CLI on the machine"
    done = converse(config, role="r", system="s", prompt="p", tools=(), turns=1)
    assert (done.failure.kind, done.records) == ("credential", [])
