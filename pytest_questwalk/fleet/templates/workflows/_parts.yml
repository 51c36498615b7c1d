{# A lane clones the repository by itself, so no job checks anything out, and none runs the repository's code. #}
<% macro install(has) %>
      - uses: actions/setup-python@v7
        with:
          python-version: "3.15"
      - name: Install questwalk
        env:
          << {"REQUIREMENT": requirement} | yaml(10) >>
        run: pip install "$REQUIREMENT"
<% if "sandbox" in has or "image" in has %>
      - name: Install the sandbox
        run: |
          sudo apt-get update -q && sudo apt-get install -qy bubblewrap
          sudo sysctl -qe -w kernel.apparmor_restrict_unprivileged_userns=0
<% endif %>
<% if "image" in has %>
      - id: week
        run: date -u +week=%G-%V >> "$GITHUB_OUTPUT"
      - uses: actions/cache@v6
        with:
          path: ~/.cache/questwalk
          key: questwalk-${{ runner.arch }}-${{ steps.week.outputs.week }}
      - name: Build the learner image, unless the cache has it
        run: questwalk image --sandbox bwrap
<% endif %>
<% if "browser" in has %>
      - name: Install the browser
        run: playwright install --with-deps chromium
<% endif %>
<% if "ai" in has %>
      - uses: actions/setup-node@v7
        if: env.HAS_SUBSCRIPTION == 'true'
        with:
          node-version: "26"
      # Without --allow-scripts, npm 12 succeeds and leaves a stub that cannot start.
      - name: Install Claude Code
        if: env.HAS_SUBSCRIPTION == 'true'
        run: |
          npm install --global --allow-scripts=@anthropic-ai/claude-code << claude_code >>
          claude --version
<% endif %>
<%- endmacro %>

{# `arguments` are shell words, never an expression. `downloads` are patterns of earlier jobs' artifacts.
   `each` is an expression for a list of characters: the job then runs once for each. #}
<% macro job(name, arguments="", needs="", environment="", grants=permissions, downloads=(), when=condition,
             has=tools, more_env={}, each="") %>
<% set copy = "-${{ matrix.character }}" if each else "" %>
  << name >>:
<% if needs %>
    needs: << needs >>
<% endif %>
<% if when %>
    << {"if": "${{ " ~ when ~ " }}"} | yaml(4) >>
<% endif %>
<% if environment %>
    environment: << environment >>
<% endif %>
<% if each %>
    strategy:
      fail-fast: false
      matrix:
        character: ${{ << each >> }}
<% endif %>
    runs-on: ubuntu-24.04
    timeout-minutes: << lane.workflow.minutes >>
    concurrency:
      group: << name >><< subject >><< copy >>
      cancel-in-progress: false
    permissions:
      << grants | yaml(6) >>
<% if "ai" in has %>
    env:
      HAS_SUBSCRIPTION: ${{ secrets.CLAUDE_CODE_OAUTH_TOKEN != '' }}
<% endif %>
    steps:
<< install(has) >>
<%- for artifact in downloads %>
      - uses: actions/download-artifact@v8
        with:
          pattern: << artifact >>
          merge-multiple: true
          path: reports
<% endfor %>
<% if lane.workflow.reuses %>
      - uses: actions/download-artifact@v8
        if: inputs.source_run_id != ''
        with:
          run-id: ${{ inputs.source_run_id }}
          pattern: << lane.workflow.reuses >>
          merge-multiple: true
          github-token: ${{ github.token }}
          path: reports
<% endif %>
      - id: lane
        run: << ("questwalk lane " ~ lane.name ~ " " ~ arguments) | trim >>
        env:
          << dict(env_for(grants, has), **more_env) | yaml(10) >>
<% if "ai" in has %>
      - uses: actions/upload-artifact@v7
        if: always()
        with:
          name: ai-usage-${{ github.run_id }}-<< name >><< copy >>-${{ github.run_attempt }}
          path: ${{ runner.temp }}/ai-usage
          if-no-files-found: ignore
          retention-days: 30
<% endif %>
<% if lane.workflow.keeps_reports %>
      - uses: actions/upload-artifact@v7
        if: always()
        with:
          name: << name >><< copy >>
          path: reports
          if-no-files-found: ignore
          include-hidden-files: true
          overwrite: true
          retention-days: 14
<% endif %>
<%- endmacro %>
