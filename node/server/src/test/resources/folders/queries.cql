SELECT k, c, s, v, m, p, writetime(v) FROM kept.lz4;
SELECT k, c, s, v, m, p, writetime(v) FROM kept.zstd;
SELECT k, c, s, v, m, p, writetime(v) FROM kept.plain;
SELECT table_name, compaction, compression FROM system_schema.tables WHERE keyspace_name = 'kept';
