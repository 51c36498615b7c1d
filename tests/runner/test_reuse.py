"""A result is kept while all its inputs are unchanged, and no longer."""

import shutil
from types import SimpleNamespace

import msgspec
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from pytest_questwalk.evidence.records import Quest, Step
from pytest_questwalk.evidence.store import RunWriter, new_run
from pytest_questwalk.files import read_page, text_hash
from pytest_questwalk.runner.history import History
from pytest_questwalk.runner.reuse import AROUND_THE_WALK, Reuse
from pytest_questwalk.runner.setup import Setup
from pytest_questwalk.sandbox.protocol import Additions
from pytest_questwalk.settings import Limits, Settings
from tests.support import greeter
from tests.support.indexes import Indexes
from tests.support.project import Project


def reused(done):
    return [page for page, quest in done.quests.items() if quest.get("reused")]


def test_only_what_changed_is_walked_again_and_a_kept_result_says_so(project):
    project.write("mkdocs.yml", "site_name: x\n")
    project.write("demo.py", "print(1)\n")
    project.page("broken.md", "ls --no-such-option")
    project.page("edited.md", "true")
    project.write("includes.md", '```python\n--8<-- "demo.py"\n```\n')
    project.write("waits.md", '```python\n--8<-- "later.py"\n```\n')
    project.page("reads.md", "wc -l data.csv")
    first = project.walk(".")
    project.write("data.csv", "1\n")
    project.page("edited.md", "echo new")
    project.write("demo.py", "print(2)\n")
    project.write("later.py", "print(3)\n")
    second = project.walk(".", "--walk-reuse")
    assert reused(second) == ["broken.md"]
    assert second.quests["broken.md"] == first.quests["broken.md"] | {"reused": True}
    assert (second.returncode, "(1 reused from an earlier run)" in second.stdout) == (1, True)

    record = max((project.root / "reports").glob("*/quests/broken-*"))
    record.write_text(record.read_text().replace('"fail"', '"pass"'))
    assert reused(project.walk(".", "--walk-reuse")) == ["edited.md", "includes.md", "reads.md", "waits.md"]


def test_a_chain_is_kept_up_to_its_first_change(project):
    for name in "abc":
        project.page(f"{name}.md", f"seen={name}$seen; echo $seen")
    project.walk(".", "--walk-chain")
    project.page("b.md", "seen=B$seen")
    done = project.walk(".", "--walk-chain", "--walk-reuse")
    assert reused(done) == ["a.md"]
    assert done.quests["c.md"]["steps"][0]["commands"][-1]["output"].strip() == "cBa"


@pytest.mark.parametrize(
    ("write", "rename"), [(greeter.write_python, greeter.break_python), (greeter.write_npm, greeter.break_npm)]
)
def test_of_a_checkout_only_what_it_installs_counts_unless_the_page_reaches_its_files(project, write, rename):
    write(project)
    project.page("uses.md", "greet --name Ada")
    project.page("clones.md", "git clone -q https://code.example/team/greeter && cat greeter/README.md")
    project.page("reads.md", "cat /opt/questwalk/project/checkout/README.md")
    project.commit()
    project.git("remote", "add", "origin", "https://code.example/team/greeter")
    with Indexes() as indexes:
        indexes.add_wheel("loud", "1.0", "loud = str.upper")
        indexes.add_tarball("loud", "1.0.0", "module.exports = text => text.toUpperCase()")

        def walk():
            pages = ("uses.md", "clones.md", "reads.md")
            return project.walk(*pages, "--walk-install=.", "--walk-reuse", env=indexes.variables)

        assert "3 passed" in walk().stdout
        project.write("README.md", "Other words.")
        assert reused(walk()) == ["uses.md"]
        rename(project)
        done = walk()
    assert (reused(done), done.quests["uses.md"]["verdict"]) == ([], "fail")


class World:
    """Everything that the result of page.md depends on. The walk itself is only written down."""

    def __init__(self, root):
        shutil.rmtree(root, ignore_errors=True)
        self.project, self.settings = Project(root), Settings()
        self.backend = SimpleNamespace(identity="image", environment="", additions=Additions())
        self.before, self.earlier = [root / "first.md"], []
        for name in ("page.md", "first.md", "page.inc", "first.inc", "home/a", "home/folder/b"):
            self.project.write(name, "text\n")

    def reuse(self):
        root = self.project.root

        def before(path):
            return self.before if path.name == "page.md" else []

        setup, history = Setup(root, self.settings, root / "home"), History(root / "reports", root)
        return Reuse(setup, lambda: self.backend, history, before, lambda _: self.earlier)

    def walk(self, name, **fields):
        root, run = self.project.root, new_run()
        quest = Quest(page=f"{name}.md", verdict="pass", steps=[], started=run.started)
        quest.sha256 = text_hash(read_page(root / quest.page))
        quest.includes = {f"{name}.inc": text_hash(read_page(root / f"{name}.inc"))}
        writer = RunWriter(root / "reports", run)
        writer.add(self.reuse().with_inputs(root / quest.page, lambda: msgspec.structs.replace(quest, **fields)))
        writer.seal()

    def is_kept(self):
        return bool(self.reuse().kept(self.project.root / "page.md"))


def edit(name):
    return lambda world: world.project.write(name, "other\n")


def set_setting(field):
    others = {bool: True, tuple: ("x",), dict: {"x": "y"}, Limits: Limits(processes=1)}

    def change(world):
        other = others.get(type(field.default if field.default is not msgspec.NODEFAULT else {}), "x")
        world.settings = msgspec.structs.replace(world.settings, **{field.name: other})

    return change


CHANGES = {
    **{name: edit(name) for name in ("page.md", "first.md", "page.inc", "first.inc", "home/folder/b", "home/new")},
    **{f.name: set_setting(f) for f in msgspec.structs.fields(Settings) if f.encode_name not in AROUND_THE_WALK},
    "first.inc, walked alone": lambda world: (edit("first.inc")(world), world.walk("first")),
    "a mode": lambda world: (world.project.root / "home/a").chmod(0o755),
    "a move": lambda world: (world.project.root / "home/a").copy_into(world.project.root / "home/folder"),
    "the machine": lambda world: setattr(world.backend, "identity", "other"),
    "the environment": lambda world: setattr(world.backend, "additions", Additions(installed_key="other")),
    "no chain": lambda world: setattr(world, "before", []),
    "the contents": lambda world: setattr(world, "earlier", [world.project.root / "first.md"]),
}


def walked(root):
    world = World(root)
    world.walk("first")
    world.walk("page")
    return world


@pytest.mark.parametrize("change", CHANGES)
def test_each_input_counts(tmp_path, change):
    CHANGES[change](world := walked(tmp_path / "world"))
    assert not world.is_kept()


@settings(max_examples=15, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.lists(st.sampled_from([*CHANGES]), max_size=3, unique=True), st.booleans())
def test_a_result_is_kept_exactly_if_no_input_changed(tmp_path, changes, noise):
    world = walked(tmp_path / "world")
    for change in changes:
        CHANGES[change](world)
    if noise:
        world.project.write("unrelated.md", "text")
        world.settings = msgspec.structs.replace(world.settings, jobs=7)
    assert world.is_kept() == (not changes)


OUTAGE = Step(lines=(1, 2), action="run", status="blocked", reason="", outage=True)


@pytest.mark.parametrize("fields", [{"online": True}, {"verdict": "error"}, {"steps": [OUTAGE]}])
@pytest.mark.parametrize("page", ["first", "page"])
def test_what_the_outside_world_had_a_say_in_is_never_kept(tmp_path, page, fields):
    world = World(tmp_path / "world")
    for name in ("first", "page"):
        world.walk(name, **fields if name == page else {})
    assert not world.is_kept()
