"""What is typed into each new shell, so that it marks its prompts and can hand its state over.

A mark is an escape sequence with a random word in it. Each of the prompt's two hooks, a slot of our own in
PROMPT_COMMAND and PS1, makes up for the loss of the other, so a page may assign to or unset either.
"""

import re

STATE_FILE = "/tmp/.questwalk-state"
TERMINAL_DESCRIPTOR = 250
STOPPED_STATUS = 147
"""What bash gives a job that SIGSTOP stopped."""

# bash runs a trap as soon as its foreground job stops, so SIGURG and then SIGSTOP get its state from under a server.
BASH = r"""
exec FD>&2; unset HISTFILE MAILCHECK; HISTIGNORE='*__qw_*';
__qw_mark() { builtin printf '\e]WORD;%s\a' "$1" >&FD; };
__qw_return() { return "$1"; };
__qw_prompt() {
  local statuses="$? ${PIPESTATUS[@]}"; export -n PS0='\e]WORD;start\a' PS1='\e]WORD;prompt;$?\a' PS2='\e]WORD;more\a';
  __qw_mark "done;${statuses//[^0-9]/ };$$;$SHELLOPTS;$BASH_VERSION;${PWD-}";
};
__qw_repair() {
  set +o emacs +o vi; PROMPT_COMMAND[99]='{ __qw_prompt; } 2>/dev/null; exec 2>&FD';
  trap '__qw_aside $? 2>/dev/null' URG;
};
__qw_each() {
  local IFS=$'\n' __qw_name; for __qw_name in $(compgen -v); do case $__qw_name in
    BASH*|COMP_*|DIRSTACK|EPOCH*|FUNCNAME|GROUPS|HIST[CI]*|IFS|LINENO|PIPESTATUS|PROMPT_COMMAND|PS?|*RANDOM|SECONDS) ;;
    _|__qw_*|*UID|PPID|SHELLOPTS) ;;
    *) "$1" "$2" "$__qw_name" || :;;
  esac; done;
  for __qw_name in $(compgen -A function -X '__qw_*'); do "$1" -f "$__qw_name" || :; done;
};
__qw_keep() {
  __qw_each declare -p; alias -p; umask -p; declare -p IFS || :;
  shopt -p dotglob extglob globstar nullglob || :; shopt -po noclobber noglob pipefail nounset errexit || :;
} >|"${1-STATE}";
__qw_forget() { __qw_each unset -v; unalias -a; };
__qw_aside() {
  __qw_keep; __qw_mark "kept;$1"; if [[ $1 == 147 ]]; then fg >/dev/null 2>&FD && :; __qw_mark "ended;$?"; fi;
};
__qw_leave() { set +eu; __qw_keep; __qw_mark "exit;$__qw_status"; };
__qw_guard_exit() {
  eval "set -- $(trap -p EXIT)"; [[ ${3-} == *__qw_* ]] ||
  trap '{ __qw_return $((__qw_status = $?)) && :; } 2>/dev/null; '"${3-}"$'\n{ __qw_leave; } 2>/dev/null' EXIT;
};
__qw_repair; history -c
"""
GUARD_EXIT = "trap '{ __qw_status=$?; __qw_leave; } 2>/dev/null' EXIT"

SH = r"""
__qw_mark() { printf '\033]WORD;%s\a' "$1" >/dev/tty; };
__qw_return() { return "$1"; };
__qw_repair() { stty icanon echo; PS1=$(printf '\033]WORD;done;$? $?;$$;;;$PWD\a') PS2=$(printf '\033]WORD;more\a'); };
__qw_keep() { export -p >|"${1-STATE}"; };
trap '__qw_keep; __qw_mark "kept;0"' URG; __qw_repair
"""


def as_line(script: str, word: str) -> str:
    names = {"FD": str(TERMINAL_DESCRIPTOR), "WORD": word, "STATE": STATE_FILE}
    return re.sub(r"\b(?:FD|WORD|STATE)\b", lambda name: names[name[0]], script).replace("\n", " ")
