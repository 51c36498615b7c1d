"""Real clients in a sandbox, the gateway, and indexes of our own on loopback."""

import gzip
import hashlib
import json
import shutil

import pytest

from pytest_questwalk.sandbox.packages.clients import GATEWAY
from pytest_questwalk.sandbox.packages.downloads import basic
from tests.support import needs
from tests.support.indexes import Indexes, wheel
from tests.support.machines import said, start_machine

BWRAP = {"sandbox": "bwrap", "env": {}}
PIP = "python3 -m pip install --no-compile --target lib"
NPM = "npm install"


def docker():
    return {"sandbox": "docker", "env": {"DOCKER_HOST": needs.docker_engine()}}


def status_of(machine, path, options=""):
    return int(said(machine, f"curl -so /dev/null -w '%{{http_code}}' --path-as-is {options} '{GATEWAY}/{path}'"))


def test_pages_install_packages_and_a_second_walk_downloads_nothing(project, sandbox, indexes):
    project.page("pip.md", "pip install tiny", "$ python3 -m tiny\nfrom pip")
    project.page("npm.md", f"{NPM} @acme/tiny", "$ node -e 'require(\"@acme/tiny\")'\nfrom npm")
    for is_first in (True, False):
        indexes.requests.clear()
        done = project.walk(".", "--walk-packages", **sandbox)
        assert [quest["verdict"] for quest in done.quests.values()] == ["pass", "pass"], done.stdout
        assert bool(indexes.requests) == is_first


def test_a_mistyped_package_is_the_pages_fault_and_an_outage_is_not(project, indexes):
    project.page("a.md", "pip install tinny")
    step = project.walk("a.md", "--walk-packages").quests["a.md"]["steps"][0]
    assert step["status"] == "failed", step
    indexes.status = 503
    step = project.walk("a.md", "--walk-packages").quests["a.md"]["steps"][0]
    assert (step["status"], "answered 503" in step["reason"]) == ("blocked", True)


def test_with_packages_off_no_index_is_asked(indexes):
    with start_machine(BWRAP) as machine:
        for command in (f"{PIP} tiny", f"{NPM} @acme/tiny"):
            outcome = machine.run(command)
            assert (outcome.exit_code, outcome.wanted_packages, outcome.unknown_packages) == (1, True, [])
        assert (indexes.requests, machine.went_online) == ([], False)


def test_allowing_an_indexs_host_opens_it(indexes):
    with start_machine(BWRAP, allow_hosts=(indexes.url.removeprefix("http://"),)) as machine:
        assert (status_of(machine, "python/simple/tiny/"), machine.went_online) == (200, True)


def test_only_what_the_index_lacks_is_unknown(indexes):
    indexes.add_wheel("future", "1.0", attributes='data-requires-python="&gt;=4"')
    unknown = {
        f"{PIP} tiny==9": ["tiny==9"],
        f"{PIP} future": [],
        f"{NPM} absent": ["absent"],
        f"{NPM} @acme/tiny@9": ["@acme/tiny@9"],
    }
    with start_machine(BWRAP, packages=True) as machine:
        assert {command: machine.run(command).unknown_packages for command in unknown} == unknown


def test_all_of_the_hosts_python_indexes_count(indexes, monkeypatch, tmp_path):
    (tmp_path / "tiny-3.0-py3-none-any.whl").write_bytes(wheel("tiny", "3.0"))
    (tmp_path / "tiny_other-4.0-py3-none-any.whl").write_bytes(b"")
    indexes.files["/simple/tiny/"] += f'<a href="{tmp_path.as_uri()}/tiny_other-4.0-py3-none-any.whl">'.encode()
    with Indexes() as extra:
        extra.add_wheel("tiny", "2.0")
        monkeypatch.setenv("PIP_EXTRA_INDEX_URL", f"{extra.url}/simple")
        monkeypatch.setenv("PIP_FIND_LINKS", str(tmp_path))
        with start_machine(BWRAP, packages=True) as machine:
            listed = said(machine, f"curl -s {GATEWAY}/python/simple/Tiny/ | grep -o '>tiny[^<]*' | cut -d- -f2 | sort")
            assert listed.split() == ["1.0", "2.0", "3.0"]
            assert status_of(machine, "python/simple/tiny/tiny-3.0-py3-none-any.whl") == 200


def test_a_lock_file_works_in_a_new_sandbox(indexes):
    with start_machine(BWRAP, packages=True) as machine:
        assert status_of(machine, "npm/@acme/tiny/-/tiny-1.0.0.tgz") == 200


def test_nothing_but_downloads_reaches_an_index(indexes):
    indexes.files["/private"] = b"not a package"
    with start_machine(BWRAP, packages=True) as machine:
        assert status_of(machine, "npm/tiny", "-X PUT -d secret") == 405
        assert status_of(machine, "python/simple/tiny/", "-d secret") == 405
        for path in ("npm/../private", "npm/%2e%2e%2fprivate", "python/simple/../../private", "python/simple/.."):
            assert status_of(machine, path) == 404
        assert indexes.requests == []
        assert status_of(machine, "python/simple/tiny/?secret", "-u page:secret") == 200
    assert indexes.requests == [("GET", "/simple/tiny/", None)]


@pytest.mark.parametrize("path", ["python/simple/tiny/", "npm/@acme%2ftiny"])
def test_credentials_are_used_only_when_asked_for_and_never_seen(indexes, monkeypatch, tmp_path, path):
    indexes.authorization = basic("ada", "s3cret") if "python" in path else "Bearer s3cret"
    (tmp_path / "npmrc").write_text(f"{indexes.url.removeprefix('http:')}/npm/:_authToken=${{OUR_TOKEN}}\n")
    monkeypatch.setenv("OUR_TOKEN", "s3cret")
    monkeypatch.setenv("npm_config_userconfig", str(tmp_path / "npmrc"))
    monkeypatch.setenv("PIP_INDEX_URL", indexes.url.replace("//", "//ada:s3cret@") + "/simple")
    with start_machine(BWRAP, packages=True, package_credentials=True) as machine:
        assert "s3cret" not in said(machine, f"env; curl -fis {GATEWAY}/{path}")
    indexes.requests.clear()
    with start_machine(BWRAP, packages=True) as machine:
        outcome = machine.run(f"curl -is {GATEWAY}/{path}")
    assert "package-credentials" in outcome.outage
    assert "s3cret" not in outcome.output
    assert [sent for _, _, sent in indexes.requests] == [None]


def test_credentials_stay_with_their_own_index(indexes, monkeypatch):
    monkeypatch.setenv("PIP_INDEX_URL", indexes.url.replace("//", "//ada:s3cret@") + "/simple")
    with Indexes() as files, start_machine(BWRAP, packages=True, package_credentials=True) as machine:
        files.files["/far-1.0.zip"] = b"far"
        indexes.files["/simple/far/"] = f'<a href="{files.url}/far-1.0.zip">'.encode()
        assert status_of(machine, "python/simple/far/far-1.0.zip") == 200
    assert files.requests == [("GET", "/far-1.0.zip", None)]


def test_the_hosts_proxy_is_used(indexes, monkeypatch):
    indexes.files["http://index.example/simple/tiny/"] = indexes.files["/simple/tiny/"]
    monkeypatch.setenv("PIP_INDEX_URL", "http://index.example/simple")
    monkeypatch.setenv("PIP_PROXY", indexes.url)
    with start_machine(BWRAP, packages=True) as machine:
        assert status_of(machine, "python/simple/tiny/") == 200


def test_uv(indexes):
    with start_machine(docker(), packages=True) as machine:
        assert said(machine, "uv venv -q && uv pip install -q tiny && .venv/bin/python -m tiny") == "from pip"
        assert machine.run("uv pip install tiny==9").unknown_packages == ["tiny==9"]


@pytest.mark.skipif(not shutil.which("apt-config"), reason="needs apt")
def test_apt_reaches_the_images_archives_through_the_hosts_proxy_and_no_others(project, indexes, monkeypatch):
    settings = f'Dir::Etc::Parts "/dev/null"; Dir::Etc::Main "/dev/null"; Acquire::http::Proxy "{indexes.url}";'
    monkeypatch.setenv("APT_CONFIG", str(project.write("apt.conf", settings)))
    assert indexes.url in project.run("apt-config", "dump").stdout
    download = "/usr/lib/apt/apt-helper -o Acquire::Retries=0 download-file {} got"
    with start_machine(docker(), packages=True) as machine:
        address = said(machine, "apt-get --print-uris update").split("'")[1]
        indexes.files[address] = b"release"
        said(machine, download.format(address))
        assert machine.read("got") == b"release"
        assert machine.run("rm got; " + download.format("http://other.example/dists/x")).refused == ["other.example"]
    with start_machine(docker()) as machine:
        assert machine.run("sudo apt-get install -y sl").wanted_packages
    assert len(indexes.requests) == 1


@pytest.fixture
def gems(project, indexes, monkeypatch):
    needs.program("gem")
    project.write("lib/tiny.rb", "puts 'from gem'")
    fields = "s.name = 'tiny'; s.version = '1.0'; s.summary = 'x'; s.authors = ['x']; s.files = ['lib/tiny.rb']"
    build = f"""spec = Gem::Specification.new {{ |s| {fields} }}; require 'rubygems/package'; Gem::Package.build(spec)
        File.binwrite('specs', Marshal.dump([['tiny', spec.version, 'ruby']]))
        File.binwrite('quick', Zlib::Deflate.deflate(Marshal.dump(spec)))"""
    assert project.run("ruby", "-e", build).returncode == 0
    made = {name: (project.root / name).read_bytes() for name in ("tiny-1.0.gem", "specs", "quick")}
    indexes.files["/gems/tiny-1.0.gem"] = made["tiny-1.0.gem"]
    indexes.files["/quick/Marshal.4.8/tiny-1.0.gemspec.rz"] = made["quick"]
    for name in ("specs", "latest_specs", "prerelease_specs"):
        indexes.files[f"/{name}.4.8.gz"] = gzip.compress(made["specs"])
    monkeypatch.setenv("GEMRC", str(project.write("gemrc", f":sources:\n- {indexes.url}/")))
    info = f"---\n1.0 |checksum:{hashlib.sha256(made['tiny-1.0.gem']).hexdigest()}\n".encode()
    indexes.files |= {"/info/tiny": info, "/versions": f"---\ntiny 1.0 {hashlib.md5(info).hexdigest()}\n".encode()}


@pytest.mark.usefixtures("gems")
def test_gem(sandbox):
    with start_machine(sandbox, packages=True) as machine:
        said(machine, "gem install --no-document tiny")
        assert said(machine, "ruby -e 'require \"tiny\"'") == "from gem"
        assert machine.run("gem install absent").unknown_packages == ["absent"]


@pytest.mark.usefixtures("gems")
def test_bundler(project):
    uses = "$ bundle exec ruby -e 'require \"tiny\"'\nfrom gem"
    project.page("a.md", "bundle init && bundle add tiny", uses, "sudo gem install tiny", "bundle add absent")
    steps = project.walk("a.md", "--walk-packages", **docker()).quests["a.md"]["steps"]
    assert [step["status"] for step in steps] == ["passed", "passed", "passed", "failed"], steps


def test_gos_downloads_follow_goproxy_even_if_the_host_has_no_go(indexes, monkeypatch):
    monkeypatch.setenv("GOPROXY", f"{indexes.url}/modules,direct")
    indexes.files["/modules/code.example/tiny/@v/list"] = b"v1.0.0"
    with start_machine(BWRAP, packages=True) as machine:
        assert said(machine, 'curl -s "$GOPROXY/code.example/tiny/@v/list"') == "v1.0.0"


def test_packages_raise_the_limits_that_the_settings_leave_alone(project):
    project.page("a.md", "df -m --output=size ~ | tail -1")

    def disk(*options):
        return int(project.walk("a.md", *options).quests["a.md"]["steps"][0]["commands"][0]["output"])

    assert (disk(), disk("--walk-packages")) == (1024, 4096)
    project.write("questwalk.toml", "limits.disk-mib = 1024")
    assert disk("--walk-packages") == 1024


def test_cargos_downloads_go_where_its_registry_says(project, indexes, monkeypatch):
    replace = f'source.crates-io.replace-with = "ours"\nsource.ours.registry = "sparse+{indexes.url}/index/"'
    monkeypatch.setenv("CARGO_HOME", str(project.write("config.toml", replace).parent))
    indexes.files["/index/config.json"] = json.dumps(
        {"dl": indexes.url + "/dl/{lowerprefix}/{crate}-{version}"}
    ).encode()
    indexes.files |= {"/index/ti/ny/tiny": b"{}", "/dl/ti/ny/Tiny-1.0.0": b"crate"}
    with start_machine(BWRAP, packages=True) as machine:
        ours = json.loads(said(machine, f"curl -s {GATEWAY}/cargo/config.json"))["dl"]
        address = ours.format(crate="Tiny", version="1.0.0", prefix="Ti/ny", **{"sha256-checksum": "0"})
        assert said(machine, f"curl -s {GATEWAY}/cargo/ti/ny/tiny {address}") == "{}crate"
