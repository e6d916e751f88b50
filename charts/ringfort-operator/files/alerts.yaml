# Prometheus rules. The chart wraps them in a PrometheusRule; without Kubernetes, name this file in rule_files.
groups:
  - name: ringfort-nodes
    rules:
      - alert: RingfortMemberDown
        expr: min by (namespace, ringfort_cluster, member) (ringfort_member_up) == 0
        for: 1m
        labels: {severity: warning}
        annotations:
          summary: Member {{ $labels.member }} does not answer its peers.
          description: Find it with `ringfort admin status` or in the Cluster's status, and start it or mend its network. If its disk is gone, replace it.

      - alert: RingfortNodeNotScraped
        expr: up == 0 and on (job, namespace, instance) max_over_time(ringfort_node_info[1h])
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.instance }} has stopped answering Prometheus."
          description: Check that the node runs and that its port 9180 can be reached. Its other alerts are blind until then.

      - alert: RingfortMetadataQuorumLost
        expr: count by (namespace, ringfort_cluster) (ringfort_metadata_voters_up * 2 <= ringfort_metadata_voters) > 0
        for: 2m
        labels: {severity: critical}
        annotations:
          summary: "{{ $value }} nodes reach no quorum of the voters, so they cannot change the schema, the roles or the ring."
          description: Start the voters that `ringfort admin status` shows as down. Only if they are lost for good, run `ringfort admin recover-metadata`.

      - alert: RingfortDiskFilling
        expr: ringfort_disk_spare_bytes / (ringfort_disk_spare_bytes + ringfort_sstable_bytes + ringfort_commit_log_bytes) < 0.15
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.instance }} has {{ $value | humanizePercentage }} of its space left."
          description: Grow the disk (in a Cluster, raise storage.size), add nodes, or drop what is not needed.

      - alert: RingfortDiskFull
        expr: ringfort_disk_spare_bytes <= ringfort_memtable_bytes + 1048576
        for: 1m
        labels: {severity: critical}
        annotations:
          summary: "{{ $labels.instance }} has no room to flush, and refuses writes."
          description: Grow the disk (in a Cluster, raise storage.size), or TRUNCATE or DROP a table. Writes resume by themselves.

      - alert: RingfortDamageNotHealed
        expr: ringfort_losses > 0
        for: 15m
        labels: {severity: critical}
        annotations:
          summary: "{{ $labels.instance }} has lost data to a damaged file, and has not refilled it."
          description: Start every replica, since healing waits for them all, and check the disk. If `ringfort admin verify` still lists it, no replica is intact, and `ringfort admin scrub` accepts the loss.

      - alert: RingfortHintsNotDelivered
        expr: ringfort_hint_age_seconds > 3600
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.instance }} has kept writes for another node for {{ $value | humanizeDuration }}."
          description: Start or remove the member that is down, or make room on the one whose disk is full. No tombstone is purged meanwhile.

      - alert: RingfortRepairBehind
        expr: max by (namespace, ringfort_cluster) (ringfort_repair_age_seconds) > 6 * 3600
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: A table has waited {{ $value | humanizeDuration }} for a complete repair.
          description: Repair needs every replica up and no data moving. If both hold, run `ringfort admin repair`, which says what is in its way.

      - alert: RingfortMoveBlocked
        expr: max by (namespace, ringfort_cluster) (ringfort_move_blocked) > 0
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: A join, a decommission or a change of replication cannot go on.
          description: "`ringfort admin netstats` says what it waits for, which is usually a member that is down."

      - alert: RingfortRequestsFailing
        expr: |-
          sum by (namespace, ringfort_cluster, operation, consistency) (rate(ringfort_request_errors_total{kind=~"unavailable|overloaded|server_error|.*_timeout|(read|write)_failure"}[5m]))
            / sum by (namespace, ringfort_cluster, operation, consistency) (rate(ringfort_request_duration_seconds_count[5m])) > 0.01
        for: 5m
        labels: {severity: critical}
        annotations:
          summary: "{{ $value | humanizePercentage }} of {{ $labels.operation }} statements at {{ $labels.consistency }} fail through no fault of their own."
          description: See the errors by kind on the dashboard. Unavailable means too few replicas are up for the level; overloaded and timeouts mean a full or slow disk, or too much load.

      - alert: RingfortRequestsSlow
        expr: histogram_quantile(0.99, sum by (namespace, ringfort_cluster, operation, le) (rate(ringfort_request_duration_seconds_bucket{operation=~"read|write|batch|conditional"}[5m]))) > 0.5
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: One in a hundred {{ $labels.operation }} statements takes over {{ $value | humanizeDuration }}.
          description: Look for SlowQueries in the nodes' logs. If all statements are slow, see on the dashboard which node is short of CPU or behind with compaction.

      - alert: RingfortCertificateExpiring
        expr: min by (namespace, ringfort_cluster) (ringfort_certificate_expiry_timestamp_seconds) - time() < 14 * 86400
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: A node's certificate ends in {{ $value | humanizeDuration }}.
          description: Renew it with `ringfort credentials` or in your own Secret. The operator renews its own long before this, so check that it runs.

      - alert: RingfortViewRowsMended
        expr: sum by (namespace, ringfort_cluster) (increase(ringfort_view_rows_mended_total[1h])) > 0
        for: 3h
        labels: {severity: warning}
        annotations:
          summary: Audits have kept finding rows of materialized views that differ from their base.
          description: They are mended, but were read wrong until then. Some are normal after an outage; if it goes on, look for writes that time out or fail.

  - name: ringfort-operator
    rules:
      - alert: RingfortReconcileFailing
        expr: max by (kind, namespace, name) (ringfort_operator_resource_ready{reason="ReconcileFailed"}) == 0
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: The operator cannot reconcile {{ $labels.kind }} {{ $labels.namespace }}/{{ $labels.name }}.
          description: Its Ready condition quotes the error, which `kubectl describe` shows. A quota, an admission policy or missing rights are the usual causes.

      - alert: RingfortOperatorErrors
        expr: sum by (namespace, controller) (rate(ringfort_operator_reconcile_errors_total[5m])) > 0
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: Reconciles of the {{ $labels.controller }} controller keep ending in an exception.
          description: Read the operator's log, and check that it reaches the API server and that the CRDs are of its version.

      - alert: RingfortClusterNotReady
        expr: max by (namespace, name) (ringfort_operator_resource_ready{kind="Cluster", reason!~"Paused|DataMoving|NodeJoining|NodeLeaving|Restoring"}) == 0
        for: 30m
        labels: {severity: warning}
        annotations:
          summary: Cluster {{ $labels.namespace }}/{{ $labels.name }} is not Ready.
          description: Its Ready condition gives every cause and what to do about it, which `kubectl describe` shows.

      - alert: RingfortBackupFailing
        expr: max by (kind, namespace, name) (last_over_time(ringfort_operator_resource_ready{kind=~"Backup|BackupSchedule", reason!~"Uploading|Ready"}[30m])) == 0
        for: 1h
        labels: {severity: warning}
        annotations:
          summary: '{{ $labels.kind }} {{ $labels.namespace }}/{{ $labels.name }} makes no progress.'
          description: No newer backup is taken meanwhile. Its Ready condition gives the cause, such as a member that is down or a refused key, which `kubectl describe` shows.

      - alert: RingfortOperatorDown
        expr: max by (namespace) (max_over_time(ringfort_operator_up[1d])) unless max by (namespace) (ringfort_operator_up)
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: No operator runs in {{ $labels.namespace }}.
          description: Look at its Deployment and its last log. Nodes go on serving, but no edit is applied, no node replaced and no certificate renewed.
