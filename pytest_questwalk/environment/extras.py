"""The layer that needs no build: the learner's files, and what points git and Node.js at the other layers."""

import io
import posixpath
import shlex
import tarfile
from collections.abc import Sequence
from pathlib import Path

from pytest_questwalk.environment.checkout import Checkout, unignored_files
from pytest_questwalk.environment.recipes import place_of
from pytest_questwalk.errors import QuestwalkError
from pytest_questwalk.files import read_bytes
from pytest_questwalk.sandbox.protocol import ADDED, HOME_FILES, PREFIXES
from pytest_questwalk.settings import Settings

NAME = "extras"
FOLDER = f"{ADDED}/{NAME}"
NODE_HOOK, GIT_SETTINGS = f"{FOLDER}/resolve.cjs", f"{FOLDER}/gitconfig"

type Files = dict[str, tuple[bytes, int]]
"""By path in the sandbox: content and mode."""

# `import` ignores NODE_PATH, and a /node_modules would make npm take / for every project's folder.
RESOLVE = f"""require('node:module').registerHooks?.({{
  resolve(specifier, context, next) {{
    try {{
      return next(specifier, context);
    }} catch (error) {{
      if (error.code === 'ERR_MODULE_NOT_FOUND' && !/^[./]/.test(specifier))
        for (const prefix of {list(PREFIXES)})
          try {{ return next(specifier, {{ ...context, parentURL: `file://${{prefix}}/lib/` }}); }} catch {{}}
      throw error;
    }}
  }},
}});
"""
# git's own rewriting goes by a URL's beginning alone, so this tells NAME from NAME-plugins.
REMOTE_HELPER = """#!/bin/sh
address=$(printf %s "$2" | sed -E 's|^[a-z]+://||; s|^git@||; s|:|/|; s|/$||; s|[.]git$||')
case $address in
{cases}
  *) place=; case $2 in http*) exec git remote-http "$@";; esac;;
esac
read -r _; printf 'connect\\n\\n'; read -r _ service; echo
[ -z "$place" ] || exec git "${{service#git-}}" "$place"
url=${{2#ssh://}}; exec ssh "${{url%%[:/]*}}" "$service '${{url#*[:/]}}'"
"""
URL_FORMS = ("https://{host}/{path}", "http://{host}/{path}", "git@{host}:{path}", "ssh://git@{host}/{path}")


def pointers(checkouts: Sequence[Checkout], *, npm: bool) -> tuple[Files, dict[str, str]]:
    """With the variables that bring those files into play."""
    files: Files = {}
    variables: dict[str, str] = {}
    if npm:
        files[NODE_HOOK] = (RESOLVE.encode(), 0o644)
        variables["NODE_OPTIONS"] = f"--require {NODE_HOOK}"
        variables["NODE_PATH"] = ":".join(f"{prefix}/lib/node_modules" for prefix in PREFIXES)
    if checkouts:
        places = {address: place_of(number) for number, each in enumerate(checkouts) for address in each.addresses}
        cases = (f"  {shlex.quote(address)}) place={place};;" for address, place in places.items())
        files[f"{FOLDER}/bin/git-remote-questwalk"] = (REMOTE_HELPER.format(cases="\n".join(cases)).encode(), 0o755)
        files[GIT_SETTINGS] = (_git_settings(list(places)).encode(), 0o644)
        variables["GIT_CONFIG_SYSTEM"] = GIT_SETTINGS
    return files, variables


def home_files(settings: Settings, root: Path) -> Files:
    """A file that the setting names is taken even if git ignores it. Of a folder, only what git does not."""
    files: Files = {}
    for name, place in settings.files.items():
        source, inside = root / name, posixpath.normpath(place.removeprefix("~").lstrip("/") or ".")
        if place.startswith("/") or inside.partition("/")[0] == "..":
            raise QuestwalkError(f"the `files` setting puts {name} at {place}, which is outside the learner's home")
        if source.is_dir():
            found = {f"{inside}/{each}": source / each for each in unignored_files(source)}
        else:
            found = {f"{inside}/{source.name}" if inside == "." or place.endswith("/") else inside: source}
        for path, file in found.items():
            if not file.resolve().is_relative_to(root.resolve()):
                raise QuestwalkError("the `files` setting reaches this file, which lies outside the project", file)
            content = read_bytes(file)
            files[posixpath.normpath(f"{HOME_FILES}/{path}")] = (content, 0o644 | file.stat().st_mode & 0o111)
    return files


def write_archive(files: Files, path: Path) -> None:
    with tarfile.open(path, "w") as archive:
        for name, (content, mode) in files.items():
            member = tarfile.TarInfo(name.lstrip("/"))
            member.size, member.mode = len(content), mode
            archive.addfile(member, io.BytesIO(content))


def _git_settings(addresses: Sequence[str]) -> str:
    text = '[safe]\ndirectory = *\n[protocol "questwalk"]\nallow = always\n'
    for host, _, path in (address.partition("/") for address in addresses):
        for url in (form.format(host=host, path=path) for form in URL_FORMS):
            text += f'[url "questwalk::{url}"]\ninsteadOf = {url}\n'
    return text
