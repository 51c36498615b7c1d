"""`questwalk crawl`: exit 0 when the site was checked, whatever was found, and 2 when it could not be."""

import argparse
from pathlib import Path

from msgspec.structs import replace

from pytest_questwalk.browser.canary.config import CONFIG_FILE, CanaryConfig, load_config
from pytest_questwalk.browser.canary.crawler import OUR_FINDINGS, crawl, write_findings
from pytest_questwalk.browser.canary.findings import Crawl
from pytest_questwalk.browser.canary.links import MAX_LINKS
from pytest_questwalk.browser.canary.triage import OUR_TRIAGE, group, is_theme, routes_with, triage, worst
from pytest_questwalk.errors import QuestwalkError
from pytest_questwalk.files import to_json
from pytest_questwalk.outputs import check_output, write_output


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--base-url", metavar="URL", help=f"the site (default: BASE_URL, else as in {CONFIG_FILE})")
    parser.add_argument("--route", action="append", metavar="PATH", help="visit this instead of the configured routes")
    parser.add_argument("--out", type=Path, metavar="DIR", help="where the results go (default: .frontend)")


def run(args: argparse.Namespace) -> int:
    config = load_config(args.curriculum)
    if args.route:
        config = replace(config, routes=tuple(args.route))
    if args.out:
        findings_file, candidates_file = args.out / "findings.jsonl", args.out / "upstream-candidates.json"
    else:
        findings_file = _inside(args.curriculum, config.output.findings)
        candidates_file = _inside(args.curriculum, config.output.candidates)
    check_output(findings_file, OUR_FINDINGS)
    check_output(candidates_file, OUR_TRIAGE)
    result = crawl(config, args.base_url)
    write_findings(result, findings_file)
    write_output(candidates_file, to_json(triage(result, config)), OUR_TRIAGE)
    _print_findings(result, config)
    if result.unchecked:
        raise QuestwalkError(f"could not check {result.base_url}: " + "; ".join(result.unchecked))
    print(f"{len(result.routes)} route(s) checked, {len(result.findings)} finding(s): {findings_file}")
    return 0


def _inside(root: Path, name: str) -> Path:
    if not (root / name).resolve().is_relative_to(root):
        raise QuestwalkError(f"the output file {name!r} is outside the repository", root / CONFIG_FILE)
    return root / name


def _print_findings(result: Crawl, config: CanaryConfig) -> None:
    for findings in group(result.findings):
        finding = worst(findings)
        owner = "theme" if is_theme(findings, config.classification) else "content"
        print(f"{finding.severity:9}{owner:9}{finding.summary}\n{'':18}on {', '.join(routes_with(findings))}")
    if result.links_over_limit:
        print(f"{result.links_over_limit} link(s) past the first {MAX_LINKS} were not checked")
