# One node whose data is thrown away, set to spend as little as it can. ADDRESS is filled in at the start.
cluster_name: reference
listen_address: ADDRESS
rpc_address: ADDRESS
seed_provider:
  - class_name: org.apache.cassandra.locator.SimpleSeedProvider
    parameters: [{seeds: ADDRESS}]
endpoint_snitch: SimpleSnitch
dynamic_snitch: false
partitioner: org.apache.cassandra.dht.Murmur3Partitioner
num_tokens: 1
crypto_provider: [{class_name: org.apache.cassandra.security.JREProvider}]
# Lets a TTL reach past 2038.
storage_compatibility_mode: NONE

commitlog_sync: periodic
commitlog_sync_period: 60s
auto_snapshot: false
hinted_handoff_enabled: false
key_cache_size: 0MiB
prepared_statements_cache_size: 512MiB
native_transport_max_threads: 4

# A busy machine must not turn an answer into a timeout.
read_request_timeout: 120s
range_request_timeout: 120s
write_request_timeout: 120s
truncate_request_timeout: 120s
request_timeout: 120s
native_transport_timeout: 120s
slow_query_log_timeout: 0ms
materialized_views_enabled: true
