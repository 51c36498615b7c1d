"""How many quests need a model under `--walk-agent stuck`, how large each first request is, and what that may cost.

Usage: python bench/agent_cost.py CURRICULUM [PYTEST-OPTION...]

Every slice is walked for real, against a scripted API whose model always gives up. So the quests, the stuck places
and the sizes are measured. The dollars are an estimate, from the assumptions below.
"""

import json
import os
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[1]))

from tests.support.messages_api import USAGE, MessagesApi, calls

BYTES_PER_TOKEN = 3
TOOL_USE_TOKENS = 500  # what the API adds to a request that offers tools
TURNS_PER_PLACE = 3
REPLY_TOKENS, RESULT_TOKENS = 500, 500
INPUT_USD, OUTPUT_USD = 2e-6, 10e-6  # claude-sonnet-5
CACHE_WRITE, CACHE_READ = 1.25, 0.1
IT_JOURNEY_USD = 0.71


def give_up(request):
    """The request's size goes back as its token count, so the usage records tie it to its quest."""
    reply = calls("give_up", reason="Only counting.")
    reply.usage = USAGE | {"input_tokens": len(json.dumps(request.body, ensure_ascii=False).encode())}
    return reply


def conversation_usd(request_bytes, turns):
    new, cached, usd = request_bytes / BYTES_PER_TOKEN + TOOL_USE_TOKENS, 0, 0
    for _ in range(turns):
        usd += (new * CACHE_WRITE + cached * CACHE_READ) * INPUT_USD + REPLY_TOKENS * OUTPUT_USD
        new, cached = REPLY_TOKENS + RESULT_TOKENS, cached + new
    return usd


def walk(curriculum, options):
    with MessagesApi(give_up) as api, tempfile.TemporaryDirectory() as folder:
        command = [Path(sys.executable).with_name("pytest"), "--slice=all", f"--curriculum={curriculum}", *options]
        command += ["--walk-agent=stuck", f"--walk-reports={folder}", f"--walk-json={folder}/walk.json"]
        subprocess.run(command, env=os.environ | api.env(), stdout=subprocess.DEVNULL)
        return json.loads(Path(folder, "walk.json").read_text())["quests"]


def main(curriculum, *options):
    quests = walk(curriculum, options)
    asked = {quest["page"]: quest["agent"] for quest in quests if "agent" in quest}
    sizes = {page: [record["tokens"]["input"] for record in agent["usage"]] for page, agent in asked.items()}
    for page, each in sizes.items():
        print(f"{each[0]:7,} bytes first, {len(each):2} stuck places  {page}")
    print(f"{len(asked)} of {len(quests)} quests need a model, at {sum(map(len, sizes.values()))} places")
    print(f"{sum(quest['verdict'] == 'error' for quest in quests)} could not be walked")
    if not asked:
        return
    first = [each[0] for each in sizes.values()]
    print(f"first request: median {statistics.median(first):,.0f} bytes, largest {max(first):,}")
    likely = sum(conversation_usd(size, TURNS_PER_PLACE) for each in sizes.values() for size in each)
    worst = sum(conversation_usd(max(each), asked[page]["budget"]) for page, each in sizes.items())
    for label, usd in {f"{TURNS_PER_PLACE} turns a place": likely, "every budget used up": worst}.items():
        share = usd / len(quests) / IT_JOURNEY_USD
        print(f"estimate, {label}: ${usd:.2f} in all, ${usd / len(quests):.4f} a quest, {share:.3f} of IT-Journey's")


if __name__ == "__main__":
    main(*sys.argv[1:])
