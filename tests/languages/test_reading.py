"""Each faulty block marks the row at fault with `@@`."""

import pytest

from pytest_questwalk import languages
from pytest_questwalk.languages.base import Source

FAULTY = [
    ("bash", "if [true ]; then ls; fi@@"),
    ("bash", "echo $(docker conatiner ls)@@"),
    ("bash", "kubectl apply shop.yaml@@"),
    ("bash", "curl http:/shop.example@@"),
    ("yaml", 'ports:\n  - "80"\n  - "81@@'),
    ("yaml", "script:\n  * make test@@"),
    ("dockerfile", "FROM node\nCOPY app.js@@"),
    ("python", "print('%d') % 1@@"),
    ("js", "'fig'endsWith('g')@@"),
    ("js", "function f() { return [].slice.call(argument) }@@"),
    ("js", "const shop from 'shop'@@"),
    ("js", "for (let i = 0; n = 3; i < n; i++) {@@\n}"),
    ("bash", "docker run --c 512 shop@@"),
    ("python", "sign = '\\N{NO SUCH SIGN}'@@"),
    ("python", "mark = @pytest.mark.skip('slow')@@"),
    ("python", "settings = {'level': 1, 'name': 'a',\n    root: {}}@@"),
    ("python", "exponential = 2 ** 3\nprint(exponentiation)@@"),
    ("python", "class A:\n  def __init__(self):\n    self.x = 0\n  def move(self, dx):\n    self.dx += dx@@"),
    ("python", "def one(name):\n    return name\ndef two(url):\n    return name@@"),
    ("js", "class A {\n  tell() { return `${this.hour}:${minute}`@@ }\n  set() { this.minute = 1 }\n}"),
    ("js", "const greeting;@@"),
    ("js", "throw new new Error('no')@@"),
    ("js", "import from 'shop';@@"),
    ("bash", "docker run \\\n  -p 80:80@@\n  nginx"),
    ("bash", "apt-get update@@\n  && apt-get install git"),
    ("bash", "curl -s \\ @@\n  -L $URL"),
    ("bash", "curl -s \\\n@@\n  -L $URL"),
    ("bash", "curl -s \\\n  -L $URL \\@@"),
    ("bash", "git commit -m “Add”@@"),
    ("bash", "npm install\xa0left-pad@@"),
    ("bash", "ls | wc -l`@@"),
    ("bash", "for f in *; do\n  ls $f\nfi@@"),
    ("bash", "if [ -f a ]\n  ls\nfi@@"),
    ("bash", "cat > a <<EOF@@\none\n  EOF\nls"),
    ("bash", "name = Ada@@\necho $name"),
    ("bash", "git push (your fork)@@"),
    ("bash", "echo 'if true; then ls; done' >> ~/.bashrc@@"),
    ("bash", "4 grep -c a b@@"),
    ("bash", "list(a b c)@@"),
    ("bash", "sed -iE 's/a+/b/' c@@"),
    ("bash", "show_menu() { ls; }\nshow_mneu@@"),
    ("bash", "git commit -amend@@"),
    ("bash", "tar -xfz a.tgz@@"),
    ("bash", "find . -exec rm {};@@"),
    ("bash", "if [ $a=$b ]; then ls; fi@@"),
    ("bash", "apt-gen update@@\napt-get install git"),
    ("python", "a = 1\nif a !== 0:@@\n    go()"),
    ("python", "print(data.['a'])@@"),
    ("python", "def f():\n    app app.context():@@\n        go()"),
    ("python", "if a = 1:@@\n    go()\n\nyour code here"),
    ("python", "def f():\n    # later\n\ndef g(a)@@\n    return a"),
    ("python", "'{} {}'.format(a)@@"),
    ("python", "def greet(name):\n    return 'Hi {name}'@@"),
    ("python", "class A:\n    def __int__(self, a): pass@@"),
    ("python", "class A:\n    def __reversed(self): pass@@"),
    ("python", "import re\nre.compile(os.sep)@@"),
    ("python", "class Insufficient: pass\nregister(Insufficient)\nregister(Insuffcient)@@"),
    ("python", "def a():\n    item = 1\n    return item\ndef b():\n    user = 1\n    return item@@"),
    ("js", "import { z } from from 'z'@@"),
    ("js", "function f {@@\n  g()\n}"),
    ("js", "class A {\n  contructor() {}@@\n}"),
    ("js", "on('a', (err, res, res) => res)@@"),
    ("js", "try { f() } catch (err) {\n  if (error) show(err)@@\n}"),
    ("go", "go func() {\n}@@"),
    ("go", "a := T{\n\tB: 1@@\n}"),
    ("go", 'type T struct {\n\tA int `json:"a`@@\n}'),
    ("yaml", 'python: ["3.8", 3.9"]@@'),
    ("bash", "docker run --it debian@@"),
    ("bash", "docker service create \\\n  -mode=global web@@"),
    ("bash", "iptables -I INPUT —-dport 80@@"),
    ("bash", "shelf-tool add a\nshelf-tool add b\nshelf-tool list a\nshlf-tool list b@@"),
    ("python", "import loggging@@\nlogging.info('a')"),
    ("python", "from typing import Any\ndef f(a: Any, b: Callable): pass@@"),
    ("python", "class A:\n    def __init__(self, a):\n        self.size = size@@"),
    ("python", "for idx in range(3):\n    print(rows[i])@@"),
    ("python", "mark = @pytest.mark.skip('a')@@"),
    ("python", "put([{\n    'a': 1,\n}, pk=1)@@"),
    ("python", "def sum_up():\n    # later\n\nsum_up()\nsumUp()@@"),
    ("js", "dispatch(focus())`@@"),
    ("js", "throw new error('a')@@"),
    ("js", "function Pen(name) {\n  this.ink = ink@@\n}"),
    ("go", 'package a\n\nimport "os"\n\nfunc f() { io.Copy(os.Stdout, nil) }@@'),
    ("bash", "docker run --mount type=volume,src=a, target=/a web@@"),
    ("bash", "openssl pkcs7 -in -in a.p7b@@"),
    ("bash", "shelf get 'a b@@"),
    ("python", "plot((a, color=1)@@"),
    ("js", 'remove(""a");@@'),
    ("js", "import { a from 'a'@@"),
    ("go", "func f(t time.Time float64 {@@\n\treturn 1\n}"),
    ("sql", "select a from b where c = 'd;@@"),
    ("python", "def greet(:@@\n    pass"),
    ("python", "if ready = 1:@@\n    go()"),
    ("python", "go(a, b(c)@@\nstop()"),
    ("python", "name = 'Ada\"@@"),
    ("python", "def f():\nreturn 1@@"),
    ("python", "import schedule\nschedule.a()\nshcedule.b()@@"),
    ("python", "import os\ndef size(path):\n    return os.stat(name)@@\nsize('a')"),
    ("python", "improt os@@"),
    ("python", "d = {\n    'a': f()@@\n    'b': 2,\n}"),
    ("python", "def f():\n    await g()@@"),
    ("python", "class A:\n    def f():@@\n        return self.x"),
    ("python", "run(debug=true)@@"),
    ("python", "def sum_up(): pass\nsum_up()\nsumUp()@@"),
    ("js", "const a = {\n  b: 1@@\n  c: 2\n}"),
    ("js", "a.map(n => ({\n  n\n})@@"),
    ("js", "function f() {\n  if (a) {\n    g()\n}@@"),
    ("js", "if (a)@@\n  g()\n}"),
    ("js", "rm('-rf' 'a')@@"),
    ("js", "fucntion f() {}@@"),
    ("js", "f(() => {\n  ...\n\n  g(1));@@\n})"),
    ("js", "try { f() } catch (err) {\n  console.log(error)@@\n}"),
    ("js", "document.getElementByID('a')@@"),
    ("js", "say('it's on')@@"),
    ("ts", "const n: number = f(1;@@"),
    ("go", "import 'fmt'@@"),
    ("ruby", 'send("room" @message)@@'),
    ("sql", "begin;\nalter table@@\ndrop column a;"),
    ("sql", "insert into a (b, c)\nvalues (1);@@"),
    ("json", '"scripts": {\n  "a": "b"@@\n  "c": "d"\n}'),
    ("yaml", "jobs:\n  test:\n\tsteps: []@@"),
    ("toml", 'name = "a@@'),
    ("make", "a:\n\tls\nb:\n  ls@@"),
]
QUIET = [
    ("dockerfile", 'FROM node\nRUN psql -c "SELECT id \\\nFROM users"'),
    ("yaml", "* item one\n* item two"),
    ("bash", "docker scout cves shop && docker images"),
    ("bash", "USER_NAME=<your name>(optional)"),
    ("dockerfile", "FROM node\nHEALTHCHECK --interval=5m \\\nCMD curl localhost"),
    ("make", "targets...: pattern\n   commands\nall:\n\tcc a.c"),
    ("python", "with shop():\n    till.[use it]"),
    ("js", "setMessages({ min: 'at least ${min}' })"),
    ("js", "Options = {\n  name: string;\n  size: 1\n}"),
    ("js", "new new Maker('a')()"),
    ("js", "function one(name) { return name }\nfunction two(url) {\n  // ...\n  return name\n}"),
    ("python", "class A(B):\n  def __init__(self):\n    self.x = 0\n  def move(self, dx):\n    self.dx += dx"),
    ("bash", "for n in $(seq 3); do"),
    ("bash", "docker run \\"),
    ("bash", "git clone <your fork> && cd <name>"),
    ("bash", "git branch (-d | -D) <name>..."),
    ("bash", "if [ -f a ]; then\n  # your code\nfi"),
    ("bash", "case $1 in\n  -v) echo 1;;\nesac"),
    ("bash", "tool run\n  -v, --verbose   say more\n  -q              say less"),
    ("bash", "Cloning into 'a'...\nDon't panic (really)"),
    ("bash", "git version 2.39 (Apple Git)"),
    ("bash", 'echo "a – b “c”" # it\'s –fine'),
    ("bash", "cat > a <<'EOF'\nit's \\ \n  -x\nEOF"),
    ("bash", "awk '{\n  print $1\n  -x\n}' a"),
    ("bash", "port = 80\nhost = a"),
    ("bash", "source (pyenv init - | psub)"),
    ("bash", "echo 'if true; then' >> ~/.bashrc\necho '  ls; fi' >> ~/.bashrc"),
    ("bash", "echo 'if true; then' >> ~/.bashrc"),
    ("bash", "# Wrong:\nexport A = b"),
    ("bash", "4 grep a b\n5 ls"),
    ("bash", "f() { ls; }\n. ./lib.sh\nShowMenu"),
    ("bash", "tar -xzf a.tgz && find . -exec rm {} \\; && find . -exec rm {} +"),
    ("bash", "host1=a\necho $host2 '\"~/a\"'"),
    ("python", "class A(models.Model):\n    pass\nmodel = A()"),
    ("python", "def cached():\n    return cache.get()"),
    ("python", "def f():\n    return '{name}'\n'{} {}'.format(*a)"),
    ("python", "a()\nelse:\n    b()\n    c()"),
    ("python", "class A:\n    def __int__(self): pass\n    def __init(self): pass\n    def __le__(s, o): pass"),
    ("js", "const [user] = await insert(users)"),
    ("js", "const target = {\n  a: 1,\n  b: 2"),
    ("js", "import defer * as a from 'a'\na.b()\na.c()"),
    ("js", "function f(a, a) {}"),
    ("js", "let firstName\nfirst_name;"),
    ("go", "func f() {\n\tn := 1\n\t// use n\n}"),
    ("bash", "docker run maven -version\ngit log -Sglobal"),
    ("ts", "const clear = () => void;"),
    ("go", '\t\t{"a",\n\t\t\t"b"},\n\t\t{"c", "d"},\n\t}'),
    ("js", "const state = use(subscribe, snapshot?);"),
    ("js", "import { useReducer } from 'react'\nuseReducer(userReducer)"),
    ("ruby", "0 examples, 0 failures"),
    ("js", "f(int a, your value)"),
    ("zsh", "ls *(.)"),
    ("python", "def connect(host, port=80)"),
    ("python", "range(start, stop[, step])"),
    ("python", "if ready:\n    # your code"),
    ("python", "if condition:\n    code goes here"),
    ("python", "    return total"),
    ("python", "connect(host=<your host>)"),
    ("python", "settings = {\n    'a': 1,\n    ...\n}"),
    ("python", "run(\n    1,"),
    ("python", "- old()\n+ new("),
    ("python", "%timeit f()\n!pip install a"),
    ("python", "user = User()\nitems = []\nitems.append(item)"),
    ("python", "x1 = 1\nprint(x2)\n{'a': true}"),
    ("python", "print 'a'  # SyntaxError"),
    ("js", "app.get('/', (req, res) => {"),
    ("js", "function f() {\n  g()"),
    ("js", "  g()\n})"),
    ("js", "a: 1,\nb() {}"),
    ("js", "f(a[, b])"),
    ("js", "const a = {\n  b: 1\n  ...\n  c: 2\n}"),
    ("js", "const n: number = <A b={1} />"),
    ("go", "func f() (n int) {\n\treturn\n}"),
    ("go", 'Name string `json:"name"`'),
    ("rust", "# fn main() {\nlet s: &'static str = f('a');\n# }"),
    ("c", "for (i = 0; i < n; i++) {"),
    ("sql", "select a::int from b where c ilike $1;"),
    ("sql", "create table <name> (...;"),
    ("json", '{\n  "a": 1, // one\n  ...\n}'),
    ("json", '{"a": 1}\n{"a": 2}'),
    ("json", "{a: 1}"),
    ("yaml", "a: {{ b }}\n{% if c %}"),
    ("yaml", "    a: 1\n\nb: 2"),
    ("yaml", "a: !Ref b\nc: ${{ d }}"),
    ("toml", "a = 1\na = 2"),
    ("make", "a:\n    ls"),
    ("dockerfile", "RUN a \\\n  # why\n  && b\n..."),
]


def read(ask, label, text, **fields):
    return languages.by_label(label).read([Source(text, label=label, **fields)], ask)[0]


@pytest.mark.parametrize(("label", "marked"), FAULTY)
def test_a_slip_is_found_at_its_row_and_its_repair_mends_it(ask, label, marked):
    text = marked.replace("@@", "")
    fault, *_ = read(ask, label, text)
    assert fault.row == marked.partition("@@")[0].count("\n") + 1
    if fault.instead:
        assert read(ask, label, text.replace(*fault.instead)) == []


@pytest.mark.parametrize(("label", "text"), QUIET)
def test_fragments_templates_output_and_placeholders_stay_quiet(ask, label, text):
    assert read(ask, label, text) == []


@pytest.mark.parametrize(
    ("path", "text", "is_faulty"),
    [
        ("a.js", "function f() {\n  g()", True),
        ("a.js", "const = 1 +* 2", True),
        ("a.rb", "def f\n  1", True),
        ("a.sh", "for n in 1 2; do\n  ls", True),
        ("a.py", "def f(:\n    pass", True),
        ("a.py", "import os\n# ...\nprint(os.sep, app)", False),
        ("tsconfig.app.json", '{"a": 1, // one\n}', False),
        ("package.json", '// package.json\n{"a": 1}', True),
    ],
)
def test_a_whole_file_is_held_to_more(ask, path, text, is_faulty):
    (faults,) = languages.by_file(path).read([Source(text, whole=True, path=path)], ask)
    assert bool(faults) == is_faulty


def test_an_entry_at_a_prompt_is_no_fragment(ask):
    assert read(ask, "python", "for n in range(5)", typed=True)
    assert not read(ask, "python", "for n in range(5):", typed=True)


def test_a_name_may_come_from_another_block(ask):
    sources = [Source("total = 1\nprint(totl)"), Source("totl = 2")]
    assert languages.by_label("python").read(sources, ask) == [[], []]


def test_bash_is_asked_once_and_only_about_blocks_that_are_not_plain(ask):
    asked = []

    def counting(argv, given):
        asked.append(given)
        return ask(argv, given)

    shell = languages.by_label("bash")
    plain = Source('cd "$HOME" && ls -l | wc -l > "$(date +%F).txt"')
    shell.read([plain], counting)
    shell.read([Source("(ls)"), plain, Source("{ ls; }")], counting)
    assert asked == [b"(ls)\0{ ls; }\0"]
