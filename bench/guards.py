"""CPU time of the guards, as ratios: the lint against an empty pytest run, a diff's verdict against git's listing.

Usage: python bench/guards.py [REPOSITORY]   (one with a glossary; without it, pages are generated)
"""

import sys
import tempfile
from pathlib import Path

import cpu_time

from pytest_questwalk.control.policy import check_policy
from pytest_questwalk.control.tasks import parse_tasks
from pytest_questwalk.git import git
from pytest_questwalk.guard.changes import changes_between
from pytest_questwalk.guard.classes import GuardSettings
from pytest_questwalk.guard.scope import check_scope

# IT-Journey's lint took 2.2 s of CPU time on its own pages, where an empty pytest run took 0.20 s.
IT_JOURNEY = 2.2 / 0.20
TASKS = "version: 1\ntasks: [{id: T-1, title: Pages, status: ready, allowed_paths: [pages/]}]\n"
SECTION = "## Part\n\nUse `git` on [GitHub](https://example.com/github), a <b>fine</b> host.\n\n```sh\nls\n```\n\n"


def generated_site(folder):
    (folder / "_data/brand").mkdir(parents=True)
    (folder / "_data/brand/glossary.yml").write_text("preferred: {github: GitHub}\ndiscouraged: [powerful]\n")
    for number in range(250):
        (folder / f"{number}.md").write_text(SECTION * 250)
    return folder


def large_diff(folder, files):
    def commit(branch, parent, contents):
        changes = (f"M 100644 inline {name}\ndata {len(text)}\n{text}\n" for name, text in contents.items())
        return f"commit refs/heads/{branch}\ncommitter B <b@example.com> 0 +0000\ndata 0\n{parent}{''.join(changes)}"

    names = [f"pages/part-{number % 100}/page-{number}.md" for number in range(files)]
    stream = commit("main", "", {"TASKS.yaml": TASKS} | {name: name for name in names})
    stream += commit("work", "from refs/heads/main\n", {name: name.upper() for name in names})
    folder.mkdir()
    git(folder, "init", "-q", "-b", "work")
    git(folder, "fast-import", "--quiet", stdin=stream.encode())
    return folder


def main(scratch):
    empty = cpu_time.of_empty_pytest(scratch)
    site = Path(sys.argv[1]) if sys.argv[1:] else generated_site(scratch / "site")
    ratios = {guard: cpu_time.of_questwalk(site, guard) / empty for guard in ("lint", "unwrap")}
    for guard, ratio in ratios.items():
        print(f"{guard}: {ratio:.2f} x an empty pytest run ({empty:.3f} s)")
    if sys.argv[1:]:
        print(f"on IT-Journey's pages, that is {ratios['lint'] / IT_JOURNEY:.2f} of its lint's CPU time (target: 0.25)")
    for files in (10_000, 100_000):
        compare_diff(large_diff(scratch / str(files), files), files)


def compare_diff(repo, files):
    listing = cpu_time.of_command(repo, "git", "diff", "--name-status", "main...HEAD")
    changes = changes_between(repo, "main")
    times = {
        "reading the diff": cpu_time.of_call(lambda: changes_between(repo, "main")),
        "judging the scope": cpu_time.of_call(lambda: check_scope(changes, GuardSettings(), content_only=True)),
        "judging the policy": cpu_time.of_call(lambda: check_policy(parse_tasks(TASKS), "T-1", changes)),
        "questwalk scope": cpu_time.of_questwalk(repo, "scope --content-only --base=main"),
        "questwalk policy": cpu_time.of_questwalk(repo, "policy --title=T-1 --base=main"),
    }
    for name, seconds in times.items():
        print(f"{files} files, {name}: {seconds / listing:.2f} x git diff --name-status ({listing:.3f} s)")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(scratch))
