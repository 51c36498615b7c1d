"""The errors that Node.js, its test runners, its option parsers and its package managers print."""

from pytest_questwalk.languages.base import SignPattern as Sign

SIGNS = (
    Sign(
        "no-name",
        r"ReferenceError: ([\w$]+) is not defined(?! in ES module)",
        "ReferenceError: app is not defined",
        "app",
    ),
    Sign(
        "no-module", r"Cannot find (?:module|package) '([^./'][^']*)'", "Error: Cannot find module 'express'", "express"
    ),
    Sign("no-module", r"No such built-in module: (\S+)", "Error: No such built-in module: node:fss", "node:fss"),
    Sign(
        "stand-in",
        r"ERR_UNSUPPORTED_ESM_URL_SCHEME|ERR_PACKAGE_IMPORT_NOT_DEFINED",
        "Error [ERR_UNSUPPORTED_ESM_URL_SCHEME]: Only URLs with a scheme in: file, data, and node are supported",
    ),
    Sign("no-file", r"Cannot find module '([./][^']*)'", "Error: Cannot find module './util.js'", "./util.js"),
    Sign(
        "no-file",
        r"ENOENT: no such file or directory, \w+ '([^']+)'",
        "Error: ENOENT: no such file or directory, open 'a.txt'",
        "a.txt",
    ),
    Sign("no-toolchain", r"Failed to parse URL from [./]", "Uncaught [TypeError: Failed to parse URL from /blogs] {"),
    Sign("stand-in", r"Failed to parse URL from \w+\]", "Uncaught [TypeError: Failed to parse URL from url1] {"),
    Sign(
        "stand-in", r"Error: Command failed(?: with exit code \d+)?: ", "Uncaught Error: Command failed: npm run build"
    ),
    Sign(
        "no-toolchain",
        r"ERR_UNSUPPORTED_TYPESCRIPT_SYNTAX",
        "SyntaxError [ERR_UNSUPPORTED_TYPESCRIPT_SYNTAX]: TypeScript enum is not supported in strip-only mode",
    ),
    Sign("no-program", r"\bspawn(?:Sync)? (\S{1,200}) ENOENT", "Error: spawn unicorn ENOENT", "unicorn"),
    Sign(
        "no-member",
        r"TypeError: (?:.{0,300}\.)?([\w$]{1,80}) is not a (?:function|constructor)",
        "TypeError: path.glue is not a function",
        "glue",
    ),
    Sign(
        "no-member",
        r"(?:does not provide an export named|Named export) '([^']+)'",
        "SyntaxError: The requested module 'fs' does not provide an export named 'reed'",
        "reed",
    ),
    Sign(
        "no-member",
        r"Package subpath '([^']+)' is not defined",
        "Error [ERR_PACKAGE_PATH_NOT_EXPORTED]: Package subpath './esm' is not defined by \"exports\"",
        "./esm",
    ),
    Sign(
        "bad-call",
        r"\[ERR_(?:INVALID_ARG_TYPE|INVALID_ARG_VALUE|MISSING_ARGS)\]",
        'TypeError [ERR_INVALID_ARG_TYPE]: The "path" argument must be of type string',
    ),
    Sign(
        "syntax",
        r"^(?:Uncaught )?SyntaxError(?: \[\w+\])?: (?!The requested module|Named export|.{0,300}JSON)",
        "SyntaxError: missing ) after argument list",
    ),
    Sign(
        "crash",
        r"^(?:Uncaught )?((?:[A-Z]\w{0,60})?Error) \[[A-Z_]{1,60}\]: ",
        "AssertionError [ERR_ASSERTION]: 1 == 2",
        "AssertionError",
    ),
    Sign("crash", r"^Uncaught (?:(\w{0,60}Error)\b)?", "Uncaught TypeError: x is not iterable", "TypeError"),
    Sign("crash", r"^Node\.js v\d+\.\d+\.\d+$", "Node.js v26.1.0"),
    Sign("red-test", r"^(?:[ℹ#] fail [1-9]|✖ failing tests)", "ℹ fail 1"),
    Sign("red-test", r"^ {0,8}(?:Tests:? {1,8}[1-9]\d* failed|[1-9]\d* failing$)", "Tests:       1 failed, 2 total"),
    Sign("exists", r"EEXIST: file already exists, \w+ '([^']+)'", "Error: EEXIST: file already exists, mkdir 'a'", "a"),
    Sign("denied", r"EACCES: permission denied,? \w+ '([^']+)'", "Error: EACCES: permission denied, open '/a'", "/a"),
    Sign(
        "port-taken", r"EADDRINUSE\b.{0,80}:(\d+)$", "Error: listen EADDRINUSE: address already in use :::3000", "3000"
    ),
    Sign("service", r"ECONNREFUSED (?:127\.0\.0\.1|::1):(\d+)", "Error: connect ECONNREFUSED 127.0.0.1:5432", "5432"),
    Sign(
        "offline",
        r"getaddrinfo (?:ENOTFOUND|EAI_AGAIN) (\S+)|\bENETUNREACH\b",
        "Error: getaddrinfo EAI_AGAIN example.com",
        "example.com",
    ),
    Sign(
        "full-memory",
        r"JavaScript heap out of memory",
        "FATAL ERROR: Allocation failed - JavaScript heap out of memory",
    ),
    Sign("bad-option", r"(?:^error: unknown|\]: Unknown) option '([^']+)'", "error: unknown option '--fast'", "--fast"),
    Sign("bad-option", r"^Unknown arguments?: ([^\s,]+)|^node: bad option: (\S+)", "Unknown argument: fast", "fast"),
    Sign(
        "bad-command",
        r"^error: unknown command '([^']+)'|^Unknown command: \"?([\w:-]+)",
        'Unknown command: "isntal"',
        "isntal",
    ),
    Sign(
        "bad-option",
        r"^error: (?:missing required argument|required option) '([^']+)'|^Missing required arguments?: ([\w-]+)",
        "error: missing required argument 'name'",
        "name",
    ),
    Sign(
        "bad-option",
        r"^error: too many arguments|^Not enough non-option arguments",
        "error: too many arguments. Expected 0 arguments but got 1.",
    ),
    Sign(
        "no-script",
        r"[Mm]issing script: \"?([^\s\"]+)|^error Command \"([^\"]+)\" not found",
        'npm error Missing script: "biuld"',
        "biuld",
    ),
    Sign(
        "no-package",
        r"No matching version found for (@?[^\s@]+)",
        "npm error notarget No matching version found for left-pad@9.",
        "left-pad",
    ),
    Sign(
        "no-package",
        r"^npm (?:error|ERR!) 404 .{0,40}'(@?[^\s@']+)@",
        "npm error 404  'expres@*' is not in this registry.",
        "expres",
    ),
    Sign(
        "no-file",
        r"can only install with an existing (package-lock\.json)",
        "npm error The `npm ci` command can only install with an existing package-lock.json or",
        "package-lock.json",
    ),
    Sign("syntax", r"^npm (?:error|ERR!) code EJSONPARSE", "npm error code EJSONPARSE"),
    Sign("conflict", r"^npm (?:error|ERR!) code ERESOLVE", "npm error code ERESOLVE"),
    Sign("too-old", r"^npm (?:error|ERR!) code EBADENGINE", "npm error code EBADENGINE"),
    Sign("account", r"^npm (?:error|ERR!) code (?:ENEEDAUTH|E401)", "npm error code ENEEDAUTH"),
)
