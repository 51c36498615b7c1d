import pytest

from pytest_questwalk import site

TABLES = {
    "mkdocs": ("docs", {"mkdocs.yml": "theme: !ENV X\nnav:\n- Z: z.md\n- Part:\n  - b.md\n  - A: a.md\n"}),
    "mdbook": ("src", {"src/SUMMARY.md": "- [Z](z.md)\n- [Part]()\n  - [B](b.md)\n  - [A](./a.md#top)\n"}),
    "carpentries": ("episodes", {"config.yaml": "episodes:\n- z.md\n- b.md\n- a.md\n"}),
    "docusaurus": ("docs", {"sidebars.js": "export default {s: ['z', {label: 'a', items: [{id: 'b'}, 'a']}]}"}),
    "sphinx": ("docs", {"docs/index.rst": ".. toctree::\n   :hidden:\n\n   z\n   B <b>\n   /a\n\nWords\n"}),
    "myst": ("docs", {"docs/index.md": "```{toctree}\nz\nb.md\na\n```\n"}),
}


@pytest.mark.parametrize(("folder", "files"), TABLES.values(), ids=TABLES)
def test_pages_follow_the_table_of_contents_and_then_their_names(project, folder, files):
    names = ["z", "b", "a", "x2", "x10"]
    for name, text in {".git/HEAD": "", **files, **{f"{folder}/{name}.md": "" for name in names}}.items():
        project.write(name, text)
    pages = [project.root / folder / f"{name}.md" for name in names]
    assert site.order(sorted(pages)) == pages
    assert site.pages_before(pages[2])[-1] == pages[1]
    assert site.pages_before(pages[3]) == []


def test_a_table_names_no_page_outside_the_repository(project):
    index = ".. toctree::\n   :glob:\n\n   ../out*\n   ../outside\n   a\n"
    for name, text in {".git/HEAD": "", "../outside.rst": "", "index.rst": index, "a.rst": ""}.items():
        project.write(name, text)
    assert site.pages_before(project.root / "a.rst") == [project.root / "index.rst"]


def test_a_sphinx_site_may_end_its_pages_in_txt(project):
    project.write("docs/conf.py", "source_suffix = '.txt'")
    project.write("docs/index.txt", "Shop\n====\n\n.. toctree::\n\n   topics/till\n")
    project.write("docs/topics/till.txt", "Till\n====\n\n.. code-block:: python\n\n   print([][1])\n")
    project.write("notes.txt", "```bash\nfalse\n```\n")
    quests = project.walk(".").quests
    assert {page: quest["verdict"] for page, quest in quests.items()} == {
        "docs/index.txt": "empty",
        "docs/topics/till.txt": "fail",
    }
