import json

import pytest
from PIL import Image

from pytest_questwalk.browser import screenshots
from pytest_questwalk.evidence.records import Artifact
from tests.support import needs
from tests.support.site import Site, page
from tests.support.walked import quest_of, seal, typed

RED, GREEN, BLUE, TERMINAL = (255, 0, 0), (0, 128, 0), (0, 0, 255), (13, 17, 23)


@pytest.fixture(autouse=True)
def chromium():
    needs.program("chromium")


def album(project):
    folder = project.root / "reports/screenshots"
    manifest = json.loads((folder / "manifest.json").read_text())
    return manifest, {
        (captured["page"], shot["kind"]): Image.open(folder / shot["file"]).convert("RGB")
        for captured in manifest["captured"]
        for shot in captured["shots"]
    }


def photograph(project, *argv):
    done = project.questwalk("report", "reports", *argv)
    assert done.returncode == 0, done.stderr
    done.manifest, done.shots = album(project)
    return done


def test_each_quest_gets_its_pictures_and_nothing_is_fetched(project):
    with Site({}) as other:
        html = f"""<link rel="stylesheet" href="a.css"><img src="{other.url}/a.png">
            <script>document.documentElement.style.background = 'red'</script>"""
        built = Artifact(
            line=5, address="x.html", files={"/x/x.html": html.encode(), "/x/a.css": b"*{background:green}"}
        )
        blocks = [typed("ls", "\x1b[44m      \x1b[0m")] * 8
        seal(
            project,
            quest_of("a/same.md", *blocks, prose=f"![Remote]({other.url}/b.png)\n\n" * 5, artifacts=[built]),
            quest_of("b/same.md"),
        )
        own = project.write("reports/screenshots/pages/mine-20270108-home.png", b"mine")
        outdated = project.write("reports/screenshots/pages/gone-0123abcd-mobile.png", b"ours")
        listed = {"kind": "page-mobile", "file": f"pages/{outdated.name}", "label": ""}
        earlier = {"base_url": None, "captured": [{"page": "", "title": "", "permalink": None, "shots": [listed]}]}
        project.write("reports/screenshots/manifest.json", json.dumps(earlier, indent=2))
        done = photograph(project)
    assert (other.requests, done.manifest["failures"], own.exists(), outdated.exists()) == ([], [], True, False)
    widths = {kind: image.width for (name, kind), image in done.shots.items() if name == "a/same.md"}
    assert widths == {"session-terminal": 900, "page-desktop": 1440, "page-mobile": 390, "built": 1280}
    assert done.shots["a/same.md", "page-mobile"].height > 2000
    assert done.shots["b/same.md", "page-mobile"].height == 844
    terminal = done.shots["a/same.md", "session-terminal"]
    assert {TERMINAL, (121, 184, 255)} <= {colour for _, colour in terminal.getcolors(1 << 20)}
    assert done.shots["a/same.md", "built"].getpixel((640, 700)) == GREEN
    views = "".join(path.read_text() for path in project.root.glob("reports/walked/*.html"))
    assert views.count('<img src="../screenshots/') == 7


def test_a_large_report_shows_the_top_of_each_page_and_no_window_keeps_an_earlier_one(project, monkeypatch):
    monkeypatch.setattr(screenshots, "MOST_WHOLE_PAGES", 2)
    monkeypatch.setattr(screenshots, "JOBS", 1)
    names = ["a.md", "b.md", "c.md"]
    run = seal(project, *(quest_of(name, typed("ls", ""), prose=f"Page {name}\n\n" * 80) for name in names))
    screenshots.take_screenshots([run], project.root / "reports", None)
    shots = album(project)[1]
    for kind, size in {"page-desktop": (1440, 900), "page-mobile": (390, 844)}.items():
        assert {shots[name, kind].size for name in names} == {size}
        assert len({hash(shots[name, kind].tobytes()) for name in names}) == len(names)
    assert len({shots[name, "session-terminal"].size for name in names}) == 1


def test_the_site_is_photographed_whole_and_a_missing_page_is_listed(project):
    tall = page(
        '<div style="height: 4000px; background: red"></div><div style="height: 500px; background: blue"></div>'
    )
    seal(project, *(quest_of(f"{name}.md", permalink=f"/{name}/") for name in ("one", "gone")))
    with Site({"/one/": tall, "/gone/": 404}) as site:
        done = photograph(project, "--base-url", site.url)
    for kind in ("page-desktop", "page-mobile"):
        assert [done.shots["one.md", kind].getpixel((200, y)) for y in (3000, 4400)] == [RED, BLUE]
    assert done.manifest["failures"] == [{"page": "gone.md", "error": f"{site.url}/gone/ returned HTTP 404"}]
    assert ("gone.md", "page-desktop") in done.shots
