"""Plays a `save` or `check` step."""

from pytest_questwalk.page.names import basename
from pytest_questwalk.page.steps import PlannedStep
from pytest_questwalk.sandbox.resident import RefusedError
from pytest_questwalk.walk.ruling import Ruling, blocked
lazy from pytest_questwalk.walk import syntax
lazy from pytest_questwalk.walk.player import Player


def save_and_check(player: Player, planned: PlannedStep) -> tuple[int, Ruling]:
    """The line at fault, and the ruling."""
    line, ruling = planned.lines[0], Ruling("passed", "parsed")
    if planned.path:
        ruling = write(player, planned.path, planned.content, append=planned.append)
        player.loose_files.pop(basename(planned.path), None)
        if planned.loosely_placed:
            player.loose_files[basename(planned.path)] = planned
    if planned.syntax and not planned.must_fail:
        line, ruling = _check(player, planned) or (line, ruling)
    if ruling.status != "passed":
        player.note_unsaved(planned)
    return line, ruling


def write(player: Player, path: str, content: str, *, append: bool = False) -> Ruling:
    machine = player.machine
    before = (machine.read(path) or b"") if append else b""
    data = before + b"\n" * (bool(before) and not before.endswith(b"\n")) + content.encode()
    try:
        machine.write(path, data)
    except RefusedError as refusal:
        as_root = ["sudo", "install", "-D", "-m644", "/dev/stdin", machine.resolve(path)]
        if not machine.backend.has_root or machine.exec(as_root, data)[0]:
            return blocked("root", f"needs root: cannot write {path} ({refusal})", "root")
    player.session.history.wrote(path, data.decode(errors="replace"))
    return Ruling("passed", f"{'added to' if append else 'saved as'} {path}")


def _check(player: Player, planned: PlannedStep) -> tuple[int, Ruling] | None:
    try:
        fault = syntax.first_fault(planned.syntax, planned.content, player.machine)
    except syntax.NoParserError as missing:
        tool = str(missing)
        return (
            None
            if planned.path
            else (planned.lines[0], blocked("tool", f"needs a tool: {tool} is not installed", tool))
        )
    if not fault:
        return None
    dropped_rows = planned.text.count("\n") - planned.content.count("\n")
    line = min(planned.lines[0] + dropped_rows + fault.row, planned.lines[1])
    return line, Ruling("failed", f"{planned.path or 'the script'} does not parse: {fault.message}")
