# One node of a cluster, with Cassandra 5's fast settings and without its throttles. ADDRESS and SEED are filled in at the start.
cluster_name: reference
listen_address: ADDRESS
rpc_address: ADDRESS
seed_provider:
  - class_name: org.apache.cassandra.locator.SimpleSeedProvider
    parameters: [{seeds: SEED}]
endpoint_snitch: SimpleSnitch
partitioner: org.apache.cassandra.dht.Murmur3Partitioner
num_tokens: 16
allocate_tokens_for_local_replication_factor: 3
crypto_provider: [{class_name: org.apache.cassandra.security.JREProvider}]
storage_compatibility_mode: NONE

commitlog_sync: periodic
commitlog_sync_period: 10s
auto_snapshot: false
key_cache_size: 0MiB
memtable_allocation_type: offheap_objects
memtable: {configurations: {trie: {class_name: TrieMemtable}, default: {inherits: trie}}}
sstable: {selected_format: bti}

compaction_throughput: 0MiB/s
stream_throughput_outbound: 0MiB/s
inter_dc_stream_throughput_outbound: 0MiB/s
entire_sstable_stream_throughput_outbound: 0MiB/s
entire_sstable_inter_dc_stream_throughput_outbound: 0MiB/s

# The data is loaded in batches, on a busy machine.
batch_size_warn_threshold: 1024KiB
batch_size_fail_threshold: 1024KiB
unlogged_batch_across_partitions_warn_threshold: 1000
write_request_timeout: 120s
request_timeout: 120s
native_transport_timeout: 120s
materialized_views_enabled: true
