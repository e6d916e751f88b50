INSERT INTO wide (k, j, c, d, s, ss, v, w) VALUES (1, 'a', 1, 'a', 1, {1, 2}, 1, 'a') USING TTL 100 AND TIMESTAMP 5
INSERT INTO wide (k, j, c, d, v, w) VALUES (?, ?, ?, ?, ?, ?) USING TTL ? AND TIMESTAMP ?
INSERT INTO wide (k, j, s) VALUES (2, 'a', 2)
INSERT INTO scalars (k, a, bi, b, bo, da, de, do, du, f) VALUES (1, 'a', 2, 0x01, true, '2020-01-02', 1.5, 2e3, 1h2m, NaN)
INSERT INTO scalars (k, i, si, w, ti, ts, tu, ty, id, vi) VALUES (1, '::1', 1, '1', '01:02:03', '2020-01-02 03:04+0100', now(), 1, uuid(), 7)
INSERT INTO scalars (k, a, bi, b, bo, da, de, do, du, f) VALUES (1, ?, ?, ?, ?, ?, ?, ?, ?, ?)
INSERT INTO scalars (k, i, si, w, ti, ts, tu, ty, id, vi) VALUES (1, ?, ?, ?, ?, ?, ?, ?, ?, ?)
INSERT INTO parts (k, c, l, s, m, fl, fm) VALUES (1, 1, [1, 2], {'a', 'b'}, {'a': 1}, ['a'], {1: {2}})
INSERT INTO parts (k, c, t, u, p, e, ew) VALUES (1, 1, (1, 'a', [1.5]), {street: 'a', tags: {'a'}}, {name: 'a', home: {zip: 1}}, [1, 2, 3], ['a', 'b'])
INSERT INTO parts (k, c, l, s, m, fl, fm, mp) VALUES (1, ?, ?, ?, ?, ?, ?, ?)
INSERT INTO parts (k, c, t, u, p, e, ew) VALUES (1, ?, ?, ?, ?, ?, ?)
INSERT INTO parts (k, c, l, m, t, u, e) VALUES (1, 2, [?, 1], {?: ?}, (?, ?, ?), {street: ?, zip: :zip}, [?, 1, ?])
INSERT INTO keyed (k, c, d, e, f, v) VALUES ({1}, (1, 2.5), {zip: 1}, {'a': 1}, [1, 2, 3], 1)
INSERT INTO keyed (k, c, d, e, f, v) VALUES ({1}, ?, ?, ?, ?, ?)
INSERT INTO keyed (k, c, d, e, f) VALUES (?, (1, null), {zip: 1}, {}, [0, 0, 0])
INSERT INTO ordered (k, c, d, e, f, v) VALUES (0x01, ?, ?, ?, ?, 1)
INSERT INTO parts JSON '{"k": 1, "c": 3, "l": [1], "m": {"a": 1}, "fm": {"1": [2]}, "t": [1, "a", [2.5]], "u": {"zip": 1}, "e": [1, 2, 3]}' DEFAULT UNSET
INSERT INTO scalars JSON '{"k": 1, "b": "0x01", "da": "2020-01-02", "de": 1.5, "do": 1e3, "du": "1h", "i": "::1", "ti": "01:02:03", "ts": 5, "vi": "7", "bo": true}'
INSERT INTO wide JSON ?
UPDATE wide USING TTL 5 SET v = 1 + 2 * 3, s = - (4), ss = ss + {3} WHERE k IN (1, 2) AND j = 'a' AND c IN (1, 2) AND d = 'a'
UPDATE wide SET w = :w, v = :v WHERE k = :v AND j IN ? AND (c, d) IN ((1, 'a'), ?)
UPDATE parts SET l = l + [3], s = s - {'a'}, m = m + {'b': 2}, u.zip = 2 WHERE k = 1 AND c = 1
UPDATE parts SET l = ? + l, s = s + ?, m = m - ?, u.tags = ?, mp[?] = ? WHERE k = 1 AND c IN (1, 2)
UPDATE parts SET l[0] = 5, m['a'] = null, fl = from_json('["a"]') WHERE k = 1 AND c = 1
UPDATE parts SET l[?] = ?, m[?] = ?, l = l - ? WHERE k = 1 AND c = 1
DELETE l[0], m['a'], s['a'], u.street, t FROM parts USING TIMESTAMP 3 WHERE k = 1 AND c = 1
DELETE l[?], m[?] FROM parts WHERE k = 1 AND c = ?
DELETE FROM wide WHERE k = 1 AND j = 'a' AND (c, d) > (1, 'a') AND c <= 2
DELETE FROM keyed WHERE k = {1} AND c = ? AND d >= ?
BEGIN UNLOGGED BATCH USING TIMESTAMP ? INSERT INTO wide (k, j, c, d) VALUES (1, 'a', ?, 'b'); UPDATE parts SET l = l + [?] WHERE k = 1 AND c = 1; DELETE s FROM wide WHERE k = ? AND j = 'a' APPLY BATCH
SELECT * FROM wide WHERE k = 1 AND j = 'a' AND c > 0 AND c <= 5 ORDER BY c ASC, d DESC PER PARTITION LIMIT 3 LIMIT 5
SELECT * FROM wide WHERE k IN ? AND j IN (?, 'a') AND (c, d) >= ? PER PARTITION LIMIT ? LIMIT ?
SELECT v, w FROM wide WHERE k IN (1, 2) AND j = 'a' AND (c, d) IN ? ORDER BY c
SELECT DISTINCT k, j, s, token(k, j) FROM wide WHERE token(k, j) > ? AND token(k, j) <= token(1, 'a')
SELECT k, c, count(*), min(w), max(d), sum(v) + 1, avg(v) AS mean FROM wide GROUP BY k, j, c LIMIT 4
SELECT count(v), max(s) FROM wide WHERE v > 0 AND s = 1 AND ss CONTAINS 1 AND w IN ('a', ?) ALLOW FILTERING
SELECT writetime(v), ttl(w), maxwritetime(ss), writetime(ss[1]) FROM wide
SELECT JSON * FROM scalars
SELECT JSON k, l, s, m, fm, mp, t, u AS "U", p, e, ew FROM parts
SELECT to_json(d), to_json(e), c FROM keyed
SELECT CAST(bi AS text), CAST(de AS int), CAST(do AS decimal), CAST(tu AS date), CAST(ts AS text), CAST(f AS varint), CAST(da AS timestamp) FROM scalars
SELECT bi + si, de / vi, do % f, - ty, vi * ?, ts + du, da - 2d, w + a, de - 1.5 FROM scalars WHERE k = 1
SELECT abs(bi), exp(de), log(vi), log10(do), round(de), floor(ts, 1h), floor(tu, du, ts), floor(ti, 1m) FROM scalars
SELECT sum(de), avg(vi), avg(de), sum(ty), avg(f), min(id), max(i) FROM scalars
SELECT to_date(tu), to_timestamp(da), to_unix_timestamp(ts), min_timeuuid(ts), blob_as_int(b), text_as_blob(w), (int) ?, (list<int>) [k, 1] FROM scalars
SELECT * FROM scalars WHERE de > ? AND du = ? AND tu < max_timeuuid('2030-01-01') AND i >= ? AND ts > current_timestamp() - 1y ALLOW FILTERING
SELECT m['a'], m['a'..'c'], s[..'b'], s[?..], fm[1][2], u.zip, p.home.tags, ttl(u.zip), writetime(l) FROM parts WHERE k = 1
SELECT (k, l), [k, c], {k: s}, {c}, (place) {zip: k}, map_keys(m), map_values(fm), collection_count(s), collection_avg(l), collection_max(fl) FROM parts
SELECT similarity_cosine(e, [1, 2, 3]), similarity_euclidean(e, ?), similarity_dot_product(e, e) FROM parts
SELECT * FROM parts WHERE l CONTAINS ? AND m CONTAINS KEY 'a' AND m[?] = 1 AND fl = ['a'] AND t > ? AND p = ? ALLOW FILTERING
SELECT * FROM keyed WHERE k IN ({1}, ?) AND c = ? AND d > ? ORDER BY c
SELECT * FROM keyed WHERE k CONTAINS 1 AND e CONTAINS KEY ? AND (c, d) < ? ALLOW FILTERING
SELECT c, count(f) FROM ordered WHERE k = 0x01 AND (c, d, e) > (?, ?, ?) GROUP BY k, c, floor(d, 1h)
SELECT * FROM ordered WHERE k = ? AND c IN ? AND d <= ?
SELECT * FROM system_schema.columns WHERE keyspace_name = 'ks' AND table_name > ?
SELECT tokens, truncated_at FROM system.local WHERE tokens CONTAINS ? ALLOW FILTERING
SELECT * FROM system.size_estimates WHERE keyspace_name = 'ks'
SELECT parameters['query'], duration FROM system_traces.sessions WHERE session_id IN ?
DESCRIBE FULL SCHEMA WITH INTERNALS
DESCRIBE ONLY KEYSPACE ks
DESCRIBE TYPE ks.person
DESCRIBE ks.parts
DESC TABLES
DESC CLUSTER
CREATE KEYSPACE IF NOT EXISTS other WITH replication = {'class': 'NetworkTopologyStrategy', 'east': '1', 'replication_factor': 1} AND durable_writes = false
ALTER KEYSPACE other WITH replication = {'class': 'SimpleStrategy', 'replication_factor': 2}
DROP KEYSPACE IF EXISTS other
CREATE TYPE IF NOT EXISTS spare (a int, b frozen<list<place>>, c tuple<int, duration>)
CREATE TABLE IF NOT EXISTS extra (k int, c frozen<spare>, s map<int, text> STATIC, v vector<int, 2>, PRIMARY KEY (k, c))
CREATE TABLE IF NOT EXISTS extra (k int PRIMARY KEY, v spare) WITH comment = 'a' AND default_time_to_live = 5 AND bloom_filter_fp_chance = 0.1 AND speculative_retry = '99p'
ALTER TABLE extra WITH compaction = {'class': 'TimeWindowCompactionStrategy', 'compaction_window_size': 1} AND compression = {'class': 'LZ4Compressor', 'chunk_length_in_kb': 16} AND caching = {'keys': 'ALL', 'rows_per_partition': 10}
ALTER TABLE IF EXISTS parts ADD IF NOT EXISTS (x set<int>, y int STATIC)
UPDATE parts SET x = {1}, y = 1 WHERE k = 1 AND c = 1
ALTER TABLE parts DROP IF EXISTS (x, y) USING TIMESTAMP 9
ALTER TABLE extra RENAME IF EXISTS k TO j AND c TO d
ALTER TYPE place ADD IF NOT EXISTS x frozen<list<int>>
ALTER TYPE spare RENAME a TO z
TRUNCATE TABLE extra
DROP TABLE IF EXISTS extra
DROP TYPE IF EXISTS spare
UPDATE wide SET v = 2 WHERE k = 1 AND j = 'a' AND c = 1 AND d = 'a' IF v = 1
CREATE INDEX ON parts (keys(m))
