"""Filters for system calls, in classic BPF."""

import errno
import struct
from collections.abc import Mapping, Sequence

X86_64, I386, AARCH64, ARM, RISCV64 = 0xC000003E, 0x40000003, 0xC00000B7, 0x40000028, 0xC00000F3
# The calls' numbers on each architecture: add_key, request_key and keyctl.
KEY_CALLS = {
    X86_64: (248, 249, 250),
    I386: (286, 287, 288),
    AARCH64: (217, 218, 219),
    ARM: (309, 310, 311),
    RISCV64: (217, 218, 219),
}
# chown, setuid, setgid, setgroups and their relatives.
OWNER_CALLS = {
    X86_64: (92, 93, 94, 260, 105, 106, 113, 114, 116, 117, 119),
    **dict.fromkeys((AARCH64, RISCV64), (54, 55, 143, 144, 145, 146, 147, 149, 159)),
}

LOAD, AND, IF_EQUAL, RETURN = 0x20, 0x54, 0x15, 0x06
NUMBER, ARCHITECTURE = 0, 4
WITHOUT_X32_BIT = 0xBFFFFFFF
ALLOW, ANSWER_WITH_ERRNO = 0x7FFF0000, 0x50000


def without_keyrings() -> bytes:
    """No namespace keeps the kernel's keyrings apart. Docker's own filter hides them too."""
    return _answering(KEY_CALLS, errno.EPERM)


def pretending_to_change_owners() -> bytes:
    """Where only one user exists, giving a file or a process to another would fail, and stop many an install."""
    return _answering(OWNER_CALLS, 0)


def _answering(calls: Mapping[int, Sequence[int]], error: int) -> bytes:
    """An instruction is an operation, how many to skip if true and if false, and the operand."""
    program = []
    for architecture, numbers in calls.items():
        tests = [(LOAD, 0, 0, NUMBER), (AND, 0, 0, WITHOUT_X32_BIT)]
        for number in numbers:
            tests += [(IF_EQUAL, 0, 1, number), (RETURN, 0, 0, ANSWER_WITH_ERRNO | error)]
        program += [(LOAD, 0, 0, ARCHITECTURE), (IF_EQUAL, 0, len(tests), architecture), *tests]
    return b"".join(struct.pack("HBBI", *instruction) for instruction in [*program, (RETURN, 0, 0, ALLOW)])
