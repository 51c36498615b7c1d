# Does nothing. Its end starts policy-check and content-auto-merge, which GitHub then takes from the default branch,
# so a pull request cannot change what judges it.
name: pull-request-event

on:
  pull_request:
    types: [opened, reopened, synchronize, edited, labeled, unlabeled, ready_for_review]
  pull_request_review:
    types: [submitted, dismissed]

permissions: {}

jobs:
  pull-request-event:
    runs-on: ubuntu-24.04
    timeout-minutes: 5
    steps:
      - run: "true"
