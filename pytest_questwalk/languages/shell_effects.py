"""What a shell command needs and gives, as far as its text shows. A file goes by its last name."""

import re

from pytest_questwalk import languages
from pytest_questwalk.languages.base import Effects, Thing, things, words
from pytest_questwalk.languages.shell_syntax import Statement

ANY_FILE = Thing("file", "*")
"""Needed by what lists or searches a folder; given by what makes files that it does not name."""
REPOSITORY = Thing("ref", "*")
"""The history and the index of the git repository at hand."""

# These never use the network, and start no other program.
PLAIN_TOOLS = words(
    ": [ [[ alias basename case cat cd chmod cmp comm cp cut date declare df diff dirname du echo export expr false "
    "for grep head id let ln local ls mkdir mktemp mv nl paste popd printf pushd pwd read readlink realpath rev rm "
    "rmdir sed seq set shift sleep sort stat tac tail tee test touch tr true type umask uname uniq unset wc whoami"
)
TAKE_NO_FILE = words(
    ": alias basename date declare dirname echo export expr let local printf read seq set sleep tr unset"
)
TAKE_A_SCRIPT_FIRST = words("awk gawk chmod chown egrep fgrep grep jq rg sed")
MAKE_OPERANDS = words("mkdir touch tee mkfifo")
MAKE_LAST_OPERAND = words("cp mv ln install")
CHANGE_OPERANDS = words("chmod chown gzip gunzip patch rm rmdir truncate")
LOOK_AROUND = words("ls tree find fd rg du pwd pytest make")
ONLY_READ = PLAIN_TOOLS | words("awk base64 curl file find gawk jq less man more ping ssh tree wget which xxd")
UNPACKERS = words("unzip tar gunzip unxz make cmake npx uvx cookiecutter gcc cc javac tsc ssh-keygen")
GENERATING_VERBS = words(
    "new create init generate g scaffold build compile startproject startapp download pull setup bootstrap extract "
    "export dump run exec"
)
READING_GIT = words("status log diff show help blame grep shortlog reflog ls-files describe --version")
REWRITING_GIT = words("pull submodule checkout switch merge rebase reset restore revert stash cherry-pick")
ASKS_FOR_HELP = words("-h --help --version")
INSTALLERS = words("pip pip3 pipx uv poetry conda npm yarn pnpm gem bundle cargo go apt apt-get")
INSTALLED_FILES = words("node_modules package.json package-lock.json yarn.lock Gemfile.lock vendor")
OUTPUT_OPTIONS = words("-o -O --output -out --out")
WORD = re.compile(r"[\w.@+-]+")
VARIABLE = re.compile(r"\$([A-Za-z_]\w*+)|\$\{([A-Za-z_]\w*+)(?!:?[-=+])")
SHELLS_OWN = words("HOME USER PWD OLDPWD PATH SHELL RANDOM LANG TERM UID HOSTNAME IFS SECONDS LINENO REPLY _")


def effects(shell: Statement) -> Effects:
    needs = {Thing("variable", name) for name in variables(shell)}
    gives = {Thing("variable", name) for name in shell.assigned}
    if re.search(r"(?<![$(])[*?]", shell.bare):
        needs.add(ANY_FILE)
    for path in shell.redirected:
        arrow = re.search(rf"(<|>>|>)\|? ?{re.escape(path)}", shell.bare)
        needs |= _files(path) if arrow and arrow[1] == "<" else set()
        gives |= set() if arrow and arrow[1] == "<" else _files(path, folders=False)
    for call in shell.plain_calls:
        needs |= _needs(call)
        gives |= _gives(call)
    return Effects(frozenset(needs), frozenset(gives))


def variables(shell: Statement) -> set[str]:
    """Those that it expands without a default, and that the shell does not set itself."""
    if "$" not in shell.text:
        return set()
    text = re.split(r"""<<-? ?['"\\]""", shell.text)[0]  # a quoted here-document expands none
    unquoted = re.sub(r"""("(?:[^"\\]|\\.)*+")|'[^']*+'""", r"\1", text)
    return {plain or braced for plain, braced in VARIABLE.findall(unquoted)} - SHELLS_OWN


def operands(call: list[str]) -> list[str]:
    """The words of a call that may name files."""
    if call[0] in TAKE_NO_FILE:
        return []
    found = [word.rpartition("=")[2] for word in call[1:] if not word.startswith("-") or "=" in word]
    has_script = call[0] in TAKE_A_SCRIPT_FIRST and "-f" not in call
    return [word for word in found[has_script or call[0] == "git" or call[0] in INSTALLERS :] if " " not in word]


def cloned_folder(call: list[str]) -> str:
    """The folder that `git clone` makes, if this is one."""
    if call[:2] != ["git", "clone"] and call[:3] != ["gh", "repo", "clone"]:
        return ""
    plain = [word for word in call[2:] if not word.startswith("-")]
    source = next((index for index, word in enumerate(plain) if "/" in word or ":" in word), len(plain) - 1)
    return plain[source : source + 2][-1].rstrip("/").rpartition("/")[2].removesuffix(".git") if plain else ""


def _needs(call: list[str]) -> set[Thing]:
    program, named = call[0], operands(call)
    needs = _files(program) if "/" in program else {Thing("program", program), Thing("variable", program)}
    if program in MAKE_OPERANDS:
        return needs
    needs.update(*map(_files, named[:-1] if program in MAKE_LAST_OPERAND else named))
    if program == "git":
        needs |= {REPOSITORY, ANY_FILE}
    is_recursive = program == "grep" and any(re.fullmatch(r"-\w*[rR]\w*", word) for word in call)
    if program in LOOK_AROUND or is_recursive or any(word in (".", "..") for word in named):
        needs.add(ANY_FILE)
    return needs


def _gives(call: list[str]) -> set[Thing]:
    program, named = call[0], operands(call)
    written = [call[index + 1] for index, word in enumerate(call[:-1]) if word in OUTPUT_OPTIONS]
    if folder := cloned_folder(call):
        return {ANY_FILE, REPOSITORY} if folder == "." else _files(folder)
    if program == "git":
        state = (
            set()
            if READING_GIT.intersection(call[1:2]) or ASKS_FOR_HELP.intersection(call)
            else {REPOSITORY, *(Thing("ref", name) for name in named)}
        )
        return state | ({ANY_FILE} if REWRITING_GIT.intersection(call[1:2]) else set())
    if program in ("source", "."):
        return {Thing("variable", "*")}
    if program in MAKE_LAST_OPERAND:  # into a folder, a file keeps its name
        return set().union(*(_files(word, folders=False) for word in named))
    in_place = program == "sed" and any(word.startswith(("-i", "--in-place")) for word in call)
    if program in MAKE_OPERANDS or program in CHANGE_OPERANDS or in_place:
        return set().union(*(_files(word, folders=program == "mkdir") for word in named))
    if program in ("curl", "wget"):
        return set().union(*(_files(word.partition("?")[0], folders=False) for word in (*written, *named)))
    if program == "sort":
        return set().union(*(_files(word, folders=False) for word in written))
    return set() if program in ONLY_READ or ASKS_FOR_HELP.intersection(call) else _given_by_any_program(call, named)


def _given_by_any_program(call: list[str], named: list[str]) -> set[Thing]:
    """It may make or change whatever it names, also under another suffix."""
    runs_a_script = (
        bool(named) and not {"-m", "-c", "-e"}.intersection(call[1:2]) and bool(languages.by_interpreter(call[0]))
    )
    gives = set().union(*(_files(word, folders=False) for word in named[runs_a_script:]))
    gives |= {Thing("file", thing.name.rpartition(".")[0] + ".*") for thing in gives if "." in thing.name[1:]}
    program = call[2] if call[1:2] == ["-m"] and len(call) > 2 else call[0]
    if program in INSTALLERS and {"install", "add", "i", "get", "ci", "sync"}.intersection(call[1:5]):
        packages = {re.split(r"(?<=.)[@=<>\[]", word)[0].lower() for word in named}
        return {*things("program", packages), *things("module", packages), *things("file", INSTALLED_FILES)}
    if program in UNPACKERS or GENERATING_VERBS.intersection(call[1:4]) or "/" in program or runs_a_script:
        gives.add(ANY_FILE)
    return gives


def _files(path: str, *, folders: bool = True) -> set[Thing]:
    parts = [part for part in path.split("/") if WORD.fullmatch(part) and part.strip(".")]
    return set() if path.startswith("/dev/") else {Thing("file", part) for part in (parts if folders else parts[-1:])}
