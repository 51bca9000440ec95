ingest:
  keepLabels: [app, project]
  kinds:
    - {group: example.com, version: v1, kind: Render, resource: renderings, state: /status/phase, succeeded: [Done]}
