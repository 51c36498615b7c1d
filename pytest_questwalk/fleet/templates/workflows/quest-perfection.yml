<% extends "_lane.yml" %>
<% set triggers = dict(triggers, workflow_dispatch={}) %>
<% block jobs %>
<% from "_parts.yml" import job with context %>
<% set reading = {"contents": "read"} %>
<% set planned = "startsWith(needs.quest-plan.outputs.characters, '[\"')" %>
<% set shares_key = "needs.quest-plan.outputs.shares-key == 'true'" %>
<< job("quest-plan", "phase=plan", grants=reading, has=[]) >>
    outputs:
      characters: ${{ steps.lane.outputs.characters }}
      shares-key: ${{ secrets.QUESTWALK_SEAL_KEY != '' }}

  # One job for each character. They can hand their evidence on only if they share the secret QUESTWALK_SEAL_KEY.
<< job("quest-walk", 'phase=walk "character=$CHARACTER"', needs="quest-plan", grants=reading, has=["image", "ai"],
       when=planned ~ " && " ~ shares_key, each="fromJSON(needs.quest-plan.outputs.characters)",
       more_env={"CHARACTER": "${{ matrix.character }}"}) >>
  # Without that secret, this job does the walking too.
<< job(lane.name, '"phase=$PHASE"', needs="[quest-plan, quest-walk]", downloads=["quest-walk-*"],
       when="!cancelled() && " ~ planned, more_env={"PHASE": "${{ " ~ shares_key ~ " && 'record' || '' }}"}) >>
<%- endblock %>
