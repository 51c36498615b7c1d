"""Languages whose cells share one interpreter, which a driver keeps alive as a stopped job of the learner's shell."""

import functools
import re
from typing import ClassVar
lazy from pathlib import Path

from pytest_questwalk.languages.base import FOLDER, Cell, Finished, Language, Launch

END_MARK = re.compile(r"\x1b\]7771;(\d{1,3});([01])\a")


class LiveLanguage(Language):
    driver: ClassVar[str]
    """A file of drivers/. It runs the file `cell` beside it, prints the end mark and stops itself."""

    def message(self, cell: Cell) -> bytes:
        """The cell, as the driver reads it."""
        raise NotImplementedError

    def launch(self, cell: Cell) -> Launch:
        folder = f"{FOLDER}/alone" if cell.alone else FOLDER
        files = {f"{folder}/{name}": _driver_file(name) for name in ("resume.sh", self.driver)}
        command = f". {folder}/resume.sh {self.tool} {folder}/{self.driver} && :"  # a stop must not trip `set -e`
        return Launch(command, files | {f"{folder}/cell": self.message(cell)})

    def finish(self, output: str, status: int | None) -> Finished:
        if mark := END_MARK.search(output):
            return Finished(output[: mark.start()], int(mark[1]), anew=mark[2] == "1")
        return Finished(output, status)


@functools.cache
def _driver_file(name: str) -> bytes:
    return (Path(__file__).parent / "drivers" / name).read_bytes()
