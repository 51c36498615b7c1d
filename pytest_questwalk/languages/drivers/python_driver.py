"""Runs a page's Python cells in one namespace. Between cells it stops itself, which gives the shell its prompt.

It runs on the sandbox's Python, and imports as little as it can: it starts once for every page.
"""

from __future__ import annotations
import __future__

import _signal  # type: ignore[import-not-found]
import ast
import linecache
import marshal
import os
import site
import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

PAGE = "<page>"
FOLDER = os.path.dirname(__file__)
THREAD_SECONDS = 5
COROUTINE = 0x80
FUTURES = __future__.annotations.compiler_flag
DESCRIBE = "import site, sys; print((sys.version_info[:2], sys.executable, sys.prefix, sys.path, site.PREFIXES))"


def read(name: str) -> bytes:
    with open(f"{FOLDER}/{name}", "rb", buffering=0) as file:
        return file.read()


def changed_at(path: str) -> int:
    try:
        return os.stat(path).st_mtime_ns
    except OSError:
        return 0


def package_folders() -> list[str]:
    return [*site.getsitepackages(), site.getusersitepackages()]


class Surroundings:
    """Follows what the shell did since the last cell, and keeps what the cells themselves changed."""

    def __init__(self) -> None:
        self.exported, self.folder = read("environment"), ""
        self.path = ["", *sys.path[1:]]
        sys.path[:] = self.path
        self.package_folders = package_folders()
        self.packages = self._packages()
        self.own_modules: dict[str, tuple[str, int]] = {}
        self.seen = set(sys.modules)

    def follow(self, folder: str) -> None:
        if folder != self.folder:
            os.chdir(folder)
            self.folder = folder
        self._follow_variables()
        if self.packages != self._packages():
            self._follow_packages()
        if any(changed_at(file) != then for file, then in self.own_modules.values()):
            for name in self.own_modules:
                sys.modules.pop(name, None)
            self.seen -= self.own_modules.keys()
            self.own_modules = {}
        # Files may have come since. importlib.invalidate_caches() would import more than all the rest of a start.
        for place, finder in list(sys.path_importer_cache.items()):
            if finder and hasattr(finder, "invalidate_caches") and os.path.isabs(place):
                finder.invalidate_caches()
            else:
                del sys.path_importer_cache[place]

    def note_modules(self) -> None:
        """The learner's own modules are imported afresh once the page has edited one."""
        for name in sys.modules.keys() - self.seen:
            self.seen.add(name)
            file = getattr(sys.modules.get(name), "__dict__", {}).get("__file__")
            if isinstance(file, str) and file.startswith(self.folder) and "-packages/" not in file:
                self.own_modules[name] = (file, changed_at(file))

    def _follow_variables(self) -> None:
        now = read("environment")
        if now != self.exported:
            old, new = (set(text.split(b"\0")) for text in (self.exported, now))
            for entry in old - new:
                os.environb.pop(entry.partition(b"=")[0], None)
            os.environb.update(entry.partition(b"=")[::2] for entry in new - old)
            self.exported = now

    def _packages(self) -> list[object]:
        return [os.environ.get("PATH"), os.environ.get("PYTHONPATH"), *map(changed_at, self.package_folders)]

    def _follow_packages(self) -> None:
        """Take the packages that `python3` would have now: a venv was activated, or something was installed."""
        import subprocess

        said = subprocess.run(["/usr/bin/env", "python3", "-c", DESCRIBE], capture_output=True, text=True).stdout
        if said:
            version, sys.executable, sys.prefix, path, site.PREFIXES = ast.literal_eval(said.splitlines()[-1])
            if version != sys.version_info[:2]:
                os.execv(sys.executable, [sys.executable, __file__])
            sys.path[:] = [entry for entry in sys.path if entry not in self.path] + path
            self.path, self.package_folders = path, package_folders()
            for entry in path:
                if entry.endswith("-packages"):
                    site.addsitedir(entry)  # an editable install may be an import hook
        self.packages = self._packages()


class Lookout:
    """The last of the importers. It finds nothing, and notes the modules that nobody else has found."""

    def __init__(self) -> None:
        self.asked: dict[str, None] = {}

    def find_spec(self, name: str, path: object = None, target: object = None) -> None:
        if path is None:
            self.asked[name] = None

    def absent(self) -> bytes:
        names = (name for name in reversed(self.asked) if name not in sys.modules and name.isidentifier())
        return " ".join(name for name in names if name not in getattr(sys, "stdlib_module_names", ())).encode()[:2000]


class Openings:
    """Notes the files that a cell names and that are opened in vain, since a library may keep quiet about it."""

    def __init__(self) -> None:
        self.named: set[str] = set()
        self.failed: list[str] = []
        self.is_hooked = False

    def expect(self, code: str) -> None:
        quoted = code.replace('"', "'").split("'")
        self.named = {text for text in quoted if "." in text and text.isprintable() and " " not in text}
        self.failed = []
        if len(quoted) > 1 and self.named and not self.is_hooked:
            self.is_hooked = True
            sys.addaudithook(self._note)

    def _note(self, event: str, arguments: tuple[Any, ...]) -> None:
        # With no mode it is `os.open`, whose path may be relative to another folder.
        is_named = event == "open" and arguments[1] and str(arguments[0]) in self.named
        if is_named and not arguments[2] & os.O_CREAT and not os.path.exists(arguments[0]):
            self.failed.append(str(arguments[0]))


class Arguments(list):  # type: ignore[type-arg]
    """`sys.argv`, which notes that code asks for more than the program's name."""

    were_read = False

    def __getitem__(self, index: Any) -> Any:
        self.were_read |= index != 0
        return super().__getitem__(index)

    def __reduce__(self) -> tuple[Any, ...]:
        return list, (self.copy(),)  # a spawned worker gets it


class Interpreter:
    def __init__(self) -> None:
        self.driver = sys.modules["__main__"]
        sys.modules["__main__"] = type(sys)("__main__")
        self.names = vars(sys.modules["__main__"])
        self.flags = ast.PyCF_ALLOW_TOP_LEVEL_AWAIT
        self.lines: list[str] = []
        self.loop: Any = None

    def run(self, cell: dict[str, Any]) -> int:
        try:
            self._prepare(cell)
            for statement in self._parse(cell):
                self._run_statement(statement, cell)
            if "Thread" in cell["code"] and not cell["session"]:
                await_threads()
        except SystemExit as stop:
            if stop.code is None or isinstance(stop.code, int):
                return (stop.code or 0) % 256
            print(stop.code, file=sys.stderr)
            return 1
        except BaseException as error:
            report(error)
            return 130 if isinstance(error, KeyboardInterrupt) else 1
        return 0

    def _prepare(self, cell: dict[str, Any]) -> None:
        code = cell["code"]
        if cell["script"] and not self.lines:
            self.names["__file__"] = os.path.abspath(cell["script"])
            sys.path.insert(0, os.path.dirname(self.names["__file__"]))
            self.lines.append("\n")
            with open(cell["script"], "rb") as file:
                exec(compile(file.read(), cell["script"], "exec", dont_inherit=True), self.names)
        if "__file__" in code:
            self.names.setdefault("__file__", os.path.abspath("main.py"))
        if "display(" in code:
            self.names.setdefault("display", sys.displayhook)
        if "basicConfig(" in code and "logging" in sys.modules:  # it does nothing once there is a handler
            sys.modules["logging"].root.handlers.clear()
        if "multiprocessing" in code or "ProcessPool" in code:
            # A spawned worker would look for the cell's functions in a file. The page may still choose a method.
            from multiprocessing import context

            vars(context)["_default_context"]._default_context = context.ForkContext()

    def _parse(self, cell: dict[str, Any]) -> list[ast.stmt]:
        above, rows = cell["line"] - 1, [row + "\n" for row in cell["code"].split("\n")]
        self.lines += ["\n"] * (above - len(self.lines))
        self.lines[above : above + len(rows)] = rows
        linecache.cache[PAGE] = (0, None, self.lines, PAGE)
        code: str = "\n" * above + "".join(rows)
        return ast.parse(code, PAGE).body

    def _run_statement(self, statement: ast.stmt, cell: dict[str, Any]) -> None:
        if isinstance(statement, ast.ImportFrom) and statement.lineno in cell["guessed"]:
            name = statement.names[0].name
            self.names[name] = find_in_package(str(statement.module), name)
            return
        shown = statement.end_lineno in cell["shown"]
        echoed = cell["session"] or (shown and isinstance(statement, ast.Expr))
        try:
            self._execute(ast.Interactive([statement]) if echoed else ast.Module([statement], []))
        except Exception as error:
            if statement.end_lineno not in cell["raising"] or isinstance(error, (NameError, ImportError)):
                raise
            print(f"{type(error).__name__}: {error}")
        else:
            if shown and isinstance(statement, ast.Assign):
                sys.displayhook(eval(ast.unparse(statement.targets[0]), self.names))

    def _execute(self, tree: ast.Interactive | ast.Module) -> None:
        mode = "single" if isinstance(tree, ast.Interactive) else "exec"
        code = compile(tree, PAGE, mode, self.flags, dont_inherit=True)
        self.flags |= code.co_flags & FUTURES
        result = eval(code, self.names)
        if code.co_flags & COROUTINE:
            import asyncio

            self.loop = self.loop or asyncio.new_event_loop()
            self.loop.run_until_complete(result)


def find_in_package(package: str, name: str) -> object:
    """What the package exports under this name, or else the one public module of it that defines it."""
    import re
    from pathlib import Path

    top = __import__(package)
    if not isinstance(getattr(top, name, top), type(sys)):  # `app` does not mean the module flask.app
        return getattr(top, name)
    definition = re.compile(rf"^(?:class|def|async def) {name}\b".encode(), re.MULTILINE)
    homes = []
    for folder in getattr(top, "__path__", ()):
        for file in Path(folder).rglob("*.py"):
            parts = [part for part in file.relative_to(folder).with_suffix("").parts if part != "__init__"]
            is_public = not any(part.startswith("_") or part == "tests" for part in parts)
            if is_public and definition.search(file.read_bytes()):
                homes.append(".".join([package, *parts]))
    if len(homes) != 1:
        raise ImportError(f"cannot import name '{name}' from '{package}'")
    return getattr(__import__(homes[0], fromlist=[name]), name)


def await_threads() -> None:
    """As the end of a script does, but not for ever: a later cell may be meant to stop them."""
    import threading
    import time

    deadline = time.monotonic() + THREAD_SECONDS
    for thread in threading.enumerate():
        is_lasting = thread.name.startswith(("MainThread", "ThreadPoolExecutor", "asyncio")) or "forever" in thread.name
        if not thread.daemon and not is_lasting:
            thread.join(max(deadline - time.monotonic(), 0))


def report(error: BaseException) -> None:
    import traceback

    trace = error.__traceback__
    while trace and trace.tb_frame.f_code.co_filename != PAGE:
        trace = trace.tb_next
    print(end="", file=sys.__stdout__, flush=True)
    if not trace:
        print("Traceback (most recent call last):", file=sys.__stderr__)
    traceback.print_exception(type(error), error, trace, file=sys.__stderr__)


def pause(process: int) -> None:
    """A handler that a cell has set for SIGCONT, as pdb's console does, is not meant for our own pauses."""
    handler = _signal.signal(_signal.SIGCONT, _signal.SIG_DFL)
    os.kill(process, _signal.SIGSTOP)
    if handler is not None:
        _signal.signal(_signal.SIGCONT, handler)


def main() -> None:
    surroundings, interpreter, process, anew = Surroundings(), Interpreter(), os.getpid(), 1
    sys.argv = arguments = Arguments([""])
    sys.meta_path.append(lookout := Lookout())
    openings = Openings()
    while True:
        cell = marshal.loads(read("cell"))
        surroundings.follow(cell["folder"])
        arguments.were_read = False
        openings.expect(cell["code"])
        status = interpreter.run(cell)
        for stream in (sys.stdout, sys.stderr):
            if not getattr(stream, "closed", True):
                stream.flush()
        if os.getpid() != process:  # the cell forked
            os._exit(status)
        surroundings.note_modules()
        sought = lookout.absent() if status else b""
        unopened = next((name for name in openings.failed if not os.path.exists(name)), "").encode()[:500]
        os.write(2, b"\x1b]7771;%d;%d%s;%s;%s\a" % (status, anew, b"a" * arguments.were_read, sought, unopened))
        if cell["alone"]:
            os._exit(status)
        anew = 0
        pause(process)


if __name__ == "__main__":
    main()
