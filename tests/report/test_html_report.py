"""Clicks through the report in Chromium, opened from disk, at the width of a desktop and of a phone."""

import json
import re

import pytest
from msgspec.structs import replace
from PIL import Image
from playwright.sync_api import expect, sync_playwright

from pytest_questwalk.browser.canary.inspection import axe_script
from pytest_questwalk.browser.chromium import FLAGS, NOWHERE
from pytest_questwalk.evidence.records import AgentReport, Command, Quest, Recommendation
from pytest_questwalk.report.site import Picture, write_report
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


LONG_BLOCK = "\n".join(f"echo {number}" for number in range(400))
SIZES = {"desktop": {"width": 1280, "height": 720}, "phone": {"width": 360, "height": 740}}


def chain():
    quest = quest_of(
        "chain.md",
        typed("ls --color", "\x1b[01;34mfolder\x1b[0m\r\n"),
        typed("cp notes.txt x", "cp: no notes.txt", "failed", hint="Try note.txt", decided_by="slip", basis="proved"),
        typed("cat x", status="blocked", cause="earlier"),
        typed("echo 2", "2", "failed", reason="the output differs", diff="@@ -1 +1 @@\n-promised three\n \n+2"),
        typed("make it", status="blocked", cause="unsure", readings=["it is forgotten", "the reader has it"]),
        title="Chain",
    )
    quest.steps[2] = replace(quest.steps[2], after=quest.steps[1].lines[0])
    went_home = Command(text="cd ~", line=1, status="passed", by="harness", reason="a learner would go home")
    quest.steps[1].commands.append(went_home)
    return quest


def long_blocks():
    """One fault is deep in its own block, and one in the listing before the step that meets it."""
    quest = quest_of(
        "long.md", typed(LONG_BLOCK, "it broke", "failed"), typed("sh x", "a typo", "failed"), title="Long"
    )
    quest.steps[1].line, quest.steps[0].line = quest.steps[0].line + 100, quest.steps[0].line + 300
    return quest


def lacking(tool):
    return typed(f"{tool} x", status="blocked", cause="tool", needs=tool, remedy=f"--walk-install apt:{tool}")


def quests():
    dead = [typed(f"./check.sh {number}", f"no check.sh {number}", "failed", needs="check.sh") for number in range(3)]
    return [
        quest_of("fine.md", typed("true"), typed("dir", status="skipped"), title="Fine", agent=AGENT),
        quest_of("known.md", typed("false", "an old fault", "failed", known=True), title="Known", reused=True),
        quest_of("unruly.md", typed(f"echo '{MARKUP}'", MARKUP, "failed"), title=MARKUP, prose=UNRULY_PROSE),
        chain(),
        long_blocks(),
        quest_of("dead.md", *dead, title="Dead"),
        quest_of("my tools.md", *map(lacking, ["gh", "docker", "docker", *"pqrs"]), title="Tools"),
        quest_of("bootstrap.md", typed("sudo make", status="blocked", cause="root")),
        Quest(page="unreadable.md", verdict="error", steps=[], error="not UTF-8 text"),
    ]


@pytest.fixture(scope="module")
def report(tmp_path_factory):
    """Two runs make it, and one of the quests has a screenshot."""
    project = Project(tmp_path_factory.mktemp("report") / "project")
    history = [
        {"event": "walk", "at": f"{day}T10:00:00+00:00", "date": day, "verdict": "fail", "open_issues": issues}
        for day, issues in (("2026-03-01", 7), ("2026-03-02", 4))
    ]
    ledger = {"schema_version": "1.0.0", "slices": {"mage/0001": {"history": history}}}
    project.write(".quests/ledger.json", json.dumps(ledger))
    runs = [
        seal(project, quest_of("fine.md", typed("false", "mended since", "failed"))),
        seal(project, *quests(), slices={"mage/0001": ["fine.md", "chain.md"], "rogue/0010": ["my tools.md"]}),
    ]
    Image.new("RGB", (1440, 900)).save(project.root / "reports/fine.png")
    return write_report(
        runs, project.root, project.root / "reports", {"fine.md": [Picture("fine.png", "A shot")]}
    ).parent


@pytest.fixture(scope="module")
def browser():
    with sync_playwright() as playwright:
        offline = {"args": FLAGS, "proxy": {"server": f"http://{NOWHERE}"}}
        yield playwright.chromium.launch(executable_path=needs.program("chromium"), **offline)


@pytest.fixture(scope="module")
def window(browser):
    """One for all the tests, as opening it costs more than any of them."""
    with browser.new_page(permissions=["clipboard-read", "clipboard-write"]) as window:
        window.trouble = []
        window.on("request", lambda request: request.url.startswith("file:") or window.trouble.append(request.url))
        window.on("console", lambda message: window.trouble.append(message.text))
        window.on("pageerror", lambda error: window.trouble.append(error))
        yield window


@pytest.fixture
def page(window, report, request):
    """The overview. No test may make a page fetch anything, or log an error."""
    window.trouble.clear()
    window.set_viewport_size(SIZES[getattr(request, "param", "desktop")])
    window.goto((report / "index.html").as_uri())
    yield window
    assert window.trouble == []


at_both_sizes = pytest.mark.parametrize("page", SIZES, indirect=True)


def pages(page, section):
    return [place.partition(".")[0] for place in page.locator(f"#{section} .place:visible").all_inner_texts()]


def test_the_overview_leads_with_what_was_judged_and_ranks_causes(page):
    expect(page.locator("h1")).to_have_text("Judged 11 of 21 steps 5 of 9 pages are broken")
    figures = ["passed2", "failed9", "doubted1", "blocked9", "skipped1"]
    assert page.locator(".figures div").all_text_contents() == figures
    expect(page.locator(".facts")).to_contain_text(re.compile(r"2 runs.*1 result reused.*\$1\.25", re.DOTALL))
    expect(page.locator(".chart")).to_have_accessible_name("Open issues by day: 7 on 2026-03-01, 4 on 2026-03-02")
    assert pages(page, "findings") == ["unreadable", "dead", "dead", "dead", "chain", "unruly", "chain"]
    expect(page.locator(".cause").nth(1)).to_contain_text("3 steps, one cause")
    expect(page.locator(".cause").nth(2)).to_contain_text(re.compile(r"Rule slip, proved.*holds up 1 step", re.DOTALL))
    assert page.locator("#doubts .reading").all_inner_texts() == ["Either it is forgotten", "Or the reader has it"]
    assert page.locator("#map b").all_inner_texts() == ["1 broken", "1 incomplete"]


def test_the_first_finding_is_a_few_tabs_away(page):
    for _ in range(7):
        page.keyboard.press("Tab")
    expect(page.locator("#findings a").first).to_be_focused()


@at_both_sizes
def test_each_lack_has_a_command_to_copy_and_lists_its_quests(page):
    first = page.locator("#blockers li").first
    first.get_by_role("button").click()
    expect(first.get_by_role("button")).to_have_text("Copied")
    assert page.evaluate("navigator.clipboard.readText()") == "questwalk walk 'my tools.md' --walk-install apt:docker"
    page.get_by_text("Show all 7 causes").click()
    expect(page.locator("#blockers li:visible")).to_have_count(7)
    first.get_by_text("2 steps in 1 page").click()
    assert (pages(page, "quests"), pages(page, "findings")) == (["my tools"], [])
    expect(page.get_by_role("link", name="Tools")).to_be_in_viewport()
    page.get_by_role("link", name="Tools").click()
    expect(page.locator(".notice")).to_contain_text("Incomplete means")
    page.locator(".notice p", has_text="2 steps wait for a tool, docker").get_by_role("link").click()
    expect(page.locator(".step").nth(1)).to_be_in_viewport()


@at_both_sizes
def test_results_of_a_search_or_the_map_appear_in_view(page):
    page.keyboard.press("/")
    for words, quests, findings in (("SUDO", ["bootstrap"], []), ("no notes", ["chain"], ["chain"])):
        page.get_by_label("Search").fill(words)
        assert (pages(page, "quests"), pages(page, "findings")) == (quests, findings)
        expect(page.locator(".place:visible").first).to_be_in_viewport()
    page.get_by_text("Clear the filters").click()
    page.get_by_role("link", name="mage, level 0001").click()
    assert pages(page, "quests") == ["chain", "fine"]
    expect(page.locator(".place:visible").first).to_be_in_viewport()
    page.go_back()
    expect(page.locator("#map")).to_be_in_viewport()


def test_the_address_keeps_the_filters(page):
    page.get_by_label("Character and level").select_option("mage/")
    page.get_by_role("radio", name="passed").check()
    page.reload()
    assert page.url.endswith("?verdict=pass&slice=mage%2F")
    assert (pages(page, "quests"), pages(page, "findings")) == (["fine"], [])


@at_both_sizes
def test_back_returns_to_the_same_finding(page):
    page.get_by_text("Show all findings").click()
    last = page.locator("#findings a").last
    last.click()
    expect(page.locator(".head")).to_contain_text("in the baseline")
    expect(page.locator(".facts")).to_contain_text("Reused")
    page.go_back()
    expect(last).to_be_in_viewport()


@at_both_sizes
def test_a_link_lands_on_the_faulty_line_with_the_reason_in_sight(page):
    page.get_by_label("Search").fill("it broke")
    place = page.locator("#findings .place:visible").inner_text()
    page.locator("#findings a:visible").click()
    fault = page.locator(":target + .fault")
    expect(fault).to_have_text("echo 300")
    expect(fault).to_be_in_viewport()
    assert place == f"long.md:{fault.get_attribute('data-line')}"
    expect(page.locator(".step .why").first).to_be_in_viewport()
    expect(page.locator(".step .head a").first).to_have_text(place.replace("long.md:", "line "))
    expect(page.locator(".step").first.locator(".line:visible")).to_have_count(25)
    page.locator(".notice a").last.click()
    expect(page.locator(":target + .fault")).to_have_text("echo 100")
    expect(page.locator(":target + .fault + .blame")).to_contain_text("a typo")


def test_a_quest_shows_what_the_harness_did_and_keys_lead_on(page):
    page.locator("#findings").get_by_role("link", name="Chain").first.press("Enter")
    step = page.locator(".step:has(:target)")
    expect(step.locator(".fault")).to_have_text("cp notes.txt x")
    expect(step).to_contain_text(re.compile(r"harness \$cd ~.*a learner would go home.*Try note.txt", re.DOTALL))
    page.keyboard.press("n")
    page.keyboard.press("n")
    assert page.locator(".step:focus .diff .line").all_inner_texts() == ["-promised three", "+2"]
    expect(page.get_by_text("folder", exact=True)).to_have_css("color", "rgb(121, 184, 255)")
    expect(page.locator(".notice.fail a")).to_have_count(2)
    expect(page.locator(".step.doubted .reading")).to_have_count(2)


def test_the_chosen_theme_beats_the_systems(page):
    page.emulate_media(color_scheme="dark")
    expect(page.locator("body")).to_have_css("background-color", "rgb(11, 13, 22)")
    page.get_by_label("Switch between light and dark").click()
    expect(page.locator("body")).to_have_css("background-color", "rgb(243, 244, 248)")
    page.evaluate("localStorage.clear()")


def test_markup_in_a_page_title_or_output_stays_text(page):
    page.locator("#quests").get_by_role("link", name=MARKUP).click()
    expect(page.locator("h1")).to_have_text(MARKUP)
    expect(page.locator(".output").first).to_have_text(MARKUP)
    expect(page.get_by_text("A diagram").first).to_be_visible()
    assert page.locator("main :is(img, iframe, link, script, [href^=javascript], .pill.passed)").count() == 0
    assert page.evaluate("window.ran") is None


@pytest.mark.parametrize(("scheme", "page"), [("light", "desktop"), ("dark", "phone")], indirect=["page"])
@pytest.mark.parametrize("view", ["index.html", "walked/chain-*", "walked/unruly-*", "walked/fine-*"])
def test_every_view_is_clean_under_axe_and_fits_the_screen(page, report, view, scheme):
    page.emulate_media(color_scheme=scheme)
    page.goto(next(report.glob(view)).as_uri())
    page.evaluate(axe_script() + ";undefined")
    violations = page.evaluate("async () => (await axe.run()).violations")
    assert [(found["id"], found["nodes"][0]["html"]) for found in violations] == []
    assert page.evaluate("document.documentElement.scrollWidth") == page.viewport_size["width"]
