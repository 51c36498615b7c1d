"""However a terminal's bytes are cut up, output and marks come apart the same way."""

import os
import socket

from hypothesis import given
from hypothesis import strategies as st

from pytest_questwalk.sandbox.terminal import Capture, Terminal

NOISE = st.lists(st.sampled_from(["a", "é", "\n", "\a", "\x1b", "\x1b]", "\x1b]7770;", "done;0"])).map("".join)


@given(st.lists(st.tuples(NOISE, st.integers(0, 255)), max_size=5), st.integers(1, 40))
def test_marks_are_found_and_output_is_kept_whole(commands, size):
    ours, theirs = socket.socketpair()
    terminal, capture, statuses = Terminal(ours.detach()), Capture(), []
    start = terminal.new_sync()[1].partition("sync")[0]
    data = "".join(f"{text}{start}done;{status};2;;5;/a;b\a{start}prompt;0\a" for text, status in commands).encode()
    with theirs:
        for at in range(0, len(data), size):
            theirs.sendall(data[at : at + size])
            while mark := terminal.wait(capture, 0):
                statuses += mark.statuses
    os.close(terminal.descriptor)
    assert capture.text() == "".join(text for text, _ in commands)
    assert (statuses, terminal.cwd) == ([status for _, status in commands], "/a;b" if commands else "")
