import json

FENCE = "```bash\necho one\necho two\n```"


def test_the_plan_command_names_action_reason_and_rule(project):
    project.write("a.md", f"Save this as `a.txt`:\n\n```\nhi\n```\n\nOn macOS:\n\n{FENCE}\n\n## Then\n\n{FENCE}\n")
    lines = [" ".join(line.split()) for line in project.questwalk("plan", "a.md").stdout.splitlines()]
    assert lines[1:5] == [
        "3-5 save a.txt the sentence before names it [named-in-sentence]",
        "9-12 none for macOS [lead-in-not-taken]",
        "16-19 run shell commands [shell]",
        "$ echo one",
    ]


def test_a_folder_is_planned_page_by_page_and_what_is_not_read_is_named(project):
    for name in ("b.MD", "a.rst", "._b.md", ".#b.md", "build/c.md", "node_modules/d.md", "e.org"):
        project.write(f"My Guides [v2]/{name}", FENCE)
    project.write("My Guides [v2]/broken.md", "<!-- questwalk: skpi -->\n")
    (project.root / "My Guides [v2]/linked").symlink_to("build")
    done = project.questwalk("plan", "My Guides [v2]", "--json")
    assert [page["page"] for page in json.loads(done.stdout)] == ["My Guides [v2]/a.rst", "My Guides [v2]/b.MD"]
    assert [line.rpartition("/")[2].split()[0] for line in done.stderr.splitlines()] == [
        "build",
        "e.org",
        "linked",
        "broken.md:1:",
    ]
    assert done.returncode == 2


def test_a_markdown_page_loads_no_other_reader(project):
    project.write("a.md", f"```{{note}}\nA\n```\n\n{FENCE}\n")
    imported = project.questwalk("plan", "a.md", env={"PYTHONVERBOSE": "1"}).stderr
    assert "formats.markdown" in imported
    assert [
        name for name in ("'docutils'", "formats.asciidoc", "formats.notebook", "'pathspec'") if name in imported
    ] == []
