"""The seal key, and HMAC-SHA256 seals made with it."""

import hmac
import os
from pathlib import Path
lazy import contextlib
lazy import tempfile

from pytest_questwalk.errors import QuestwalkError
from pytest_questwalk.files import read_bytes

KEY_VARIABLE = "QUESTWALK_SEAL_KEY"


def key_path() -> Path:
    return Path(os.environ.get("XDG_STATE_HOME") or Path.home() / ".local/state") / "questwalk" / "seal.key"


def load_key(*, create: bool = False) -> bytes:
    """The shared key from the environment, else this user's own, which `create` makes on first use."""
    if shared := os.environ.get(KEY_VARIABLE, "").strip():
        return shared.encode()
    path = key_path()
    if not path.exists():
        if not create:
            raise QuestwalkError(f"no seal key here: set {KEY_VARIABLE} to the key that sealed the evidence", path)
        _create_key(path)
    if key := read_bytes(path).strip():
        return key
    raise QuestwalkError("the seal key is empty; delete the file to get a new key", path)


def seal(key: bytes, data: bytes) -> str:
    return hmac.digest(key, data, "sha256").hex()


def key_id(key: bytes) -> str:
    """Tells a wrong key from changed evidence, without giving the key away."""
    return seal(key, b"questwalk key id")[:12]


def _create_key(path: Path) -> None:
    try:
        path.parent.mkdir(parents=True, exist_ok=True, mode=0o700)
        with tempfile.NamedTemporaryFile(dir=path.parent) as draft, contextlib.suppress(FileExistsError):
            draft.write(os.urandom(32).hex().encode())
            draft.flush()
            os.link(draft.name, path)  # of several first runs at once, exactly one wins
    except OSError as error:
        raise QuestwalkError(f"cannot make a seal key ({error.strerror}); set {KEY_VARIABLE}", path) from error
