"""What has happened so far in one sandbox, as far as it can explain a later failure."""

import re
from dataclasses import dataclass, field

from pytest_questwalk.languages.shell_syntax import Statement, unwrapped
from pytest_questwalk.page.names import basename, names_in
from pytest_questwalk.page.steps import HandWork, PlannedStep
from pytest_questwalk.page.vocabulary import KNOWN_TOOLS, LOCAL_PROGRAMS, words

MAKERS = words("mkdir touch cp mv ln tee")
UNPACKERS = words("unzip tar gunzip make cmake npx uvx cookiecutter gcc javac tsc openssl ssh-keygen")
GENERATING_VERBS = words(
    "new create init generate g scaffold build compile startproject startapp download pull checkout setup bootstrap "
    "extract export dump run exec up apply"
)
READING_GIT = words("status log diff show help blame grep shortlog reflog ls-files describe --version push fetch")
INSTALLED_FILES = words("node_modules package.json package-lock.json yarn.lock Gemfile Gemfile.lock vendor")
MAX_TROUBLES = 500


@dataclass
class Trouble:
    """Something that did not happen, and what might be missing for that."""

    page: str
    line: int
    folder: str
    names: frozenset[str] = frozenset()
    variables: frozenset[str] = frozenset()
    whole_folder: bool = False
    """Anything in the folder may be missing, or it is the wrong folder."""
    wrong_folder: bool = False
    changes_files: bool = False
    """What git sees in the folder is not what the page expects."""
    chore: HandWork | None = None
    programs: frozenset[str] = frozenset()
    made_by: int = 0
    """The step that left it, where `line` is the first cause that this one followed from."""

    @property
    def own_line(self) -> int:
        return self.made_by or self.line

    def is_from(self, page: str, line: int) -> bool:
        return self.page == page and self.own_line == line


@dataclass
class History:
    troubles: list[Trouble] = field(default_factory=list)
    sources: dict[str, str] = field(default_factory=dict)
    """The text of each file that the page wrote, by its name."""
    variables: set[str] = field(default_factory=set)
    """And functions, and aliases."""
    fragments: dict[str, list[PlannedStep]] = field(default_factory=dict)
    """Code that finished pages left unrun, by language."""
    git_init_at: int = 0
    made_something: bool = False
    made_at: int = 0
    """The line of the last command that made a file or folder."""
    moved_at: int = 0
    """The line of the last `cd`."""

    def add(self, trouble: Trouble) -> None:
        self.troubles.append(trouble)
        del self.troubles[:-MAX_TROUBLES]

    def keep_only_names(self, page: str, line: int) -> None:
        """What goes wrong in an exercise is undone with it."""
        for trouble in self.troubles:
            if trouble.is_from(page, line) or (trouble.chore and trouble.page == page and trouble.line >= line):
                trouble.whole_folder = trouble.wrong_folder = trouble.changes_files = False

    def stranding(self, folder: str) -> list[Trouble]:
        """The troubles that left the learner in this folder, when the page meant another."""
        return [trouble for trouble in self.troubles if trouble.wrong_folder and trouble.folder == folder]

    def wrote(self, path: str, source: str) -> None:
        name = basename(path)
        self.sources[name], self.made_something = source, True
        for trouble in self.troubles:
            if trouble.chore:
                trouble.names -= {name}

    def passed(self, shell: Statement, line: int, before: str, after: str) -> None:
        """Note a command that worked. `before` and `after` are the shell's folders."""
        self.variables.update(shell.assigned)
        if ">" in shell.bare:
            for path in shell.redirected:
                if not path.startswith("/dev/"):
                    self.wrote(path, shell.text)
                    self.made_at = line
        for call in shell.calls:
            if call[0] in MAKERS:
                self.made_something, self.made_at = True, line
            if call[:2] == ["git", "init"]:
                self.git_init_at, self.made_something = line, True
        if before != after:
            self.moved_at = line
            if re.search(r"\b(?:cd|pushd) +(?:\.\.|-(?!\w))|\bpopd\b", shell.bare):
                for trouble in self.troubles:  # one level up from the wrong folder is still the wrong folder
                    if trouble.wrong_folder and trouble.folder == before:
                        trouble.folder = after

    def source_of(self, text: str) -> str:
        """The text, and that of every file of the page's that it names."""
        return "\n".join([text, *(self.sources[name] for name in names_in(text) if name in self.sources)])

    def undone(self, shell: Statement, page: str, line: int, folder: str) -> Trouble:
        """The trouble that a command leaves by not doing its work."""
        calls = [call for call in map(unwrapped, shell.calls) if call]
        programs = {call[0] for call in calls}
        names = operands(shell)
        if not programs <= LOCAL_PROGRAMS:
            names |= {name for name in names_in(self.source_of(" ".join(names))) if "." in name or name in names}
        if any(call[0] in ("npm", "yarn", "pnpm", "bundle") for call in calls):
            names |= INSTALLED_FILES
        wrong_folder = bool(programs & {"cd", "pushd"})
        reads_only = all(call[0] == "git" and READING_GIT.intersection(call[1:2]) for call in calls)
        return Trouble(
            page,
            line,
            folder,
            names=frozenset(names | {name.rpartition(".")[0] for name in names} - {""}),
            variables=frozenset(shell.assigned),
            programs=frozenset(programs),
            whole_folder=wrong_folder or any(map(self._generates, calls)),
            wrong_folder=wrong_folder,
            changes_files=not reads_only and bool(programs & (MAKERS | {"git", "sed", "rm"}) or shell.redirected),
        )

    def _generates(self, call: list[str]) -> bool:
        """Whether a call may make files that it does not name."""
        program = call[0]
        if program in ("git", "docker", "kubectl", "sudo") or program in LOCAL_PROGRAMS:
            return call[:2] in (["git", "pull"], ["git", "submodule"]) or (program == "git" and call[-1] == ".")
        script = next((word for word in call[:2] if "/" in word or word.endswith((".sh", ".py", ".js", ".rb"))), "")
        if script and program not in ("curl", "wget"):
            return True
        unknown = program not in KNOWN_TOOLS and len(call) > 1 and not call[1].startswith("--v")
        return program in UNPACKERS or bool(GENERATING_VERBS.intersection(call[1:4])) or (unknown and "-" in program)


def operands(shell: Statement) -> set[str]:
    """The names that a command works on: not its programs, sub-commands, options or messages."""
    found = list(shell.redirected)
    for call in filter(None, map(unwrapped, shell.calls)):
        subcommand = call[0] in ("git", "npm", "pip", "pip3", "docker", "gh", "apt", "apt-get")
        found += call[:1] if call[0] not in KNOWN_TOOLS else []
        found += [word.rpartition("=")[2] for word in call[1 + subcommand :] if " " not in word and call[0] != "echo"]
    return set(names_in(" ".join(found)))
