"""Feeds a page's SQL cells to one sqlite3, so that its settings and transactions last from cell to cell.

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
ERROR = re.compile(rb"(?:Parse error|Runtime error|Error)\b")
OF_DIALECT = re.compile(
    rb"syntax error|unrecognized token|no such (?:function|collation|module)|unknown (?:data|table)"
    rb"|no such column: (?i:interval|date|timestamp|current_\w+|sysdate|rownum)\b|no such table: (?i:\w+\.|pg_|dual\b)"
)


class Prompt:
    def __init__(self, arguments: list[str], folder: str) -> None:
        self.opened = (arguments, folder)
        command, pipe = ["sqlite3", "-batch", *arguments], subprocess.PIPE
        self.process = subprocess.Popen(command, 0, cwd=folder, stdin=pipe, stdout=pipe, stderr=subprocess.STDOUT)

    def run(self, code: str) -> list[bytes]:
        """Prints what sqlite3 says, up to its complaint about our last command. Returns the errors."""
        assert self.process.stdin
        assert self.process.stdout
        with open(f"{FOLDER}/cell.sql", "w", encoding="utf-8") as file:
            file.write(code + "\n")
        self.process.stdin.write(f".read {FOLDER}/cell.sql\n.".encode() + LAST_COMMAND + b"\n")
        errors = []
        for line in self.process.stdout:
            if LAST_COMMAND in line:
                break
            os.write(1, line)
            if ERROR.match(line):
                errors.append(line)
        return errors

    def close(self) -> None:
        self.process.communicate()


def main() -> None:
    prompt, anew = None, 1
    while True:
        with open(f"{FOLDER}/cell", encoding="utf-8") as file:
            cell = json.load(file)
        opened = (cell["arguments"], cell["folder"] if cell["opened"] else FOLDER)
        if prompt and (prompt.opened != opened or prompt.process.poll() is not None):
            prompt.close()
            prompt = None
        prompt = prompt or Prompt(*opened)
        errors = prompt.run("\n" * (cell["line"] - 1) + cell["code"])
        if not cell["opened"] and any(map(OF_DIALECT.search, errors)):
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
