#!/usr/bin/env bash
# Migrates a copy of IT-Journey's repository, and plays its loop for several days.
set -euo pipefail
# The stand-in for GitHub needs the test extras, which `make test` has installed here.
.tox/tests/bin/pytest -q tests/fleet/switch_over.py
