# Walks one slice for each character, then verifies the evidence and records it in the ledger.
# It needs the repository secret QUESTWALK_SEAL_KEY. See docs/matrix.md.
name: quests

on:
  schedule:
    - cron: "17 11 * * *"
  workflow_dispatch:

permissions: {}

# Each run starts from the ledger that the last one left.
concurrency: quests

jobs:
  key:
    runs-on: ubuntu-24.04
    timeout-minutes: 5
    steps:
      - name: Require the shared seal key
        env:
          QUESTWALK_SEAL_KEY: ${{ secrets.QUESTWALK_SEAL_KEY }}
        run: |
          if [ -z "${QUESTWALK_SEAL_KEY//[[:space:]]/}" ]; then
            echo "::error::Without the secret QUESTWALK_SEAL_KEY each job would seal with a key of its own." \
              "Set it with: openssl rand -hex 32 | gh secret set QUESTWALK_SEAL_KEY"
            exit 1
          fi

  walk:
    needs: key
    runs-on: ubuntu-24.04
    timeout-minutes: 60
    permissions:
      contents: read
    strategy:
      fail-fast: false
      matrix:
        character: [developer, system-engineer, security-specialist, data-scientist, digital-artist, game-developer]
    steps:
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
      - uses: actions/setup-python@v7
        with:
          python-version: "3.15"
      - name: Install
        run: |
          sudo apt-get update -q && sudo apt-get install -qy bubblewrap
          sudo sysctl -qe -w kernel.apparmor_restrict_unprivileged_userns=0
          pip install .
          date -u +WEEK=%G-%V >> "$GITHUB_ENV"
      - uses: actions/cache@v6
        with:
          path: ~/.cache/questwalk
          key: questwalk-${{ runner.arch }}-${{ env.WEEK }}-${{ hashFiles('sandbox/**') }}
      - name: Install the learner image
        run: questwalk image --sandbox bwrap
      - uses: actions/cache/restore@v6
        with:
          path: last-run
          key: ledger-${{ github.run_id }}-${{ github.run_attempt }}
          restore-keys: ledger-
      - name: Take in the last run's ledger
        run: if [ -f last-run/ledger.json ]; then questwalk ledger merge last-run/ledger.json; fi
      - name: Walk
        env:
          CHARACTER: ${{ matrix.character }}
          QUESTWALK_SEAL_KEY: ${{ secrets.QUESTWALK_SEAL_KEY }}
        # A run that judges nothing is one for the ledger too, so it is no failure here.
        run: >-
          questwalk walk --slice="$CHARACTER" --walk-window=5 --walk-packages --walk-min-judged=0
          --walk-reports="reports/$CHARACTER"
      - uses: actions/upload-artifact@v7
        if: ${{ !cancelled() }}
        with:
          name: walk-${{ matrix.character }}
          path: reports
          overwrite: true
          retention-days: 7

  ledger:
    needs: [key, walk]
    # A broken quest fails its job, and is just what the ledger must hear of.
    if: ${{ !cancelled() && needs.key.result == 'success' }}
    runs-on: ubuntu-24.04
    timeout-minutes: 15
    permissions:
      contents: read
    steps:
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
      - uses: actions/setup-python@v7
        with:
          python-version: "3.15"
      - name: Install
        run: pip install ".[browser]" && playwright install --with-deps chromium
      - uses: actions/cache/restore@v6
        with:
          path: last-run
          key: ledger-${{ github.run_id }}-${{ github.run_attempt }}
          restore-keys: ledger-
      - name: Take in the last run's ledger
        run: if [ -f last-run/ledger.json ]; then questwalk ledger merge last-run/ledger.json; fi
      - uses: actions/download-artifact@v8
        with:
          pattern: walk-*
          merge-multiple: true
          path: reports
      - name: Verify the evidence and update the ledger
        env:
          QUESTWALK_SEAL_KEY: ${{ secrets.QUESTWALK_SEAL_KEY }}
        run: |
          for folder in reports/*/; do questwalk verify "$folder"; done
          questwalk ledger update reports/*/
          cat .quests/DASHBOARD.md >> "$GITHUB_STEP_SUMMARY"
          mkdir -p last-run
          cp .quests/ledger.json last-run/
      - uses: actions/cache/save@v6
        with:
          path: last-run
          key: ledger-${{ github.run_id }}-${{ github.run_attempt }}
      - name: Write the report
        env:
          QUESTWALK_SEAL_KEY: ${{ secrets.QUESTWALK_SEAL_KEY }}
        run: |
          questwalk report reports/*/ --out reports
          cp .quests/ledger.json .quests/DASHBOARD.md reports/
      - uses: actions/upload-artifact@v7
        with:
          name: reports
          path: reports
          overwrite: true
