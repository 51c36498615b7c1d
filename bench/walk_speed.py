"""Times the walk beside plain bash and other testers of docs, in turn, in one run.

    python bench/walk_speed.py [JOB…] [--rounds N] [--docker] [--only WORD,WORD]

The peers go into an environment of their own under .tools/, and we into another, so that neither pays for the
other's plugins. Each figure is the median of the rounds; each ratio is to the first contender of its job.
"""

import argparse
import os
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

ROOT = Path(__file__).parents[1]
sys.path.insert(0, str(ROOT))

from tests.support import greeter  # noqa: E402
from tests.support.indexes import Handler, Indexes  # noqa: E402
from tests.support.project import Project  # noqa: E402

PEERS = ("pytest", "pytest-xdist", "mktestdocs", "pytest-codeblocks", "byexample", "sybil")
PACKAGES = ("bench-one", "bench-two", "bench-three")
BLOCK = "mkdir -p d && echo hi > d/f && cat d/f"
PAGES, BLOCKS, VENV_PAGES = 100, 20, 20
SETTLE_SECONDS = 1  # the kernel and Docker go on clearing up after the contender before
WALK = "$OURS/questwalk walk -q --sandbox=bwrap"
MKTESTDOCS = """import pathlib, pytest
from mktestdocs import check_md_file

@pytest.mark.parametrize("path", sorted(pathlib.Path("docs").glob("*.md")), ids=str)
def test_page(path):
    check_md_file(path, lang="bash", memory=True)
"""
SYBIL = """from sybil import Sybil
from sybil.parsers.markdown import PythonCodeBlockParser

pytest_collect_file = Sybil([PythonCodeBlockParser()], pattern="*.md").pytest()
"""


class ForPip(Handler):
    """The peer's pip reads the index itself, and skips a listing that has no type."""

    def end_headers(self) -> None:
        self.send_header("Content-Type", "text/html" if self.path.endswith("/") else "application/zip")
        super().end_headers()


def fenced(code: str, language: str = "bash") -> str:
    return f"Do this:\n\n```{language}\n{code}\n```\n\n"


def write(folder: Path, files: dict[str, str]) -> None:
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text)


def shell(folder: Path) -> dict[str, str]:
    """100 pages of 20 shell blocks"""
    write(folder, {"all.sh": f"{BLOCK}\n" * PAGES * BLOCKS, "test_pages.py": MKTESTDOCS})
    for number in range(PAGES):
        own_file = BLOCK.replace("d/f", f"d/f{number}")  # byexample's jobs share one folder, and compare output
        session = fenced(f"$ {own_file}\nhi", "shell")
        write(folder, {f"docs/p{number}.md": fenced(BLOCK) * BLOCKS, f"sessions/p{number}.md": session * BLOCKS})
    return {
        "questwalk": f"{WALK} docs",
        "questwalk, through pytest": "$OURS/pytest -q --walk docs --sandbox=bwrap",
        "questwalk, one at a time": f"{WALK} docs --walk-jobs=1",
        "questwalk -n 2": f"{WALK} docs -n 2",
        "questwalk, Docker": f"{WALK} docs --sandbox=docker",
        "one bash script": "bash all.sh",
        "mktestdocs": "$PEERS/pytest -q test_pages.py",
        "mktestdocs -n 2": "$PEERS/pytest -q test_pages.py -n 2",
        "pytest-codeblocks": "$PEERS/pytest -q --codeblocks docs",
        "byexample -j 2": "$PEERS/byexample -l shell -j 2 sessions/*.md",
    }


def one(folder: Path) -> dict[str, str]:
    """One page of 10 shell blocks"""
    write(folder, {"one.md": fenced(BLOCK) * 10, "empty/test_nothing.py": "def test_nothing():\n    pass\n"})
    return {
        "an empty pytest run": "$OURS/pytest -q empty",
        "questwalk": f"{WALK} one.md",
        "questwalk, through pytest": "$OURS/pytest -q --walk one.md --sandbox=bwrap",
    }


def reuse(folder: Path) -> dict[str, str]:
    """100 pages of 20 shell blocks, and again after one has changed"""
    write(folder, {f"docs/p{number}.md": fenced(BLOCK) * BLOCKS for number in range(PAGES)})
    return {
        "questwalk": f"{WALK} docs",
        "questwalk --walk-reuse": f"echo 'More words.' >> docs/p7.md && {WALK} docs --walk-reuse",
    }


def installed(folder: Path) -> dict[str, str]:
    """The same in a Python project that is installed in the sandbox"""
    greeter.write_python(Project(folder))
    return {name: f"{command} --walk-install ." for name, command in reuse(folder).items()}


def sessions(folder: Path) -> dict[str, str]:
    """100 pages of 20 `>>>` sessions"""
    blocks = [f">>> numbers = list(range({n}, {n} + 3))\n>>> sum(numbers)\n{3 * n + 3}\n" for n in range(BLOCKS)]
    page = "".join(fenced(block, "python") for block in blocks)
    write(folder, {f"docs/p{number}.md": page for number in range(PAGES)} | {"conftest.py": SYBIL})
    return {
        "questwalk": f"{WALK} docs",
        "Sybil": "$PEERS/pytest -q docs -p no:doctest",
        "pytest's doctest": "$PEERS/pytest -q docs --noconftest --doctest-glob='*.md'",
    }


def venvs(folder: Path) -> dict[str, str]:
    """20 pages that each make a venv, install three packages from a loopback index, and run them"""
    write(folder, {"test_pages.py": MKTESTDOCS})
    for number in range(VENV_PAGES):
        commands = [f"python -m venv v{number}", f"source v{number}/bin/activate", f"pip install {' '.join(PACKAGES)}"]
        commands += [f"python -m {name.replace('-', '_')}" for name in PACKAGES]
        write(folder, {f"docs/p{number}.md": "".join(map(fenced, commands))})
    return {
        "questwalk": f"{WALK} docs --walk-packages",
        "mktestdocs": "PATH=$PEERS:$PATH $PEERS/pytest -q test_pages.py && rm -rf v[0-9]*",
    }


JOBS = {job.__name__: job for job in (shell, one, reuse, installed, sessions, venvs)}


def environment(name: str, *packages: str) -> str:
    folder = ROOT / ".tools" / f"bench-{name}"
    subprocess.run([sys.executable, "-m", "venv", folder], check=True)
    subprocess.run([folder / "bin/pip", "install", "-q", "--disable-pip-version-check", *packages], check=True)
    return str(folder / "bin")


def race(commands: dict[str, str], folder: Path, env: dict[str, str], rounds: int) -> None:
    """A walk that leaves a step unjudged is no measurement, and ends the benchmark."""
    write(folder, {"questwalk.toml": "min-judged = 100"})
    times: dict[str, list[float]] = {name: [] for name in commands}
    for _ in range(rounds):
        for name, taken in times.items():
            time.sleep(SETTLE_SECONDS)
            began = time.perf_counter()
            done = subprocess.run(commands[name], shell=True, cwd=folder, env=env, capture_output=True, text=True)
            taken.append(time.perf_counter() - began)
            if done.returncode:
                sys.exit(f"{name}:\n{done.stdout[-3000:]}{done.stderr[-3000:]}")
    medians = {name: statistics.median(taken) for name, taken in times.items()}
    for name, seconds in medians.items():
        print(f"  {name:28} {seconds:6.2f} s  {seconds / next(iter(medians.values())):5.2f} x", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("jobs", nargs="*", choices=JOBS, help="default: all")
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--docker", action="store_true", help="also time the Docker sandbox")
    parser.add_argument("--only", default="", help="time only the contenders whose names hold one of these words")
    args = parser.parse_args()
    env = os.environ | {"PEERS": environment("peers", *PEERS), "OURS": environment("ours", str(ROOT))}
    with Indexes() as indexes, tempfile.TemporaryDirectory() as scratch:
        indexes.RequestHandlerClass = ForPip
        for package in (*PACKAGES, "loud"):
            indexes.add_wheel(package, "1.0", "print('hello')")
        env |= indexes.variables | {
            "XDG_STATE_HOME": scratch,
            "QUESTWALK_CACHE": scratch,
            "PYTHONDONTWRITEBYTECODE": "",
        }
        for job in map(JOBS.__getitem__, args.jobs or JOBS):
            folder = Path(scratch, job.__name__)
            commands = {
                name: command
                for name, command in job(folder).items()
                if any(map(name.count, args.only.split(","))) and (args.docker or "Docker" not in name)
            }
            print(job.__doc__, flush=True)
            race(commands, folder, env, args.rounds)


if __name__ == "__main__":
    main()
