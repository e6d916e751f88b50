# For `promtool test rules`. In each case all is well for an hour, and then the trouble begins.
rule_files: [../../../../charts/ringfort-operator/files/alerts.yaml]
evaluation_interval: 1m
tests:
  - interval: 1m
    input_series:
      - {series: 'ringfort_member_up{member="a"}', values: 1+0x60 0+0x5}
    alert_rule_test: [{alertname: RingfortMemberDown, eval_time: 1h, exp_alerts: []}]
    promql_expr_test:
      - {expr: 'count(ALERTS{alertname="RingfortMemberDown", alertstate="firing"})', eval_time: 65m, exp_samples: [{value: 1}]}
  - interval: 1m
    input_series:
      - {series: 'up{instance="a"}', values: 1+0x60 0+0x10}
      - {series: 'ringfort_node_info{instance="a"}', values: 1+0x60}
      - {series: 'up{instance="not-ringfort"}', values: 0+0x60 0+0x10}
    alert_rule_test: [{alertname: RingfortNodeNotScraped, eval_time: 1h, exp_alerts: []}]
    promql_expr_test:
      - {expr: 'count(ALERTS{alertname="RingfortNodeNotScraped", alertstate="firing"})', eval_time: 70m, exp_samples: [{value: 1}]}
  - interval: 1m
    input_series:
      - {series: 'ringfort_metadata_voters', values: 3+0x60 3+0x5}
      - {series: 'ringfort_metadata_voters_up', values: 2+0x60 1+0x5}
    alert_rule_test: [{alertname: RingfortMetadataQuorumLost, eval_time: 1h, exp_alerts: []}]
    promql_expr_test:
      - {expr: 'count(ALERTS{alertname="RingfortMetadataQuorumLost", alertstate="firing"})', eval_time: 65m, exp_samples: [{value: 1}]}
  - interval: 1m
    input_series:
      - {series: 'ringfort_disk_spare_bytes', values: 20+0x60 10+0x15}
      - {series: 'ringfort_sstable_bytes', values: 80+0x60 80+0x15}
      - {series: 'ringfort_commit_log_bytes', values: 5+0x60 5+0x15}
    alert_rule_test: [{alertname: RingfortDiskFilling, eval_time: 1h, exp_alerts: []}]
    promql_expr_test:
      - {expr: 'count(ALERTS{alertname="RingfortDiskFilling", alertstate="firing"})', eval_time: 75m, exp_samples: [{value: 1}]}
  - interval: 1m
    input_series:
      - {series: 'ringfort_disk_spare_bytes', values: 9000000+0x60 5000000+0x5}
      - {series: 'ringfort_memtable_bytes', values: 5000000+0x60 5000000+0x5}
    alert_rule_test: [{alertname: RingfortDiskFull, eval_time: 1h, exp_alerts: []}]
    promql_expr_test:
      - {expr: 'count(ALERTS{alertname="RingfortDiskFull", alertstate="firing"})', eval_time: 65m, exp_samples: [{value: 1}]}
  - interval: 1m
    input_series:
      - {series: 'ringfort_losses', values: 0+0x60 1+0x20}
    alert_rule_test: [{alertname: RingfortDamageNotHealed, eval_time: 1h, exp_alerts: []}]
    promql_expr_test:
      - {expr: 'count(ALERTS{alertname="RingfortDamageNotHealed", alertstate="firing"})', eval_time: 80m, exp_samples: [{value: 1}]}
  - interval: 1m
    input_series:
      - {series: 'ringfort_hint_age_seconds', values: 600+0x60 4000+0x10}
    alert_rule_test: [{alertname: RingfortHintsNotDelivered, eval_time: 1h, exp_alerts: []}]
    promql_expr_test:
      - {expr: 'count(ALERTS{alertname="RingfortHintsNotDelivered", alertstate="firing"})', eval_time: 70m, exp_samples: [{value: 1}]}
  - interval: 1m
    input_series:
      - {series: 'ringfort_repair_age_seconds', values: 600+0x60 30000+0x10}
    alert_rule_test: [{alertname: RingfortRepairBehind, eval_time: 1h, exp_alerts: []}]
    promql_expr_test:
      - {expr: 'count(ALERTS{alertname="RingfortRepairBehind", alertstate="firing"})', eval_time: 70m, exp_samples: [{value: 1}]}
  - interval: 1m
    input_series:
      - {series: 'ringfort_move_blocked', values: 0+0x60 1+0x20}
    alert_rule_test: [{alertname: RingfortMoveBlocked, eval_time: 1h, exp_alerts: []}]
    promql_expr_test:
      - {expr: 'count(ALERTS{alertname="RingfortMoveBlocked", alertstate="firing"})', eval_time: 80m, exp_samples: [{value: 1}]}
  - interval: 1m
    input_series:
      - {series: 'ringfort_request_duration_seconds_count', values: 0+100x60 6100+100x15}
      - {series: 'ringfort_request_errors_total{kind="function_failure"}', values: 0+50x60 3050+50x15}
      - {series: 'ringfort_request_errors_total{kind="read_timeout"}', values: 0+0x60 5+5x15}
    alert_rule_test: [{alertname: RingfortRequestsFailing, eval_time: 1h, exp_alerts: []}]
    promql_expr_test:
      - {expr: 'count(ALERTS{alertname="RingfortRequestsFailing", alertstate="firing"})', eval_time: 75m, exp_samples: [{value: 1}]}
  - interval: 1m
    input_series:
      - {series: 'ringfort_request_duration_seconds_bucket{operation="read", le="0.5"}', values: 0+100x60 6090+90x20}
      - {series: 'ringfort_request_duration_seconds_bucket{operation="read", le="1"}', values: 0+100x60 6100+100x20}
      - {series: 'ringfort_request_duration_seconds_bucket{operation="read", le="+Inf"}', values: 0+100x60 6100+100x20}
    alert_rule_test: [{alertname: RingfortRequestsSlow, eval_time: 1h, exp_alerts: []}]
    promql_expr_test:
      - {expr: 'count(ALERTS{alertname="RingfortRequestsSlow", alertstate="firing"})', eval_time: 80m, exp_samples: [{value: 1}]}
  - interval: 1m
    input_series:
      - {series: 'ringfort_certificate_expiry_timestamp_seconds', values: 9000000+0x60 900000+0x15}
    alert_rule_test: [{alertname: RingfortCertificateExpiring, eval_time: 1h, exp_alerts: []}]
    promql_expr_test:
      - {expr: 'count(ALERTS{alertname="RingfortCertificateExpiring", alertstate="firing"})', eval_time: 75m, exp_samples: [{value: 1}]}
  - interval: 1m
    input_series:
      - {series: 'ringfort_view_rows_mended_total', values: 7+0x60 8+1x190}
    alert_rule_test: [{alertname: RingfortViewRowsMended, eval_time: 1h, exp_alerts: []}]
    promql_expr_test:
      - {expr: 'count(ALERTS{alertname="RingfortViewRowsMended", alertstate="firing"})', eval_time: 250m, exp_samples: [{value: 1}]}
  - interval: 1m
    input_series:
      - {series: 'ringfort_operator_resource_ready{kind="Role", reason="ReconcileFailed"}', values: _x61 0+0x15}
    alert_rule_test: [{alertname: RingfortReconcileFailing, eval_time: 1h, exp_alerts: []}]
    promql_expr_test:
      - {expr: 'count(ALERTS{alertname="RingfortReconcileFailing", alertstate="firing"})', eval_time: 75m, exp_samples: [{value: 1}]}
  - interval: 1m
    input_series:
      - {series: 'ringfort_operator_reconcile_errors_total', values: 3+0x60 4+1x20}
    alert_rule_test: [{alertname: RingfortOperatorErrors, eval_time: 1h, exp_alerts: []}]
    promql_expr_test:
      - {expr: 'count(ALERTS{alertname="RingfortOperatorErrors", alertstate="firing"})', eval_time: 80m, exp_samples: [{value: 1}]}
  - interval: 1m
    input_series:
      - {series: 'ringfort_operator_resource_ready{kind="Cluster", reason="Paused"}', values: 0+0x60}
      - {series: 'ringfort_operator_resource_ready{kind="Cluster", reason="PodPending"}', values: _x61 0+0x35}
    alert_rule_test: [{alertname: RingfortClusterNotReady, eval_time: 1h, exp_alerts: []}]
    promql_expr_test:
      - {expr: 'count(ALERTS{alertname="RingfortClusterNotReady", alertstate="firing"})', eval_time: 95m, exp_samples: [{value: 1}]}
  - interval: 1m
    input_series:
      - {series: 'ringfort_operator_resource_ready{kind="Backup", reason="Uploading"}', values: 0+0x135}
      - {series: 'ringfort_operator_resource_ready{kind="Backup", reason="BackupRefused"}', values: _x71 0 stale _x20 0 stale _x20 0 stale}
    alert_rule_test: [{alertname: RingfortBackupFailing, eval_time: 70m, exp_alerts: []}]
    promql_expr_test:
      - {expr: 'count(ALERTS{alertname="RingfortBackupFailing", alertstate="firing"})', eval_time: 135m, exp_samples: [{value: 1}]}
  - interval: 1m
    input_series:
      - {series: 'ringfort_operator_up', values: 1+0x60}
    alert_rule_test: [{alertname: RingfortOperatorDown, eval_time: 1h, exp_alerts: []}]
    promql_expr_test:
      - {expr: 'count(ALERTS{alertname="RingfortOperatorDown", alertstate="firing"})', eval_time: 80m, exp_samples: [{value: 1}]}
