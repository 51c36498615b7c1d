"""Servers and `command &` are followed to their end."""

from tests.support.machines import said
from tests.support.processes import eventually

SERVER = "python3 -m http.server 8000"
# It serves until it is called, and then fails a little later.
FAILING = "python3 -c 'import socket, time; s = socket.create_server((\"\", 8001)); s.accept(); time.sleep(1.2); 1 / 0'"


def test_a_server_keeps_its_terminal_and_the_learner_goes_on_in_the_same_state(machine):
    serving = machine.run(f"set -e; name=Ada; cd Documents; {SERVER}; touch too-soon")
    assert (serving.ending, serving.ports) == ("serving", [8000])
    assert said(machine, "curl -so /dev/null localhost:8000/?$name; pwd; ls") == "/home/learner/Documents"
    eventually(lambda: "?Ada" in machine.job_output(serving.job))
    machine.await_jobs(600)
    assert machine.ended_jobs() == {}


def test_a_job_that_ends_while_a_server_starts_is_not_asked_about_at_the_servers_terminal(machine):
    machine.run("until [ -e go ]; do sleep 0.05; done &")
    serving = machine.run(f"touch go; sleep 0.3; {SERVER}")
    assert (serving.ending, machine.ports()) == ("serving", [8000])
    assert said(machine, "curl -so /dev/null -m 5 -w '%{http_code}' localhost:8000") == "200"


def test_a_stopped_server_frees_its_port_and_is_not_reported(machine):
    for command in (SERVER, f"{SERVER} &"):
        assert machine.run(command).job
        assert machine.jobs.stop_servers()
        assert (machine.ports(), machine.ended_jobs(), machine.jobs.stop_servers()) == ([], {}, False)


def test_a_server_that_fails_later_is_reported_once(machine):
    machine.run("sh -c 'while :; do kill -STOP $$; done'")  # as an interpreter does between a page's blocks
    job = machine.run(f"{FAILING} && echo fine").job
    said(machine, ": </dev/tcp/127.0.0.1/8001")
    machine.await_jobs(60)
    ended = machine.ended_jobs()[job]
    assert (ended.exit_code, "ZeroDivisionError" in ended.output, machine.ended_jobs()) == (1, True, {})


def test_a_script_that_holds_a_port_for_a_moment_is_no_server(one_machine):
    script = "require('http').createServer().listen(8002); setTimeout(() => { throw Error('late') }, 1200)"
    outcome = one_machine.run(f'node -e "{script}"')
    assert (outcome.ending, outcome.exit_code) == ("exited", 1)


def test_a_job_in_the_background_is_awaited_and_reported(machine):
    job = machine.run("(until [ -f go ]; do sleep 0.05; done; sleep 0.3; echo broke; exit 3) &").job
    assert machine.run("touch go; (exit 7)").exit_code == 7
    machine.await_jobs(60)
    ended = machine.ended_jobs()[job]
    assert (ended.exit_code, ended.output.splitlines()[1:]) == (3, ["broke"])
    assert said(machine, "echo $?") == "7"


def test_a_job_that_fails_at_once_fails_its_command(machine):
    outcome = machine.run("ls absent &")
    assert (outcome.exit_code, outcome.job, machine.ended_jobs()) == (2, None, {})


def test_job_control_works_and_its_notices_stay_out_of_other_output(machine):
    job = machine.run("sleep 900 &").job
    machine.await_jobs(600)
    assert "Running" in said(machine, "jobs")
    said(machine, "kill %1; while kill -0 $! 2>/dev/null; do :; done")
    assert machine.ended_jobs()[job].exit_code == 143
    machine.run("(until [ -f go ]; do sleep 0.05; done) &")
    assert said(machine, "touch go; while [ -d /proc/$! ]; do sleep 0.05; done; echo alone") == "alone"
