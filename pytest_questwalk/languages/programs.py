"""The names of real programs, from Debian's index of its packages."""

from functools import cache
from pathlib import Path
lazy import gzip

from pytest_questwalk.languages.base import words
from pytest_questwalk.languages.shell_effects import PLAIN_TOOLS

EVERYDAY_PROGRAMS = PLAIN_TOOLS | words(
    "awk base64 bash bc chown clear command curl env eval exec exit file find function gcc git gunzip gzip history "
    "jobs jq kill less make man more node nohup npm npx pip pip3 pkill printenv ps python python3 return ruby sh "
    "sha256sum shopt source split sqlite3 ssh sudo tar time timeout trap tree unalias unzip wait wget which xargs "
    "yes zip ."
)
# Widely used, and not in Debian's index under these names.
OTHER_PROGRAMS = words(
    "act asdf aws az bat bats bazel brew buf bun bunx cdk conda dart dbt deno dotnet dvc eksctl eza fd flutter fly fnm "
    "gcloud glab gsed gsutil gtar hatch helm heroku just k3d k6 k9s kind kubectl mamba md5 minikube mise mongo mongosh "
    "mysql nc ng nvm nx oc pdm php pm2 pnpm pwsh py python2 rustup rvm sam serve sls sops terraform tofu tsx uv uvx "
    "vault vercel vi vim vite yarn yq zig"
)


def debian_package(program: str) -> str:
    """The package that holds this program, if Debian has one."""
    return _debian_programs().get(program, "")


def is_real_program(name: str) -> bool:
    return name in EVERYDAY_PROGRAMS or name in OTHER_PROGRAMS or bool(debian_package(name))


@cache
def _debian_programs() -> dict[str, str]:
    """The file is written by tools/list-programs.sh."""
    text = gzip.decompress(Path(__file__).with_name("programs.txt.gz").read_bytes()).decode()
    return dict(line.split() for line in text.splitlines())
