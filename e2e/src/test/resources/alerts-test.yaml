rule_files: [../../../../deploy/helm/podledger/files/alerts.yaml]
tests:
  - name: a healthy service with a short blip raises nothing
    interval: 1m
    input_series:
      - {series: podledger_streams_running, values: 1x60 0 1x30}
      - {series: 'podledger_books_stale{cluster="c"}', values: 0x60 1 1 0x30}
      - {series: 'podledger_books_synced{cluster="c"}', values: 1x90}
      - {series: podledger_writeback_rounds_total, values: 0+1x90}
      - {series: 'podledger_quota_hard{quota="none"}', values: 0x90}
      - {series: 'podledger_quota_free{quota="none"}', values: 0x90}
      - {series: 'podledger_quota_hard{quota="q"}', values: 100x90}
      - {series: 'podledger_quota_free{quota="q"}', values: 11x60 0x10 11x20}
      - {series: podledger_namespace_refused_applications, values: 0x60 1x5 0x25}
      - {series: 'podledger_ledger_corrections_total{cause="gap"}', values: 0+1x90}
      - {series: podledger_budget_limit, values: 100x90}
      - {series: podledger_budget_spent, values: 10x70 79x20}
      - {series: podledger_budget_projected, values: 300x70 99x20}
      - {series: 'podledger_runs_total{team="busy",outcome="failed"}', values: 0+1x90}
      - {series: 'podledger_runs_total{team="busy",outcome="succeeded"}', values: 0+9x90}
      - {series: 'podledger_runs_total{team="unlucky",outcome="failed"}', values: 0x30 1x60}
      - {series: 'podledger_runs_total{team="unlucky",outcome="succeeded"}', values: 0x90}
    promql_expr_test:
      - {expr: 'count_over_time(ALERTS{alertstate="firing"}[90m])', eval_time: 90m, exp_samples: []}
  - name: each fault raises its alert
    interval: 1m
    input_series:
      - {series: podledger_streams_running, values: 0x30}
      - {series: 'podledger_books_stale{cluster="c"}', values: 1x90}
      - {series: 'podledger_lag_records{topic="events"}', values: 90000x90}
      - {series: 'podledger_kind_stale{cluster="c",kind="Pod",reason="forbidden"}', values: 1x90}
      - {series: 'podledger_ingest_restarts_total{cluster="c",reason="send"}', values: 0+1x90}
      - {series: 'podledger_unreadable_objects{cluster="c"}', values: 1x90}
      - {series: podledger_writeback_rounds_total, values: 7x90}
      - {series: podledger_quota_hard, values: 100x90}
      - {series: podledger_quota_free, values: 9x90}
      - {series: podledger_namespace_refused_applications, values: 2x90}
      - {series: podledger_budget_limit, values: 100x90}
      - {series: podledger_budget_spent, values: 80x90}
      - {series: podledger_budget_projected, values: 120x90}
      - {series: 'podledger_runs_total{team="ml",outcome="failed"}', values: 0+1x90}
      - {series: 'podledger_runs_total{team="ml",outcome="succeeded"}', values: 4x90}
      - {series: 'podledger_ledger_corrections_total{cause="recount"}', values: 1x90}
    promql_expr_test:
      - expr: 'count(count by (alertname) (count_over_time(ALERTS{alertstate="firing"}[90m])))'
        eval_time: 90m
        exp_samples: [{labels: "{}", value: 14}]
  - name: each repair is told for an hour, the first one too
    interval: 1m
    input_series:
      - {series: 'podledger_ledger_corrections_total{cluster="c",cause="recount"}', values: _x10 1x200 2x100}
    promql_expr_test:
      - {expr: &repaired 'count(ALERTS{alertname="PodledgerBooksRepaired"})', eval_time: 20m, exp_samples: [{labels: "{}", value: 1}]}
      - {expr: *repaired, eval_time: 100m, exp_samples: []}
      - {expr: *repaired, eval_time: 220m, exp_samples: [{labels: "{}", value: 1}]}
      - {expr: *repaired, eval_time: 300m, exp_samples: []}
