"""Languages whose cells share one interpreter, which a driver keeps alive as a stopped job of the learner's shell."""

import functools
import re
from typing import ClassVar
lazy import json
lazy from pathlib import Path

from pytest_questwalk.languages.base import FOLDER, Cell, Finished, Language, Launch

END_MARK = re.compile(r"\x1b\]7771;(\d{1,3});([01])(a?)(?:;([^\a;]{0,2000}))?(?:;([^\a]{0,500}))?\a")
"""The status, 1 from a new interpreter, `a` if the cell read its arguments, and the modules and file that it sought."""


class LiveLanguage(Language):
    driver: ClassVar[str]
    """A file of drivers/. It runs the file `cell` beside it, prints the end mark and stops itself."""
    driver_runs_on: ClassVar[str] = ""
    """If not on `tool`."""

    def message(self, cell: Cell) -> dict[str, object]:
        """What the driver is told of the cell, beside its line, its folder and whether it runs alone."""
        raise NotImplementedError

    def encode(self, message: dict[str, object]) -> bytes:
        return json.dumps(message).encode()

    def launch(self, cell: Cell) -> Launch:
        folder = f"{FOLDER}/alone" if cell.alone else FOLDER
        files = {f"{folder}/{name}": driver_file(name) for name in ("resume.sh", self.driver)}
        message = {"line": cell.line, "folder": cell.folder, "alone": cell.alone} | self.message(cell)
        files[f"{folder}/cell"] = self.encode(message)
        resume = f". {folder}/resume.sh {self.driver_runs_on or self.tool} {folder}/{self.driver}"
        return Launch(f"{{ {resume} && :; }} 2>/dev/null", files)  # so that `set -e` and `set -x` change nothing

    def finish(self, output: str, status: int | None) -> Finished:
        if mark := END_MARK.search(output):
            sought = tuple((mark[4] or "").split())
            return Finished(output[: mark.start()], int(mark[1]), mark[2] == "1", sought, bool(mark[3]), mark[5] or "")
        return Finished(output, status)


@functools.cache
def driver_file(name: str) -> bytes:
    return (Path(__file__).parent / "drivers" / name).read_bytes()
