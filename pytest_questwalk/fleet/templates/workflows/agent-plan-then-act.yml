<% extends "_lane.yml" %>
<% block jobs %>
<% from "_parts.yml" import job with context %>
<% set cid = "codex-${{ github.run_id }}-${{ github.run_attempt }}" %>
<% set reading = {"actions": "read", "contents": "read", "issues": "read", "pull-requests": "read"} %>
<% macro keep(name) %>
      - uses: actions/upload-artifact@v7
        if: always()
        with:
          name: << name >>-<< cid >>
          path: reports
          include-hidden-files: true
<% endmacro %>
<< job("agent-plan", "phase=plan", grants=reading) >><< keep("agent-plan") >>
    outputs:
      planned: ${{ steps.lane.outputs.planned }}

<< job("agent-act", "phase=act", needs="agent-plan", environment="agent-approval", downloads=["agent-plan-" ~ cid],
       when=condition ~ " && needs.agent-plan.outputs.planned == 'true'") >><< keep("agent-audit") >>
<< job("agent-record", "phase=record", needs="agent-act", grants=reading, downloads=["agent-plan-" ~ cid],
       when="always() && " ~ condition ~ " && (needs.agent-act.result == 'failure' || needs.agent-act.result == 'cancelled')") >><< keep("agent-refusal") >>
<%- endblock %>
