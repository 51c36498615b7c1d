"""A repository's roles and skills as a Claude Code plugin that holds words, and grants nothing.

Loaded as a project, `.claude/` would also bring hooks, which run code, and settings, which can widen the tool list or
send the credential elsewhere. Front matter can hold hooks and `allowed-tools` too. An agent may have written these.
"""

import json
import re
import shutil
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any

from pytest_questwalk import frontmatter
from pytest_questwalk.ai.roles import stays_inside
from pytest_questwalk.errors import QuestwalkError
from pytest_questwalk.files import parse_yaml, read_text, write_atomic

HARMLESS = ("name", "description", "tools", "disallowedTools", "skills", "model", "disable-model-invocation")
HARMLESS_ENTRY = re.compile(rf"""^["']?({"|".join(HARMLESS)})["']?[ \t]*:(.*(?:\n+(?:[ \t#]|- ).*)*)""", re.MULTILINE)


def pack(root: Path, folder: Path) -> str:
    """Fills `folder`. Returns system text that names the skills, which Claude Code would list in an attachment."""
    folder.mkdir()
    for part in ("agents", "skills"):
        if (source := root / ".claude" / part).is_dir() and stays_inside(root, source):
            shutil.copytree(source, folder / part, copy_function=shutil.copyfile, ignore=partial(_left_out, root))
    skills = []
    for path in sorted(path.relative_to(folder) for path in folder.rglob("*") if path.is_file()):
        is_skill = path.name.lower() == "skill.md"
        if is_skill or (path.parts[0] == "agents" and path.suffix.lower() == ".md"):
            head, body = frontmatter.split(read_text(root / ".claude" / path))
            meta = {key: _value(text) for key, text in HARMLESS_ENTRY.findall(head)}
            meta.setdefault("name", path.parent.name if is_skill else path.stem)
            entries = "".join(f"{key}: {json.dumps(value, default=str)}\n" for key, value in meta.items())
            write_atomic(folder / path, f"---\n{entries}---\n{body}")
            if is_skill and not meta.get("disable-model-invocation"):
                skills.append(f"- {meta['name']}: {str(meta.get('description', ''))[:1024]}")
    return "\n".join(["The repository's skills, for the Skill tool:", *skills]) if skills else ""


def _left_out(root: Path, folder: str, names: list[str]) -> list[str]:
    """A link could bring a file of the runner before the model. One to a folder that it lies in would never end."""
    here, paths = Path(folder), (Path(folder, name) for name in names)
    above = {parent.resolve() for parent in (here, *here.parents)}
    return [path.name for path in paths if not (path.exists() and stays_inside(root, path)) or path.resolve() in above]


def _value(text: str) -> Any:
    """Claude Code takes what is not YAML, such as `description: Use when: …`, as text."""
    with suppress(QuestwalkError):
        if isinstance(entry := parse_yaml(f"value:{text}\n", ""), dict):
            return entry["value"]
    return text.strip()
