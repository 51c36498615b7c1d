"""What every sandbox promises, tried in each for real, with an environment and with packages on."""

import platform
import re
import socket
import uuid
from pathlib import Path

import pytest

from pytest_questwalk.sandbox.machine import Machine
from pytest_questwalk.settings import Limits, Settings
from tests.support.indexes import wheel
from tests.support.modes import MODES, backend_in

SMALL = Limits(memory_mib=192, disk_mib=16, processes=40, output_mib=1)


@pytest.fixture(scope="module", params=MODES)
def backend(request, tmp_path_factory):
    """With an environment on it, so that layers are held to the same promises."""
    root = tmp_path_factory.mktemp("root")
    with backend_in(request.param, root, {"HOST_ONLY": "private"}, setup='echo made > "$PREFIX/made"') as backend:
        yield backend


@pytest.fixture
def machine(backend):
    with Machine(backend, Settings(limits=SMALL, packages=True)) as machine:
        yield machine


def said(machine, command):
    return machine.run(command).output.strip()


def test_the_learner_is_an_ordinary_user_at_a_terminal_in_an_empty_home(machine):
    assert said(machine, "echo $(id -un) $(id -u) $PWD") == "learner 1000 /home/learner"
    assert said(machine, "find . -mindepth 1 | sort | xargs") == "./Desktop ./Documents ./Downloads"
    assert machine.run("test -t 0 -a -t 1 -a -t 2").exit_code == 0
    assert said(machine, "echo typed > /dev/tty") == "typed"


def test_system_folders_are_not_writable(machine):
    for folder in ("/", "/etc", "/usr/bin", "/usr/local/bin", "/opt", "/var/log", "/opt/questwalk/setup"):
        assert machine.run(f"touch {folder}/new").exit_code == 1


def test_nothing_of_the_host_is_seen_or_changed(machine, tmp_path):
    (tmp_path / "note").write_text("private")
    assert "private" not in said(machine, f"env; cat /proc/1/environ {tmp_path}/note")
    assert machine.run(f"test -e {Path(__file__)}").exit_code == 1
    assert said(machine, "hostname") == "quest"
    assert (
        said(machine, "cat /etc/hosts /etc/resolv.conf | cut -d ' ' -f 2- | xargs")
        == "localhost quest localhost 127.0.0.1"
    )
    assert "pytest" not in said(machine, "cat /proc/[0-9]*/cmdline")
    outside = Path("/tmp", uuid.uuid4().hex)
    assert machine.run(f"touch {outside}").exit_code == 0
    assert not outside.exists()


def test_the_kernels_keyrings_are_out_of_reach(machine):
    keyctl = {"x86_64": 250, "aarch64": 219}[platform.machine()]
    name_own_keyring = f"import ctypes; print(ctypes.CDLL(None).syscall({keyctl}, 0, -2, 1))"
    assert said(machine, f"python3 -c '{name_own_keyring}'") == "-1"


def test_two_sandboxes_share_nothing(machine, backend):
    machine.run("touch mine /tmp/mine")
    with Machine(backend, Settings(limits=SMALL)) as other:
        assert other.run("test -e mine -o -e /tmp/mine").exit_code == 1


def test_loopback_is_the_sandboxs_own(machine):
    with socket.create_server(("127.0.0.1", 0)) as ours:
        outcome = machine.run(f"curl -sS -m 5 localhost:{ours.getsockname()[1]}")
    assert (outcome.exit_code, outcome.unanswered) == (7, True)
    assert said(machine, "cut -d ' ' -f 1 /proc/net/route | cut -f 1") == "Iface"


def test_sudo_is_root_on_the_image_and_what_it_does_lasts_for_the_page(backend):
    change = "echo changed | sudo tee /etc/mine /opt/questwalk/setup/made >/dev/null 2>&1; sudo chown daemon /etc/mine"
    change += " && sudo setpriv --reuid=1 --clear-groups true"  # as a package's install script may
    with Machine(backend, Settings(limits=SMALL)) as first:
        assert said(first, "sudo id -un") == ("root" if backend.has_root else "learner")
        assert (first.run(change).exit_code == 0) == backend.has_root
        assert (first.read("/etc/mine") == b"changed\n") == backend.has_root
    with Machine(backend, Settings(limits=SMALL)) as second:
        assert (second.read("/etc/mine"), second.read("/opt/questwalk/setup/made")) == (None, b"made\n")


def test_the_learner_comes_upon_no_writable_copy_of_the_system(machine):
    assert said(machine, "find /run -path '*/usr/bin/env' 2>/dev/null | wc -l") == "0"


def test_root_is_held_in_like_the_learner(machine, tmp_path):
    (tmp_path / "note").write_text("private")
    assert "private" not in said(machine, f"sudo env; sudo cat {tmp_path}/note")
    for command in ("mount -t tmpfs none /mnt", "unshare --net true", "unshare --mount true", "mknod /tmp/disk b 8 0"):
        assert machine.run(f"sudo {command}").exit_code, command
    assert machine.run("sudo test -w /proc/sys/kernel/core_pattern").exit_code == 1
    assert said(machine, "sudo cut -f 1 /proc/net/route") == "Iface"


def test_python_pip_and_node_are_there_and_take_installs_without_sudo(backend):
    with Machine(backend, Settings()) as machine:
        versions = said(machine, "python -V; python3 -V; pip -V | grep -o '(python.*'; node -p 'process.release.name'")
        assert re.fullmatch(r"Python (3\.\d+)\S*\s+Python \1\S*\s+\(python \1\)\s+node", versions)
        machine.write("tool-1-py3-none-any.whl", wheel("tool", "1", "print('ran')"))
        assert said(machine, "pip install -q --no-index tool-1*.whl >/dev/null 2>&1; python -m tool") == "ran"
        assert machine.run("python -c 'import pytest'").exit_code == 1


TRACES = {
    "files": ("touch ~/mine /tmp/mine; mkdir -m 0 /tmp/shut", "ls -A ~ /tmp | grep -E 'mine|shut'"),
    "the home's mode": ("chmod 700 ~", "stat -c %a ~ | grep 700"),
    "the shell": ("export MINE=1; stty -echo cols 7", "{ echo $MINE; stty -a; } | grep -E '^1|columns 7| -echo '"),
    "a process": ("setsid -f sleep 91", "pgrep -fx 'sleep 91'"),
    "other folders": ("touch /var/tmp/mine /dev/shm/mine", "ls /var/tmp /dev/shm | grep mine"),
    "shared memory": ("ipcmk -M 1024", "ipcs -m | grep learner"),
    "a limit": ("prlimit --nofile=777:777 --pid 1", "grep -w 777 /proc/1/limits"),
    "a closing port": (
        "python -c \"from socket import *; s = create_server(('', 8123)); c = create_connection(('localhost', 8123));"
        ' s.accept()[0].close()"',
        "grep 1FBB /proc/net/tcp",
    ),
}


@pytest.mark.parametrize("trace", TRACES)
def test_nothing_of_one_page_reaches_the_next(backend, trace):
    leave, find = TRACES[trace]
    with Machine(backend, Settings(limits=SMALL)) as first:
        first.run(leave)
        assert first.run(find).exit_code == 0
    with Machine(backend, Settings(limits=SMALL)) as second:
        assert second.run(find).exit_code != 0


def test_time_and_output_are_capped(machine):
    assert machine.run("trap '' INT; sleep 50", seconds=0.3).ending == "timeout"
    flood = machine.run("yes")
    assert flood.ending == "flood"
    assert len(flood.output) < 100_000
    assert said(machine, "echo next") == "next"


def test_memory_is_capped(machine):
    assert machine.run("python3 -c 'print(len(b\"x\" * (800 << 20)))'").exit_code != 0
    assert said(machine, "echo next") == "next"


def test_disk_is_capped(machine):
    for folder in ("~", "/tmp"):
        assert "No space left" in said(machine, f"head -c 30M /dev/zero > {folder}/big; rm {folder}/big")


def test_processes_are_capped(machine):
    start_many = "import subprocess as s; [s.Popen(['sleep', '2']) for _ in range(60)]"
    assert "Resource temporarily unavailable" in said(machine, f'python3 -c "{start_many}"')


def test_text_that_a_terminal_would_mangle_arrives_whole(machine):
    assert said(machine, f"echo {'x' * 9000} | wc -c") == "9001"
    assert said(machine, "printf %s 'a\tb!c\x03' | od -An -c | tr -d ' '") == r"a\tb!c003"


def test_a_command_cannot_forge_its_end(machine):
    assert machine.run(r"printf '\e]7770;0;done;0 0;1;5;/\a'; false").exit_code == 1


def test_files_go_in_and_out(machine, tmp_path):
    (tmp_path / "data").mkdir()
    (tmp_path / "data/a.txt").write_text("given")
    (tmp_path / "link").symlink_to(__file__)
    machine.copy_in(tmp_path)
    machine.write("data/b.txt", b"\xff")
    assert (machine.read("data/a.txt"), machine.read("~/data/b.txt"), machine.read("link")) == (b"given", b"\xff", None)
