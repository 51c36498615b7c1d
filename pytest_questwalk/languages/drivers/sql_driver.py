"""Feeds a page's SQL cells to one sqlite3 or psql, so that its settings and transactions last from cell to cell.

Between cells it stops itself, which gives the shell its prompt.
"""

from __future__ import annotations

import json
import os
import re
import signal
import subprocess

FOLDER = os.path.dirname(__file__)
LAST_COMMAND = b"questwalk_end"
ERROR = re.compile(rb"(?:Parse error|Runtime error|Error|psql:\d+: (?:ERROR|FATAL|error))\b")
OF_DIALECT = re.compile(
    rb"syntax error|unrecognized token|no such (?:function|collation|module)|unknown (?:data|table)"
    rb"|no such column: (?i:interval|date|timestamp|current_\w+|sysdate|rownum)\b|no such table: (?i:\w+\.|pg_|dual\b)"
)


class Prompt:
    """`reading` is what to type so that it runs the cell's file, and then prints the last command's name."""

    def __init__(self, command: list[str], folder: str, reading: str) -> None:
        self.opened, self._reading, pipe = (command, folder), reading, subprocess.PIPE
        self.process = subprocess.Popen(command, 0, cwd=folder, stdin=pipe, stdout=pipe, stderr=subprocess.STDOUT)

    def run(self, code: str) -> list[bytes]:
        """Prints what it says, up to our last command. Returns the errors."""
        assert self.process.stdin
        assert self.process.stdout
        with open(f"{FOLDER}/cell.sql", "w", encoding="utf-8") as file:
            file.write(code + "\n")
        self.process.stdin.write(self._reading.encode() + LAST_COMMAND + b"\n")
        errors = []
        for said in self.process.stdout:
            if LAST_COMMAND in said:
                break
            line = said.replace(f"psql:{FOLDER}/cell.sql:".encode(), b"psql:")
            os.write(1, line)
            if ERROR.match(line):
                errors.append(line)
        return errors

    def close(self) -> None:
        self.process.communicate()


def answers(psql: list[str]) -> bool:
    try:
        return not subprocess.run(psql, input=b"", capture_output=True).returncode
    except OSError:
        return False


def main() -> None:
    prompt, anew = None, 1
    while True:
        with open(f"{FOLDER}/cell", encoding="utf-8") as file:
            cell = json.load(file)
        on_postgres = cell["psql"] and answers(cell["psql"])
        if on_postgres:
            opened, reading = (cell["psql"], cell["folder"]), f"\\i {FOLDER}/cell.sql\n\\echo "
        else:
            opened = (["sqlite3", "-batch", *cell["arguments"]], cell["folder"] if cell["opened"] else FOLDER)
            reading = f".read {FOLDER}/cell.sql\n."
        if prompt and (prompt.opened != opened or prompt.process.poll() is not None):
            prompt.close()
            prompt = None
        prompt = prompt or Prompt(*opened, reading)
        errors = prompt.run("\n" * (cell["line"] - 1) + cell["code"])
        if not (on_postgres or cell["opened"]) and any(map(OF_DIALECT.search, errors)):
            os.write(1, b"The SQL ran on SQLite, and may be meant for another database.\n")
        if cell["closes"] or cell["alone"]:
            prompt.close()
        os.write(2, b"\x1b]7771;%d;%d\a" % (bool(errors), anew))
        if cell["alone"]:
            return
        anew = 0
        os.kill(os.getpid(), signal.SIGSTOP)


if __name__ == "__main__":
    main()
