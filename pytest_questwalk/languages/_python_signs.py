"""The errors that Python, its test runners, its option parsers and its package managers print."""

from pytest_questwalk.languages.base import SignPattern as Sign

SIGNS = (
    Sign("no-name", r"NameError: name '(\w+)' is not defined", "NameError: name 'prnt' is not defined", "prnt"),
    Sign("no-module", r"No module named '?([\w.]+)", "ModuleNotFoundError: No module named 'yaml.x'", "yaml.x"),
    Sign(
        "no-module",
        r"No package metadata was found for (\S+)",
        "importlib.metadata.PackageNotFoundError: No package metadata was found for shop",
        "shop",
    ),
    Sign(
        "no-module",
        r"^ImportError: attempted relative import",
        "ImportError: attempted relative import with no known parent package",
    ),
    Sign(
        "no-module",
        r"^(?:ImportError|ModuleNotFoundError|RuntimeError)\b.{0,400}?(?:pip install|(?:be|not) installed)",
        "ImportError: Using http2=True, but the 'h2' package is not installed.",
    ),
    Sign(
        "no-module",
        r"(?:Could not import(?: module)?|Error loading .{0,30}Could not import module) ['\"]([\w.]+)",
        "Error: Could not import 'hello'.",
        "hello",
    ),
    Sign(
        "no-member",
        r"ImportError: cannot import name '(\w+)'",
        "ImportError: cannot import name 'Mapping' from 'collections'",
        "Mapping",
    ),
    Sign(
        "no-member",
        r"AttributeError: (?!'ellipsis').{0,200}? has no attribute '(\w+)'",
        "AttributeError: module 'json' has no attribute 'parse'",
        "parse",
    ),
    Sign(
        "stand-in",
        r"^\w{1,40}Error: .{0,200}?\b[eE]llipsis\b",
        "AttributeError: 'ellipsis' object has no attribute 'x'",
    ),
    Sign(
        "bad-call",
        r"TypeError: .{0,200}? (?:an unexpected keyword|multiple values for) argument '(\w+)'",
        "TypeError: get() got an unexpected keyword argument 'proxies'",
        "proxies",
    ),
    Sign(
        "bad-call",
        r"TypeError: [\w.<>]{1,200}\(\) (?:missing \d|takes )",
        "TypeError: area() missing 1 required positional argument: 'r'",
    ),
    Sign(
        "stand-in",
        r"^TypeError: (?:'type' object is not|.{0,200}, not 'type'$)",
        "TypeError: 'type' object is not iterable",
    ),
    Sign("no-module", r"Package\(s\) not found: ([\w.-]+)", "WARNING: Package(s) not found: numpy", "numpy"),
    Sign("stand-in", r"^subprocess\.CalledProcessError: ", "subprocess.CalledProcessError: Command 'make' returned 2"),
    Sign("syntax", r"^(?:E +)?(?:Syntax|Indentation|Tab)Error: ", "IndentationError: unexpected indent"),
    Sign(
        "crash",
        r"^[ +|]{0,8}(?:Exception Group )?Traceback \(most recent call last\)",
        "Traceback (most recent call last):",
    ),
    Sign(
        "crash",
        r"^(?:\w{1,60}\.){0,8}([A-Z]\w{0,60}(?:Error|Exception))(?:: |$)",
        "json.decoder.JSONDecodeError: Expecting value",
        "JSONDecodeError",
    ),
    Sign("red-test", r"^FAILED \((?:failures|errors)=", "FAILED (failures=1)"),
    Sign("red-test", r"^(?:=+ )?\d+ (?:failed|errors?)\b.{0,200} in \d", "==== 1 failed, 2 passed in 0.03s ===="),
    Sign("red-test", r"^\*\*\*Test Failed\*\*\*", "***Test Failed*** 1 failure."),
    Sign(
        "no-file",
        r"\[Errno 2\] No such file or directory: '([^']+)'",
        "FileNotFoundError: [Errno 2] No such file or directory: 'a b.csv'",
        "a b.csv",
    ),
    Sign(
        "no-file",
        r"can't open file '([^']+)': \[Errno 2\]",
        "python3: can't open file '/home/a/app.py': [Errno 2] No such file or directory",
        "/home/a/app.py",
    ),
    Sign(
        "no-file",
        r"^FileNotFoundError: (?:[\w ]+ not found: (\S+)$|(\S+) (?:not found|does ?n.t exist))",
        "FileNotFoundError: data.csv not found.",
        "data.csv",
    ),
    Sign(
        "no-file",
        r"^ERROR: file or directory not found: ([^\s:]+)",
        "ERROR: file or directory not found: tests",
        "tests",
    ),
    Sign("no-file", r"TemplateNotFound: (\S+)", "jinja2.exceptions.TemplateNotFound: index.html", "index.html"),
    Sign(
        "no-file",
        r"(?:Path|File|Directory) '([^']+)' does not exist",
        "Error: Invalid value for 'PATH': Path 'dogs.db' does not exist.",
        "dogs.db",
    ),
    Sign(
        "no-file",
        r"(?:[Nn]either 'setup.py' nor '|No `)(pyproject.toml)",
        "ERROR: Directory '.' is not installable. Neither 'setup.py' nor 'pyproject.toml' found.",
        "pyproject.toml",
    ),
    Sign("no-variable", r"^KeyError: '([A-Z][A-Z\d]*_[A-Z\d_]+)'$", "KeyError: 'API_KEY'", "API_KEY"),
    Sign("no-terminal", r"^EOFError: EOF when reading a line", "EOFError: EOF when reading a line"),
    Sign(
        "no-terminal",
        r"TclError: (?:no display name|couldn't connect to display)",
        "_tkinter.TclError: no display name and no $DISPLAY environment variable",
    ),
    Sign("exists", r"FileExistsError: .{0,40}: '([^']+)'", "FileExistsError: [Errno 17] File exists: 'out'", "out"),
    Sign("denied", r"PermissionError: .{0,60}: '([^']+)'", "PermissionError: [Errno 13] Permission denied: '/a'", "/a"),
    Sign("port-taken", r"\[Errno 98\]", "OSError: [Errno 98] Address already in use"),
    Sign("service", r"\[Errno 111\]", "ConnectionRefusedError: [Errno 111] Connection refused"),
    Sign(
        "offline",
        r"\[Errno (?:-[235]|101)\]|Tunnel connection failed|\bProxyError\b",
        "socket.gaierror: [Errno -3] Temporary failure in name resolution",
    ),
    Sign("full-memory", r"^MemoryError\b", "MemoryError"),
    Sign(
        "bad-option", r"error: unrecognized arguments: (\S+)", "app.py: error: unrecognized arguments: --fast", "--fast"
    ),
    Sign("bad-option", r"[Nn]o such option:? '?(-[\w-]+)", "Error: No such option: --fast", "--fast"),
    Sign(
        "bad-command",
        r"No such command '([^']+)'|^ERROR: unknown command \"([^\"]+)\"",
        "Error: No such command 'ad'.",
        "ad",
    ),
    Sign(
        "bad-command",
        r"error: argument [^:]{1,200}: invalid choice: '([^']+)'",
        "app: error: argument command: invalid choice: 'ad' (choose from add)",
        "ad",
    ),
    Sign(
        "bad-option",
        r"error: the following arguments are required: ([^\s,]+)|Missing (?:argument|option) '([^']+)'",
        "Error: Missing argument 'NAME'.",
        "NAME",
    ),
    Sign(
        "bad-call", r"Got unexpected extra arguments? \(([^\s)]+)", "Error: Got unexpected extra argument (two)", "two"
    ),
    Sign(
        "no-package",
        r"No matching distribution found for ([\w.-]+)",
        "ERROR: No matching distribution found for reqests",
        "reqests",
    ),
    Sign("syntax", r"^ERROR: Invalid requirement: ['\"]([^'\"]+)", "ERROR: Invalid requirement: 'flask=3'", "flask=3"),
    Sign(
        "too-old",
        r"requires a different Python",
        "ERROR: Package 'a' requires a different Python: 3.9.2 not in '>=3.10'",
    ),
    Sign("conflict", r"ResolutionImpossible", "ERROR: ResolutionImpossible: for help visit the user guide"),
    Sign("needs-root", r"externally-managed-environment", "error: externally-managed-environment"),
    Sign(
        "no-toolchain", r"ensurepip is not|Python\.h: No such file", "fatal error: Python.h: No such file or directory"
    ),
)
