"""What the summary says to type really unblocks the step."""

import shlex

import pytest

from tests.support.modes import options

PAGES = {
    "module": "```python\nfrom loud import loud\nprint(loud('a'))\n```\n",
    "npm": "```js\nconst loud = require('loud');\nconsole.log(loud('a'));\n```\n",
    "program": "```bash\nprettier --version\n```\n",
}
LOCAL_PACKAGE = """mkdir -p tool/DEBIAN tool/usr/bin && cp /bin/true tool/usr/bin/tool && chmod -R 755 tool
printf 'Package: tool\\nVersion: 1\\nArchitecture: all\\nMaintainer: A\\nDescription: A\\n' > tool/DEBIAN/control
dpkg-deb --build --root-owner-group tool"""


def blocked_step(done):
    return next(step for step in done.quests["a.md"]["steps"] if step["status"] == "blocked")


@pytest.mark.parametrize("lack", PAGES)
def test_the_option_for_a_missing_package(project, indexes, lack):
    indexes.add_tarball("prettier", "1.0.0", "#!/usr/bin/env node\n", bin={"prettier": "index.js"})
    project.write("a.md", PAGES[lack])
    before = project.walk("a.md")
    remedy = blocked_step(before)["remedy"]
    assert remedy in before.stdout
    assert project.walk("a.md", *shlex.split(remedy), env=indexes.variables).quests["a.md"]["verdict"] == "pass"


@pytest.mark.parametrize("mode", ["image", "docker"])
def test_the_image_for_a_step_that_needs_root(project, mode):
    project.page("a.md", LOCAL_PACKAGE, "sudo dpkg -i tool.deb", "tool")
    assert blocked_step(project.walk("a.md"))["remedy"] == "questwalk image --sandbox bwrap"
    assert project.walk("a.md", **options(mode)).quests["a.md"]["verdict"] == "pass"


def test_a_debian_package_needs_the_image_first(project):
    project.page("a.md", "rg --version")
    option = "--walk-install apt:ripgrep"
    assert blocked_step(project.walk("a.md", **options("image")))["remedy"] == option
    assert blocked_step(project.walk("a.md"))["remedy"] == f"questwalk image --sandbox bwrap, then {option}"
