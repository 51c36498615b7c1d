"""Files that the page shows, and the fences around them."""

import re
from collections.abc import Iterator

from pytest_questwalk.page.names import basename
from pytest_questwalk.prose.text import FENCE
from pytest_questwalk.repair.finding import SPOILT_FENCE, Finding, Proposal

JSON_STRING = r'"(?:[^"\\\n]|\\.)*"'
JSON_COMMENT = re.compile(rf"{JSON_STRING}|[ \t]*(?://+|#|/\*)[ \t]*(?P<words>.*?)(?:[ \t]*\*/)?[ \t]*$")


def unclosed_fence(finding: Finding) -> Iterator[Proposal]:
    """Only a closing marker that is there but spoilt. Where a missing one belongs is a guess."""
    first, last = finding.step.lines
    opening = FENCE.match(finding[first])
    if finding.step.rule != "unclosed-fence" or not opening:
        return
    for number in range(first + 1, last + 1):
        line, above = finding[number], finding[number - 1]
        spoilt = SPOILT_FENCE.fullmatch(line)
        # A marker with a language closes a block if code stands above it and nothing below; else it opens one.
        if (
            spoilt
            and above.strip(" \t>")
            and (not spoilt["language"] or number == last or not finding[number + 1].strip(" \t>"))
        ):
            closed = finding.edited({number: finding.margin + opening["marker"]})
            yield Proposal(closed, "a closing fence is the opening marker again, with nothing after it")
        if spoilt:
            return


def json_comment(finding: Finding) -> Iterator[Proposal]:
    """What the comments say is kept, in a paragraph beside the block."""
    path = finding.step.path
    if not path or not finding.says("JSON has no comments"):
        return
    changes: dict[int, str | None] = {}
    remarks = []
    for number in finding.body:
        line = finding[number]
        if comment := next((found for found in JSON_COMMENT.finditer(line) if found["words"] is not None), None):
            code = line[: comment.start()]
            changes[number] = code if code.strip(" \t>") else None
            remarks.append(_remark(comment["words"], code, path))
    (first, last), margin = finding.step.lines, finding.margin
    gap = f"{margin.rstrip()}\n"
    if finding.step.rule == "path-comment":  # nothing else names the file
        lead, fence = finding[first][: len(margin)], finding[first][len(margin) :]
        above = gap if first > 1 and finding[first - 1].strip(" \t>") and lead == margin else ""
        changes[first] = f"{above}{lead}Save this as `{path}`:\n{gap}{margin}{fence}"
    if said := "; ".join(filter(None, remarks)):
        below = f"\n{margin.rstrip()}" if finding[last + 1].strip(" \t>") else ""
        changes[last] = f"{finding[last]}\n{gap}{margin}About `{path}`: {said}.{below}"
    yield Proposal(finding.edited(changes), "JSON has no comments")


def json_trailing_comma(finding: Finding) -> Iterator[Proposal]:
    if finding.says("not valid JSON"):
        block = "\n".join(finding[number] for number in finding.body)
        lines = re.sub(rf"({JSON_STRING})|,(?=[\s>]*[\]}}])", r"\1", block).split("\n")
        yield Proposal(finding.edited(dict(zip(finding.body, lines, strict=True))), "JSON has no trailing commas")


def yaml_tabs(finding: Finding) -> Iterator[Proposal]:
    """Only where tabs alone make the indent: beside spaces, a tab's depth is a guess."""
    margin = finding.margin
    lines = {number: finding[number][len(margin) :] for number in finding.body}
    if finding.says("not valid YAML") and not any(re.match(r"\t* ", line) for line in lines.values()):
        yield Proposal(finding.substituted(r"(?:^|(?<=\t))\t", "  "), "YAML is indented with spaces")


def makefile_spaces(finding: Finding) -> Iterator[Proposal]:
    complaint = finding.says(r"^(\S*[Mm]akefile):\d+: \*\*\* missing separator")
    earlier = (step for step in finding.quest.steps if step.lines[0] < finding.line)
    saved = [step for step in earlier if basename(step.path or "") == basename(complaint[1])] if complaint else []
    if saved:
        listing = Finding(finding.quest, saved[-1])
        yield Proposal(listing.substituted(r"^ +(?=\S)", "\t"), "the lines of a recipe start with a tab")


def _remark(words: str, code: str, path: str) -> str:
    """A comment as prose: without the file's name, with the key that it stood beside, and with no live markup."""
    words = re.sub(rf"^(?:\w+:? +)?`?\S*{re.escape(basename(path))}`?[\s:—–-]*", "", words)
    words = re.sub(r"[\\*_<\[{]", r"\\\g<0>", words).rstrip(". ")
    key = re.search(r'"([\w$@./-]+)"\s*:', code)
    return f"{words} (`{key[1]}`)" if key and words else words
