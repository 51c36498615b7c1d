"""What was observed of one command."""

from dataclasses import dataclass, field
from typing import Literal

Ending = Literal[
    "exited", "syntax", "unfinished", "input", "serving", "refused", "timeout", "flood", "memory", "disk", "died"
]


@dataclass(slots=True)
class Outcome:
    """`syntax`: bash refused the line. `unfinished`: it still waits for the rest. `input`: for a person's answer."""

    ending: Ending
    exit_code: int | None = None
    output: str = ""
    seconds: float = 0.0
    pipeline: tuple[int, ...] = ()
    closed_shell: bool = False
    answered: int = 0
    """How many of the given answers were typed."""
    ports: list[int] = field(default_factory=list)
    """Where the command serves; it is left running in its own terminal."""
    refused: list[str] = field(default_factory=list)
    """Hosts that the proxy turned down."""
    network_error: str = ""
    """Why an allowed host could not be reached."""
    went_outside: bool = False
    """It tried the network without the proxy."""
    unanswered: bool = False
    """It called a local port where nobody listens."""
    why: str = ""
    """Why we stopped waiting for it, as a clause: "it sleeps for 1000 s, past the limit of 60 s"."""
    job: int | None = None
    """The job that it left running: a server, or `command &`."""
    dialogue: list[tuple[str, str]] = field(default_factory=list)
    """Each prompt that was answered, with the answer typed."""
    wanted_packages: bool = False
    """It asked a package index that is shut."""
    unknown_packages: list[str] = field(default_factory=list)
    """Packages, or versions of them, that the index says do not exist."""
    outage: str = ""
    """Why a package index gave no usable answer."""
    sought: tuple[str, ...] = ()
    """The modules that code, or a library that it uses, looked for in vain."""
    read_arguments: bool = False
    """Code, or a library that it uses, looked at its command line."""
    unopened: str = ""
    """A file that the code names, and that it or a library tried to open in vain."""
