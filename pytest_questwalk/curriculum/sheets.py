"""Character sheets. The roadmap between the two markers is generated; everything else is written by people."""

from pathlib import Path

from pytest_questwalk.curriculum.catalog import Character, Curriculum
from pytest_questwalk.errors import QuestwalkError
from pytest_questwalk.files import read_text, write_atomic
from pytest_questwalk.markup import literal, table

START = "<!-- roadmap: generated from paths.yml by `questwalk sheets` -->"
END = "<!-- end of roadmap -->"
NEW_SHEET = """\
---
name: quest-character-{key}
description: Who the {key} learner is. Read it when walking or fixing a quest on that path.
---

# {name}

## Persona

<!-- Who is this learner, what do they know already, and what are they after? -->

## Voice

<!-- How should a quest speak to them? -->

{roadmap}

## Exercise checkpoints

<!-- For each level: what can they do by its end? -->

## Friction lens

<!-- What trips this learner that would not trip another? -->
"""


def sheet_of(root: Path, character: str) -> str | None:
    """A character's sheet with today's roadmap; None if the repository has no sheet for it."""
    curriculum = Curriculum(root)
    if not curriculum.exists or character not in curriculum.characters:
        return None
    known = curriculum.characters[character]
    return _current(curriculum, known) if sheet_path(curriculum, known).exists() else None


def sheet_path(curriculum: Curriculum, character: Character) -> Path:
    return curriculum.root / curriculum.layout.sheets / f"quest-character-{character.key}" / "SKILL.md"


def outdated(curriculum: Curriculum) -> dict[Path, str]:
    """The sheets that are missing or behind paths.yml, each with the text that it should have."""
    wanted = {sheet_path(curriculum, each): _current(curriculum, each) for each in curriculum.characters.values()}
    return {path: text for path, text in wanted.items() if not path.exists() or read_text(path).split() != text.split()}


def write_sheets(curriculum: Curriculum) -> list[Path]:
    sheets = outdated(curriculum)
    for path, text in sheets.items():
        write_atomic(path, text)
    return list(sheets)


def _current(curriculum: Curriculum, character: Character) -> str:
    path, roadmap = sheet_path(curriculum, character), _roadmap(curriculum, character)
    if not path.exists():
        return NEW_SHEET.format(key=character.key, name=literal(character.name or character.key), roadmap=roadmap)
    text = read_text(path)
    start, end = text.find(START), text.find(END)
    if start == end == -1:
        return f"{text.rstrip()}\n\n{roadmap}\n"
    if text.count(START) != 1 or text.count(END) != 1 or end < start:
        line = text.count("\n", 0, max(start, end)) + 1
        raise QuestwalkError(f"the roadmap needs one `{START}` and, after it, one `{END}`", path, line)
    return text[:start] + roadmap + text[end + len(END) :]


def _roadmap(curriculum: Curriculum, character: Character) -> str:
    levels = [(code, curriculum.levels[code]) for code in character.levels]
    rows = [[step, code, literal(level.theme), literal(level.tier)] for step, (code, level) in enumerate(levels, 1)]
    about = f"{character.icon} {character.name or character.key}. {character.tagline}"
    steps = table({"Step": "--:", "Level": "---", "Theme": "---", "Tier": "---"}, rows)
    return "\n\n".join([START, "## Roadmap", literal(about), steps, END])
