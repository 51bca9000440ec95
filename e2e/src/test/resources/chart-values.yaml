ingest:
  keepLabels: [app, project]
  kinds:
    - {group: example.com, version: v1, kind: Render, resource: renderings, state: /status/phase, succeeded: [Done]}
  teamLabels: [team, owner]
  nodeLabels: [pool]
serve:
  prices: {currency: EUR, rates: [{from: 2026-07-01, storage: 0.000014}]}
  teams: {ml: {aliases: [ML]}}
