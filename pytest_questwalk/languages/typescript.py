"""TypeScript, as Node.js runs it: with the types taken out, and not checked."""

from pytest_questwalk.languages.base import SignPattern as Sign
from pytest_questwalk.languages.base import words
from pytest_questwalk.languages.javascript import JavaScript


class TypeScript(JavaScript):
    name = "typescript"
    labels = words("typescript ts mts cts tsx")
    suffixes = words("ts mts cts tsx")
    interpreters = words("ts-node tsx")
    typed = True
    shape = ""
    frame = rf"{JavaScript.frame}|^([^\s:()]{{1,300}}\.[cm]?tsx?)[(:](\d{{1,9}})[,:]\d{{1,9}}(?:\):| -) error"
    signs = (
        Sign(
            "no-toolchain",
            r"is not supported in strip-only mode",
            "SyntaxError [ERR_UNSUPPORTED_TYPESCRIPT_SYNTAX]: TypeScript enum is not supported in strip-only mode",
        ),
        Sign(
            "no-name", r"error TS(?:2304|2552): Cannot find name '([^']+)'", "error TS2304: Cannot find name 'x'.", "x"
        ),
        Sign(
            "no-member",
            r"error TS(?:2339|2551): Property '([^']+)'",
            "a.ts(1,3): error TS2339: Property 'glue' does not exist on type 'Path'.",
            "glue",
        ),
        Sign("bad-call", r"error TS(?:2345|2554)", "a.ts(1,3): error TS2554: Expected 1 arguments, but got 0."),
        Sign("syntax", r"error TS1\d{3}:", "a.ts(1,3): error TS1005: ';' expected."),
        Sign(
            "crash", r"error (TS2\d{3}):", "error TS2322: Type 'string' is not assignable to type 'number'.", "TS2322"
        ),
    )


LANGUAGES = (TypeScript(),)
