"""What a dry run sees in a folder that has no repository on GitHub: no issues, no pull requests, no labels."""

from pytest_questwalk.errors import QuestwalkError
from pytest_questwalk.fleet.github.models import Repository
from pytest_questwalk.fleet.github.reader import GitHub
from pytest_questwalk.fleet.github.transport import Transport

NO_REPOSITORY = "no GitHub repository is known: set GITHUB_REPOSITORY=OWNER/NAME, or add it as the remote `origin`"


class NoGitHub(GitHub):
    def __init__(self) -> None:
        super().__init__(Transport(None), "this folder")
        self.repository = Repository(self.name, default_branch="main", clone_url="")

    def send(self, method: str, path: str, **options: object) -> bytes:
        raise QuestwalkError(NO_REPOSITORY)

    def _list[T](self, path: str, shape: type[T], key: str | None = None, **query: str) -> list[T]:
        return []
