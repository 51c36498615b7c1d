"""The scripts that build each layer. They run in a sandbox, with `$PREFIX` to install in and `$SHELF` for archives."""

import shlex
from collections.abc import Callable, Sequence
from dataclasses import dataclass
lazy import tarfile

from pytest_questwalk.environment.checkout import Checkout
from pytest_questwalk.sandbox.protocol import CHECKOUT, PYTHON_HOOK, normalised

SOURCES = "/tmp/sources.tar"
INSTALL_WHEELS = "python3 -m pip install --user --no-deps --no-index --ignore-installed --no-warn-script-location"
# What npm fetched for the folder's node_modules, as NAME@VERSION.
NPM_FETCHED = """
for (const [path, { name, version, resolved = 'http' }] of Object.entries(require(process.argv[1]).packages))
  if (resolved.startsWith('http') && fs.existsSync(path))
    console.log(`${name ?? path.split('node_modules/').pop()}@${version}`)
"""
KEPT, UNREAD, WARNING = "kept", "unread", "questwalk warns: "
# Reading a file sets its time of access, as the manifest's must show. Through git's objects, a build can read any.
LIST_UNREAD = f"""
    if [ -z "$(find .git/objects -type f -atime -1)" ] &&
        [ "$(find pyproject.toml setup.py package.json -atime -1 2>/dev/null)" ]; then
      find . -name .git -prune -o -type f ! -empty -atime +365 -printf '%P\\0' > "$shelf/{UNREAD}"
    fi
"""
INSTALL_ARCHIVE = """
    place=$PREFIX/lib/node_modules/$(node -p 'require("./package.json").name'); mkdir -p "$place"
    tar -xf "$shelf"/*.tgz -C "$place" --strip-components=1 --no-same-owner
    npm rebuild --global --ignore-scripts
"""
# One tool from a git address, which no build here can fetch, would keep npm from installing any.
WITHOUT_TOOLS_FROM_HOSTS = """
const manifest = require('./package.json'), tools = manifest.devDependencies ?? {};
for (const [name, source] of Object.entries(tools)) if (/^(?!npm:|file:|[.~/]).*[:/]/.test(source)) delete tools[name];
fs.writeFileSync('package.json', JSON.stringify(manifest, null, 2))
"""
# On the host's programs the back end itself supplies this file.
SHOW_LAYERS_TO_PYTHON = (
    f"printf %s {shlex.quote(PYTHON_HOOK)} "
    """> "$(python3 -c 'import site; print(site.getsitepackages()[0])')/questwalk.pth\""""
)


@dataclass(frozen=True)
class Build:
    name: str
    what: str
    """For messages: what it installs."""
    script: str
    sources: Callable[[tarfile.TarFile], None] | None = None


def place_of(number: int) -> str:
    """Where the checkout of that number, counted from 0, lies in the sandbox."""
    return f"{CHECKOUT}-{number + 1}" if number else CHECKOUT


def system(packages: Sequence[str]) -> str:
    return f"""
        apt-get update --error-on=any
        DEBIAN_FRONTEND=noninteractive apt-get install --yes --no-install-recommends {shlex.join(packages)}
    """


def project(checkouts: Sequence[Checkout], *, online: bool) -> str:
    """Packages of an earlier build may come with the sources, in `KEPT`. They are then only installed."""
    script = f"""
        tar -xf {SOURCES} -C "$PREFIX" --no-same-owner; rm {SOURCES}
        [ ! -d "$PREFIX/{KEPT}" ] || {{ mv "$PREFIX/{KEPT}"/* "$SHELF"; rmdir "$PREFIX/{KEPT}"; }}
    """
    for number, checkout in enumerate(checkouts):
        script += f"""
            mkdir -p {place_of(number)}; cd {place_of(number)}; shelf=$SHELF/{number:03}
            git init --quiet --initial-branch=main; git add --all --force
            git -c gc.auto=0 -c maintenance.auto=false commit --quiet --allow-empty --message 'The checkout'
            {f"git tag -- {shlex.quote(checkout.tag)}" if checkout.tag else ""}
        """
        if checkout.python or checkout.npm:
            script += f"""
                if [ ! -d "$shelf" ]; then
                  cp -a . /tmp/build-{number}; cd /tmp/build-{number}; mkdir "$shelf"
                  find . -type f -exec touch -a -d @0 {{}} +
                  {'python3 -m pip wheel --no-deps --wheel-dir "$shelf" .' if checkout.python else ""}
                  {_npm_pack(checkout, online=online) if checkout.npm else ""}
                  {LIST_UNREAD}
                fi
                {f'{INSTALL_WHEELS} "$shelf"/*.whl' if checkout.python else ""}
                {INSTALL_ARCHIVE if checkout.npm else ""}
            """
    return script


def _npm_pack(checkout: Checkout, *, online: bool) -> str:
    """Pages can use a package whose main file is there, even if the build of its other files fails."""
    unbuilt = "npm pkg delete scripts.prepare scripts.prepack"
    build = f"""
        {"" if online else f"node -e {shlex.quote(WITHOUT_TOOLS_FROM_HOSTS)}"}
        if ! {{ npm install --ignore-scripts && npm run build --if-present; }}; then
          cp -af "$OLDPWD"/. .; node -e 'require.resolve(process.cwd())' 2>/dev/null
          echo '{WARNING}the build of the npm package failed, so it lacks the files that the build makes'; {unbuilt}
        fi
    """
    return f"""
        {build if checkout.needs_building else unbuilt}
        node -e 'process.exit(!!require("./package.json").version + 0)' && npm pkg set version=0.0.0
        npm pack --pack-destination "$shelf"
    """


def packages(python: Sequence[str], npm: Sequence[str], own_python: Sequence[str], own_npm: Sequence[str]) -> str:
    """The checkouts' own packages are asked for too, for what they need, and then left to their own layer."""
    script = ""
    if python:
        own_wheels = " ".join(f"{normalised(name).replace('-', '_')}-*" for name in own_python)
        script += f"""
            python3 -m pip wheel --wheel-dir "$SHELF" {shlex.join(python)}
            cd "$SHELF"; shopt -s nocaseglob; rm -f -- {own_wheels.replace("_", "[._]")}
            set -- *.whl; [ ! -e "$1" ] || {INSTALL_WHEELS} "$@"
            cp "$(python3 -c 'import ensurepip; print(*ensurepip.__path__)')"/_bundled/pip-*.whl . || true  # for pipx
        """
    if npm:
        script += f"""
            mkdir -p "$PREFIX/lib" "$PREFIX/bin"; cd "$PREFIX/lib"; echo '{{}}' > package.json
            npm install {shlex.join(npm)}
            for name in {shlex.join(own_npm)}; do rm -rf "node_modules/$name"; done
            for program in "$PWD"/node_modules/.bin/*; do [ ! -e "$program" ] || ln -sf "$program" ../bin/; done
            node -e {shlex.quote(NPM_FETCHED)} ./node_modules/.package-lock.json > /tmp/fetched
            rm package.json package-lock.json; cd "$SHELF"
            xargs --no-run-if-empty npm pack --silent --ignore-scripts < /tmp/fetched
        """
    return script


def setup(script: str) -> str:
    return f'cp -a {CHECKOUT} /tmp/build; cd /tmp/build; mkdir -p "$PREFIX/bin"\n{script}'
