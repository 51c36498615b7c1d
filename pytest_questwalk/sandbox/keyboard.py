"""What the learner types when a program asks: the given answers, else what the page's transcript shows."""

import re
from collections import deque
from collections.abc import Iterable

from pytest_questwalk.sandbox.terminal_text import visible

END_OF_INPUT = "\x04"
SHOWN_ENDS = ("^D", "^d", "<Ctrl-D>", "Ctrl-D", "Ctrl+D")
# apt, npx and pip ask before they do what the learner has just told them to.
GO_AHEAD = re.compile(r"(?:Do you want to continue|Continue)\? \[Y/n\]|Ok to proceed\? \(y\)|Proceed \(Y/n\)\?")
QUESTIONS = re.compile(r"\x1b\[(0?c|6n)")
REPORTS = {"c": "\x1b[?6c", "6n": "\x1b[1;1R"}
"""Its kind, a plain VT102, and where its cursor is."""


class Keyboard:
    def __init__(self, answers: Iterable[str] = (), transcript: str = "") -> None:
        self._answers = deque(answers)
        self._shown = deque(transcript.split("\n"))
        self._in_dialogue = False
        self.answered = self._reported = 0
        self.dialogue: list[tuple[str, str]] = []

    def reply(self, screen: str) -> str | None:
        """The keys for the prompt on the screen's last line; None if only a person would know."""
        if report := self._report(screen):
            return report
        prompt = visible(screen).rpartition("\n")[2].strip()
        keys = self._keys_for(prompt) or ("y\n" if GO_AHEAD.fullmatch(prompt) else None)
        if keys:
            self.dialogue.append((prompt, "^D" if keys == END_OF_INPUT else keys.removesuffix("\n")))
        return keys

    def _report(self, screen: str) -> str:
        """What a terminal itself answers, to the questions that it has not answered yet."""
        asked = QUESTIONS.findall(screen)[self._reported :]
        self._reported += len(asked)
        if asked and visible(QUESTIONS.split(screen)[-1]).strip():  # it did not wait for the answer
            return ""
        return "".join(REPORTS[question.lstrip("0")] for question in asked)

    def _keys_for(self, prompt: str) -> str | None:
        if self._answers:
            self.answered += 1
            return self._answers.popleft() + "\n"
        unprompted = any(line.strip() in SHOWN_ENDS for line in self._shown)
        while self._shown and (prompt or unprompted):
            line = self._shown.popleft()
            if line.lstrip().startswith(prompt):
                typed = line.lstrip().removeprefix(prompt).removeprefix(" ") if prompt else line
                self._in_dialogue = typed.strip() not in SHOWN_ENDS
                return typed + "\n" if self._in_dialogue else END_OF_INPUT
        leaving, self._in_dialogue = self._in_dialogue and prompt.endswith(">"), False
        return END_OF_INPUT if leaving else None
