#!/usr/bin/env bash
# Migrates a copy of IT-Journey's repository, and plays its loop for several days.
set -euo pipefail
pytest -q tests/fleet/switch_over.py
