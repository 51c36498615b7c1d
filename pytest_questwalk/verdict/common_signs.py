"""What the shell, git and the everyday tools print when something is wrong."""

from pytest_questwalk.languages.base import SignPattern as Sign

QUOTED = r"""['"‘“`]([^'"’”`]+)['"’”`]"""
ABSENT = r"(?:No such file|Not a directory|ENOENT)"
NOT_THERE = r"(?:does not exist|[Cc]an(?:no|')t (?:open|find)|not found)"
WORD = r"(?<![^\s:])([^\s:]++)"

COMMON_SIGNS = (
    Sign("no-program", rf"{WORD}: command not found$", "bash: gti: command not found", "gti"),
    Sign("no-program", r": \d+: (?:exec: )?([^\s:/]+): not found$", "sh: 1: hugo: not found", "hugo"),
    Sign(
        "no-program",
        rf"^(?:(?:/usr/bin/)?env|nohup|xargs|timeout|make)(?:\[\d\])?: (?:failed to run command )?"
        rf"(?:{QUOTED}|([^\s:/]+)): No such",
        "env: 'zsh': No such file or directory",
        "zsh",
    ),
    Sign("no-program", r"(\S+): bad interpreter", "bash: ./a: /bin/zsh: bad interpreter: No such file", "/bin/zsh"),
    Sign("no-program", r"failed to exec '(man)'|No (man)(?:ual entry| viewer)", "No manual entry for ls", "man"),
    Sign("no-ref", r"invalid reference: (\S+)|merge: (\S+) - not something", "fatal: invalid reference: dev", "dev"),
    Sign("no-ref", r"src refspec (\S+) does not", "error: src refspec main does not match any", "main"),
    Sign("no-ref", r"(?:bad object|could not resolve|valid object name) ([\w./-]+)$", "fatal: bad object 1a2b", "1a2b"),
    Sign(
        "no-ref",
        rf"(?:pathspec|ambiguous argument|invalid upstream|bad revision|valid object name:?|branch|tag) {QUOTED}"
        r"(?::| did not| not found|\.?$)",
        "error: pathspec 'draft' did not match any file(s) known to git",
        "draft",
    ),
    Sign("no-file", r"Cannot find module '([./][^']*)'", "Error: Cannot find module '/a/b.js'", "/a/b.js"),
    Sign("no-file", rf"(?:No such file or directory|ENOENT)[^']{{0,60}}{QUOTED}", "ENOENT: no file, open 'a'", "a"),
    Sign(
        "no-file",
        rf"cannot (?:move|copy) \S+ to {QUOTED}: {ABSENT}",
        "mv: cannot move 'a' to 'b/a': No such file or directory",
        "b/a",
    ),
    Sign("no-file", rf"{QUOTED}[^']{{0,60}}{ABSENT}", "cp: cannot stat 'a.txt': No such file or directory", "a.txt"),
    Sign("no-file", rf"(?i:file|path|directory|folder) {QUOTED} {NOT_THERE}", "Path 'out' does not exist", "out"),
    Sign("no-file", rf"['\"‘`]([\w~-]*[./][\w./~-]+)['\"’`][^'\"]{{0,40}}{NOT_THERE}", "'a.db' was not found", "a.db"),
    Sign(
        "no-file",
        r"(?i:could not|cannot|can't|unable to) (?:find|locate) [\w ]{0,30}file ['\"‘`]([\w./~-]+)['\"’`]",
        "Could not find task file '/a/tasks.py'.",
        "/a/tasks.py",
    ),
    Sign(
        "no-file",
        r"(?i:could not|cannot|can't|unable to) (?:find|locate) (?:an? |the )?([\w-]+\.[a-z]+) file",
        "Till could not find a till.toml file in /a",
        "till.toml",
    ),
    Sign("no-file", r"Could not open (?:file )?([^\s:]+): No such", "jq: Could not open a.json: No such", "a.json"),
    Sign(
        "no-file",
        rf"{WORD}: (?:[Cc]annot \w+: )?(?:No such file|Not a directory)",
        "cat: a.txt: No such file or directory",
        "a.txt",
    ),
    Sign("no-file", r": \d+: (?:exec: )?([^\s:]*/[^\s:]+): not found$", "sh: 1: ./a.sh: not found", "./a.sh"),
    Sign("no-file", r"[Cc]an(?:not|'t) (?:find or )?open (?:file )?[\"`']?([^\s,:\"']+)", "awk: cannot open a", "a"),
    Sign("no-file", r"^(\S+) +\[error opening dir", "src  [error opening dir]", "src"),
    Sign("no-variable", r"\b(\w++): (?:unbound variable|parameter null or not set)", "bash: a: unbound variable", "a"),
    Sign(
        "no-variable",
        r"(?i:env(?:ironment)? var(?:iable)?) \W?([A-Z]\w+)\W? (?:is )?(?:not (?:set|found)|required|missing)",
        'Environment variable "PORT" not set',
        "PORT",
    ),
    Sign(
        "no-repository",
        r"[Nn]ot a git repository|only be used inside a git repository|not in a git dir|diff --no-index"
        r"|InvalidGitRepository",
        "fatal: not a git repository (or any of the parent directories): .git",
    ),
    Sign(
        "no-remote",
        r"does not appear to be a git repository|No configured push destination|no tracking information"
        r"|No (?:such )?remote|has no upstream branch",
        "fatal: No configured push destination.",
    ),
    Sign(
        "no-change",
        r"nothing (?:added )?to commit|no changes added|No (?:local changes|stash entries)|[Nn]o (?:merge|rebase)"
        r"|any commits yet",
        "nothing to commit, working tree clean",
    ),
    Sign("exists", rf"{QUOTED}:? (?:already|File) exists", "mkdir: cannot create directory 'a': File exists", "a"),
    Sign("exists", r": ([\w./~-]++): File exists", "mkdir: out: File exists", "out"),
    Sign("exists", r"\b(\w++) already exists", "error: remote origin already exists.", "origin"),
    Sign("conflict", r"^CONFLICT \(", "CONFLICT (content): Merge conflict in a.txt"),
    Sign("bad-command", r"^E: Invalid operation (\S+)", "E: Invalid operation python3-pip", "python3-pip"),
    Sign("bad-command", r"^git: '(\S+)' is not a git command", "git: 'comit' is not a git command.", "comit"),
    Sign(
        "bad-option",
        r"(?i:unrecognized|invalid|unknown|illegal|bad|no such) (?:option|switch|predicate|flag)s?"
        r"(?::? (?:-- )?['`‘\"]?([\w-]+))?",
        "ls: unrecognized option '--colour-me'",
        "--colour-me",
    ),
    Sign("bad-option", r"^fatal: unrecognized argument: (-\S+)", "fatal: unrecognized argument: --al", "--al"),
    Sign(
        "bad-option",
        r"^[\w./-]+: .{0,80}(?:missing (?:file )?operand|missing destination|requires an argument|requires a value"
        r"|invalid mode)",
        "mkdir: missing operand",
    ),
    Sign(
        "syntax",
        r"^[\w./-]+: .{0,200}(?:syntax error|unterminated|unknown command|bad substitution|missing [`']\]"
        r"|not a valid identifier|compile error|Unmatched|event not found|extra characters after command)",
        "sed: -e expression #1, char 5: unterminated `s' command",
    ),
    Sign("denied", rf"{WORD}: Permission denied", "bash: ./run.sh: Permission denied", "./run.sh"),
    Sign(
        "denied", r"Read-only file system|[Pp]ermission denied|not permitted|EACCES|EROFS", "a: Read-only file system"
    ),
    Sign(
        "needs-root",
        r"are you root|must be (?:run as )?root|superuser|requires? root|root privileges",
        "E: Unable to acquire the dpkg frontend lock, are you root?",
    ),
    Sign("port-taken", r"(?i:address already in use)|EADDRINUSE", "OSError: [Errno 98] Address already in use"),
    Sign("port-taken", r"[Pp]ort \d+ (?:is )?(?:not free|(?:already )?in use|taken)", "Port 8080 not free"),
    Sign("service", r"(?i:(docker)(?: daemon|\.sock| API))", "Cannot connect to the docker daemon", "docker"),
    Sign("service", r"booted with (systemd)", "System has not been booted with systemd as init system", "systemd"),
    Sign("service", r"connect to (?:\w+ ){0,3}bus|unrecognized service|No journal files", "Failed to connect to bus"),
    Sign(
        "service",
        r"connection to server|(?<!ms: )[Cc]ould not connect to|[Cc]an't connect to \w+ \w+ server",
        "psql: error: connection to server on socket failed",
    ),
    Sign("service", r"(?:open|no) (display)|\$DISPLAY|D-Bus|No such schema", "Can't open display: ", "display"),
    Sign(
        "account",
        r"auth login|not logged in|locate credentials|[Aa]uthentication (?:failed|required|agent)|\(publickey\)"
        r"|could not read Username|specify a region|[Nn]o (?:default )?secret key|gpg failed to sign",
        "Unable to locate credentials.",
    ),
    Sign("full-disk", r"No space left on device", "cp: error writing 'a': No space left on device"),
    Sign("full-memory", r"MemoryError|Cannot allocate|out of memory", "bash: fork: Cannot allocate memory"),
    Sign("full-memory", r"(?<! )Killed$", "━━━━━━━━ 31/39 [torch]Killed"),
    Sign(
        "http-error",
        r"\b(?:Not Found|Cannot GET|Internal Server Error|Method Not Allowed)\b|\b(?:404|500)\b",
        "Cannot GET /note",
    ),
    Sign("crash", r"^fatal: |^Segmentation fault|\(core dumped\)", "fatal: bad config line 1"),
)
