"""Applying a lane's edits: each page is walked before and after, and an edit that does harm is dropped."""

from pathlib import Path

from pytest_questwalk import frontmatter
from pytest_questwalk.curriculum.layout import load_layout
from pytest_questwalk.errors import QuestwalkError
from pytest_questwalk.files import decode, is_markdown, read_page
from pytest_questwalk.fleet.clone import Edits, Tree
from pytest_questwalk.fleet.job import Job
from pytest_questwalk.fleet.quests import rebuild_quest_data
from pytest_questwalk.ledger.policy import FOLDER as LEDGER_FOLDER
from pytest_questwalk.markup import markdown
from pytest_questwalk.repair.objections import objections
from pytest_questwalk.runner.runner import Runner
from pytest_questwalk.runner.setup import Setup
from pytest_questwalk.sandbox.machine import Machine


def apply_sound(job: Job, tree: Tree, edits: Edits) -> list[str]:
    """Apply the edits that stand, and rebuild the quest data. Returns why each of the others was dropped."""
    generated = (f"{load_layout(job.base.root).data}/", f"{LEDGER_FOLDER}/")
    reasons = {name: "generated data is never edited by hand" for name in edits if name.startswith(generated)}
    pages = {name: tree.root / name for name in edits if name not in reasons and is_markdown(Path(name))}
    with Runner(Setup(tree.root, job.settings), list(pages.values())) as runner:
        if pages:
            with Machine(runner.walker.backend(), job.settings):
                pass  # a sandbox that cannot start fails the run here, and is not taken for a fault of the edit
        for name, path in pages.items():
            texts = _walkable_text(path), decode(edits[name] or b"", name)
            before, after = (runner.walk_now((path,), {path: text})[0] for text in texts)
            if harm := objections(tree.root, before, after):
                reasons[name] = "; ".join(harm)
    if any(edits[name] is None for name in pages.keys() & reasons):  # half of a move would leave the page twice
        reasons |= {name: "it may be a page that has to stay" for name, path in pages.items() if not path.exists()}
    tree.apply({name: content for name, content in edits.items() if name not in reasons})
    rebuild_quest_data(job, tree)
    dropped = [f"{name}: {reason}" for name, reason in reasons.items()]
    for reason in dropped:
        job.say(f"dropped the edit of {reason}")
    return dropped


def _walkable_text(path: Path) -> str:
    """Broken front matter is read as prose, or the edit that mends it could never be judged."""
    text = read_page(path) if path.exists() else ""
    try:
        frontmatter.parse(text, path)
    except QuestwalkError:
        return text.replace("---", "", 1)
    return text


def dropped_note(dropped: list[str]) -> str:
    """A paragraph to append to a comment; empty if nothing was dropped."""
    return "\n".join(["\n\nDropped:\n", *(markdown(t"- {reason}") for reason in dropped)]) if dropped else ""
