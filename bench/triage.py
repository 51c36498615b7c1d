"""How triage grows with the number of open issues: `python -m bench.triage`, from the checkout.

Each size is listed from the loopback GitHub, page by page, and planned with no cap. Times are CPU time, without the
fake server's: once for the whole command, and once for its work alone, without the start-up.
"""

import contextlib
import io
import os
import resource
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

from pytest_questwalk.cli.main import main as questwalk
from pytest_questwalk.fleet.declaration import TEMPLATES
from tests.support.github_server import ACTIONS_TOKEN, GitHubServer

SIZES = (500, 5000)
ROUNDS = 7
KINDS = [("stats[bot]", "noise"), ("reader", "epic"), ("reader", "content"), ("reader", "question")]


def whole_command(argv: list[str]) -> float:
    before = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
    subprocess.run([Path(sys.executable).with_name("questwalk"), *argv], check=True, stdout=subprocess.DEVNULL)
    return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - before


def work_alone(argv: list[str]) -> float:
    before = time.thread_time()
    with contextlib.redirect_stdout(io.StringIO()):
        assert questwalk(argv) == 0
    return time.thread_time() - before


def compare(measure: Callable[[list[str]], float], server: GitHubServer, root: Path) -> None:
    best = dict.fromkeys(SIZES, float("inf"))
    server.requests.clear()
    for size in SIZES * ROUNDS:
        os.environ["GITHUB_REPOSITORY"] = f"owner/with-{size}"
        best[size] = min(best[size], measure(["content", "triage", f"--curriculum={root}"]))
    pages = {size: server.requests.count(f"GET /repos/owner/with-{size}/issues") // ROUNDS for size in SIZES}
    figures = ", ".join(f"{size} issues ({pages[size]} pages) {best[size] * 1000:.0f} ms" for size in SIZES)
    print(f"{measure.__name__.replace('_', ' ')}: {best[SIZES[1]] / best[SIZES[0]]:.1f} times as long; {figures}")


def main() -> None:
    with tempfile.TemporaryDirectory() as folder, GitHubServer(Path(folder, "github")) as server:
        server.checked = False
        os.environ.update(GITHUB_API_URL=server.url, GITHUB_TOKEN=ACTIONS_TOKEN)
        settings = (TEMPLATES / "files/dot-issues/config.yml").read_text(encoding="utf-8")
        Path(folder, ".issues").mkdir()
        Path(folder, ".issues/config.yml").write_text(settings.replace("issues_per_run: 40", "issues_per_run: 0"))
        for size in SIZES:
            repo = server.add_repo(f"owner/with-{size}")
            for number in range(size):
                author, label = KINDS[number % len(KINDS)]
                repo.add_issue(f"Docs: fault {number}", "It breaks. " * 100, author=author, labels=[label])
        for measure in (whole_command, work_alone):
            compare(measure, server, Path(folder))


if __name__ == "__main__":
    main()
