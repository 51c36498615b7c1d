"""content-quality: the brand lint on a pull request's pages. Spelling fails the check; hype is advice."""

from pytest_questwalk.fleet.declaration import Workflow
from pytest_questwalk.fleet.job import Job
from pytest_questwalk.fleet.lane import Lane
from pytest_questwalk.guard.changes import changes_between
from pytest_questwalk.markup import code, plain, table
from pytest_questwalk.prose.lint import lint_changes
from pytest_questwalk.prose.text import is_prose_file

KEY = "questwalk content-quality"


def run(job: Job) -> None:
    pull = job.open_pull()
    root, base, head = job.base.root, job.base.start, job.fetch(pull)
    has_pages = any(is_prose_file(change.path) for change in changes_between(root, base, head))
    findings = lint_changes(root, base, head) if has_pages else []
    if not findings:
        job.report(pull, KEY, "### Content quality\n\nThe changed pages are clean.", only_to_replace=True)
        return
    rows = [(code(f"{finding.file}:{finding.line}"), plain(finding.message())) for finding in findings]
    advice = "Spelling fails this check, and `questwalk lint --fix` corrects it. Hype is advice."
    job.report(pull, KEY, f"### Content quality\n\n{advice}\n\n{table(('Place', 'Finding'), rows)}")
    for finding in findings:
        if finding.kind == "spelling":
            job.fail(finding.message(), file=finding.file, line=finding.line)


LANE = Lane(
    name="content-quality",
    summary="Checks the pages of each pull request against the brand glossary.",
    run=run,
    switch=None,
    check=True,
    inputs={"pr": "the pull request's number"},
    # No path filter: auto-merge waits for this check on every pull request.
    workflow=Workflow(on={"pull_request": {}}, permissions={"pull-requests": "write"}, minutes=10),
)
