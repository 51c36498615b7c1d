"""Merging the default branch into a report pull request whose ledger conflicts with it."""

from contextlib import suppress

from pytest_questwalk.errors import QuestwalkError
from pytest_questwalk.files import write_atomic
from pytest_questwalk.fleet.clone import Tree
from pytest_questwalk.fleet.loop.index import write_index
from pytest_questwalk.guard.changes import file_at
from pytest_questwalk.ledger.changes import merge_to_file
from pytest_questwalk.ledger.store import LEDGER, read_ledger


def merge_base_into(tree: Tree, base: str, report_pages: str) -> None:
    """Leaves the merge ready to commit. The branch must be within the report scope, so its conflicts are too."""
    with suppress(QuestwalkError):  # git fails on a conflict, and says below whether that was the cause
        tree.git("merge", "--no-commit", "--no-ff", base)
    tree.git("rev-parse", "--verify", "MERGE_HEAD")
    for name in tree.git("diff", "--name-only", "-z", "--diff-filter=U").split("\0")[:-1]:
        newer = max(
            tree.start, base, key=lambda side: int(tree.git("log", "-1", "--format=%ct", side, "--", name) or 0)
        )
        tree.apply({name: file_at(tree.root, newer, name)})
    ledgers = []
    for side, commit in (("base", base), ("branch", tree.start)):
        if content := file_at(tree.root, commit, LEDGER):
            saved = tree.root.parent / f"{side}-ledger.json"
            write_atomic(saved, content)
            ledgers.append(read_ledger(saved))
    if ledgers:  # also where git found no conflict: a ledger that is merged by lines has wrong totals
        write_index(merge_to_file(tree.root, ledgers, tree.root / LEDGER), report_pages)
