import json

from tests.support import needs

QUEST = """
---
title: First steps
level: '0001'
permalink: /quests/0001/first/
quest_type: main_quest
---
```bash
echo hello
```

```bash
mkdri copies
```

```powershell
Get-ChildItem
```
"""


def test_allure_gets_labels_steps_and_attachments_and_builds_its_report(project):
    needs.program("chromium")
    project.write("_data/quests/paths.yml", "- {key: mage, levels: ['0001']}")
    project.write("pages/_quests/0001/first.md", QUEST)
    assert project.pytest("--slice=mage:0001", "--alluredir=results").returncode == 1
    [result] = [json.loads(path.read_text()) for path in project.root.glob("results/*-result.json")]
    assert (result["name"], result["status"]) == ("First steps", "failed")
    labels = {(label["name"], label["value"]) for label in result["labels"]}
    assert {("character", "mage"), ("level", "0001"), ("quest", "pages/_quests/0001/first.md")} <= labels
    assert [step["status"] for step in result["steps"]] == ["passed", "failed", "skipped"]
    assert project.read(f"results/{result['steps'][0]['attachments'][0]['source']}") == "$ echo hello\nhello"
    assert [attachment["type"] for attachment in result["attachments"]] == ["text/plain", *["image/png"] * 3]

    built = project.run(needs.program("allure"), "generate", "results", "--output", "built")
    assert built.returncode == 0, built.stderr
    [shown] = project.root.glob("built/**/data/test-results/*.json")
    assert "mkdri copies" in shown.read_text()
