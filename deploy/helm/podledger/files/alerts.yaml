# docs/monitoring.md says what to do for each.
groups:
  - name: podledger
    rules:
      - alert: PodledgerDown
        expr: absent(podledger_streams_running)
        for: 5m
        labels: {severity: critical}
        annotations: {summary: No serve instance is being scraped.}
      - alert: PodledgerNotRunning
        expr: podledger_streams_running == 0
        for: 15m
        labels: {severity: warning}
        annotations: {summary: An instance has been rebalancing or restoring for 15 minutes.}
      - alert: PodledgerBooksStale
        expr: max by (cluster) (podledger_books_stale) == 1 or min by (cluster) (podledger_books_synced) == 0
        for: 5m
        labels: {severity: critical}
        annotations: {summary: "The books of {{ $labels.cluster }} are not current."}
      - alert: PodledgerLagging
        expr: sum by (topic) (podledger_lag_records) > 50000
        for: 10m
        labels: {severity: warning}
        annotations: {summary: "The topology is behind on {{ $labels.topic }}."}
      - alert: PodledgerKindNotFollowed
        expr: max by (cluster, kind, reason) (podledger_kind_stale{reason!="syncing"}) == 1
        for: 15m
        labels: {severity: warning}
        annotations: {summary: "{{ $labels.kind }} in {{ $labels.cluster }} is {{ $labels.reason }}."}
      - alert: PodledgerIngestRestarting
        expr: sum by (cluster, reason) (increase(podledger_ingest_restarts_total[15m])) > 3
        labels: {severity: warning}
        annotations: {summary: "Ingest of {{ $labels.cluster }} keeps starting over ({{ $labels.reason }})."}
      - alert: PodledgerUnreadableObjects
        expr: sum by (cluster) (podledger_unreadable_objects) > 0
        for: 30m
        labels: {severity: info}
        annotations: {summary: "Objects in {{ $labels.cluster }} cannot be read, and may be missing from the figures."}
      - alert: PodledgerWritebackStalled
        expr: increase(podledger_writeback_rounds_total[1h]) == 0
        for: 15m
        labels: {severity: warning}
        annotations: {summary: Writeback has finished no round in an hour.}
      - alert: PodledgerQuotaNearlyFull
        expr: max by (cluster, namespace, quota, resource) (1 - podledger_quota_free / (podledger_quota_hard > 0)) > 0.9
        for: 30m
        labels: {severity: info}
        annotations: {summary: "Quota {{ $labels.quota }} of {{ $labels.namespace }} has under a tenth of its {{ $labels.resource }} left."}
      - alert: PodledgerWorkRefused
        expr: max by (cluster, namespace) (podledger_namespace_refused_applications) > 0
        for: 15m
        labels: {severity: warning}
        annotations: {summary: "A quota of {{ $labels.namespace }} refuses applications."}
      - alert: PodledgerRunsFailing
        expr: |
          sum by (cluster, team) (increase(podledger_runs_total{outcome="failed"}[1h])) >= 3
          and sum by (cluster, team) (increase(podledger_runs_total{outcome="failed"}[1h]))
            > sum by (cluster, team) (increase(podledger_runs_total{outcome="succeeded"}[1h]))
        for: 5m
        labels: {severity: warning}
        annotations: {summary: "Most runs of team {{ $labels.team }} have failed in the last hour."}
      - alert: PodledgerBudgetNearlySpent
        expr: max by (team, measure) (podledger_budget_spent / podledger_budget_limit) >= 0.8
        for: 5m
        labels: {severity: warning}
        annotations: {summary: "Team {{ $labels.team }} has spent {{ $value | humanizePercentage }} of its budget of {{ $labels.measure }}."}
      - alert: PodledgerBudgetWillOverrun
        # A pace says little before a fifth is spent.
        expr: max by (team, measure) (podledger_budget_projected / podledger_budget_limit > 1 and podledger_budget_spent / podledger_budget_limit > 0.2)
        for: 1h
        labels: {severity: info}
        annotations: {summary: "At its pace, team {{ $labels.team }} will spend {{ $value | humanizePercentage }} of its budget of {{ $labels.measure }}."}
      - alert: PodledgerBooksRepaired
        # The series begins with the first repair, which increase() cannot see.
        expr: |
          count by (cluster) (
            increase(podledger_ledger_corrections_total{cause="recount"}[1h]) > 0
            or podledger_ledger_corrections_total{cause="recount"}
              unless last_over_time(podledger_ledger_corrections_total{cause="recount"}[1h] offset 1h)
          )
        labels: {severity: warning}
        annotations: {summary: "Sums of {{ $labels.cluster }} were found wrong, and have been repaired."}
