"""What a project is, as far as its files say: what to install, which pages, which chains. Nothing of it is run."""

import re
import tomllib
from collections import Counter
from pathlib import Path
from typing import Any, NamedTuple

from pytest_questwalk.curriculum.layout import load_layout
from pytest_questwalk.errors import QuestwalkError
from pytest_questwalk.files import convert, page_name, read_bytes, read_json, read_text
from pytest_questwalk.site import find_pages, load_plan

# Pages for a project's own developers, and records of its past. Their commands are not meant for a reader's machine.
NOT_FOR_READERS = re.compile(
    r"change(s|-?log)|history|news|releas(es?|ing)(-.*)?|contribut.*|develop(ment|ing)|hacking|maintain(ers|ing)"
    r"|security|code-of-conduct|licen[cs]e|agents|claude|instructors?"
    r"|tests?|fixtures|bench(marks?)?|vendor|third-party|-?posts|blog"
)
IN_SEQUENCE = frozenset({"episodes", "_episodes", "lessons", "chapters", "tutorial"})


class Survey(NamedTuple):
    install: list[str]
    pages: list[str]
    exclude: list[str]
    chains: dict[str, list[str]]


def survey(root: Path) -> Survey:
    found = [Path(page_name(page, root)) for page in find_pages(root).pages]
    left_out = {page: place for page in found if (place := _not_for_readers(page))}
    readers = [page for page in found if page not in left_out]
    runnable = [page for page in readers if _has_a_step_to_run(root, page)]
    tops = dict.fromkeys(page.parts[0] for page in runnable or readers)
    exclude = dict.fromkeys(f"/{place}" for place in left_out.values() if place.parts[0] in tops)
    folders = Counter(page.parent for page in runnable if page.parent.name.lower() in IN_SEQUENCE)
    outermost = [folder for folder, count in folders.items() if count > 1 and folders.keys().isdisjoint(folder.parents)]
    # A course's set-up page lies beside its episodes, and leaves the learner where the first one starts.
    set_up = [str(page) for page in runnable if page.stem.lower() == "setup" and page.parent not in folders][:1]
    chains = {"-".join(folder.parts): [*set_up * (len(outermost) == 1), str(folder)] for folder in outermost}
    return Survey(["."] * is_installable(root), [*tops], [*exclude], chains)


def runs_a_curriculum(root: Path) -> bool:
    """It has characters and levels, or workflows that run our lanes."""
    try:
        return (root / load_layout(root).data / "paths.yml").exists() or bool(
            workflows_that_hold(root, "questwalk lane")
        )
    except QuestwalkError:
        return False  # whoever reads the broken settings next says so


def workflows_that_hold(root: Path, text: str) -> list[Path]:
    return [path for path in sorted((root / ".github/workflows").glob("*.y*ml")) if text.encode() in read_bytes(path)]


def is_installable(root: Path) -> bool:
    """It is a package. A manifest that only lists the tools that build a site is not one."""
    try:
        return (root / "setup.py").is_file() or _is_python_package(root) or _is_npm_package(root)
    except QuestwalkError, tomllib.TOMLDecodeError:
        return False


def _is_python_package(root: Path) -> bool:
    path = root / "pyproject.toml"
    manifest = tomllib.loads(read_text(path)) if path.is_file() else {}
    project = convert(manifest.get("project", {}), dict[str, Any], path)
    module = re.sub(r"\W", "_", str(project.get("name", ""))).lower()
    has_code = bool(module) and any((root / name).exists() for name in (module, f"{module}.py", "src"))
    return has_code or "scripts" in project or "build-system" in manifest


def _is_npm_package(root: Path) -> bool:
    path = root / "package.json"
    manifest = read_json(path, dict[str, Any]) if path.is_file() else {}
    has_code = bool(manifest.keys() & {"bin", "exports"}) or any(root.glob("index.*js"))
    return "name" in manifest and (has_code or ("main" in manifest and manifest["main"] != "index.js"))


def _not_for_readers(page: Path) -> Path | None:
    """The page itself, or the outermost folder around it that has such a name."""
    places = reversed([page, *page.parents[:-1]])
    return next((place for place in places if NOT_FOR_READERS.fullmatch(place.stem.lower().replace("_", "-"))), None)


def _has_a_step_to_run(root: Path, page: Path) -> bool:
    try:
        return any(step.action == "run" for step in load_plan(root / page, root).steps)
    except QuestwalkError:
        return True  # the walk will say what is wrong with it
