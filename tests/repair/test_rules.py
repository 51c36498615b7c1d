"""Each certain repair: the page as it is, and the one replacement that must come of it."""

import pytest

from pytest_questwalk.repair.fix import repair_page
from tests.support.fences import bash, saved

SCRIPT = saved("hello.sh", "bash", "#!/bin/bash\nnames=(Ada Bob)\necho ${names[1]}")
COMMIT = "git -c user.name=A -c user.email=a@example.com commit -q --allow-empty -m First"

REPAIRS = {
    "file name": (bash("echo hi > notes.txt\ncat note.txt"), "cat note.txt", "cat notes.txt"),
    "folder name": (bash("mkdir recipes", "cd recipies\npwd"), "recipies", "recipes"),
    "letter case": (bash("echo hi > README.md\ncat readme.md"), "cat readme", "cat README"),
    "slip where it is made": (bash("mkdir prjoect", "cd project", "ls ../project"), "prjoect", "project"),
    "wrong folder": (bash("mkdir docs\ntouch docs/plan.txt", "wc plan.txt"), "wc ", "wc docs/"),
    "variable": (bash('set -u\ncolour=red\necho "$color"'), "$color", "$colour"),
    "program": (bash("mkdri notes"), "mkdri", "mkdir"),
    "git command": (bash("git init -q\ngit stauts"), "stauts", "status"),
    "no ./": (SCRIPT + bash("chmod +x hello.sh\nhello.sh"), "\nhello.sh", "\n./hello.sh"),
    "chmod": (SCRIPT + bash("# Greet\n./hello.sh"), "# Greet", "chmod +x hello.sh\n# Greet"),
    "chmod at a prompt": (SCRIPT + "```console\n$ ./hello.sh\nBob\n```\n", "$ ./", "$ chmod +x hello.sh\n$ ./"),
    "chmod in a list": (
        SCRIPT + "1. Run it:\n\n   ```bash\n   ./hello.sh\n   ```\n",
        "   ./",
        "   chmod +x hello.sh\n   ./",
    ),
    "sh for bash": (SCRIPT + bash("sh hello.sh"), "\nsh hello", "\nbash hello"),
    "BSD sed": (
        bash("echo a > f.txt\nsed -i '' 's/a/b/' f.txt"),
        "-i '' 's/a/b/' f.txt",
        "-i.bak 's/a/b/' f.txt && rm f.txt.bak",
    ),
    "default branch": (bash(f"git init\n{COMMIT}\ngit checkout -b idea", "git checkout main"), "init", "init -b main"),
    "cp -r": (bash("mkdir a\ncp a b"), "cp a", "cp -r a"),
    "mkdir -p": (bash("mkdir site/css"), "mkdir", "mkdir -p"),
    "missing folder": (bash("echo hi > docs/a.txt"), "echo", "mkdir -p docs\necho"),
    "system folder": (bash("cd /etc\nls", "mkdir notes"), "mkdir", "cd ~\nmkdir"),
    "curly quotes": (bash("echo 'a b' > f.txt\ngrep “a b” f.txt"), "“a b”", '"a b"'),
    "dash": (bash("ls –l"), "–l", "-l"),
    "here-document": (bash("cat > f.txt <<EOF\nhi\n  EOF\ncat f.txt"), "  EOF", "EOF"),
    "space after \\": (bash("ls \\ \n  -l"), "\\ \n", "\\\n"),
    "assignment": (bash('name = "Ada"\necho $name'), "name = ", "name="),
    "cramped test": (bash("touch f\n[-f f] && echo yes"), "[-f f]", "[ -f f ]"),
    "a block that cannot run here": (bash("gcloud config list —all"), "—all", "--all"),
    "lost backslash": (bash("ls -l \\\n  --all\n  --size"), "--all", "--all \\"),
    "name in a saved script": (
        saved("n.py", "python", "total = 3\nprint(totl)") + bash("python3 n.py"),
        "totl",
        "total",
    ),
    "name in an example": ("```python\ntotal = 3\nprint(totl)\n```\n", "totl", "total"),
    "semicolon": (bash("for n in 1 2 do\n  echo $n\ndone"), "2 do", "2; do"),
    "print": (saved("hi.py", "python", 'print "hi"') + bash("python3 hi.py"), 'print "hi"', 'print("hi")'),
    "JSON comma": (saved("a.json", "json", '{"a": ",]",\n "b": [1,],\n}'), "[1,],", "[1]"),
    "JSON comment": (
        saved("a.json", "json", '{\n  "url": "http://a", // *the* site\n  "b": 2\n}'),
        ' // *the* site\n  "b": 2\n}\n```\n',
        '\n  "b": 2\n}\n```\n\nAbout `a.json`: \\*the\\* site (`url`).\n',
    ),
    "JSON named by a comment": (
        'Create the settings.\n\n```json\n// a.json\n{"a": 1}\n```\n\n' + bash("python3 -m json.tool a.json"),
        "```json\n// a.json\n",
        "Save this as `a.json`:\n\n```json\n",
    ),
    "YAML tabs": (saved("a.yml", "yaml", "a:\n\tb:\n\t\tc: 1"), "\t", "  "),
    "Makefile": (saved("Makefile", "make", "all:\n    echo hi") + bash("make"), "    echo", "\techo"),
    "spoilt fence": (
        "Run:\n\n```bash\necho one\n``\n\nThen run:\n\n```bash\necho two\n```\n",
        "``\n\nThen",
        "```\n\nThen",
    ),
    "two faults in a block": (bash("mkdri a\ncp a b"), "mkdri a\ncp", "mkdir a\ncp -r"),
}

UNCERTAIN = {
    "no such option": bash("seq 3 | sort --upside-down"),
    "numbered files": bash("touch part1.txt\ncat part2.txt"),
    "two near misses": bash("touch cart.txt card.txt\ncat carp.txt"),
    "what to delete": bash("touch notes.txt\nrm note.txt"),
    "a repair that is not enough": bash("mkdri notes\nexpr 1 / 0"),
}


@pytest.mark.parametrize("name", REPAIRS)
def test_a_certain_repair_is_the_smallest_edit(project, runner, name):
    page, old, new = REPAIRS[name]
    repairs = repair_page(runner, project.write("page.md", page.encode()))
    assert repairs.text == page.replace(old, new), repairs.left
    assert (repairs.verdict_before, repairs.left) == ("fail", [])


@pytest.mark.parametrize("name", UNCERTAIN)
def test_a_guess_is_left_alone(project, runner, name):
    repairs = repair_page(runner, project.write("page.md", UNCERTAIN[name].encode()))
    assert (repairs.text, len(repairs.left)) == (UNCERTAIN[name], 1)
