"""Names a curriculum's quests that install something and need no outside host, from their plans alone.

python bench/installing_quests.py CURRICULUM COUNT

They are taken in the order of their paths' hashes, so that no result has a say.
"""

import hashlib
import re
import sys
from pathlib import Path

from pytest_questwalk import site

INSTALLS = re.compile(
    r"\bsudo\b|\b(?:apt(?:-get)?|pip3?|pipx|npm|gem|bundle|uv|yarn)\s+(?:-\S+\s+)*(?:install|add|i|ci)\b"
    r"|\bnpx\b|\bnpm create\b"
)
GOES_OUTSIDE = re.compile(
    r"https?://(?!localhost|127\.0\.0\.1|0\.0\.0\.0)|\bgit@|\bgit (?:clone|push|pull|fetch)\b|(?:^|[\s;&|(])"
    r"(?:gh|az|aws|gcloud|claude|ssh|scp|docker|docker-compose|kubectl|helm|kind|minikube|terraform|snap|code)\s"
)


def qualifies(page: Path, root: Path) -> bool:
    steps = (step for step in site.load_plan(page, root).steps if step.action == "run")
    typed = "\n".join(each.text for step in steps for each in step.commands if each.shell and not each.skip)
    return bool(INSTALLS.search(typed)) and not GOES_OUTSIDE.search(typed)


def main(root: Path, count: int) -> None:
    pages = (page for page in root.glob("pages/_quests/[01][01][01][01]/**/*.md") if page.name != "README.md")
    chosen = [page for page in pages if qualifies(page, root)]
    chosen.sort(key=lambda page: hashlib.sha256(bytes(page.relative_to(root))).digest())
    print(*chosen[:count], sep="\n")


if __name__ == "__main__":
    main(Path(sys.argv[1]).resolve(), int(sys.argv[2]))
