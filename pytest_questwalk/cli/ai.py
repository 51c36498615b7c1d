"""`questwalk ai`: exit 0 for an answer or a no-op, 1 for a failed call. `--preflight` has codes of its own."""

import argparse
import math
import sys
from pathlib import Path
from typing import Literal

from pytest_questwalk import actions
from pytest_questwalk.ai import preflight
from pytest_questwalk.ai.answer_file import save_answer
from pytest_questwalk.ai.config import load_config, repository
from pytest_questwalk.ai.runner import Question, ask
from pytest_questwalk.ai.secrets import mask
from pytest_questwalk.errors import QuestwalkError
from pytest_questwalk.files import decode


def add_arguments(parser: argparse.ArgumentParser) -> None:
    option = parser.add_argument
    option("--prompt", metavar="TEXT", help="what to ask (default: read from stdin)")
    option("--agent", metavar="ROLE", help="the role in .claude/agents/ROLE.md")
    option("--tools", metavar="LIST", help="tools to allow, such as 'Read,Grep,Bash(git log:*)'")
    option("--mcp", type=Path, metavar="FILE", help="an MCP config, relative to the repository")
    option("--system", metavar="TEXT", help="text to append to the system prompt")
    option("--model", help="default: $AI_MODEL, then _data/ai.yml")
    option("--max-turns", type=whole_number, metavar="N", help="default: $AI_MAX_TURNS, else no limit")
    option("--max-budget-usd", type=amount, default=Question.max_budget_usd, metavar="USD", help="default: %(default)s")
    option("--timeout", type=amount, default=Question.timeout, metavar="SECONDS", help="default: %(default)s")
    option("--out", type=Path, metavar="FILE", help="write the answer here, on success only (default: stdout)")
    option("--preflight", action="store_true", help="try the credential: exit 0 works, 2 rate limit, 4 broken, 1 other")


def whole_number(text: str) -> int:
    amount(text)
    return int(text)


def amount(text: str) -> float:
    if not 0 < float(text) < math.inf:
        raise argparse.ArgumentTypeError(f"{text} is not a number above 0")
    return float(text)


def run(args: argparse.Namespace) -> int:
    root = repository(args.curriculum)
    if args.preflight:
        return _preflight(root, args.model)
    if args.out and args.out.is_dir():
        raise QuestwalkError("--out must name a file, not a folder", args.out)
    answer = ask(load_config(root), _question(args, root))
    for notice in answer.notices:
        _tell("warning", notice)
    actions.set_output("route", answer.route or "none")
    if answer.failure:
        _tell("error", f"{args.agent or 'the call'} failed: {answer.failure}")
        return 1
    if answer.text is not None:
        print(f"questwalk ai: answered by {answer.records[-1].model} over {answer.route}", file=sys.stderr)
        text = answer.text.removesuffix("\n") + "\n"
        _deliver(text, args.out)
    return 0


def _deliver(text: str, out: Path | None) -> None:
    shown = actions.inert(text) if actions.in_actions() else text
    if not out:
        sys.stdout.write(shown)
        return
    try:
        save_answer(out, text)
    except QuestwalkError:
        sys.stdout.write(shown)  # it has been paid for
        raise


def _question(args: argparse.Namespace, root: Path) -> Question:
    if args.prompt is None and sys.stdin.isatty():
        raise QuestwalkError("give --prompt TEXT, or pipe the prompt in")
    return Question(
        prompt=decode(sys.stdin.buffer.read(), "stdin") if args.prompt is None else args.prompt,
        agent=args.agent,
        tools=args.tools,
        mcp=args.mcp and root / args.mcp,
        system=args.system,
        model=args.model,
        max_turns=args.max_turns,
        max_budget_usd=args.max_budget_usd,
        timeout=args.timeout,
    )


def _preflight(root: Path, model: str | None) -> int:
    try:
        code, message = preflight.preflight(load_config(root), model)
    except QuestwalkError as error:  # its usual exit code, 2, would read as a rate limit
        code, message = preflight.UNKNOWN, str(error)
    if code == preflight.WORKING:
        print(message)
    else:
        _tell("warning" if code == preflight.RATE_LIMITED else "error", f"preflight: {message}")
    return code


def _tell(level: Literal["error", "warning"], message: str) -> None:
    """Annotations go to stderr too: the runner reads both streams, and stdout holds only the answer."""
    print(f"questwalk ai: {mask(message)}", file=sys.stderr)
    if actions.in_actions():
        print(actions.annotation(level, mask(message)), file=sys.stderr)
