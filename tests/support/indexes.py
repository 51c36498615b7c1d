"""Package indexes of our own on loopback, and the variables that set the host's clients to them."""

import hashlib
import http.server
import io
import json
import os
import tarfile
import textwrap
import threading
import zipfile
from urllib.parse import unquote


def wheel(name, version, code="", metadata=""):
    module, packed = name.replace("-", "_"), io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        info = f"{module}-{version}.dist-info"
        archive.writestr(f"{module}.py", code)
        archive.writestr(f"{info}/METADATA", f"Metadata-Version: 2.1\nName: {name}\nVersion: {version}\n{metadata}")
        archive.writestr(f"{info}/WHEEL", "Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n")
        archive.writestr(f"{info}/RECORD", "")
    return packed.getvalue()


def tarball(manifest, code=""):
    packed = io.BytesIO()
    with tarfile.open(fileobj=packed, mode="w:gz") as archive:
        for name, text in {"package.json": json.dumps(manifest), "index.js": code}.items():
            member = tarfile.TarInfo(f"package/{name}")
            member.size = len(text)
            archive.addfile(member, io.BytesIO(text.encode()))
    return packed.getvalue()


class Handler(http.server.BaseHTTPRequestHandler):
    def do_GET(self):
        index, path = self.server, unquote(self.path)
        index.requests.append((self.command, path, self.headers["Authorization"]))
        status = index.status or (200 if path in index.files else 404)
        if index.authorization not in (None, self.headers["Authorization"]):
            status = 401
        body = index.files[path] if status == 200 else b""
        self.send_response(status)
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)

    do_PUT = do_POST = do_GET

    def log_message(self, *_):
        pass


class Indexes(http.server.ThreadingHTTPServer):
    """Set `status` to make every answer fail, and `authorization` to demand that header."""

    status = authorization = None

    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.files, self.requests = {}, []
        threading.Thread(target=self.serve_forever, args=(0.02,), daemon=True).start()

    def __exit__(self, *_):
        self.shutdown()
        self.server_close()

    @property
    def variables(self):
        return {
            "PIP_CONFIG_FILE": os.devnull,
            "PIP_INDEX_URL": f"{self.url}/simple",
            "PIP_EXTRA_INDEX_URL": "",
            "PIP_FIND_LINKS": "",
            "npm_config_userconfig": os.devnull,
            "npm_config_registry": f"{self.url}/npm/",
        }

    def add_wheel(self, name, version, code="", metadata="", attributes=""):
        file, data = f"{name.replace('-', '_')}-{version}-py3-none-any.whl", wheel(name, version, code, metadata)
        link = f'<a href="../../files/{file}#sha256={hashlib.sha256(data).hexdigest()}" {attributes}>{file}</a>'
        self.files[f"/files/{file}"] = data
        self.files[f"/simple/{name}/"] = self.files.get(f"/simple/{name}/", b"") + link.encode()

    def add_tarball(self, name, version, code="", **manifest):
        manifest |= {"name": name, "version": version}
        path = f"/files/{name}-{version}.tgz"
        self.files[path] = tarball(manifest, code)
        versions = json.loads(self.files.get(f"/npm/{name}", b"{}")).get("versions", {})
        versions[version] = manifest | {"dist": {"tarball": self.url + path}}
        listing = {"name": name, "dist-tags": {"latest": version}, "versions": versions}
        self.files[f"/npm/{name}"] = json.dumps(listing).encode()

    def add_source(self, name, version, files):
        packed, file = io.BytesIO(), f"{name}-{version}.zip"
        with zipfile.ZipFile(packed, "w") as archive:
            for path, text in files.items():
                archive.writestr(f"{name}-{version}/{path}", textwrap.dedent(text))
        self.files[f"/files/{file}"] = packed.getvalue()
        self.files[f"/simple/{name}/"] = f'<a href="../../files/{file}">{file}</a>'.encode()
