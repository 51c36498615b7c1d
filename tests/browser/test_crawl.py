import json

import pytest

from tests.support import needs
from tests.support.site import DROP, ROUTES, Site, page, twin

CONFIG = f"""
routes: {json.dumps(ROUTES)}
upstream_repo: example/theme
classification:
  theme_injected_paths: [/tags, /posts, /assets/css/]
  theme_asset_hints: [/assets/js/]
"""


@pytest.fixture(autouse=True)
def chromium():
    needs.program("chromium")


def crawl(project, site, *argv, **options):
    done = project.questwalk("crawl", "--base-url", site.url, "--out", "out", *argv, **options)
    done.findings = [json.loads(line) for line in project.read("out/findings.jsonl").splitlines()]
    done.triage = json.loads(project.read("out/upstream-candidates.json"))
    return done


def test_each_planted_fault_is_found_and_triaged(project):
    project.write(".frontend/config.yml", CONFIG)
    with Site(twin(faulty=True)) as site:
        done = crawl(project, site)
    assert done.returncode == 0, done.stderr
    contrast = "color-contrast: Elements must meet minimum color contrast ratio thresholds (1 node(s))"
    assert {(found["route"], found["kind"], found["severity"], found["detail"]) for found in done.findings} == {
        ("/gone/", "page-status", "high", "/gone/ returned HTTP 404"),
        ("/dropped/", "navigation-error", "high", "/dropped/ did not load: net::ERR_EMPTY_RESPONSE"),
        ("/", "http-error", "high", "500 /assets/css/theme.css"),
        ("/guide/", "http-error", "high", "500 /assets/css/theme.css"),
        ("site-wide (linked)", "http-error", "medium", "404 /tags/"),
        ("site-wide (linked)", "http-error", "medium", "404 /docs/posts-guide"),
        ("site-wide (linked)", "http-error", "medium", "link error /moved: more than 5 redirects"),
        ("/", "console-error", "medium", "openMenu is not defined"),
        ("/guide/", "console-error", "medium", "openMenu is not defined"),
        ("/guide/", "console-error", "medium", "guide 17 is broken"),
        ("/guide/", "horizontal-overflow", "high", "horizontal overflow 218px at viewport 390px"),
        ("/", "img-missing-alt", "low", "<img> missing alt: /map.svg"),
        ("/", "a11y", "critical", "image-alt: Images must have alternative text (1 node(s))"),
        ("/", "a11y", "serious", contrast),
        ("/guide/", "a11y", "serious", contrast),
    }
    assert {found["viewport"] for found in done.findings if found["kind"] == "a11y"} == {"desktop"}
    assert [candidate["detail"] for candidate in done.triage["candidates"]] == [
        "500 /assets/css/theme.css",
        contrast,
        "openMenu is not defined",
        "404 /tags/",
    ]


def test_the_clean_twin_has_no_finding_and_the_option_beats_the_variable(project):
    project.write(".frontend/config.yml", CONFIG)
    with Site(twin(faulty=False)) as site, Site({}) as other:
        site.pages["/gone/"] = page(f'<a href="{other.url}/elsewhere">Another origin</a> <a href="/away">Away</a>')
        site.pages["/away"] = (302, f"{other.url}/away")
        done = crawl(project, site, env={"BASE_URL": other.url})
    assert (done.returncode, done.findings, done.triage["could_not_check"]) == (0, [], [])
    assert other.requests == []


@pytest.mark.parametrize(
    ("home", "cause"),
    [
        (DROP, "no route loads"),
        (503, "HTTP 503"),
        (page("<script>Object.defineProperty(window, 'axe', {get() { throw Error('taken') }})</script>"), "taken"),
    ],
    ids=["down", "unavailable", "axe fails"],
)
def test_a_site_that_was_not_checked_is_never_clean(project, home, cause):
    with Site({"/": home}) as site:
        done = crawl(project, site)
    assert done.returncode == 2
    assert "could not check" in done.stderr
    assert cause in done.triage["could_not_check"][0]


@pytest.mark.parametrize(
    ("config", "argv", "message"),
    [
        ("", [], "no site to crawl"),
        ("", ["--base-url", "file:///tmp"], "not a web address"),
        ("routes: [\n", [], "config.yml:2: broken YAML"),
        ("viewports: [{name: tiny, width: 0, height: 1}]", [], "viewports[0].width"),
        ("output: {findings: ../x.jsonl}", [], "outside the repository"),
    ],
)
def test_bad_input_names_its_cause(project, config, argv, message):
    project.write(".frontend/config.yml", config)
    done = project.questwalk("crawl", *argv, env={"BASE_URL": ""})
    assert done.returncode == 2
    assert message in done.stderr


def test_without_chromium_the_message_says_what_to_install(project):
    with Site({}) as site:
        done = project.questwalk("crawl", "--base-url", site.url, env={"PLAYWRIGHT_CHROMIUM_EXECUTABLE": "absent"})
    assert done.returncode == 2
    assert "apt install chromium" in done.stderr


@pytest.mark.parametrize("workers", [[], ["-n2"]], ids=["one process", "workers"])
def test_pytest_runs_the_routes_as_items(project, workers):
    project.write(
        ".frontend/config.yml", "routes: [/, /links/, /gone/]\nviewports: [{name: one, width: 390, height: 600}]"
    )
    with Site({"/": page("Fine"), "/links/": page('<a href="/nowhere">Nowhere</a>')}) as site:
        done = project.pytest("--walk-crawl", site.url, "-rA", *workers)
    assert "PASSED crawl::/\n" in done.stdout
    assert "medium http-error: 404 /nowhere" in done.stdout
    assert "high page-status: /gone/ returned HTTP 404 (one)" in done.stdout
    assert "2 failed, 1 passed" in done.stdout


def test_a_mistyped_setting_is_refused_rather_than_crawling_less(project):
    project.write(".frontend/config.yml", "route: [/, /docs/]")
    done = project.questwalk("crawl")
    assert done.returncode == 2
    assert "unknown field `route`" in done.stderr
