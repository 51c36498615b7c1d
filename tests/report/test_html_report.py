"""Clicks through the report in Chromium, opened from disk."""

import json

import pytest
from msgspec.structs import replace
from playwright.sync_api import expect, sync_playwright

from pytest_questwalk.browser.canary.inspection import axe_script
from pytest_questwalk.browser.chromium import FLAGS, NOWHERE
from pytest_questwalk.evidence.records import AgentReport, Quest, Recommendation
from tests.support import needs
from tests.support.project import Project
from tests.support.walked import quest_of, seal, typed

MARKUP = '"><img src=x onerror="window.ran=1"></script><script>window.ran=1</script>'
UNRULY_PROSE = f"""{MARKUP}

<iframe src="https://frame.invalid/"></iframe><link rel="stylesheet" href="https://style.invalid/a.css">

![A diagram](https://image.invalid/a.png) [link](javascript:window.ran=1) <p class="pill passed" style="color:red">x</p>

##### Far too deep

- [x] done

| | Wide |
|---|---|
| a | {"unbreakable" * 12} |

"""
AGENT = AgentReport(
    mode="stuck",
    model="a-model",
    turns=2,
    budget=9,
    ended="finished",
    summary=MARKUP,
    recommendations=[Recommendation(priority="high", area="clarity", suggestion=MARKUP)],
    usage=[{"cost_usd": 0.25}, {"cost_usd": 1.0}],
)


def quests():
    chain = quest_of(
        "chain.md",
        typed("ls --color", "\x1b[01;34mfolder\x1b[0m\r\n"),
        typed("cp notes.txt x", "cp: cannot stat 'notes.txt'", "failed", hint="Did you mean note.txt?"),
        typed("cat x", status="blocked", cause="earlier"),
        typed("echo 2", "2", "failed", diff="-promised three\n+2"),
        title="Chain",
    )
    chain.steps[2] = replace(chain.steps[2], after=chain.steps[1].lines[0])
    needs_docker = typed("docker ps", status="blocked", cause="tool", needs="docker")
    return [
        quest_of("fine.md", typed("true"), title="Fine", agent=AGENT),
        quest_of("known.md", typed("false", "an old fault", "failed", known=True), title="Known"),
        quest_of("unruly.md", *[typed(f"echo '{MARKUP}'", MARKUP, "failed")] * 3, title=MARKUP, prose=UNRULY_PROSE),
        chain,
        quest_of("docker.md", typed("gh", status="blocked", cause="tool", needs="gh"), *[needs_docker] * 2),
        Quest(page="unreadable.md", verdict="error", steps=[], error="not UTF-8 text"),
    ]


@pytest.fixture(scope="module")
def report(tmp_path_factory):
    project = Project(tmp_path_factory.mktemp("report") / "project")
    history = [
        {"event": "walk", "at": f"{day}T10:00:00+00:00", "date": day, "verdict": "fail", "open_issues": issues}
        for day, issues in (("2026-03-01", 7), ("2026-03-02", 4))
    ]
    ledger = {"schema_version": "1.0.0", "slices": {"mage/0001": {"history": history}}}
    project.write(".quests/ledger.json", json.dumps(ledger))
    seal(project, *quests(), slices={"mage/0001": ["fine.md", "chain.md"], "rogue/0010": ["docker.md"]})
    done = project.questwalk("report", "reports", "--no-screenshots")
    assert done.returncode == 0, done.stderr
    return project.root / "reports"


@pytest.fixture(scope="module")
def browser():
    with sync_playwright() as playwright:
        offline = {"args": FLAGS, "proxy": {"server": f"http://{NOWHERE}"}}
        yield playwright.chromium.launch(executable_path=needs.program("chromium"), **offline)


@pytest.fixture
def page(browser, report):
    """The overview. No test may make a page fetch anything, or log an error."""
    with browser.new_page() as page:
        trouble = []
        page.on("request", lambda request: request.url.startswith("file:") or trouble.append(request.url))
        page.on("console", lambda message: trouble.append(message.text))
        page.on("pageerror", lambda error: trouble.append(error))
        page.goto((report / "index.html").as_uri())
        yield page
    assert trouble == []


def places(page, section):
    return page.locator(f"#{section} li:visible .place").all_inner_texts()


def test_the_overview_puts_the_worst_first(page):
    expect(page.locator("h1")).to_have_text("3 of 6 quests are broken")
    expect(page.locator(".figures")).to_contain_text("$1.25")
    assert page.locator("#blockers li :is(code, b)").all_inner_texts() == ["docker", "2", "gh", "1"]
    expect(page.locator(".chart")).to_have_accessible_name("Open issues by day: 7 on 2026-03-01, 4 on 2026-03-02")
    assert len(places(page, "findings")) == 5
    page.get_by_text("Show all findings").click()
    pages = [place.partition(".")[0] for place in places(page, "findings")]
    assert pages == ["unreadable", "chain", "unruly", "unruly", "unruly", "chain", "known"]


def test_search_verdict_and_map_filter_both_lists(page):
    page.keyboard.press("/")
    page.keyboard.type("CANNOT stat")
    assert (places(page, "quests"), len(places(page, "findings"))) == (["chain.md"], 1)
    page.get_by_label("Search").fill("")
    page.get_by_role("button", name="mage, level 0001").click()
    assert places(page, "quests") == ["chain.md", "fine.md"]
    page.get_by_role("radio", name="passed").check()
    assert (places(page, "quests"), places(page, "findings")) == (["fine.md"], [])
    page.get_by_role("link", name="Fine").click()
    page.go_back()
    expect(page.locator("#quests li:visible")).to_have_count(1)


def test_a_finding_leads_to_its_block_and_keys_lead_on(page):
    page.locator("#findings").get_by_role("link", name="Chain").first.press("Enter")
    step = page.locator(".step:target")
    expect(step).to_be_in_viewport()
    expect(step.locator(".fault")).to_have_text("cp notes.txt x")
    expect(step.locator(".output")).to_have_text("cp: cannot stat 'notes.txt'")
    expect(step).to_contain_text("Did you mean note.txt?")
    page.keyboard.press("n")
    page.keyboard.press("n")
    expect(page.locator(".step:focus .diff .fail")).to_have_text("-promised three")
    expect(page.get_by_text("folder", exact=True)).to_have_css("color", "rgb(121, 184, 255)")
    expect(page.locator(".notice.fail a")).to_have_count(2)
    page.get_by_text("All quests").click()
    expect(page.locator("#map")).to_be_visible()


def test_the_chosen_theme_beats_the_systems(page):
    page.emulate_media(color_scheme="dark")
    expect(page.locator("body")).to_have_css("background-color", "rgb(11, 13, 22)")
    page.get_by_label("Switch between light and dark").click()
    expect(page.locator("body")).to_have_css("background-color", "rgb(243, 244, 248)")


def test_markup_in_a_page_title_or_output_stays_text(page):
    page.locator("#quests").get_by_role("link", name=MARKUP).click()
    expect(page.locator("h1")).to_have_text(MARKUP)
    expect(page.locator(".output").first).to_have_text(MARKUP)
    expect(page.get_by_text("A diagram").first).to_be_visible()
    assert page.locator("main :is(img, iframe, link, script, [href^=javascript], .pill.passed)").count() == 0
    assert page.evaluate("window.ran") is None


@pytest.mark.parametrize(("scheme", "width"), [("light", 1280), ("dark", 360)])
@pytest.mark.parametrize("view", ["index.html", "walked/chain-*", "walked/unruly-*", "walked/fine-*"])
def test_every_view_is_clean_under_axe_and_fits_the_screen(page, report, view, scheme, width):
    page.emulate_media(color_scheme=scheme)
    page.set_viewport_size({"width": width, "height": 800})
    page.goto(next(report.glob(view)).as_uri())
    page.evaluate(axe_script() + ";undefined")
    violations = page.evaluate("async () => (await axe.run()).violations")
    assert [(found["id"], found["nodes"][0]["html"]) for found in violations] == []
    assert page.evaluate("document.documentElement.scrollWidth") == width
