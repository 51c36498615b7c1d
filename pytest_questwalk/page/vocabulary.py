"""Names of programs and labels that the rules know."""

from pytest_questwalk.languages import by_label
from pytest_questwalk.languages.base import words
from pytest_questwalk.languages.shell_effects import PLAIN_TOOLS

SESSION_LABELS = words("console shell-session sh-session bash-session shellsession terminal")
OTHER_SHELL_LABELS = words("powershell pwsh ps ps1 posh batch bat cmd dos doscon ps1con pwsh-session fish nu nushell")
PLAIN_LABELS = words("text txt plain plaintext none nohighlight no-highlight") | {""}
OUTPUT_LABELS = words("output out stdout stderr error result expected pytb")

# What almost every tutorial uses.
EVERYDAY_PROGRAMS = PLAIN_TOOLS | words(
    "awk base64 bash bc chown clear command curl env eval exec exit file find function gcc git gunzip gzip history "
    "jobs jq kill less make man more node nohup npm npx pip pip3 pkill printenv ps python python3 return ruby sh "
    "sha256sum shopt source split sqlite3 ssh sudo tar time timeout trap tree unalias unzip wait wget which xargs "
    "yes zip ."
)
OTHER_LINUX_PROGRAMS = words("dnf yum pacman yay paru zypper apk emerge nix-env xbps-install rpm")
OTHER_SYSTEM_PROGRAMS = words(
    "brew port pbcopy pbpaste softwareupdate xcode-select launchctl defaults osascript sw_vers diskutil "
    "system_profiler ipconfig winget choco scoop wsl powershell cls"
)
EDITORS = words("nano vim vi nvim emacs pico micro gedit kate code subl atom notepad mate hx $EDITOR ${EDITOR}")
DESKTOP_PROGRAMS = words("open xdg-open start explorer explorer.exe firefox google-chrome chromium nautilus")
# A line that starts with one of these is a command, not output.
KNOWN_TOOLS = (
    EVERYDAY_PROGRAMS
    | OTHER_LINUX_PROGRAMS
    | OTHER_SYSTEM_PROGRAMS
    | EDITORS
    | DESKTOP_PROGRAMS
    | words(
        "apt apt-get aptitude dpkg snap flatpak add-apt-repository "
        "ab ack act ag age air ansible ansible-playbook ant ar arp asdf at aws az bat bats bazel black buf bun bundle "
        "bunx bzip2 cabal cal cargo cc cdk certbot chsh clang cmake code col column composer conda convert cron "
        "crontab csh ctr dart dash dbt dd deno dig dir direnv dmesg docker docker-compose dot dotnet dvc ed edit egrep "
        "eksctl entr erl eslint ex exa expect eza fd fdisk ffmpeg fg fgrep fish flake8 flask flutter fly fmt fnm fold "
        "free fzf g++ gawk gcloud gdb gem gh ghc gitk glab go gofmt gpg gradle groups gsed gsutil gtar hatch helm "
        "heroku hg host hostname htop http hub hugo ifconfig ip ipython irb java javac jekyll jest join jupyter just "
        "k3d k6 k9s kind ksh kubectl last ld lsd lsof lua mail mamba md5 md5sum minikube mise mix mkdocs mongo "
        "mongosh mount mtr mvn mypy mysql nc ncat netstat ng nginx nice nix nm nmap nox nslookup nvm nx oc od openssl "
        "pandoc passwd patch pdm perl pgrep php ping pipenv pipx pm2 pnpm podman poetry pr prettier psql pv pwsh py "
        "pyenv pylint pytest python2 rails rake rbenv redis-cli rg rsync ruff rustc rustup rvm sam sass scp screen sd "
        "serve service sftp shasum shellcheck shuf sl sls sops sqlite ss ssh-add ssh-keygen su sum svn swift sync "
        "systemctl tap task tc telnet terraform tex tig tldr tmux tofu top tox ts tsc tsx tty ufw uptime uv uvicorn "
        "uvx vagrant vault vercel vite w watch who whois xxd xz yarn yq zcat zig zsh"
    )
)


def is_shell(label: str) -> bool:
    return by_label(label) is by_label("bash")
