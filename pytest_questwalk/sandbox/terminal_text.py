"""What a person sees of the bytes that a terminal received."""

import re

ESCAPE = re.compile(r"\x1b(?:\[[0-?]*[ -/]*[@-~]|[\]P][^\a\x1b]*(?:\a|\x1b\\)?|[ -/]*[0-~])")
LINE_START = re.compile(r"\x1b\[[01]?G")
UNSEEN = re.compile(r"[^\n\x08]\x08|[\x00-\x08\x0b-\x1f\x7f-\x9f]")


def visible(output: str) -> str:
    """Without colours or control characters, and with only the last state of a redrawn line."""
    text = ESCAPE.sub("", LINE_START.sub("\r", output))
    if "\r" in text:
        text = "\n".join(line.rstrip("\r").rpartition("\r")[2] for line in text.split("\n"))
    return UNSEEN.sub("", text)


def without_side_effects(data: bytes) -> tuple[bytes, bytes]:
    """For the user's own terminal: no sequences that reach its clipboard, title or files. Also what to hold back."""
    whole = data.rstrip(b"\x1b")
    return re.sub(rb"(?:\x1b[\]PX^_]|\xc2[\x90\x98\x9d-\x9f])[^\a\x1b\n]*\a?", b"\x1b\\\\", whole), data[len(whole) :][
        :1
    ]
