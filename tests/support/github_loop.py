"""A curriculum on the loopback GitHub, a scripted fixer, and what Actions does between two days of the loop."""

import json

from pytest_questwalk.curriculum import network
from pytest_questwalk.curriculum.catalog import Curriculum
from tests.support.curriculum import write_quest
from tests.support.fences import bash
from tests.support.messages_api import calls, says

CHECKS = ("content-quality", "quest-validation", "policy-check")
MERGING = {"CONTENT_AUTOMERGE_ENABLED": "true", "QUEST_REPORT_AUTOMERGE_ENABLED": "true"}
FIXING = {"QUEST_FIX_ENABLED": "true", "QUEST_WALK_AGENT": "off"}
NO_PICTURES = "[tool.questwalk.browser]\nscreenshots = false\n"
SOUND = "mkdir notes\necho hello > notes/today.txt\ncat notes/today.txt"
NEAR_MISS = "echo hello > greeting.txt\ncat greetings.txt"
BAD_OPTION = "seq 3 > numbers.txt\nsort --upside-down numbers.txt"


def publish(hub, paths, quests, files=None):
    """`paths` maps characters to levels, and `quests` maps `LEVEL/slug` to the text of one block, or of several."""
    project = hub.project
    project.write("_data/quests/paths.yml", json.dumps([{"key": key, "levels": path} for key, path in paths.items()]))
    project.write("_data/brand/glossary.yml", "preferred: {Github: GitHub}\n")
    project.write("pyproject.toml", NO_PICTURES)
    for name, blocks in quests.items():
        level, slug = name.split("/")
        write_quest(project, slug, level, body=bash(*([blocks] if isinstance(blocks, str) else blocks)))
    network.rebuild(Curriculum(project.root))
    hub.push(files)


def fixer(*commands):
    """A model that runs these commands when it is asked for a repair, and says OK to anything else."""

    def reply(request):
        if "finish" not in request.tools:
            return says("OK")
        return calls("run", command="; ".join(commands)) + calls("finish", summary="Repaired, says @owner")

    return reply


def run_checks_and_merge(hub, pull):
    """Each check is the real lane, and its exit code is the conclusion."""
    for name in CHECKS:
        done = hub.lane(name, f"pr={pull.number}")
        if name != "policy-check":  # it sets a status by itself
            hub.repo.check(pull.head, name, "failure" if done.returncode else "success")
    return hub.lane("content-auto-merge", f"pr={pull.number}", env=MERGING)


def ledger(hub, ref="main"):
    return json.loads(hub.repo.read(".quests/ledger.json", ref))
