"""The shell."""

from collections.abc import Sequence

from pytest_questwalk.languages.base import Ask, Fault, Language, ReadingRule, Source, words
lazy from pytest_questwalk.languages import _shell_reading


class Shell(Language):
    name = "shell"
    labels = words(
        """bash sh shell zsh ksh shell-script shellscript console shell-session sh-session bash-session
        shellsession terminal"""
    )
    suffixes = words("sh bash zsh bats command")
    file_names = words(".bashrc .bash_profile .bash_aliases .profile .zshrc .zprofile .envrc")
    interpreters = words("bash sh zsh dash ksh")
    rules = (
        ReadingRule(
            "shell-syntax", "Bash cannot parse it, and it is no fragment, output or prose.", 'git commit -m "Add'
        ),
        ReadingRule(
            "shell-lost-backslash",
            "A command goes on in the next line, with no backslash.",
            "curl -s \\\n  -I\n  -L $URL",
        ),
        ReadingRule(
            "shell-spoilt-backslash", "A backslash does not join the lines that it is meant to.", "ls \\ # all\n  -a"
        ),
        ReadingRule("shell-typography", "A typographic dash, quote or blank in a command.", "ls –l"),
        ReadingRule("shell-operand", "A command lacks an operand or a -f, or an address a slash.", "docker build -t a"),
        ReadingRule("shell-html", "An HTML entity in a command.", "cd src &amp;&amp; make"),
        ReadingRule(
            "shell-option",
            "A long option with one dash or three, or options that sed, tar or find reads otherwise than meant.",
            "git push -dry-run",
        ),
        ReadingRule(
            "shell-assignment", "An assignment with a blank beside its =, or a $ before its name.", "export PORT = 80"
        ),
        ReadingRule(
            "shell-test", "A test lacks a blank beside its bracket or its operator.", "if [-f a ]; then ls; fi"
        ),
        ReadingRule("shell-stray-prompt", "A mistyped prompt stands before the command.", "4 ls -l"),
        ReadingRule(
            "shell-undefined-function",
            "A script calls a function that it does not define.",
            "say_hello() { ls; }\nsay_helo",
        ),
        ReadingRule(
            "shell-misspelt-name",
            "A variable, a program or a sub-command is a slip away from one that the page sets, or that exists.",
            'backup_dir=out\nls "$bakup_dir"',
        ),
        ReadingRule("shell-tilde", "A ~ in quotes, where the home folder is meant.", 'cd "~/src"'),
        ReadingRule("shell-list", "Commas between the words of a loop.", "for n in a, b; do ls $n; done"),
        ReadingRule("shell-sudo", "sudo is put where it has no effect.", "sudo echo on > /etc/flag"),
        ReadingRule("shell-redirection", "A redirection that cannot be what is meant.", "pip install flask>=3"),
        ReadingRule("shell-shebang", "A script's #! line is mistyped.", "#/bin/bash\nls"),
        ReadingRule("shell-json-body", "A request's JSON is not valid.", """curl -d '{"a": 1,}' $URL"""),
        ReadingRule(
            "shell-start-up-file",
            "A command writes broken shell into a start-up file, or misses the file.",
            """echo 'export A="b' >> ~/.bashrc""",
        ),
    )

    def find_faults(self, sources: Sequence[Source], ask: Ask) -> list[list[Fault]]:
        return _shell_reading.read(sources, ask)


LANGUAGES = (Shell(),)
