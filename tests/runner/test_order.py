"""Which pages are walked, when, and in whose sandbox."""

import json
import os
import signal
import subprocess
from datetime import datetime

from tests.support.project import BIN


def verdicts(done):
    return {page: quest["verdict"] for page, quest in done.quests.items()}


def two_chains(project):
    project.write("questwalk.toml", '[chains]\none = ["one"]\ntwo = ["two/z.md", "two/a.md"]')
    project.write("one/SUMMARY.md", "- [Start](start.md)\n- [End](end.md)\n")
    project.page("one/start.md", "chain=one")
    project.page("one/end.md", "$ echo $chain\none")
    project.page("two/z.md", "chain=two$chain")
    project.page("two/a.md", "$ echo $chain\ntwo")
    project.page("alone.md", '$ echo "[$chain]"\n[]')


def test_named_chains_keep_their_own_order_and_sandboxes(project):
    two_chains(project)
    assert [*verdicts(project.walk(".", "--ignore=one/SUMMARY.md")).values()] == ["pass"] * 5
    assert verdicts(project.walk("two/a.md")) == {"two/a.md": "pass"}


def test_a_change_reaches_the_rest_of_its_chain_and_the_pages_that_include_it(project):
    two_chains(project)
    project.write("mkdocs.yml", "site_name: x\n")
    project.write("demo.py", "print(1)\n")
    project.write("includes.md", '```python\n--8<-- "demo.py"\n```\n')
    project.commit()
    project.page("two/z.md", "chain=two")
    project.write("demo.py", "print(2)\n")
    assert {*project.walk("--walk-changed=HEAD").quests} == {"includes.md", "two/z.md", "two/a.md"}


def test_a_chain_that_names_no_page_is_refused(project):
    project.write("questwalk.toml", '[chains]\none = ["lesons/*.md"]')
    assert "the chain `one` names lesons/*.md, which matches no page" in project.pytest("--walk").stderr


def test_the_longest_page_of_the_last_run_starts_first(project):
    for name in "abc":
        project.page(f"{name}.md", "true")
    project.page("z.md", "sleep 1")
    project.walk("z.md")
    for name in "abcz":
        project.page(f"{name}.md", "sleep 0.3")
    quests = project.walk(".", "--walk-jobs=2").quests
    assert [*quests] == ["a.md", "b.md", "c.md", "z.md"]
    assert quests["z.md"]["started"] < quests["c.md"]["started"]


def test_a_page_that_sleeps_makes_room_for_another_unless_the_number_of_jobs_is_given(project):
    for name in "abc":
        project.page(f"{name}.md", "sleep 3")

    def overlap(*options):
        project.run("taskset", "-c", min(os.sched_getaffinity(0)), BIN / "questwalk", "walk", ".", *options)
        first, _, last = sorted(json.loads(project.read("out.json"))["quests"], key=lambda quest: quest["started"])
        return (datetime.fromisoformat(last["started"]) - datetime.fromisoformat(first["started"])).seconds < 3

    assert overlap("--sandbox=bwrap", "--walk-json=out.json")
    assert not overlap("--sandbox=bwrap", "--walk-json=out.json", "--walk-jobs=2")


def test_watching_walks_the_page_that_is_saved(project):
    project.page("a.md", "true")
    project.page("b.md", "true")
    command = [BIN / "questwalk", "walk", "--watch", "--sandbox=bwrap", "--walk-json=out.json"]
    interruptible = {"preexec_fn": lambda: signal.signal(signal.SIGINT, signal.default_int_handler)}
    with subprocess.Popen(command, cwd=project.root, stdout=subprocess.PIPE, text=True, **interruptible) as watcher:

        def next_walk():
            return "".join(iter(lambda: (line := watcher.stdout.readline()) * ("Watching" not in line), ""))

        try:
            assert "2 passed in" in next_walk()
            project.page("b.md", "ls --no-such-option")
            assert "= 1 failed in" in next_walk()
        finally:
            watcher.send_signal(signal.SIGINT)
    assert watcher.returncode == 0
