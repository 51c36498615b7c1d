"""Pages that start a server of the system's, and use it."""

from pathlib import Path

import pytest

from tests.support import needs
from tests.support.modes import options

SERVICE = """
#!/bin/sh
case $1 in start) [ ! -e /tmp/broken ] && touch /run/up;; stop) rm /run/up;; status) test -e /run/up;; esac
"""


def statuses(project, **keywords):
    steps = project.walk("a.md", **keywords).quests["a.md"]["steps"]
    return [(step["status"], step.get("cause")) for step in steps]


@pytest.mark.parametrize("mode", ["image", "docker"])
def test_a_service_with_an_init_script_starts_when_installed_or_told_to(project, mode):
    project.page(
        "a.md",
        f"sudo tee /etc/init.d/shop <<'END'{SERVICE}END\nsudo chmod +x /etc/init.d/shop",
        "sudo invoke-rc.d shop start; test -e /run/up",
        "sudo systemctl stop shop.service && test ! -e /run/up",
        "sudo systemctl enable --now shop && test -e /run/up",
        "$ systemctl is-active shop\nactive",
        "touch /tmp/broken; sudo systemctl start shop",
        "sudo systemctl start another",
        "sudo systemctl daemon-reload",
    )
    assert statuses(project, **options(mode)) == [("passed", None)] * 5 + [("blocked", "service")] * 3


def test_sql_goes_to_the_postgresql_that_the_page_opened(project):
    folder = next(Path("/usr/lib/postgresql").glob("*/bin"), None) or needs.missing("PostgreSQL")
    project.write(
        "a.md",
        f"""
        ```bash
        {folder}/initdb --no-sync data && {folder}/pg_ctl -D data -l log -o '-k /tmp' start
        createdb -h localhost --owner "$USER" shop
        ```

        ```sql
        BEGIN;
        CREATE TABLE stock AS SELECT n::text AS name FROM generate_series(1, 3) n;
        ```

        ```sql
        SELECT name FROM stock WHERE name ILIKE '1';
        ```

        ```sql
        COMMIT;
        INSERT INTO stock
        VALUES (1 / 0);
        -- ERROR: division by zero
        ```

        ```sql
        SELECT 1;
        SELECT price FROM stock;
        ```
        """,
    )
    steps = project.walk("a.md").quests["a.md"]["steps"]
    assert [step["status"] for step in steps] == ["passed"] * 4 + ["failed"], steps
    assert steps[-1]["line"] == 24


def test_with_no_server_it_is_tried_on_sqlite_and_never_blamed(project):
    blocks = ("bash\npsql -h localhost shop", "sql\nSELECT 1;", "sql\nSELECT now()::date;")
    project.write("a.md", "".join(f"```{block}\n```\n\n" for block in blocks).encode())
    assert [status for status, _ in statuses(project)] == ["blocked", "passed", "blocked"]


def test_a_service_of_another_user_is_stopped(project):
    start = "--start --background --make-pidfile --pidfile /run/nap.pid --chuid nobody --exec /usr/bin/sleep -- 99"
    project.page(
        "a.md",
        f"sudo start-stop-daemon {start}; until pgrep -u nobody -x sleep; do sleep 0.1; done",
        "sudo start-stop-daemon --stop --pidfile /run/nap.pid --exec /usr/bin/sleep",
    )
    assert statuses(project, **options("docker")) == [("passed", None)] * 2
