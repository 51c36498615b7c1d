"""Whatever a command does to the shell or its terminal, the next one runs and is judged rightly."""

import time

import pytest

from pytest_questwalk.sandbox.resident import Resident
from pytest_questwalk.sandbox.terminal import Terminal
from tests.support.machines import said


@pytest.mark.parametrize(
    "upset",
    [
        "unset PROMPT_COMMAND",
        "PROMPT_COMMAND=(true)",
        "export PS1='$ ' PS2='> '",
        "unset PROMPT_COMMAND PS0 PS1",
        "stty -icanon",
        "stty -echo",
        "set -o emacs",
        "set -o vi",
        "set -u; IFS=,",
        "exec 2>/dev/null",
        "trap 'echo bye' EXIT",
        "sh",
        "bash",
        "exec bash",
    ],
)
def test_the_next_commands_run(one_machine, upset):
    said(one_machine, upset)
    assert said(one_machine, "cat <<END\na\tb\nEND") == "a\tb"
    assert one_machine.run("cd /tmp; (exit 3)").exit_code == 3
    assert (said(one_machine, "echo $?"), one_machine.cwd) == ("3", "/tmp")
    assert one_machine.run("echo 'open").ending == "unfinished"
    assert one_machine.run("read answer").ending == "input"
    assert said(one_machine, "echo still") == "still"


def test_a_quiet_command_wants_no_keys_just_because_the_terminal_is_raw(machine):
    said(machine, "stty -icanon")
    said(machine, "sleep 0.7")


@pytest.mark.parametrize("shell", ["bash", "sh"])
def test_leaving_a_nested_shell_leads_back_to_the_first(machine, shell):
    said(machine, "kept=outer")
    said(machine, shell)
    assert said(machine, 'echo "$0 [$kept]"; kept=inner; cd /tmp') == f"{shell} []"
    left = machine.run("exit 5")
    assert (left.exit_code, left.closed_shell) == (5, False)
    assert said(machine, "echo $kept $PWD") == "outer /home/learner"


def test_a_closed_shell_is_replaced_by_one_in_its_state(machine):
    said(machine, "trap 'echo left with $?' EXIT; greet() { echo hi $1; }; alias g=greet; name=Ada; cd /tmp")
    left = machine.run("exit 4")
    assert (left.exit_code, left.closed_shell, left.output.splitlines()[-1]) == (4, True, "left with 4")
    assert said(machine, "g $name; pwd") == "hi Ada\n/tmp"


def test_history_expansion_is_on(machine):
    for command in ('echo "#!/bin/bash" > s.sh', 'for n in 1\ndo echo "fix!important"\ndone'):
        refused = machine.run(command)
        assert (refused.ending, refused.exit_code) == ("syntax", 1)
        assert "event not found" in refused.output
    assert machine.read("s.sh") is None
    assert said(machine, "echo '#!/bin/bash' \"done!\"; cat <<END\n#!/bin/sh\nEND") == "#!/bin/bash done!\n#!/bin/sh"
    said(machine, "echo again")
    machine.shell.keep_state()
    assert said(machine, "!!") == "echo again\nagain"


@pytest.mark.parametrize("program", ["python3", "sqlite3 x.db", "node", "cat"])
def test_a_program_left_at_its_own_prompt_costs_nothing(one_machine, program):
    said(one_machine, "kept=yes")
    assert one_machine.run(program).ending == "input"
    assert said(one_machine, "cat <<END\n$kept\t\nEND") == "yes"


def test_answers_are_typed_one_for_each_question(machine):
    asking = "read -p 'Name: ' a; read -sp 'Word: ' b; sleep 0.3; echo; read -p 'Continue? [Y/n] ' c; echo $a $b $c"
    outcome = machine.run(asking, answers=["Ada"], transcript="Word: open")
    assert outcome.dialogue == [("Name:", "Ada"), ("Word:", "open"), ("Continue? [Y/n]", "y")]
    assert (outcome.answered, outcome.output.splitlines()[-1]) == (1, "Ada open y")


def test_a_slow_harness_takes_no_prompt_for_a_question(machine, monkeypatch):
    def delay(owner, name, seconds):
        real = getattr(owner, name)
        monkeypatch.setattr(owner, name, lambda *given: time.sleep(seconds) or real(*given))

    delay(Resident, "look", 0.2)
    delay(Terminal, "_take_mark", 0.002)
    for seconds in (0.15, 0.25, 0.6):
        said(machine, f"sleep {seconds}")
    assert machine.run("read answer").ending == "input"
