#!/usr/bin/env bash
# Walks the reference material, offline, and holds the verdicts to their targets.
set -euo pipefail
out=$(mktemp -d)
trap 'rm -rf "$out"' EXIT

walk() { # Status 1 only says that some pages are broken, as some are.
  pytest -q --tb=no --no-summary -p no:cacheprovider --walk --walk-reports "$out/reports" --walk-json "$out/walk.json" "$@" |
    tail -n 1 | sed 's/^/pages: /' || [ "${PIPESTATUS[0]}" = 1 ]
  jq -r '.quests[] | select(.verdict == "error") | .error' "$out/walk.json"
  jq -e 'all(.quests[]; .verdict != "error") and (.quests | length) == (.run.planned | length)' "$out/walk.json" >/dev/null
}
steps() { jq "[.quests[].steps[] | select($1)] | length" "$out/walk.json"; }

for sandbox in bwrap docker; do
  DOCKER_HOST=$QUESTWALK_TEST_DOCKER walk --sandbox $sandbox ../shared/cases
  python ../shared/tools/score.py "$out/walk.json" ../shared/cases/expected.json -v
done

walk --sandbox bwrap ../shared/corpus/it-journey/pages/_quests -n 2
python ../shared/tools/score.py "$out/walk.json" ../shared/labels/it-journey.json -v
test "$(steps '.status == "passed"')" -ge 150
test "$(steps '.action == "run" and .status == "passed"')" -ge 130
questwalk verify "$out/reports"

walk --sandbox bwrap --walk-chain ../shared/corpus/git-novice/episodes/0[2-6]*.md
passed=$(steps '.language == "bash" and .status == "passed"') failed=$(steps '.status == "failed"')
echo "git lesson: $passed shell blocks passed, $failed failed"
test "$passed" -ge 65
test "$failed" -le 2
