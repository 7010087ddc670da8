# Prometheus alert rules for `akash-sim watch`. `manual` is a path in the akash-sim repository.
groups:
  - name: akash-sim
    rules:
      - alert: AkashProviderStoppedBidding
        expr: akash_sim_missed_bids_in_a_row >= 3
        labels: {severity: critical}
        annotations:
          summary: The provider has not bid on the last {{ $value }} orders that it should have.
          command: kubectl -n akash-services logs akash-provider-0 | akash-sim logs -
          manual: docs/watch.md#missed-bids

      - alert: AkashProviderMissesSomeBids
        expr: increase(akash_sim_missed_bids_total[3h]) >= 5 unless akash_sim_missed_bids_in_a_row >= 3
        for: 30m
        labels: {severity: warning}
        annotations:
          summary: The provider bids, but has missed five or more orders in three hours.
          command: kubectl -n akash-services logs akash-provider-0 | akash-sim logs -
          manual: docs/watch.md#missed-bids

      - alert: AkashProviderCannotSell
        expr: max without (severity) (akash_sim_findings{severity="error"}) > 0
        for: 5m
        labels: {severity: critical}
        annotations:
          summary: The error {{ $labels.code }} keeps the provider from selling.
          command: akash-sim check --kube --live
          manual: docs/watch.md#findings

      - alert: AkashProviderUnreachable
        expr: akash_sim_source_up{source=~"status|rpc"} == 0 and max_over_time(akash_sim_source_up[1d]) == 1
        for: 5m
        labels: {severity: critical}
        annotations:
          summary: The provider's {{ $labels.source }} has stopped answering.
          command: akash-sim check --kube --live
          manual: docs/watch.md#sources

      - alert: AkashWalletLow
        expr: max without (code, severity) (akash_sim_findings{code="wallet-low"}) > 0
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: The wallet covers fewer than five more bids.
          command: akash-sim check --kube --live
          manual: docs/watch.md#the-wallet-and-the-rpc-node

      - alert: AkashOfferStoppedSelling
        expr: |
          akash_sim_sellable == 0 and max_over_time(akash_sim_sellable[1d]) == 1
          unless on (job, instance) akash_sim_sellable{offer="cpu"} == 0
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: An order for {{ $labels.offer }} got a bid earlier today, and would get none now.
          command: akash-sim check --kube --live
          manual: docs/watch.md#findings

      - alert: AkashNoOrderIsCertain
        expr: sum without (verdict, cause) (increase(akash_sim_orders_total{cause=~"none|capacity", verdict!="unknown"}[1h])) == 0
        for: 5h
        labels: {severity: warning}
        annotations:
          summary: For six hours no order was certain to get a bid, so no miss could be counted.
          command: akash-sim watch --kube --once
          manual: docs/watch.md#what-watch-cannot-see

      - alert: AkashWatchSourceDown
        expr: akash_sim_source_up == 0
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: The source {{ $labels.source }} cannot be read, so faults may go unseen.
          command: akash-sim watch --kube --once
          manual: docs/watch.md#sources

      - alert: AkashWatchGone
        expr: |
          time() - max by (job) (max_over_time(akash_sim_last_round_timestamp_seconds[1d])) > 600
          or on () absent(max_over_time(akash_sim_last_round_timestamp_seconds[10m]))
        for: 3m
        labels: {severity: critical}
        annotations:
          summary: No round of akash-sim watch has ended for ten minutes, so nothing is watched.
          command: kubectl -n akash-services logs deployment/akash-sim-watch
          manual: docs/watch.md#what-watch-cannot-see
