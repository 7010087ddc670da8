# For `promtool test rules`. The test that runs this gives it the rules, without their annotations.
evaluation_interval: 1m
tests:
  - name: a healthy provider draws no alert, even with its cluster full and a miss now and then
    interval: 1m
    input_series:
      - {series: 'akash_sim_last_round_timestamp_seconds{job="a"}', values: 0+60x480}
      - {series: 'akash_sim_source_up{job="a",source="chain"}', values: 1x100 0x5 1x375}
      - {series: 'akash_sim_missed_bids_total{job="a"}', values: 0x100 2x380}
      - {series: 'akash_sim_missed_bids_in_a_row{job="a"}', values: 0x100 2x10 0x370}
      - {series: 'akash_sim_findings{job="a",code="ignored",severity="warning"}', values: 1x480}
      - {series: 'akash_sim_sellable{job="a",offer="cpu"}', values: 1x480}
      - {series: 'akash_sim_sellable{job="a",offer="never"}', values: 0x480}
      - {series: 'akash_sim_orders_total{job="a",verdict="bid",cause="none"}', values: 0x480}
      - {series: 'akash_sim_orders_total{job="a",verdict="decline",cause="capacity"}', values: 0+1x480}
    promql_expr_test:
      - {expr: 'max_over_time(ALERTS{alertstate="firing"}[8h])', eval_time: 8h, exp_samples: []}

  - name: it stops bidding, and starts again
    interval: 1m
    input_series:
      - {series: 'akash_sim_missed_bids_in_a_row{job="a"}', values: 0 1 2 3 4 0}
    alert_rule_test:
      - {alertname: AkashProviderStoppedBidding, eval_time: 2m}
      - {alertname: AkashProviderStoppedBidding, eval_time: 3m, exp_alerts: [{exp_labels: {job: a, severity: critical}}]}
      - {alertname: AkashProviderStoppedBidding, eval_time: 5m}

  - name: some are missed; where all are, the other alert says so
    interval: 1m
    input_series:
      - {series: 'akash_sim_missed_bids_total{job="a"}', values: 0+0.1x120}
      - {series: 'akash_sim_missed_bids_in_a_row{job="a"}', values: 1x120}
      - {series: 'akash_sim_missed_bids_total{job="b"}', values: 0+1x120}
      - {series: 'akash_sim_missed_bids_in_a_row{job="b"}', values: 0+1x120}
    alert_rule_test:
      - {alertname: AkashProviderMissesSomeBids, eval_time: 40m}
      - {alertname: AkashProviderMissesSomeBids, eval_time: 2h, exp_alerts: [{exp_labels: {job: a, severity: warning}}]}

  - name: an error stands
    interval: 1m
    input_series:
      - {series: 'akash_sim_findings{job="a",code="wallet-empty",severity="error"}', values: 1x8 stale}
    alert_rule_test:
      - {alertname: AkashProviderCannotSell, eval_time: 4m}
      - {alertname: AkashProviderCannotSell, eval_time: 6m, exp_alerts: [{exp_labels: {job: a, code: wallet-empty, severity: critical}}]}
      - {alertname: AkashProviderCannotSell, eval_time: 10m}

  - name: a wallet is low; an empty one is an error instead
    interval: 1m
    input_series:
      - {series: 'akash_sim_findings{job="a",code="wallet-low",severity="warning"}', values: 1x20}
      - {series: 'akash_sim_findings{job="b",code="wallet-empty",severity="error"}', values: 1x20}
    alert_rule_test:
      - {alertname: AkashWalletLow, eval_time: 16m, exp_alerts: [{exp_labels: {job: a, severity: warning}}]}

  - name: one card stops selling; where all does, an error says why
    interval: 1m
    input_series:
      - {series: 'akash_sim_sellable{job="a",offer="cpu"}', values: 1x20 stale}
      - {series: 'akash_sim_sellable{job="a",offer="beta3"}', values: 1x30}
      - {series: 'akash_sim_sellable{job="a",offer="a100"}', values: 1x5 0x25}
      - {series: 'akash_sim_sellable{job="b",offer="cpu"}', values: 1x5 0x25}
    alert_rule_test:
      - {alertname: AkashOfferStoppedSelling, eval_time: 25m, exp_alerts: [{exp_labels: {job: a, offer: a100, severity: warning}}]}

  - name: every verdict is in doubt
    interval: 1m
    input_series:
      - {series: 'akash_sim_orders_total{job="a",verdict="bid",cause="none"}', values: 0x400}
      - {series: 'akash_sim_orders_total{job="a",verdict="unknown",cause="capacity"}', values: 0+1x400}
    alert_rule_test:
      - {alertname: AkashNoOrderIsCertain, eval_time: 4h}
      - {alertname: AkashNoOrderIsCertain, eval_time: 6h, exp_alerts: [{exp_labels: {job: a, severity: warning}}]}

  - name: a provider stops answering; one that never has is only a source that is down
    interval: 1m
    input_series:
      - {series: 'akash_sim_source_up{job="a",source="status"}', values: 1 0x15}
      - {series: 'akash_sim_source_up{job="a",source="console"}', values: 1 0x15}
      - {series: 'akash_sim_source_up{job="b",source="status"}', values: 0x15}
    alert_rule_test:
      - {alertname: AkashProviderUnreachable, eval_time: 4m}
      - {alertname: AkashProviderUnreachable, eval_time: 7m, exp_alerts: [{exp_labels: {job: a, source: status, severity: critical}}]}

  - name: a source stays down
    interval: 1m
    input_series:
      - {series: 'akash_sim_source_up{job="a",source="status"}', values: 1 0x15}
    alert_rule_test:
      - {alertname: AkashWatchSourceDown, eval_time: 9m}
      - {alertname: AkashWatchSourceDown, eval_time: 12m, exp_alerts: [{exp_labels: {job: a, source: status, severity: warning}}]}

  - name: of three watchers one is gone, one is stuck, and one was replaced
    interval: 1m
    input_series:
      - {series: 'akash_sim_last_round_timestamp_seconds{job="gone"}', values: 0+60x5 stale}
      - {series: 'akash_sim_last_round_timestamp_seconds{job="stuck"}', values: 0+60x5 300x20}
      - {series: 'akash_sim_last_round_timestamp_seconds{job="well",instance="old"}', values: 0+60x5 stale}
      - {series: 'akash_sim_last_round_timestamp_seconds{job="well",instance="new"}', values: _x7 420+60x20}
    alert_rule_test:
      - {alertname: AkashWatchGone, eval_time: 14m}
      - alertname: AkashWatchGone
        eval_time: 20m
        exp_alerts: [{exp_labels: {job: gone, severity: critical}}, {exp_labels: {job: stuck, severity: critical}}]

  - name: no watcher has ever answered
    interval: 1m
    alert_rule_test:
      - {alertname: AkashWatchGone, eval_time: 12m, exp_alerts: [{exp_labels: {severity: critical}}]}
