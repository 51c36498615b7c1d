"""Hearing of a pull request in a workflow that the pull request cannot edit.

`pull_request` runs the pull request's own copy of a workflow, and GitHub blocks `pull_request_target` in public
repositories by default. So one workflow that does nothing runs on `pull_request`, and its end starts the default
branch's copy of each workflow that listens for it.
"""

RELAY = "pull-request-event"
AFTER_RELAY = {"workflow_run": {"workflows": [RELAY], "types": ["completed"]}}
