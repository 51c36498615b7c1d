# Sourced by the learner's shell as `. resume.sh INTERPRETER DRIVER`. Between cells a driver is a stopped job.
# `env` costs a process, so it runs only when the exported variables have changed, which takes a line between two cells.
if [[ ${__qw_next_line-} != "$BASH_LINENO$2" ]]; then
  export -p >|"${2%/*}/exported"
  IFS= read -rd '' __qw_exported <"${2%/*}/exported"
  if [[ ${2%/*}$__qw_exported != "${__qw_told-}" ]]; then
    __qw_told=${2%/*}$__qw_exported
    /usr/bin/env -0 >|"${2%/*}/environment"
  fi
fi
__qw_next_line=$((BASH_LINENO + 1))$2
if jobs "%?$2" &>/dev/null; then
  fg "%?$2" >/dev/null
else
  eval "$1 $2 2>&1" # so that the job is named after the driver
fi
