from pytest_questwalk.evidence.store import open_run

SAVES = """
Save this as `site/index.html`:

```html
<!doctype html><link rel="stylesheet" href="style.css"><h1>Mine</h1><img src="https://example.com/a.png">
```

```bash
echo 'h1 { color: green }' > site/style.css
echo '<html>{{ content }}</html>' > layout.html
```

```bash
rm -r site
```
"""
SERVES = """
```bash
printf 'served' > index.htm
python3 -m http.server 8123 --bind 127.0.0.1 2> log.txt &
sleep 1
```

```bash
test ! -s log.txt
```

```bash
kill %1
```
"""


def test_saved_and_served_pages_are_kept_in_the_evidence(project):
    project.write("saves.md", SAVES)
    project.write("serves.md", SERVES)
    assert project.walk("saves.md", "serves.md").returncode == 0
    saves, serves = open_run(project.root / "reports").quests()
    [saved], [served] = saves.artifacts, serves.artifacts
    assert [path.rpartition("site/")[2] for path in saved.files] == ["index.html", "style.css"]
    assert (served.address, served.files) == ("http://localhost:8123/", {"/": b"served"})
