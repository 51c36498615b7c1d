name: questwalk ai
description: >-
  Ask Claude Code, or else the Messages API, to work on the calling repository, and record the cost.
  Set CLAUDE_CODE_OAUTH_TOKEN or ANTHROPIC_API_KEY in the step's env. With neither, it does nothing.

inputs:
  prompt:
    description: What to ask.
    required: true
  agent:
    description: The role in .claude/agents/NAME.md.
  tools:
    description: Tools to allow, such as "Read,Grep,Bash(git log:*)".
  mcp:
    description: The path of an MCP config.
  system:
    description: Text to append to the system prompt.
  model:
    description: Overrides AI_MODEL and _data/ai.yml.
  max-turns:
    description: Overrides AI_MAX_TURNS.
  max-budget-usd:
    description: Stop once the call has cost this much (default 10).
  timeout:
    description: The time limit in seconds (default 1800).
  out:
    description: A file for the answer, written on success only. Without it the answer goes to the log.
  github-token:
    description: Keeps the usage comment on the pull request; the agent never sees it. Empty means no comment.
    default: ${{ github.token }}

outputs:
  route:
    description: Which path ran, claude-code or api; none, or empty, if nothing was tried.
    value: ${{ steps.ask.outputs.route }}
  usage-artifact:
    description: The name of the artifact that holds the usage records.
    value: ${{ steps.usage.outputs.name }}

runs:
  using: composite
  steps:
    - id: credential
      name: Look for a credential
      shell: bash
      run: |
        if [ -n "${CLAUDE_CODE_OAUTH_TOKEN:-}${ANTHROPIC_API_KEY:-}" ]; then
          echo "found=true" >> "$GITHUB_OUTPUT"
        else
          echo "::warning::Neither CLAUDE_CODE_OAUTH_TOKEN nor ANTHROPIC_API_KEY is set, so no model is called."
        fi

    # The job's own `python` stays as it is.
    - id: python
      if: steps.credential.outputs.found == 'true'
      uses: actions/setup-python@v7
      with:
        python-version: "3.15"
        update-environment: false

    # Outside the checkout and without the credential, so that no file of the tree and no install script gets it.
    - id: install
      name: Install the runner and Claude Code
      if: steps.credential.outputs.found == 'true'
      shell: bash
      working-directory: ${{ runner.temp }}
      env:
        PYTHON: ${{ steps.python.outputs.python-path }}
      run: |
        unset CLAUDE_CODE_OAUTH_TOKEN ANTHROPIC_API_KEY
        if [ ! -x questwalk/bin/questwalk ]; then
          "$PYTHON" -m venv questwalk
          questwalk/bin/pip install --quiet "$(cd "$GITHUB_ACTION_PATH/../.." && pwd)[ai]"
        fi
        if [ "${AI_FORCE_API:-}" != 1 ] && [ ! -x questwalk/bin/claude ]; then
          # Without --allow-scripts, npm 12 succeeds and leaves a stub that cannot start.
          if ! npm install --global --prefix "$PWD/questwalk" --allow-scripts=@anthropic-ai/claude-code \
            @anthropic-ai/claude-code@2.1.361 || ! questwalk/bin/claude --version; then
            rm -f questwalk/bin/claude
            echo "::warning::Claude Code could not be installed; only the Messages API is left."
          fi
        fi

    - id: ask
      name: Ask
      if: steps.credential.outputs.found == 'true'
      shell: bash
      env:
        ASK_PROMPT: ${{ inputs.prompt }}
        ASK_AGENT: ${{ inputs.agent }}
        ASK_TOOLS: ${{ inputs.tools }}
        ASK_MCP: ${{ inputs.mcp }}
        ASK_SYSTEM: ${{ inputs.system }}
        ASK_MODEL: ${{ inputs.model }}
        ASK_MAX_TURNS: ${{ inputs.max-turns }}
        ASK_MAX_BUDGET_USD: ${{ inputs.max-budget-usd }}
        ASK_TIMEOUT: ${{ inputs.timeout }}
        ASK_OUT: ${{ inputs.out }}
      run: |
        options=()
        for option in agent tools mcp system model max-turns max-budget-usd timeout out; do
          variable=ASK_$(tr a-z- A-Z_ <<< "$option")
          if [ -n "${!variable}" ]; then options+=("--$option=${!variable}"); fi
        done
        export AI_CLAUDE_CLI=${AI_CLAUDE_CLI:-$RUNNER_TEMP/questwalk/bin/claude}
        "$RUNNER_TEMP/questwalk/bin/questwalk" ai "${options[@]}" <<< "$ASK_PROMPT"

    - id: usage
      name: Report the cost
      if: always() && steps.install.outcome == 'success'
      continue-on-error: true
      shell: bash
      env:
        GITHUB_TOKEN: ${{ inputs.github-token }}
      run: '"$RUNNER_TEMP/questwalk/bin/questwalk" usage'

    - name: Keep the usage records
      if: always() && steps.usage.outputs.file != ''
      continue-on-error: true
      uses: actions/upload-artifact@v7
      with:
        name: ${{ steps.usage.outputs.name }}
        path: ${{ steps.usage.outputs.file }}
        retention-days: 30
