"""Do the skills, roles, paths, make targets, labels and models that prompts and workflows quote exist?"""

import re
from collections.abc import Callable, Collection, Iterator
from pathlib import Path
from typing import Any, Literal, NamedTuple

from pytest_questwalk.control.audit.sources import ROLES, SKILLS, Finding, Sources
from pytest_questwalk.files import read_text, read_yaml

LABELS, PRICES = ".github/labels.yml", "_data/ai_pricing.yml"
QUOTED_NAME = r"\**`([a-z][\w-]*)`\**"


class Kind(NamedTuple):
    name: str
    mention: str
    """A regular expression whose one matching group is the name."""
    exists: Callable[[str], bool]
    where: str
    level: Literal["error", "warning"] = "error"


def mention_findings(sources: Sources, labels: Collection[str] | None) -> Iterator[Finding]:
    prompts = sources.roles | sources.skills
    texts = {path: prompt.text for path, prompt in prompts.items()}
    texts |= {path: workflow.text for path, workflow in sources.workflows.items()}
    kinds = list(_kinds(sources.root, labels))
    for path, text in texts.items():
        reported = set()
        for number, line in enumerate(text.split("\n"), 1):
            for kind in kinds:
                for name in ("".join(found.groups("")) for found in re.finditer(kind.mention, line)):
                    if name not in reported and not kind.exists(name):
                        reported.add(name)
                        message = f"the {kind.name} {name} is not in {kind.where}"
                        yield Finding(path, number, f"missing_{kind.name}", message, kind.level)
    for path, prompt in prompts.items():
        for name in prompt.listed("skills"):
            if not (sources.root / SKILLS / name / "SKILL.md").exists():
                yield Finding(path, prompt.line_of("skills"), "missing_skill", f"the skill {name} is not in {SKILLS}")


def _kinds(root: Path, labels: Collection[str] | None) -> Iterator[Kind]:
    yield Kind(
        "skill",
        rf"{QUOTED_NAME} skill\b|\bskill {QUOTED_NAME}|\.claude/skills/([\w-]+)(?![\w<{{$*-])",
        lambda name: (root / SKILLS / name / "SKILL.md").exists(),
        SKILLS,
    )
    yield Kind(
        "role",
        rf"{QUOTED_NAME} (?:sub)?agent\b|\.claude/agents/([\w-]+)\.md",
        lambda name: (root / ROLES / f"{name}.md").exists(),
        ROLES,
    )
    # A quoted path may be one that a run creates, so its absence is only a warning.
    yield Kind(
        "path",
        r"`(?:(?:python3?|bash|sh|ruby|node) )?(?!\.claude/(?:agents|skills)/)((?:[\w.-]+/)+(?:[\w.-]*\.\w+)?)[` ]",
        lambda name: (root / name).exists(),
        "the repository",
        "warning",
    )
    makefile = read_text(root / "Makefile") if (root / "Makefile").exists() else ""
    targets = {target for rule in re.findall(r"(?m)^([\w. -]+):(?!=)", makefile) for target in rule.split()}
    yield Kind("target", r"(?:`|^\s*(?:- )?run: )make ([a-z][\w-]*)(?=[` ]|$)", targets.__contains__, "the Makefile")
    if labels is None and (root / LABELS).exists():
        labels = [str(label.get("name")) for label in read_yaml(root / LABELS, list[dict[str, Any]])]
    if labels is not None:
        known = {label.lower() for label in labels}
        mention = r"""--(?:add-)?label[ =]["']?([\w:/-]+)(?![\w:/<${-])|\blabel(?:l?ed)? `([\w:/-]+)`"""
        yield Kind("label", mention, lambda name: name.lower() in known, "the repository's labels")
    if (root / PRICES).exists():
        models = tuple(map(str, read_yaml(root / PRICES, dict[str, dict[str, Any]]).get("models", {})))
        yield Kind("model", r"\b(claude-[a-z]+-\d[\w-]*)", lambda name: name.startswith(models), PRICES)
