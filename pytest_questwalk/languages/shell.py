"""The shell."""

from pytest_questwalk.languages.base import Language, words


class Shell(Language):
    name = "shell"
    labels = words(
        """bash sh shell zsh ksh shell-script shellscript console shell-session sh-session bash-session
        shellsession terminal"""
    )
    suffixes = words("sh bash zsh bats command")
    file_names = words(".bashrc .bash_profile .bash_aliases .profile .zshrc .zprofile .envrc")
    interpreters = words("bash sh zsh dash ksh")


LANGUAGES = (Shell(),)
