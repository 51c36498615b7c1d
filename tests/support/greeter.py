"""Two small projects, each with a README that installs it."""

import json

# A build back end of its own, so that the test's index need hold none.
BACKEND = """
    import pathlib, zipfile

    def build_wheel(folder, config_settings=None, metadata_directory=None):
        name, info = "greeter-1.0-py3-none-any.whl", "greeter-1.0.dist-info"
        with zipfile.ZipFile(pathlib.Path(folder, name), "w") as wheel:
            wheel.write("greeter.py")
            wheel.writestr(f"{info}/METADATA", "Metadata-Version: 2.1\\nName: greeter\\nVersion: 1.0\\n"
                "Requires-Dist: loud\\nProvides-Extra: calm\\nRequires-Dist: quiet; extra == 'calm'\\n")
            wheel.writestr(f"{info}/WHEEL", "Wheel-Version: 1.0\\nRoot-Is-Purelib: true\\nTag: py3-none-any\\n")
            wheel.writestr(f"{info}/entry_points.txt", "[console_scripts]\\ngreet = greeter:main\\n")
            wheel.writestr(f"{info}/RECORD", "")
        return name
"""
PYPROJECT = """
    [build-system]
    requires = []
    build-backend = "backend"
    backend-path = ["."]
"""
PYTHON = """
    import argparse
    from loud import loud

    def hello(name):
        return loud(f"hello {name}")

    class Host:
        def __init__(self):
            self.bow = print

        def welcome(self, guest):
            return hello(guest)

    class Mimic(Host):
        def __getattr__(self, name):
            return print

    def main():
        parser = argparse.ArgumentParser()
        parser.add_argument("--name", dest="who")
        print(hello(parser.parse_args().who))
"""
PYTHON_README = """
    # Greeter

    ```bash
    pip install greeter
    ```

    ```console
    $ greet --name Ada
    HELLO ADA
    ```

    ```python
    from greeter import hello
    print(hello("Ada"))
    ```
"""
JAVASCRIPT = """
    const loud = require('loud');
    exports.hello = name => loud(`hello ${name}`);
"""
PROGRAM = """
    #!/usr/bin/env node
    const { values } = require('node:util').parseArgs({ options: { name: { type: 'string' } } });
    console.log(require('./index.js').hello(Object.values(values)[0]));
"""
NPM_README = """
    # Greeter

    ```bash
    npm install greeter
    ```

    ```console
    $ npx greet --name Ada
    HELLO ADA
    ```

    ```js
    import { hello } from 'greeter';
    console.log(hello('Ada'));
    ```
"""
OPTION_LINE, FUNCTION_LINE = 8, 13


def write_python(project):
    for name, text in {"backend.py": BACKEND, "pyproject.toml": PYPROJECT, "greeter.py": PYTHON}.items():
        project.write(name, text)
    project.write("README.md", PYTHON_README)


def break_python(project):
    project.write("greeter.py", PYTHON.replace("--name", "--person").replace("hello(", "salute("))


def write_npm(project):
    manifest = {"name": "greeter", "version": "1.0.0", "bin": {"greet": "cli.js"}, "dependencies": {"loud": "1"}}
    for name, text in {"package.json": json.dumps(manifest), "index.js": JAVASCRIPT, "cli.js": PROGRAM}.items():
        project.write(name, text)
    project.write("README.md", NPM_README)


def break_npm(project):
    project.write("index.js", JAVASCRIPT.replace("exports.hello", "exports.salute"))
    project.write("cli.js", PROGRAM.replace("name:", "person:").replace(".hello", ".salute"))
