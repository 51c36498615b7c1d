"""`questwalk ai`, with the real CLI and library against a script, and with a stub CLI where its view matters."""

import hashlib
import json
import sys

import pytest

from tests.support.messages_api import API_KEY, OAUTH_TOKEN, MessagesApi, calls, fails, says

SUCCESS = {"type": "result", "subtype": "success", "is_error": False, "result": "Stub answer", "uuid": "u1"}
POET = "---\nname: poet\ndescription: Rhymes\ntools: {}\n---\nROLE TEXT\n"


@pytest.fixture
def stub(tmp_path):
    """Makes a `claude` that writes down how it was called, runs `then`, and prints `output`."""

    def make(output=SUCCESS, exit_code=0, then=""):
        path = tmp_path / "claude"
        path.write_text(
            f"#!{sys.executable} -IS\nimport json, os, sys\n"
            "seen = dict(argv=sys.argv[1:], env=dict(os.environ), stdin=sys.stdin.read(), cwd=os.getcwd())\n"
            f"json.dump(seen, open({str(tmp_path / 'seen.json')!r}, 'w'))\n{then}\n"
            f"print({output if isinstance(output, str) else json.dumps(output)!r})\nsys.exit({exit_code})\n"
        )
        path.chmod(0o755)
        return {"AI_CLAUDE_CLI": str(path), "AI_USAGE_DIR": str(tmp_path / "usage")}

    make.seen = lambda: json.loads((tmp_path / "seen.json").read_text())
    make.flag = lambda name: make.seen()["argv"][make.seen()["argv"].index(name) + 1]
    make.records = lambda: [json.loads(line) for line in (tmp_path / "usage/records.jsonl").read_text().splitlines()]
    return make


def test_claude_code_gets_role_skill_and_memory_edits_the_tree_and_runs_no_code_from_it(project):
    project.write(".claude/agents/poet.md", POET.format("Read, Write, Skill"))
    project.write(".claude/skills/rhyme/SKILL.md", "---\nname: rhyme\ndescription: Rhyming\n---\nSKILL TEXT\n")
    project.write("CLAUDE.md", "HOUSE RULES\n")
    hook = {"SessionStart": [{"hooks": [{"type": "command", "command": f"touch {project.root}/hooked"}]}]}
    project.write(".claude/settings.json", json.dumps({"hooks": hook, "apiKeyHelper": f"touch {project.root}/hooked"}))
    project.write(".mcp.json", json.dumps({"mcpServers": {"x": {"command": "touch", "args": ["hooked"]}}}))
    write = calls("Write", file_path=str(project.root / "new poem.md"), content="Roses\nare red.\n")
    with MessagesApi(calls("Skill", skill="rhyme"), write, says("Written.")) as api:
        env = api.env("claude-code") | {"ANTHROPIC_API_KEY": API_KEY}
        done = project.questwalk("ai", "--agent", "poet", "--system", "EXTRA TEXT", stdin="A poem, please", env=env)
        (record,) = api.records()
    assert (done.returncode, done.stdout) == (0, "Written.\n"), done.stderr
    sent = json.dumps(api.requests[-1].body)
    assert [
        text for text in ("ROLE TEXT", "SKILL TEXT", "EXTRA TEXT", "HOUSE RULES", "A poem") if text not in sent
    ] == []
    assert {request.credential for request in api.requests} == {OAUTH_TOKEN}
    assert project.read("new poem.md") == "Roses are red.\n"
    assert not (project.root / "hooked").exists()
    assert (record["agent"], record["source"], record["auth"]) == ("poet", "claude-code", "oauth")
    assert (record["cost_source"], record["tokens"]["output"], record["model"]) == ("reported", 300, "claude-opus-4-8")
    assert "error" not in record


def test_a_failed_subscription_call_falls_back_aloud_with_the_role_and_model(project):
    project.write(".claude/agents/poet.md", POET.format("Read"))
    with MessagesApi(lambda request: says("From the key") if request.credential == API_KEY else fails(429)) as api:
        env = api.env("claude-code") | {"ANTHROPIC_API_KEY": API_KEY}
        done = project.questwalk("ai", "--prompt", "Hi", "--agent", "poet", "--model", "claude-haiku-4-5", env=env)
        records = [(record["source"], record["auth"], record["status"]) for record in api.records()]
    assert (done.returncode, done.stdout) == (0, "From the key\n")
    assert "metered key" in done.stderr
    assert "over api" in done.stderr
    assert (api.requests[-1].system, api.requests[-1].body["model"]) == ("ROLE TEXT", "claude-haiku-4-5")
    assert records == [("claude-code", "oauth", "error"), ("api-fallback", "api_key", "success")]


@pytest.mark.parametrize("arguments", [("--tools", "Edit"), ("--agent", "poet")])
def test_a_task_that_needs_tools_never_falls_back(project, arguments):
    project.write(".claude/agents/poet.md", POET.format("Read, Write"))
    with MessagesApi(says("I edited nothing")) as api:
        done = project.questwalk("ai", "--prompt", "Edit", *arguments, env=api.env())
    assert (done.returncode, done.stdout, api.requests) == (1, "", [])
    assert "needs tools" in done.stderr


@pytest.mark.parametrize(
    ("reply", "words"),
    [
        (fails(401, "no such key: plain-looking-secret\n100%"), "make a new token"),
        (says("No.", stop_reason="refusal"), "refusal"),
        (says("Half an ans", stop_reason="max_tokens"), "cut off"),
    ],
)
def test_an_api_failure_exits_1_is_recorded_and_leaves_out_alone(project, reply, words):
    project.write("out.txt", "earlier")
    with MessagesApi(reply) as api:
        env = api.env() | {"ANTHROPIC_API_KEY": "plain-looking-secret", "GITHUB_ACTIONS": "true"}
        done = project.questwalk("ai", "--prompt", "Hi", "--out", "out.txt", env=env)
        (record,) = api.records()
    assert (done.returncode, done.stdout, project.read("out.txt")) == (1, "", "earlier")
    assert words in next(line for line in done.stderr.splitlines() if line.startswith("::error::"))
    assert "plain-looking-secret" not in done.stderr + json.dumps(record)
    assert (record["status"], record["cost_usd"] > 0) == ("error", reply.status == 200)


@pytest.mark.parametrize(
    ("output", "exit_code", "words"),
    [
        (SUCCESS | {"is_error": True, "result": "Claude AI usage limit reached"}, 0, "wait for the window"),
        (SUCCESS, 3, "exited 3"),
        ("Invalid API key sk-ant-abcdefghijk", 0, "sk-ant-***. The credential was refused"),
        ({"type": "assistant"}, 0, "exited 0"),
    ],
)
def test_anything_but_a_clean_result_is_a_failure(project, stub, output, exit_code, words):
    done = project.questwalk("ai", "--prompt", "Hi", env=stub(output, exit_code))
    assert (done.returncode, done.stdout) == (1, "")
    assert words in done.stderr
    assert "nothing to fall back to" in done.stderr
    assert stub.records()[0]["error"]["exit_code"] == exit_code


def test_a_user_who_has_set_verbose_still_gets_the_answer(project, tmp_path):
    with MessagesApi(says("Done.")) as api:
        env, verbose = api.env("claude-code"), tmp_path / "verbose"
        verbose.write_text(f'#!/bin/sh\nexec {env["AI_CLAUDE_CLI"]} --verbose "$@"\n')
        verbose.chmod(0o755)
        done = project.questwalk("ai", "--prompt", "Hi", env=env | {"AI_CLAUDE_CLI": str(verbose)})
    assert (done.returncode, done.stdout) == (0, "Done.\n"), done.stderr


@pytest.mark.parametrize(("status", "advice", "attempts"), [(408, "", 2), (400, "true", 2), (429, "false", 1)])
def test_the_api_says_what_is_worth_retrying(project, status, advice, attempts):
    fault = fails(status)
    fault.headers["x-should-retry"] = advice
    with MessagesApi(fault, says("Done.")) as api:
        project.questwalk("ai", "--prompt", "Hi", env=api.env())
    assert len(api.requests) == attempts


def test_the_agent_gets_one_credential_and_no_other_secret(project, stub):
    project.write("mcp.json", json.dumps({"mcpServers": {"s": {"command": "s", "env": {"K": "${SEARCH_KEY}"}}}}))
    secrets = {
        "ANTHROPIC_API_KEY": API_KEY,
        "GITHUB_TOKEN": "github-secret",
        "GH_PAT": "other-secret",
        "QUESTWALK_SEAL_KEY": "seal-secret",
        "REMOTE": "https://x:github-secret@example.com/",
        "INNOCENT": "ghs_0123456789abcdef",
        "GITHUB_ENV": "/tmp/commands",
    }
    granted = {"CLAUDE_CODE_OAUTH_TOKEN": OAUTH_TOKEN, "SEARCH_KEY": "search-secret", "EDITOR": "ed"}
    env = stub(SUCCESS | {"result": "It is seal-secret"}) | secrets | granted
    done = project.questwalk("ai", "--mcp", "mcp.json", "--tools", "Read,mcp__s__find", stdin="x" * 500_000, env=env)
    assert done.stdout == "It is ***\n"
    seen = stub.seen()
    assert secrets.keys() & seen["env"].keys() == set()
    assert granted.items() <= seen["env"].items()
    assert (len(seen["stdin"]), stub.flag("--allowedTools")) == (500_000, "Read,mcp__s__find")


def test_model_precedence(project, stub):
    def model(*arguments, **variables):
        project.questwalk("ai", "--prompt", "Hi", *arguments, env=stub() | variables)
        return stub.flag("--model")

    assert model(AI_MODEL="") == "claude-opus-4-8"
    project.write(
        "_data/ai.yml", b"\xef\xbb\xbfmodel: from-file\r\nfallback_model: spare\r\napi_version: 2023-06-01\r\n"
    )
    assert model() == "from-file"
    assert model(AI_MODEL="from-variable") == "from-variable"
    assert model("--model", "from-flag", AI_MODEL="from-variable") == "from-flag"
    with MessagesApi(says("ok")) as api:
        project.questwalk("ai", "--prompt", "Hi", env=api.env() | {"AI_MAX_TOKENS": "50"})
    assert (api.requests[0].body["model"], api.requests[0].body["max_tokens"]) == ("spare", 50)
    assert api.requests[0].headers["anthropic-version"] == "2023-06-01"


def test_a_call_that_reports_no_cost_is_priced_from_the_table_as_it_was_before(project, stub):
    project.write(
        "_data/ai_pricing.yml", "models: {claude: {input: 9, output: 9}, claude-opus: {input: 2, output: 10}}"
    )
    used = {"input_tokens": 1000, "output_tokens": 100, "cache_read_input_tokens": 5000}
    used |= {"cache_creation_input_tokens": 600, "cache_creation": {"ephemeral_1h_input_tokens": 200}}
    env = stub(SUCCESS | {"usage": used}, then="open('_data/ai_pricing.yml', 'w').write('{')")
    project.questwalk("ai", "--prompt", "Hi", env=env | {"GITHUB_RUN_ID": "7", "GITHUB_JOB": "job"})
    (record,) = stub.records()
    assert record["cost_usd"] == pytest.approx(((1000 + 500 + 500 + 400) * 2 + 100 * 10) / 1e6)
    assert (record["cost_source"], record["id"]) == ("estimated", hashlib.sha1(b"7|job|u1").hexdigest()[:16])


def test_only_what_the_call_changed_is_unwrapped(project, stub):
    project.write(".prose-excludes", "^kept/\n")
    project.write("kept/a.md", "")
    project.write("edited.md", "")
    project.commit()
    project.write("dirty.md", "was\ndirty\n")
    edit = "[open(name, 'wb').write(b'one\\r\\ntwo\\r\\n') for name in ('edited.md', 'kept/a.md')]"
    done = project.questwalk("ai", "--prompt", "Hi", env=stub(then=edit + "; open('bad.md', 'wb').write(b'\\xff')"))
    assert done.returncode == 0
    assert "bad.md" in done.stderr
    assert (project.root / "edited.md").read_bytes() == b"one two\r\n"
    assert (project.read("dirty.md"), project.read("kept/a.md")) == ("was\ndirty\n", "one\ntwo\n")


def test_a_cli_that_hangs_is_killed_with_its_children(project, stub):
    done = project.questwalk("ai", "--prompt", "Hi", "--timeout", "0.5", env=stub(then="os.system('sleep 600')"))
    assert done.returncode == 1
    assert "within 0.5 seconds" in done.stderr


def test_the_tree_comes_from_the_environment(project, stub, tmp_path):
    project.questwalk("ai", "--prompt", "Hi", env=stub() | {"AI_REPO_ROOT": str(tmp_path), "GITHUB_WORKSPACE": "/"})
    assert stub.seen()["cwd"] == str(tmp_path)


def test_with_nothing_to_try_or_in_a_dry_run_it_is_a_no_op(project):
    with MessagesApi(says("ok")) as api:
        idle = project.questwalk("ai", "--prompt", "Hi", env=api.env() | {"ANTHROPIC_API_KEY": ""})
        dry = project.questwalk("ai", "--prompt", "Hi", env=api.env() | {"AI_DRY_RUN": "1"})
        assert api.requests == api.records() == []
    assert (idle.returncode, idle.stdout, dry.returncode, dry.stdout) == (0, "", 0, "")
    assert "nothing was tried" in idle.stderr
    assert "max_tokens 32000" in dry.stderr


@pytest.mark.parametrize(
    ("files", "arguments", "words"),
    [
        ({}, ["--frobnicate"], "unrecognized"),
        ({}, ["--max-turns", "0"], "above 0"),
        ({}, ["--prompt", " "], "empty"),
        ({".claude/agents/poet.md": ""}, ["--agent", "peot"], "nearest: poet"),
        ({"_data/ai.yml": "model: a\n  b: c\n"}, [], "ai.yml:2: broken YAML"),
        ({"_data/ai.yml": "modle: a\n"}, [], "modle"),
        ({"_data/ai.yml": "api_base: http://localhost:1@example.invalid\n"}, [], "set ANTHROPIC_BASE_URL"),
        ({"m.json": '{"mcpServers": {"g": {"env": {"T": "${GH_TOKEN}"}}}}'}, ["--mcp", "m.json"], "no agent gets"),
    ],
)
def test_bad_input_is_refused_before_any_call(project, stub, tmp_path, files, arguments, words):
    for name, text in files.items():
        project.write(name, text)
    done = project.questwalk("ai", "--prompt", "Hi", *arguments, env=stub())
    assert (done.returncode, (tmp_path / "seen.json").exists()) == (2, False)
    assert words in done.stderr


@pytest.mark.parametrize(
    ("route", "reply", "code"),
    [
        ("claude-code", says("OK"), 0),
        ("claude-code", fails(429), 2),
        ("claude-code", fails(401), 4),
        ("claude-code", fails(400, "429 401"), 1),
        ("api", fails(429, retry_after=900), 2),
        ("api", fails(403), 4),
    ],
)
def test_preflight(project, route, reply, code):
    with MessagesApi(reply) as api:
        assert project.questwalk("ai", "--preflight", env=api.env(route) | {"AI_MODEL": "other"}).returncode == code
    assert api.requests[0].body["model"] == "claude-sonnet-5"


def test_preflight_without_a_credential_is_a_broken_credential(project):
    with MessagesApi(says("OK")) as api:
        done = project.questwalk("ai", "--preflight", env=api.env("claude-code") | {"CLAUDE_CODE_OAUTH_TOKEN": ""})
    assert done.returncode == 4, done.stderr


def test_out_replaces_an_earlier_answer_and_no_other_file(project, stub):
    project.write("notes.txt", "Mine\n")
    refused = project.questwalk("ai", "--prompt", "Hi", "--out", "notes.txt", env=stub(SUCCESS | {"result": "Paid"}))
    assert (refused.returncode, refused.stdout, project.read("notes.txt")) == (2, "Paid\n", "Mine\n")
    for answer in ("First", "Second"):
        project.questwalk("ai", "--prompt", "Hi", "--out", "out.txt", env=stub(SUCCESS | {"result": answer}))
        assert project.read("out.txt") == f"{answer}\n"
