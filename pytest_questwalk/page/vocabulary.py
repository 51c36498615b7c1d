"""Names of programs and labels that the rules know."""

from pytest_questwalk.languages import by_label
from pytest_questwalk.languages.base import words
from pytest_questwalk.languages.programs import EVERYDAY_PROGRAMS, OTHER_PROGRAMS

SESSION_LABELS = words("console shell-session sh-session bash-session shellsession terminal")
OTHER_SHELL_LABELS = words("powershell pwsh ps ps1 posh batch bat cmd dos doscon ps1con pwsh-session fish nu nushell")
PLAIN_LABELS = words("text txt plain plaintext none nohighlight no-highlight") | {""}
OUTPUT_LABELS = words("output out stdout stderr error result expected pytb")

OTHER_LINUX_PROGRAMS = words("dnf yum pacman yay paru zypper apk emerge nix-env xbps-install rpm")
OTHER_SYSTEM_PROGRAMS = words(
    "brew port pbcopy pbpaste softwareupdate xcode-select launchctl defaults osascript sw_vers diskutil "
    "system_profiler ipconfig winget choco scoop wsl powershell cls"
)
EDITORS = words("nano vim vi nvim emacs pico micro gedit kate code subl atom notepad mate hx $EDITOR ${EDITOR}")
DESKTOP_PROGRAMS = words("open xdg-open start explorer explorer.exe firefox google-chrome chromium nautilus")
# Programs and sub-commands that change what later commands meet.
DONE_ONCE = words(
    "cd touch mkdir mv cp rm ln source . tar unzip curl wget install add remove delete init new create clone venv "
    "insert commit checkout switch branch tag merge rebase reset restore revert stash apply push pull"
)
# A line that starts with one of these is a command, not output.
KNOWN_TOOLS = (
    EVERYDAY_PROGRAMS
    | OTHER_PROGRAMS
    | OTHER_LINUX_PROGRAMS
    | OTHER_SYSTEM_PROGRAMS
    | EDITORS
    | DESKTOP_PROGRAMS
    | words(
        "ab ack add-apt-repository ag age air ansible ansible-playbook ant apt apt-get aptitude ar arp at black "
        "bundle bzip2 cabal cal cargo cc certbot chsh clang cmake code col column composer convert cron crontab csh "
        "ctr dash dd dig dir direnv dmesg docker docker-compose dot dpkg ed edit egrep entr erl eslint ex exa expect "
        "fdisk ffmpeg fg fgrep fish flake8 flask flatpak fmt fold free fzf g++ gawk gdb gem gh ghc gitk go gofmt gpg "
        "gradle groups hg host hostname htop http hub hugo ifconfig ip ipython irb java javac jekyll jest join "
        "jupyter ksh last ld lsd lsof lua mail md5sum mix mkdocs mount mtr mvn mypy ncat netstat nginx nice nix nm "
        "nmap nox nslookup od openssl pandoc passwd patch perl pgrep ping pipenv pipx podman poetry pr prettier psql "
        "pv pyenv pylint pytest rails rake rbenv redis-cli rg rsync ruff rustc sass scp screen sd service sftp shasum "
        "shellcheck shuf sl snap sqlite ss ssh-add ssh-keygen su sum svn swift sync systemctl tap task tc telnet tex "
        "tig tldr tmux top tox ts tsc tty ufw uptime uvicorn vagrant w watch who whois xxd xz zcat zsh"
    )
)


def is_shell(label: str) -> bool:
    return by_label(label) is by_label("bash")
