name: questwalk
description: Follow the repository's docs in a sandbox, annotate the lines that are broken, and upload the report.
branding:
  icon: book-open
  color: green

inputs:
  arguments:
    description: Paths and options for `questwalk walk`, quoted as in a shell. The settings usually say it all.
    default: ""
  working-directory:
    description: The project's folder.
    default: .
  image:
    description: Walk on the learner image. With "false", pages see the runner's own programs, and have no sudo.
    default: "true"
  artifact-name:
    description: The name of the uploaded report; give each job of a matrix its own. Empty uploads nothing.
    default: questwalk-report

outputs:
  reports:
    description: The folder with the HTML report, results.json and the sealed evidence.
    value: ${{ steps.walk.outputs.reports }}

runs:
  using: composite
  steps:
    - id: python
      uses: actions/setup-python@v7
      with:
        python-version: "3.15"
        update-environment: false

    # Outside the checkout, so that no file of the project runs on the runner.
    - id: install
      name: Install questwalk and its sandbox
      shell: bash
      working-directory: ${{ runner.temp }}
      env:
        PYTHON: ${{ steps.python.outputs.python-path }}
      run: |
        "$PYTHON" -m venv questwalk-venv
        questwalk-venv/bin/pip install --quiet --disable-pip-version-check "$GITHUB_ACTION_PATH"
        sudo apt-get update -qq
        sudo apt-get install -qqy bubblewrap
        sudo sysctl -qe -w kernel.apparmor_restrict_unprivileged_userns=0
        date -u +week=%G-%V >> "$GITHUB_OUTPUT"

    # The cache holds the image, the environments and the downloads. Each week starts anew, to meet new releases.
    - id: cache
      uses: actions/cache/restore@v6
      with:
        path: ~/.cache/questwalk
        key: questwalk-${{ runner.arch }}-${{ steps.install.outputs.week }}-${{ hashFiles('**/questwalk.toml', '**/pyproject.toml', '**/setup.py', '**/package.json') }}
        restore-keys: questwalk-${{ runner.arch }}-${{ steps.install.outputs.week }}-

    - id: image
      name: Build the learner image, unless the cache has it
      if: inputs.image == 'true'
      shell: bash
      working-directory: ${{ inputs.working-directory }}
      run: '"$RUNNER_TEMP/questwalk-venv/bin/questwalk" image --sandbox bwrap'

    - id: walk
      name: Walk
      shell: bash
      working-directory: ${{ inputs.working-directory }}
      env:
        ARGUMENTS: ${{ inputs.arguments }}
      run: |
        reports=$(mktemp -d "$RUNNER_TEMP/questwalk-reports.XXXXXX")
        echo "reports=$reports" >> "$GITHUB_OUTPUT"
        xargs -r printf '%s\0' <<< "$ARGUMENTS" > "$RUNNER_TEMP/questwalk-arguments"
        mapfile -d '' words < "$RUNNER_TEMP/questwalk-arguments"
        "$RUNNER_TEMP/questwalk-venv/bin/questwalk" walk --sandbox=bwrap --walk-html \
          --walk-reports="$reports" --walk-json="$reports/results.json" "${words[@]}"

    - name: Keep the cache, also when a page is broken
      if: ${{ !cancelled() && steps.walk.outputs.reports != '' && steps.cache.outputs.cache-hit != 'true' }}
      uses: actions/cache/save@v6
      with:
        path: ~/.cache/questwalk
        key: ${{ steps.cache.outputs.cache-primary-key }}

    - name: Upload the report
      if: ${{ !cancelled() && steps.walk.outputs.reports != '' && inputs.artifact-name != '' }}
      uses: actions/upload-artifact@v7
      with:
        name: ${{ inputs.artifact-name }}
        path: ${{ steps.walk.outputs.reports }}
        if-no-files-found: ignore
        overwrite: true
        retention-days: 14
