"""What a sleeping thread waits for, and for how long, from the system call that it is in."""

from __future__ import annotations

import os
import struct
import time

from pytest_questwalk.sandbox.inside.procfs import read

FOREVER = 1e12
UNITS = {"s": 1, "m": 60, "h": 3600, "d": 86400}
FUTEX_UNTIL, FUTEX_REALTIME = 9, 256

# The numbers on x86-64 and on 64-bit Arm.
CALLS = {
    "read": (0, 63),
    "poll": (7, None),
    "select": (23, None),
    "pause": (34, None),
    "nanosleep": (35, 101),
    "accept": (43, 202),
    "recvfrom": (45, 207),
    "recvmsg": (47, 212),
    "wait4": (61, 260),
    "sigsuspend": (130, 133),
    "futex": (202, 98),
    "restart": (219, 128),
    "clock_nanosleep": (230, 115),
    "epoll_wait": (232, None),
    "waitid": (247, 95),
    "openat": (257, 56),
    "pselect": (270, 72),
    "ppoll": (271, 73),
    "epoll_pwait": (281, 22),
    "accept4": (288, 242),
}
COLUMN = {"x86_64": 0, "aarch64": 1}.get(os.uname().machine)
NAMES = {str(numbers[COLUMN]): name for name, numbers in CALLS.items()} if COLUMN is not None else {}
UNTIMED = {"read", "recvfrom", "recvmsg", "pause", "accept", "accept4", "wait4", "waitid", "sigsuspend", "openat"}
# Which argument holds the time limit: in milliseconds, or as the address of seconds and a fraction.
MILLISECONDS = {"poll": 2, "epoll_wait": 3, "epoll_pwait": 3}
ADDRESSES = {"nanosleep": 0, "clock_nanosleep": 2, "ppoll": 2, "futex": 3, "select": 4, "pselect": 4}


def wait_of(thread: str, argv: list[str]) -> tuple[str, float | None, bool]:
    """The fields of `Wait`. `thread` is its folder in /proc."""
    channel = read(f"{thread}/wchan")
    number, *words = read(f"{thread}/syscall").split() or [""]  # Yama hides this from all but ancestors
    call = NAMES.get(number, "")
    if call == "restart" and "nanosleep" in channel:
        call = "clock_nanosleep"
    kind = _kind(call if call != "restart" and call else channel)
    if os.path.basename(argv[0]) == "sleep" and kind in ("nap", "unknown"):
        return "nap", _asked_of_sleep(argv[1:]), False
    if not call:
        return kind, FOREVER if channel == "do_wait" or "pipe_read" in channel else None, False
    arguments = [int(word, 16) for word in words]
    try:
        seconds, now = _limit(thread, call, arguments), _now_if_absolute(call, arguments)
    except (OSError, OverflowError, struct.error):
        return kind, None, False
    if seconds is None or now is None or seconds == FOREVER:
        return kind, seconds, False
    return kind, seconds - now, True


def _kind(name: str) -> str:
    if "nanosleep" in name:
        return "nap"
    if "epoll" in name or "ep_poll" in name:
        return "events"
    if "poll" in name or "select" in name:
        return "poll"
    return "unknown" if name in ("", "0") else "other"


def _limit(thread: str, call: str, arguments: list[int]) -> float | None:
    if call in MILLISECONDS:
        milliseconds = arguments[MILLISECONDS[call]] & 0xFFFFFFFF
        return FOREVER if milliseconds >> 31 else milliseconds / 1000
    if call not in ADDRESSES:
        return FOREVER if call in UNTIMED else None
    if not (address := arguments[ADDRESSES[call]]):
        return FOREVER
    with open(f"{thread}/mem", "rb", buffering=0) as memory:
        whole, fraction = struct.unpack("qq", os.pread(memory.fileno(), 16, address))
    seconds: float = whole + fraction / (1e6 if call == "select" else 1e9)
    return min(seconds, FOREVER)


def _now_if_absolute(call: str, arguments: list[int]) -> float | None:
    """The time on the clock that the call names, if its limit is a moment and not a length."""
    if call == "clock_nanosleep" and arguments[1] & 1:
        return time.clock_gettime(arguments[0])
    if call == "futex" and arguments[1] & 0x7F == FUTEX_UNTIL:
        return time.time() if arguments[1] & FUTEX_REALTIME else time.monotonic()
    return None


def _asked_of_sleep(words: list[str]) -> float | None:
    try:
        return min(FOREVER, sum(float(word.rstrip("smhd")) * UNITS.get(word[-1], 1) for word in words))
    except ValueError:
        return None
