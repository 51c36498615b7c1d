"""Slips within one line of shell that bash parses without complaint, or with one that names no cause."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from pytest_questwalk.languages._shell_text import COMMON_COMMANDS, Row
from pytest_questwalk.languages._subcommands import CALL_WITH_SUBCOMMAND, SUBCOMMANDS
from pytest_questwalk.languages.base import Fault, Source, words
from pytest_questwalk.languages.misspelling import Gap, gap
lazy from pytest_questwalk.languages import _data_reading

CURLY_QUOTES = str.maketrans("“”‘’", "\"\"''")
LONG_OPTIONS_ONLY = "git|docker|podman|kubectl|helm|pip3?|make|cargo|curl|apt|apt-get|grep|ls|tar|rsync|uv|poetry|gh"

STRICT_PROGRAM = re.compile(r"\s*(?:sudo )?(git|docker|podman|kubectl|helm|pip3?|curl|cargo|gh)(?= )")
GIT_SETTINGS = sorted(
    words(
        """user.name user.email user.signingKey core.editor core.autocrlf core.excludesFile core.pager core.ignoreCase
        init.defaultBranch pull.rebase push.default commit.gpgSign commit.template credential.helper merge.tool
        merge.conflictStyle rerere.enabled help.autocorrect"""
    )
)
CONTAINERS = ("docker", "podman")
WRONG_DASHES = re.compile(
    r"(?<!\S)(?:(--)(?:it|ti)(?!\S)|(-)(?:[a-z]{4,20}=|(?:all|amend|global|hard|soft|cached|staged|oneline|graph|force"
    r"|version|include|header|request|upgrade|user|name|volume|detach|namespace|release)(?!\S)))"
)


class Slip(NamedTuple):
    rule: str
    pattern: str
    """Searched in a row's code. What its group finds gives way to `new`, where that is certain."""
    new: str | None
    message: str
    anywhere: bool = False
    """It is plain even on a row that does not start with a known command."""


SLIPS = (
    Slip(
        "shell-typography",
        r"(?<=\s)((?:-[–—]|[–—]-|—|–(?=[a-z]{3,}(?:-[a-z]|=))))[a-z]",
        "--",
        "an option has a typographic dash",
    ),
    Slip("shell-typography", r"(?<=\s)([–−‐‑])[A-Za-z]", None, "an option has a typographic dash"),
    Slip("shell-typography", r"(?<=\w)(\xa0)[\w-]", " ", "a no-break space joins two words into one"),
    Slip("shell-typography", r"(\u200b)", "", "the line has an invisible character, U+200B"),
    Slip("shell-html", r" (&amp;&amp;) ", "&&", "an HTML entity stands in place of &&"),
    Slip("shell-html", r" (&gt;)[ &]", ">", "an HTML entity stands in place of >"),
    Slip(
        "shell-option",
        r"^\s*(?:sudo )?(?:docker|podman|kubectl|pip3?|git) (?:[a-z-]{1,40} ){1,4}?(--)[a-zA-Z](?: |$)",
        "-",
        "an option of one letter has two dashes",
    ),
    Slip("shell-option", r"(?<=\s)(---)[a-z]{2}", "--", "an option has three dashes"),
    Slip(
        "shell-option",
        rf"^\s*(?:sudo )?(?:{LONG_OPTIONS_ONLY}) (?:[\w.-]{{1,40}} ){{0,6}}?(-)[a-z]{{2,20}}-[a-z]{{2,20}}\b",
        "--",
        "a long option has only one dash",
    ),
    Slip(
        "shell-option",
        r"^\s*(?:sudo )?tar (-[cxtv]*f[cxtzjJv]+) ",
        None,
        "tar takes the letters after f for the archive's name",
    ),
    Slip(
        "shell-option",
        r"^\s*(?:sudo )?find [^;|]* -exec [^;|+\\]*\{\}()(?:;| ;|$)",
        None,
        "find's -exec needs \\; or + at its end",
    ),
    Slip(
        "shell-operand",
        r"^\s*(?:sudo )?(?:docker|podman) (?:image )?build(?: --no-cache)? (?:-t|--tag) [\w./:-]*[\w]()$",
        " .",
        "the build is given no folder, such as .",
    ),
    Slip(
        "shell-operand",
        r"^\s*kubectl (?:apply|create|delete|replace) ()[\w./:~-]+\.(?:ya?ml|json)$",
        "-f ",
        "kubectl takes a file only after -f",
    ),
    Slip("shell-operand", r"(?<=\s)https?:(/)[\w]", "//", "the address has one slash where it needs two"),
    Slip(
        "shell-test",
        r"^\s*(?:if|elif|while|until) \[\[? (?:\$\w+|\"x+\")(==?|!=)\S+ \]",
        None,
        "a comparison with no blanks is always true",
        True,
    ),
    Slip(
        "shell-list",
        r"^\s*for \w+ in (?:[\w\"']+(,) )+[\w\"']+(?:;|$)",
        None,
        "the commas become part of the loop's words",
        True,
    ),
    Slip(
        "shell-assignment",
        r"^\s*(?:export|local|readonly|alias) \w+( = ?|= (?=\S+$))",
        "=",
        "an assignment has a blank beside its =",
    ),
    Slip("shell-assignment", r"^\s*\w+\[\w+\]( = ?)", "=", "an assignment has a blank beside its =", True),
    Slip("shell-assignment", r"^\s*\w+( = ?|= )(?:\$\(|`)", "=", "an assignment has a blank beside its =", True),
    Slip("shell-assignment", r"^\s*(?:export (\$)[A-Za-z_]\w*=|for (\$)\w+ in )", "", "the name that is set has a $"),
    Slip(
        "shell-test",
        r"^\s*(?:if|elif|while|until) (?:! )?\[\[?+()[^\s\]][^\n]{0,200}\](?:;|$)",
        " ",
        "no blank follows the [",
        True,
    ),
    Slip(
        "shell-test",
        r"^\s*(?:if|elif|while|until) (?:! )?\[\[? [^\[\]]{1,200}[^\s\[\]]()\]\]?(?:;|\s*$)",
        " ",
        "no blank stands before the ]",
        True,
    ),
    Slip("shell-test", r"^\s*(?:if|elif|while|until)()\[\[? ", " ", "no blank stands before the [", True),
    Slip("shell-assignment", r"^[a-z_]+()\(\w+(?: \w+){2,}\)$", "=", "an array's assignment lacks its =", True),
    Slip(
        "shell-option",
        r"--[a-z-]++[ =]\w++=[^\s,]*+(?:,[^\s,]++)*+,( )\w++=",
        "",
        "a blank cuts the option's value in two",
    ),
    Slip("shell-option", r"(?<!\S)(--?(?!verbose|quiet|force)[a-z]{2}[a-z-]*+) (\1 )", "", "an option is doubled"),
    Slip("shell-option", r"\bsed (-i)[Ern]{1,2}e? ", None, "sed takes the letters after -i for a backup's suffix"),
    Slip(
        "shell-start-up-file",
        r"(?:>>|source|\.) ?(?:~|\$HOME)/()(?:bashrc|zshrc|bash_profile|zprofile)\b",
        ".",
        "the name of the start-up file lacks its leading dot",
    ),
    Slip("shell-sudo", r"^\s*(sudo )(?:cd|source|export) ", None, "sudo cannot run one of the shell's own commands"),
    Slip(
        "shell-sudo",
        r"^\s*sudo (?:echo|cat|printf) [^|;&>]{0,300}(>>?) ?/(?:etc|usr|proc|sys)/",
        None,
        "sudo does not reach the redirection, so the file cannot be written; pipe into sudo tee",
    ),
    Slip(
        "shell-redirection",
        r"\b(?:pip3?|conda|uv|npm|yarn) (?:install|add) [^|;&>]{0,300}[\w@\]](>=)\d",
        None,
        "an unquoted >= redirects the output to a file, and the version is lost",
    ),
    Slip(
        "shell-redirection",
        r"^\s*(<) ?[^\s|]+ \| ",
        "cat",
        "in bash, a redirection alone sends nothing down the pipe",
        True,
    ),
)
JSON_BODY = re.compile(r"""\s(?:-d|--data(?:-raw|-binary)?|--json)[ =]'(\{\s*"[^']*+)'(?=\s|$)""")
QUOTED_TILDE = re.compile(
    r"""(?:^\s*(?:cd|ls|cat|mkdir|cp|mv|rm|source|touch)(?: -\w+)? |\[ -[dfe] |^\s*export PATH=)"(~)/"""
)
QUOTED_REDIRECTION = re.compile(r"""(\s*+echo (?:-e )?(['"]).*)( >> ~/\.\w+)\2\s*""")
SHEBANG = re.compile(r"(#|!#|# !|!)(?=/(?:usr/)?bin/(?:env |ba|z)?(?:sh|bash)\b)|(#!)(?=(?:usr/)?bin/)")


def slips(rows: list[Row]) -> Iterator[Fault]:
    if shebang := SHEBANG.match(rows[0].text):
        instead = (rows[0].text, ("#!/" if shebang[2] else "#!") + rows[0].text[shebang.end() :])
        yield Fault(1, "shell-shebang", "the first line is not a valid #! line", "", instead)
    is_alone = not any(row.text.strip() for row in rows[1:])
    stray = re.match(r"(?:\d |\$(?=[a-z]+ -))([a-z]+) \S", rows[0].code) if is_alone else None
    if stray and stray[1] in COMMON_COMMANDS:  # with more lines, it is a history
        yield _mended(rows[0], "shell-stray-prompt", "a mistyped prompt becomes the command", (0, stray.start(1)), "")
    used = set(re.findall(r"\$\{?(\w+)", "\n".join(row.text for row in rows)))
    for row in rows:
        if (
            fault := _listed_slip(row)
            or _dashes(row)
            or _curly_quotes(row)
            or _quoted_tilde(row)
            or _quoted_redirection(row)
            or _git_setting(row)
            or _subcommand(row)
            or _spaced_assignment(row, used)
        ):
            yield fault


def _dashes(row: Row) -> Fault | None:
    """On any row of a command whose options have one letter or two dashes."""
    program = STRICT_PROGRAM.match((row.head or row).code)
    if not program or not (found := WRONG_DASHES.search(row.code[:1000])):
        return None
    if found[1]:
        message = "two short options have two dashes"
        return _mended(row, "shell-option", message, found.span(1), "-") if program[1] in CONTAINERS else None
    # Options after an image's name belong to another program.
    if row.head:
        is_own = not row.code[: found.start()].strip() and not re.search(r" (?:run|exec) ", row.head.code)
    else:
        is_own = bool(re.fullmatch(r"(?: [a-z-]++){0,2}(?: -\S++)*+ ", row.code[program.end() : found.start()]))
        is_own = is_own and not re.search(r" (?:run|exec) \w", row.code[: found.start()])
    return _mended(row, "shell-option", "a long option has only one dash", found.span(2), "--") if is_own else None


def _listed_slip(row: Row) -> Fault | None:
    is_command, code = row.is_command, row.code[:1000].rstrip()
    for slip in SLIPS:
        if (is_command or slip.anywhere) and (found := re.search(slip.pattern, code)):
            if slip.rule == "shell-typography" and re.match(r"\s*(?:echo|printf) ", code):
                continue
            return _mended(row, slip.rule, slip.message, found.span(found.lastindex or 0), slip.new)
    return None


def _mended(row: Row, rule: str, message: str, span: tuple[int, int], new: str | None) -> Fault:
    instead = None if new is None else (row.text.strip(), (row.text[: span[0]] + new + row.text[span[1] :]).strip())
    return Fault(row.number, rule, message, "", instead)


def _curly_quotes(row: Row) -> Fault | None:
    if row.is_command and re.search(r"[\s=][“”‘’]", row.code) and not re.fullmatch(r"\s*echo [^>|]*", row.code):
        instead = (row.text.strip(), row.text.translate(CURLY_QUOTES).strip())
        return Fault(
            row.number, "shell-typography", "the shell does not take typographic quotes as quotes", "", instead
        )
    return None


def _spaced_assignment(row: Row, used: set[str]) -> Fault | None:
    """Settings files look the same, so the block must also use the name as a variable."""
    found = re.match(r"\s*([A-Za-z_]\w*)( = ?)\S", row.code)
    if found and found[1] in used and not row.head:
        return _mended(row, "shell-assignment", "an assignment has a blank beside its =", found.span(2), "=")
    return None


def _quoted_tilde(row: Row) -> Fault | None:
    found = QUOTED_TILDE.search(row.text) if "~" in row.text else None
    if found and row.is_command and row.code[found.start(1) - 1] == '"':
        return _mended(row, "shell-tilde", "a ~ in quotes does not mean the home folder", found.span(1), "$HOME")
    return None


def _quoted_redirection(row: Row) -> Fault | None:
    found = QUOTED_REDIRECTION.fullmatch(row.text[:1000])
    if not found or ">" in row.code or "|" in row.code:
        return None
    message = "the redirection is inside the quotes, so the line is printed and not saved"
    return _mended(row, "shell-start-up-file", message, (found.start(3), found.end(3) + 1), found[2] + found[3])


def _git_setting(row: Row) -> Fault | None:
    """Git stores any key without a word."""
    if not (found := re.match(r"\s*git config (?:--\w+ )*+(\w+\.\w+) ", row.code)):
        return None
    meant = next((each for each in GIT_SETTINGS if gap(found[1].lower(), each.lower()) <= Gap.EDIT), None)
    return _mended(row, "shell-misspelt-name", f"{meant} is spelt {found[1]}", found.span(1), meant) if meant else None


def _subcommand(row: Row) -> Fault | None:
    """Of tools that the sandbox seldom has, or cannot use."""
    for found in CALL_WITH_SUBCOMMAND.finditer(row.code[:1000]):
        known, name = SUBCOMMANDS[found[1]], found[2]
        meant = (each for each in sorted(known) if gap(name, each) <= Gap.INNER)
        if name not in known and (right := next(meant, "")):
            return _mended(row, "shell-misspelt-name", f"{right} is spelt {name}", found.span(2), right)
    return None


def broken_json_bodies(text: str) -> Iterator[Fault]:
    for body in JSON_BODY.finditer(text) if "curl " in text else ():
        for fault in _data_reading.json_faults(Source(body[1], whole="$" not in body[1], path="body")):
            if fault.rule != "json-comment":
                row = text.count("\n", 0, body.start(1)) + fault.row
                yield fault._replace(row=row, rule="shell-json-body", message=f"in the request's JSON, {fault.message}")
