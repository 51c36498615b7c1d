"""The filtering proxy, with real clients and servers of our own on loopback."""

import functools
import http.server
import json
import socket
import ssl
import threading

import pytest

from pytest_questwalk.errors import QuestwalkError
from pytest_questwalk.sandbox.hosts import HostRules, may_connect
from pytest_questwalk.sandbox.packages.clients import PROXY_PORT
from pytest_questwalk.sandbox.proxy import Proxy
from pytest_questwalk.sandbox.traffic import Traffic
from tests.support.indexes import tarball, wheel
from tests.support.project import Project


class Quiet(http.server.SimpleHTTPRequestHandler):
    def log_message(self, *_):
        self.server.requests.append((self.headers["Host"], self.path))


@pytest.fixture
def serve():
    servers = []

    def start(folder):
        servers.append(
            server := http.server.ThreadingHTTPServer(("127.0.0.1", 0), functools.partial(Quiet, directory=folder))
        )
        server.requests = []
        threading.Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
        return server

    yield start
    for server in servers:
        server.shutdown()
        server.server_close()


def publish(site, address):
    """A file, a git repository, a Python package and an npm package."""
    site.write("hello.txt", "hello\n")
    source = Project(site.root / "source")
    source.write("README", "cloned\n")
    source.commit()
    site.git("clone", "-q", "--bare", "source", "app.git")
    site.git("-C", "app.git", "update-server-info")
    site.write("simple/tiny/tiny-1.0-py3-none-any.whl", wheel("tiny", "1.0", "print('from pip')"))
    site.write("tiny.tgz", tarball({"name": "tiny", "version": "1.0.0"}, "console.log('from npm')"))
    package = {"name": "tiny", "version": "1.0.0", "dist": {"tarball": f"{address}/tiny.tgz"}}
    site.write("tiny", json.dumps({"name": "tiny", "dist-tags": {"latest": "1.0.0"}, "versions": {"1.0.0": package}}))


def test_real_clients_reach_an_allowed_host_and_no_other(project, sandbox, serve, tmp_path):
    site = Project(tmp_path / "site")
    allowed, other = serve(site.root), serve(site.root)
    # Programs send this spelling of loopback to the proxy, as they would any other host.
    host = f"127.1:{allowed.server_port}"
    address = f"http://{host}"
    publish(site, address)
    project.page("curl.md", f"$ curl -s {address}/hello.txt\nhello")
    project.page("git.md", f"$ git clone -q {address}/app.git && cat app/README\ncloned")
    install = f"pip install -q --index-url {address}/simple --trusted-host {host} tiny"
    project.page("pip.md", f"python3 -m venv v && . v/bin/activate && {install}", "$ python -m tiny\nfrom pip")
    project.page("npm.md", f"npm install --registry {address} tiny", "$ node -e 'require(\"tiny\")'\nfrom npm")
    project.page("proxy.md", f"$ curl -s --noproxy '' -x $http_proxy {address}/hello.txt\nhello")
    project.page("other.md", f"curl -s --noproxy '' -x $http_proxy http://localhost:{other.server_port}/hello.txt")
    hosts = [f"--walk-allow-host={name}" for name in (host, f"127.0.0.1:{allowed.server_port}")]
    done = project.walk(".", *hosts, **sandbox)
    refused = done.quests.pop("other.md")["steps"][0]
    assert {quest["verdict"] for quest in done.quests.values()} == {"pass"}, done.stdout
    assert (refused["cause"], refused["remedy"]) == ("network", f"--walk-allow-host localhost:{other.server_port}")
    assert other.requests == []


def through(rules, talk):
    """Let `talk` speak to the proxy. Returns its result and the refusals."""
    traffic = Traffic()
    ours, theirs = socket.socketpair()
    serving = threading.Thread(target=Proxy(rules, traffic, lambda *_: False).serve, args=(theirs, PROXY_PORT))
    serving.start()
    with ours:
        result = talk(ours)
    serving.join()
    return result, traffic.latest.refused


def ask(request):
    def talk(connection):
        connection.sendall(request.encode())
        return connection.makefile("rb").read().decode()

    return talk


def test_a_refused_name_is_never_resolved(monkeypatch):
    monkeypatch.setattr(socket, "getaddrinfo", lambda *_, **__: pytest.fail("resolved"))
    for target, entry in (("other.example:443", "other.example"), ("docs.example:22", "docs.example:22")):
        reply, refused = through(HostRules(["docs.example"]), ask(f"CONNECT {target} HTTP/1.1\r\nHost: x\r\n\r\n"))
        assert reply.startswith("HTTP/1.1 403")
        assert refused == [entry]


def test_a_name_without_a_port_never_leads_to_this_machine():
    assert HostRules(["localhost"]).addresses("localhost", 80) == []
    assert not any(may_connect(address, exact=False) for address in ("10.0.0.1", "::1", "::ffff:127.0.0.1"))
    assert not any(may_connect(address, exact=True) for address in ("169.254.0.7", "fe80::1", "0.0.0.0"))


def test_the_internet_is_every_public_address_and_no_other(monkeypatch):
    """Nothing is resolved or connected to: the names lead where this table says."""
    private = ["10.1.2.3", "192.168.0.1", "100.64.0.1", "169.254.0.7", "127.0.0.1", "fd00::1", "64:ff9b::a01:203"]
    names = {"inside.example": private, "mixed.example": [*private, "11.0.0.1"]}
    monkeypatch.setattr(socket, "getaddrinfo", lambda host, *_, **__: [(0, 0, 0, "", (a, 0)) for a in names[host]])
    rules = HostRules([], internet=True)
    assert (rules.addresses("inside.example", 443), rules.addresses("mixed.example", 8080)) == ([], ["11.0.0.1"])
    assert rules.entry_for("inside.example", 443) == "inside.example:443"


class SharedAddress(HostRules):
    """As if the allowed name's web ports were this server of ours."""

    def __init__(self, server, monkeypatch):
        super().__init__(["docs.example"])
        connect = socket.create_connection
        monkeypatch.setattr(socket, "create_connection", lambda *_: connect(server.server_address))

    def addresses(self, host, port):
        return ["127.0.0.1"] * (host == "docs.example")


def test_another_site_at_the_same_address_stays_out_of_reach(serve, tmp_path, monkeypatch):
    server = serve(tmp_path)
    rules = SharedAddress(server, monkeypatch)
    through(rules, ask("GET http://docs.example/ HTTP/1.1\r\nHost: other.example\r\n\r\n"))
    through(
        rules, ask("CONNECT docs.example:80 HTTP/1.1\r\nHost: x\r\n\r\nGET / HTTP/1.1\r\nHost: other.example\r\n\r\n")
    )
    assert server.requests == [("docs.example", "/")] * 2

    def greet(connection):
        connection.sendall(b"CONNECT docs.example:443 HTTP/1.1\r\nHost: x\r\n\r\n")
        connection.recv(100)
        with pytest.raises((ssl.SSLError, ConnectionError)):
            ssl.create_default_context().wrap_socket(connection, server_hostname="other.example")

    assert through(rules, greet)[1] == ["other.example"]


def test_tls_to_the_allowed_name_works(serve, project, monkeypatch):
    subject = ("-subj", "/CN=docs.example", "-addext", "subjectAltName=DNS:docs.example")
    project.run("openssl", "req", "-x509", "-newkey", "ed25519", "-nodes", "-keyout", "key", "-out", "cert", *subject)
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(project.root / "cert", project.root / "key")
    server = serve(project.root)
    server.get_request = lambda: (context.wrap_socket(server.socket.accept()[0], server_side=True), ("", 0))

    def fetch(connection):
        connection.sendall(b"CONNECT docs.example:443 HTTP/1.1\r\nHost: x\r\n\r\n")
        connection.recv(100)
        trusting = ssl.create_default_context(cafile=project.root / "cert")
        with trusting.wrap_socket(connection, server_hostname="docs.example") as secure:
            return ask("GET /cert HTTP/1.0\r\n\r\n")(secure)

    assert "BEGIN CERTIFICATE" in through(SharedAddress(server, monkeypatch), fetch)[0]


@pytest.mark.parametrize("entry", ["https://docs.example", "docs.example/path", "*.example", "docs.example:0", ""])
def test_a_mistyped_host_is_refused(entry):
    with pytest.raises(QuestwalkError, match="NAME or NAME:PORT"):
        HostRules([entry])
