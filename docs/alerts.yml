# Example Prometheus rules. monitoring.md explains the metrics.
groups:
  - name: tidings
    rules:
      - alert: TidingsDown
        expr: up{job="tidings"} == 0
        for: 2m
        labels: {severity: page}
        annotations:
          summary: /metrics does not respond. Check the web processes and the database.
      - alert: TidingsQueueUnserved
        expr: tidings_queue_served == 0
        for: 2m
        labels: {severity: page}
        annotations:
          summary: No worker serves the queue {{ $labels.queue }}.
      - alert: TidingsBeatDown
        expr: tidings_beats == 0
        for: 2m
        labels: {severity: page}
        annotations:
          summary: Beat is not running, so retries and scheduled messages wait.
      - alert: TidingsRoutingBehind
        expr: tidings_unrouted_oldest_seconds > 120
        for: 5m
        labels: {severity: page}
        annotations:
          summary: Events wait more than two minutes to be routed.
      - alert: TidingsBacklogOld
        expr: tidings_backlog_oldest_seconds{state="ready"} > 300
        for: 5m
        labels: {severity: page}
        annotations:
          summary: Deliveries on {{ $labels.channel }} have been ready for over five minutes.
      - alert: TidingsManyFailures
        expr: >
          sum by (channel) (rate(tidings_deliveries_total{status=~"failed|bounced"}[15m]))
          / sum by (channel) (rate(tidings_time_to_send_seconds_bucket{le="+Inf"}[15m])) > 0.05
        for: 15m
        labels: {severity: ticket}
        annotations:
          summary: On {{ $labels.channel }}, more than 1 delivery fails for every 20 sent.
      - alert: TidingsSlow
        expr: histogram_quantile(0.95, rate(tidings_time_to_send_seconds_bucket[15m])) > 60
        for: 15m
        labels: {severity: ticket}
        annotations:
          summary: More than 5% of sends on {{ $labels.channel }} take over a minute.
      - alert: TidingsConfigFailing
        expr: tidings_failing_configs > 0
        for: 10m
        labels: {severity: ticket}
        annotations:
          summary: A provider refuses a {{ $labels.channel }} config.
      - alert: TidingsLaneHeld
        expr: tidings_held_lanes{reason=~"daily_cap|resting|throttled"} > 0
        for: 15m
        labels: {severity: ticket}
        annotations:
          summary: Deliveries on {{ $labels.channel }} are held ({{ $labels.reason }}).
