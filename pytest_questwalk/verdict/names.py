"""Which names are invented, and which are conventional."""

import re

from pytest_questwalk.languages.base import words

INVENTED = re.compile(
    r"(?:my|your|some|the|an?|old|new|other|another|large|long|big|unwanted|important|empty)?[-_]?"
    r"(?:file|filename|dir|directory|dirname|folder|path|script|program|command|branch|source|destination|dest|target"
    r"|foo|bar|baz|qux|example|sample|large|logfile|pattern|name)s?(?:[-_]?name)?[-_]?[\dab]?(?:\.\w+){0,3}"
    r"|(?:my|your)[-_]?(?:database|db|data|config|image|key)(?:\.\w+){0,3}",
    re.IGNORECASE,
)
INVENTED_MEMBER = re.compile(
    r"[xyz]|foo|bar|baz|qux|whatever|something|anything|(?:some|my|your)_?\w+"
    r"|(?:name|identifier|export|member|method|func(?:tion)?|attr(?:ibute)?|prop(?:erty)?|field)_?\d",
    re.IGNORECASE,
)
READERS_OWN = re.compile(r"(?:my|your)[-_]?\w+", re.IGNORECASE)
MANIFESTS = words(
    "package.json package-lock.json Gemfile requirements.txt pyproject.toml setup.py Cargo.toml go.mod pom.xml "
    "makefile Makefile Dockerfile docker-compose.yml _config.yml .env .env.example manage.py node_modules"
)
