# For --kinds: docs/kinds.md explains each field.
kinds:
  - group: example.com
    version: v1
    kind: Render
    podSets:
      - name: workers
        template: /spec/workers/template
        replicas: /spec/workers/count
    suspended: /spec/paused
    state: /status/phase
    succeeded: [Done]
    failed: [Error, Timeout]
