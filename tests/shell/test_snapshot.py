"""What is tried after a snapshot leaves no trace."""

import pytest

from pytest_questwalk.errors import QuestwalkError
from pytest_questwalk.sandbox.snapshot import Snapshot
from pytest_questwalk.settings import Limits
from tests.support.machines import said, start_machine

WORLD = (
    "mkdir -p work/deep locked; cd work; echo one > a; echo two > deep/b; echo ro > fixed; chmod 444 fixed;"
    "ln -s a link; ln a twin; mkfifo pipe; echo x > /tmp/t; touch $'odd\\xff' ../locked/in; chmod 555 ../locked;"
    "name=Ada; export SEEN=1; list=(a 'b c'); greet() { echo hi; }; alias g=greet"
)
DESCRIBE = (
    "find ~ /tmp/* -printf '%p %y %m %l\\n' -type f -printf '%T@ ' -exec cksum {} ';' | cat -v | sort;"
    "pwd; echo $OLDPWD $- ${extra-}; declare -p name SEEN list; declare -F | grep -v __qw_; type greet; alias; umask"
)


@pytest.mark.parametrize(
    "change",
    [
        "echo uno > a; echo more >> /tmp/t; touch new /tmp/new; chmod 700 deep; chmod +x deep/b",
        "rm -rf deep link pipe fixed; echo file > deep; mkdir link; ln -s /etc fixed",
        "cd; chmod 755 locked; rm -rf work locked; mkdir -p shut/in; chmod 0 shut/in shut",
        "sudo mkdir -p made/by; sudo touch made/by/root",
        "cd deep; name=Bob extra=1; unset SEEN list; unset -f greet; f() { :; }; alias h=f; umask 077; set -eu",
        "exec bash",
        "sh",
    ],
)
def test_all_is_put_back(machine, change):
    said(machine, WORLD)
    before = said(machine, DESCRIBE)
    with Snapshot(machine) as snapshot:
        said(machine, change)
        snapshot.restore()
    assert said(machine, DESCRIBE) == before


def test_snapshots_nest_and_name_what_changed(machine):
    said(machine, "echo 1 > n; touch same")
    with Snapshot(machine) as outer:
        said(machine, "echo 2 > n")
        with Snapshot(machine) as inner:
            said(machine, "echo 3 > n")
            assert (inner.restore(), machine.read("n")) == (["/home/learner/n"], b"2\n")
        outer.restore()
    assert machine.read("n") == b"1\n"


def test_only_the_jobs_started_since_are_stopped(one_machine):
    one_machine.run("python3 -m http.server 8000 &")
    with Snapshot(one_machine) as snapshot:
        one_machine.run("python3 -m http.server 8001")
        snapshot.restore()
    assert one_machine.ports() == [8000]


def test_with_no_room_for_it_nothing_is_lost(sandbox):
    with start_machine(sandbox, limits=Limits(disk_mib=8)) as machine:
        said(machine, "head -c 5M /dev/zero | tee big > /tmp/big")
        with pytest.raises(QuestwalkError, match="No space left"):
            Snapshot(machine)
        said(machine, "head -c 2M /dev/zero > /tmp/more")


def test_too_much_is_refused(one_machine):
    said(one_machine, "truncate -s 200M big")
    with pytest.raises(QuestwalkError, match="more than 128 MiB"):
        Snapshot(one_machine)
