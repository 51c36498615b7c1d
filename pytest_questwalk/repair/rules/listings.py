"""Files that the page shows."""

import re
from collections.abc import Iterator

from pytest_questwalk.page.names import basename
from pytest_questwalk.repair.failed_step import FailedStep, Proposal

JSON_STRING = r'"(?:[^"\\\n]|\\.)*+"?'
JSON_COMMENT = re.compile(rf"{JSON_STRING}|(?://++|#|/\*)(?P<words>.*)")


def json_comment(failed: FailedStep) -> Iterator[Proposal]:
    """What the comments say is kept, in a paragraph beside the block."""
    path = failed.step.path
    if not path or failed.step.decided_by != "json-comment" or failed.page.format != "markdown":
        return
    changes: dict[int, str | None] = {}
    remarks = []
    for number in failed.body:
        line = failed[number]
        if comment := next((found for found in JSON_COMMENT.finditer(line) if found["words"] is not None), None):
            code = line[: comment.start()].rstrip()
            changes[number] = code if code.strip(" \t>") else None
            remarks.append(_remark(comment["words"].strip().removesuffix("*/").rstrip(), code, path))
    (first, last), margin = failed.step.lines, failed.margin
    gap = f"{margin.rstrip()}\n"
    if failed.step.rule == "path-comment":  # nothing else names the file
        lead, fence = failed[first][: len(margin)], failed[first][len(margin) :]
        above = gap if failed[first - 1].strip(" \t>") and lead == margin else ""
        changes[first] = f"{above}{lead}Save this as `{path}`:\n{gap}{margin}{fence}"
    if said := "; ".join(filter(None, remarks)):
        below = f"\n{margin.rstrip()}" if failed[last + 1].strip(" \t>") else ""
        changes[last] = f"{failed[last]}\n{gap}{margin}About `{path}`: {said}.{below}"
    yield Proposal(failed.edited(changes), "JSON has no comments")


def json_trailing_comma(failed: FailedStep) -> Iterator[Proposal]:
    if failed.step.decided_by in ("json-trailing-comma", "json-syntax"):
        block = "\n".join(failed[number] for number in failed.body)
        lines = re.sub(rf"({JSON_STRING})|,(?=[\s>]*+[\]}}])", r"\1", block).split("\n")
        yield Proposal(failed.edited(dict(zip(failed.body, lines, strict=True))), "JSON has no trailing commas")


def yaml_tabs(failed: FailedStep) -> Iterator[Proposal]:
    """Only where tabs alone make the indent: beside spaces, a tab's depth is a guess."""
    margin = failed.margin
    lines = {number: failed[number][len(margin) :] for number in failed.body}
    if failed.step.decided_by == "yaml-syntax" and not any(re.match(r"\t* ", line) for line in lines.values()):
        yield Proposal(failed.substituted(r"(?:^|(?<=\t))\t", "  "), "YAML is indented with spaces")


def makefile_spaces(failed: FailedStep) -> Iterator[Proposal]:
    if failed.step.decided_by == "make-spaces":
        yield Proposal(failed.substituted(r"^ +(?=\S)", "\t"), "the lines of a recipe start with a tab")


def _remark(words: str, code: str, path: str) -> str:
    """A comment as prose: without the file's name, with the key that it stood beside, and with no live markup."""
    words = re.sub(rf"^(?:\w+:? +)?`?\S*{re.escape(basename(path))}`?[\s:—–-]*", "", words)
    words = re.sub(r"[\\*_<\[{]", r"\\\g<0>", words).rstrip(". ")
    key = re.search(r'"([\w$@./-]+)"\s*:', code)
    return f"{words} (`{key[1]}`)" if key and words else words
