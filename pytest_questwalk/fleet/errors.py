"""The ways in which a lane stops short of its work."""

from pytest_questwalk.errors import QuestwalkError


class IdleError(Exception):
    """There is nothing to do, or nothing that may be done. The lane says why and exits 0."""


class HeldError(IdleError):
    """One issue or pull request is not ours to touch. The lane may go on to the next."""


class DeclinedError(HeldError):
    """A person has closed a pull request with this very change."""


class MovedError(HeldError):
    """The pull request is no longer at the commit that the lane looked at. A check must not pass on this."""


class OutOfScopeError(QuestwalkError):
    """A change that the lane may not make."""
