"""Is a set of new pages the campaign that a proposal asks for? Everything here is checked without running it."""

from collections.abc import Collection, Iterator
from pathlib import Path

from pytest_questwalk.curriculum import network
from pytest_questwalk.curriculum.catalog import Curriculum
from pytest_questwalk.curriculum.pages import QuestPage
from pytest_questwalk.curriculum.score import score_page
from pytest_questwalk.files import read_page
from pytest_questwalk.fleet.content.proposal import Manifest
from pytest_questwalk.prose.lint import has_glossary, lint_text, load_glossary

CODEX = "codex"
LOWEST_SCORE = 70


def campaign_problems(root: Path, names: Collection[str], manifest: Manifest) -> list[str]:
    """`root` holds the new pages, whose paths are `names`."""
    curriculum = Curriculum(root)
    pages = [curriculum.pages[name] for name in names if name in curriculum.pages]
    problems = [f"{name}: not a quest's file" for name in names if name not in curriculum.pages]
    problems += map(str, curriculum.problems())
    problems += _shape_problems(pages, manifest)
    ours = [*names, *(page.permalink for page in pages if page.permalink)]
    problems += (warning for warning in network.warnings(curriculum) if any(name in warning for name in ours))
    for page in pages:
        if not page.problem:
            problems += _place_problems(curriculum, page, {each.permalink for each in pages})
            problems += _text_problems(root, page, manifest)
    return problems


def _shape_problems(pages: list[QuestPage], manifest: Manifest) -> Iterator[str]:
    hubs = [page for page in pages if page.type == "epic_quest"]
    chapters = [page for page in pages if page.type != "epic_quest"]
    if len(hubs) != 1:
        yield f"a campaign has one hub, an epic_quest; there are {len(hubs)}"
    written, wanted = sorted(page.level for page in chapters), sorted(each.level for each in manifest.chapters)
    if written != wanted:
        yield f"the chapters' levels are {written}; the proposal asks for {wanted}"
    for hub in hubs:
        locked = (page for page in chapters if ("unlocks", page.permalink) not in hub.links)
        yield from (f"{hub.name}: the hub does not unlock {page.permalink}" for page in locked)


def _place_problems(curriculum: Curriculum, page: QuestPage, campaign: set[str]) -> Iterator[str]:
    folder = page.level if page.type == "main_quest" else CODEX
    if page.type not in ("epic_quest", "bonus_quest", "main_quest"):
        yield f"{page.name}: a chapter is a bonus_quest or a main_quest"
    elif page.path.parent != curriculum.pages_folder / folder or page.permalink != f"/quests/{folder}/{page.slug}/":
        yield f"{page.name}: this {page.type} belongs in {folder}/, with the permalink /quests/{folder}/SLUG/"
    for kind, target in page.links:
        if kind == "required" and target in campaign:
            yield f"{page.name}: chapters recommend or unlock each other, but this one requires {target}"


def _text_problems(root: Path, page: QuestPage, manifest: Manifest) -> Iterator[str]:
    text = read_page(page.path)
    found = [(line, f"{quoted} is not in the proposal") for line, quoted in manifest.invented(text)]
    score = score_page(text, page.name, LOWEST_SCORE)
    found += [(finding.line, finding.message) for finding in score.findings if finding.severity == "error"]
    if has_glossary(root):
        found += [(finding.line, finding.message()) for finding in lint_text(text, page.name, load_glossary(root))]
    return (f"{page.name}:{line}: {message}" for line, message in sorted(found))
