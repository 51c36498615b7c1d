"""What a crawl found, and the signature by which the same fault is known on another route or day."""

import hashlib
import re
from typing import Literal
from urllib.parse import urlsplit

from msgspec import Struct

from pytest_questwalk.browser.settings import origin
from pytest_questwalk.markup import one_line

Kind = Literal[
    "page-status", "navigation-error", "http-error", "console-error", "horizontal-overflow", "img-missing-alt", "a11y"
]

LINKED = "site-wide (linked)"
SEVERITY_RANKS = {"critical": 4, "serious": 3, "high": 3, "moderate": 2, "medium": 2, "minor": 1, "low": 1}

# Digits in a status or a path tell faults apart. Counts, sizes, ports, line numbers and queries do not.
NUMBERS = re.compile(r"(?P<telling>^[45]\d\d\b|(?i:\bHTTP|\bstatus)\D{1,9}\d{3}\b|/[^\s:?]*)|\d+")


class Finding(Struct, kw_only=True, omit_defaults=True):
    """One line of `findings.jsonl`."""

    signature: str = ""
    route: str
    viewport: str
    kind: Kind
    severity: str
    detail: str
    rule: str = ""
    help_url: str = ""
    source: str = ""
    """The script that logged a console error, or the first route that holds a broken link."""

    def __post_init__(self) -> None:
        self.signature = signature_of(self.kind, self.rule, self.detail)

    @property
    def rank(self) -> int:
        return SEVERITY_RANKS.get(self.severity, 1)

    @property
    def summary(self) -> str:
        """One line that is safe to print: the detail is the site's text."""
        return f"{self.kind}: " + one_line(self.detail, 500)


class Crawl(Struct, kw_only=True):
    base_url: str
    routes: list[str]
    findings: list[Finding]
    unchecked: list[str]
    """What could not be checked, and why. With anything here, no findings does not mean a clean site."""
    links_over_limit: int = 0


def signature_of(kind: str, rule: str, detail: str) -> str:
    general = NUMBERS.sub(lambda match: match["telling"] or "#", detail)
    return hashlib.sha1(f"{kind}|{rule}|{general}".encode(errors="replace"), usedforsecurity=False).hexdigest()[:12]


def http_severity(status: int) -> str:
    return "high" if status >= 500 else "medium"


def is_on_site(url: str, base_url: str) -> bool:
    try:
        return origin(url) == origin(base_url)
    except ValueError:
        return False


def short_address(url: str, base_url: str) -> str:
    """The path of an address on the site, else the address; a query may hold a token, and is left out."""
    return urlsplit(url).path if is_on_site(url, base_url) else re.split(r"[?#]", url, maxsplit=1)[0][:200]
