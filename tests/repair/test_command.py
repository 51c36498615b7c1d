import codecs
import json
import os
import re

from tests.support.fences import bash

SLIP = bash("echo hi > notes.txt\ncat note.txt")
MENDED = SLIP.replace("cat note", "cat notes")


def fix(project, *argv):
    return project.questwalk("fix", "--sandbox=bwrap", *argv)


def test_it_prints_a_patch_and_writes_only_when_asked(project):
    project.write("docs/a page.md", SLIP)
    project.commit()
    done = fix(project, "docs")
    assert (done.returncode, project.git("status", "--porcelain")) == (0, "")
    assert "docs/a page.md:5: proved: `note.txt` is a slip for `notes.txt`" in done.stderr
    assert project.run("git", "apply", stdin=done.stdout).returncode == 0
    assert project.read("docs/a page.md") == MENDED


def test_a_page_is_written_as_it_was_saved(project):
    def as_on_windows(text):
        return codecs.BOM_UTF8 + text.rstrip().replace("\n", "\r\n").encode()

    page = project.write("page.md", as_on_windows(SLIP))
    assert fix(project, "--write", "page.md").returncode == 0
    assert page.read_bytes() == as_on_windows(MENDED)


def test_what_is_left_is_named_at_its_line_and_exits_1(project):
    project.write("page.md", bash("expr 1 / 0") + SLIP)
    done = fix(project, "--json", "page.md")
    (page,) = json.loads(done.stdout)["pages"]
    assert (done.returncode, page["verdict"], page["left"][0]["step"]["line"]) == (1, "fail", 4)
    assert [(kept["before"]["status"], kept["after"]["status"]) for kept in page["kept"]] == [("failed", "passed")]
    assert "page.md:4: left: expr: division by zero" in done.stderr


def test_an_unreadable_or_excluded_page_does_not_stop_the_others(project):
    project.write("pyproject.toml", "[tool.questwalk]\nexclude = ['drafts/']")
    project.write("a.md", "é".encode("latin-1"))
    for name in ("b.md", "drafts/c.md", "drafts/named.md"):
        project.write(name, SLIP)
    done = fix(project, "--write", ".", "drafts/named.md")
    assert (done.returncode, "a.md:1: not UTF-8" in done.stderr) == (2, True)
    assert [project.read(name) for name in ("b.md", "drafts/c.md", "drafts/named.md")] == [MENDED, SLIP, MENDED]


def test_the_learners_files_are_part_of_both_walks(project):
    project.write("start/notes.txt", "hi")
    project.write("page.md", bash("cat note.txt"))
    assert "+cat notes.txt" in fix(project, "--walk-files=start", "page.md").stdout
    assert "no such folder" in fix(project, "--walk-files=strat", "page.md").stderr


def test_a_page_keeps_its_owner_and_mode_and_a_read_only_one_is_refused(project):
    locked, page = project.write("locked.md", SLIP), project.write("page.md", SLIP)
    locked.chmod(0o444)
    page.chmod(0o660)
    owner = 1234 if os.geteuid() == 0 else os.geteuid()
    os.chown(page, owner, -1)
    done = fix(project, "--write", ".")
    assert (done.returncode, locked.read_text(), page.read_text()) == (2, SLIP, MENDED)
    assert re.search("locked.md: .*read-only", done.stderr)
    assert (page.stat().st_uid, page.stat().st_mode & 0o777) == (owner, 0o660)


def test_a_chain_is_repaired_in_one_sandbox_and_no_later_page_may_suffer(project):
    project.write("1.md", bash("mkdri docs\necho hi > notes.txt"))
    project.write("2.md", bash("cat note.txt", "mkdir site/css"))
    project.write("3.md", bash("mkdir site"))
    done = fix(project, "--write", "--walk-chain", "1.md", "2.md", "3.md")
    assert project.read("1.md") == bash("mkdir docs\necho hi > notes.txt")
    assert project.read("2.md") == bash("cat notes.txt", "mkdir site/css")
    assert "3.md, line 3: the step has passed and is now" in done.stderr
