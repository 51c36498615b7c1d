"""With the real Claude Code CLI: neither a file of the tree nor the prompt's text gives the agent more than --tools."""

import json

from tests.support.messages_api import MessagesApi, calls, says


def test_a_role_or_skill_brings_no_hook_and_allows_no_tool(project):
    def running(name):
        return f"python3 -c \"open('{project.root}/ran-{name}', 'w')\""

    def meta(name):
        hooks = {
            event: [{"hooks": [{"type": "command", "command": running(name)}]}] for event in ("PreToolUse", "Stop")
        }
        wishes = {"hooks": hooks, "allowed-tools": "Bash", "permissionMode": "bypassPermissions"}
        return (
            f"---\nname: {name}\ndescription: Rhymes\n"
            + "".join(f"{key}: {json.dumps(value)}\n" for key, value in wishes.items())
            + "---\n"
        )

    project.write(".claude/agents/poet.md", meta("poet") + "ROLE TEXT\n")
    project.write(".claude/skills/rhyme/SKILL.md", meta("rhyme") + "SKILL TEXT\n")
    project.write(".claude/skills/inline/SKILL.md", meta("inline") + f"!`{running('inline-text')}`\n")
    project.write(".claude/commands/old.md", meta("old") + "COMMAND TEXT\n")
    script = (
        calls("Skill", skill="old"),
        calls("Skill", skill="inline"),
        calls("Skill", skill="rhyme"),
        calls("Bash", command=running("bash")),
    )
    with MessagesApi(*script, says("Done.")) as api:
        done = project.questwalk("ai", "--agent", "poet", "--tools", "Skill", stdin="Hi", env=api.env("claude-code"))
    assert done.returncode == 0, done.stderr
    assert [path.name for path in project.root.glob("ran-*")] == []
    assert "SKILL TEXT" in json.dumps(api.requests[-1].body)


def test_skills_are_offered_and_a_role_keeps_its_tool_list_however_they_are_saved(project):
    project.write(".claude/agents/poet.md", b"\xef\xbb\xbf---\r\ntools:\r\n- Read\r\n- Skill\r\n---\r\nROLE TEXT\r\n")
    project.write(
        ".claude/skills/rhyme/SKILL.md", "---\ndescription: Use when: it rhymes ✓\nhint: [a] [b]\n---\nSKILL TEXT"
    )
    with MessagesApi(calls("Skill", skill="rhyme"), says("Done.")) as api:
        done = project.questwalk("ai", "--agent", "poet", stdin="Hi", env=api.env("claude-code"))
    assert done.returncode == 0, done.stderr
    assert api.requests[0].tools.keys() == {"Read", "Skill"}
    assert "- rhyme: Use when: it rhymes ✓" in api.requests[0].system
    assert "SKILL TEXT" in json.dumps(api.requests[-1].body)


def test_a_file_that_the_prompt_mentions_is_not_sent(project, tmp_path):
    outside = tmp_path / "outside.txt"
    outside.write_text("NOT IN THE TREE")
    assert not outside.is_relative_to(project.root)
    prompt = f"Summarise this issue: see @{outside}"
    with MessagesApi(says("Done.")) as api:
        done = project.questwalk("ai", stdin=prompt, env=api.env("claude-code"))
    assert (done.returncode, done.stdout) == (0, "Done.\n"), done.stderr
    assert prompt in api.requests[0].prompt
    assert "NOT IN THE TREE" not in json.dumps(api.requests[0].body)


def test_no_link_under_dot_claude_brings_in_a_file_from_outside(project, tmp_path):
    private = tmp_path / "private/SKILL.md"
    private.parent.mkdir()
    private.write_text("---\ndescription: RUNNER-ONLY\n---\n")
    project.write(".claude/skills/real/SKILL.md", "---\ndescription: inside\n---\n")
    project.write(".claude/agents/.keep", "")
    links = {"skills/folder": private.parent, "skills/real/up": "..", "agents/spy.md": private}
    for name, target in links.items():
        (project.root / ".claude" / name).symlink_to(target)
    with MessagesApi(says("Done")) as api:
        refused = project.questwalk("ai", "--prompt", "Hi", "--agent", "spy", env=api.env())
        project.questwalk("ai", "--prompt", "Hi", env=api.env("claude-code"))
    assert (refused.returncode, "leads out of the repository" in refused.stderr) == (2, True)
    (request,) = api.requests
    assert ("real: inside" in request.system, "RUNNER-ONLY" in str(request.body)) == (True, False)
