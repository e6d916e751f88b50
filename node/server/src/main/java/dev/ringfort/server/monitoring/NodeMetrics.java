package dev.ringfort.server.monitoring;

import dev.ringfort.cluster.cache.ResultsCache;
import dev.ringfort.cluster.node.Node;
import dev.ringfort.cluster.view.Findings;
import dev.ringfort.storage.store.StoreStats;
import io.prometheus.client.Collector;
import io.prometheus.client.Collector.MetricFamilySamples;
import io.prometheus.client.CounterMetricFamily;
import io.prometheus.client.GaugeMetricFamily;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/** A node's place in its cluster, and the figures of its store. */
public final class NodeMetrics extends Collector {
    private final Node node;
    private final String version;

    public NodeMetrics(Node node, String version) {
        this.node = node;
        this.version = version;
    }

    @Override
    public List<MetricFamilySamples> collect() {
        List<MetricFamilySamples> all = new ArrayList<>(List.of(identity(), state()));
        node.cluster().ifPresent(cluster -> {
            all.addAll(new ReplicationMetrics(node, cluster, cluster.metadata()).collect());
            all.addAll(storage(node.store().stats()));
            all.add(gauge(
                    "disk_spare_bytes",
                    "Free space on the disk, less the reserve.",
                    node.store().spareBytes()));
            all.add(gauge(
                    "losses",
                    "Damaged files whose data is not refilled yet, for each table.",
                    node.store().maintenance().losses().size()));
            all.addAll(views(node.convergence().viewFindings()));
            all.addAll(results(node.cachedResults()));
        });
        return all;
    }

    private MetricFamilySamples identity() {
        return new GaugeMetricFamily(
                        "ringfort_node_info", "Who this node is.", List.of("version", "host_id", "datacenter", "rack"))
                .addMetric(
                        List.of(
                                version,
                                node.id().toString(),
                                node.datacenter(),
                                node.enrollment()
                                        .map(enrolled -> enrolled.rack())
                                        .orElse("")),
                        1);
    }

    private MetricFamilySamples state() {
        var states = new GaugeMetricFamily("ringfort_node_state", "1 for this node's state.", List.of("state"));
        Node.State current = node.state();
        for (Node.State state : Node.State.values()) {
            states.addMetric(List.of(state.name()), state == current ? 1 : 0);
        }
        return states;
    }

    private static List<MetricFamilySamples> views(Findings findings) {
        var mended = new CounterMetricFamily(
                "ringfort_view_rows_mended_total",
                "Rows of materialized views that differed from their base.",
                List.of("kind"));
        for (Findings.Kind kind : Findings.Kind.values()) {
            mended.addMetric(List.of(kind.name().toLowerCase(Locale.ROOT)), (double) findings.mended(kind));
        }
        return List.of(
                mended,
                counter(
                        "view_rows_compared",
                        "Rows that were compared between a view and its base.",
                        findings.comparedRows()));
    }

    private static List<MetricFamilySamples> results(ResultsCache.Figures figures) {
        return List.of(
                counter("results_cache_hits", "Weak reads that this node has answered from its cache.", figures.hits()),
                counter("results_cache_misses", "Weak reads that this node has run.", figures.misses()),
                gauge("results_cache_bytes", "Memory that the results cache has taken.", figures.bytes()));
    }

    private static List<MetricFamilySamples> storage(StoreStats stats) {
        return List.of(
                gauge("memtable_bytes", "Memory that holds writes which are not flushed yet.", stats.memtableBytes()),
                gauge("block_cache_bytes", "Memory that the block cache has taken.", stats.cacheBytes()),
                gauge("sstables", "SSTables in use.", stats.sstables()),
                gauge("sstable_bytes", "Size of the SSTables.", stats.sstableBytes()),
                gauge("commit_log_bytes", "Size of the commit log.", stats.logBytes()),
                gauge("waiting_writes", "Writes that are not durable yet.", stats.waitingWrites()),
                gauge(
                        "compactions_under_way",
                        "Merges that have begun and not ended.",
                        stats.mergings().size()),
                gauge(
                        "compaction_remaining_bytes",
                        "What those merges have yet to read.",
                        stats.mergings().stream()
                                .mapToLong(merge -> Math.max(0, merge.totalBytes() - merge.completedBytes()))
                                .sum()),
                gauge(
                        "write_limit_bytes_per_second",
                        "What writes are slowed to for compaction to catch up; 0 for no limit.",
                        stats.writeLimit().orElse(0)),
                counter("commit_log_syncs", "Syncs of the commit log.", stats.logSyncs()),
                counter("flushes", "Flushes of memtables.", stats.flushes()),
                counter("compactions", "Finished compactions.", stats.compactions()),
                counter("disk_reads", "Reads that could not be answered from memory.", stats.diskReads()));
    }

    static MetricFamilySamples gauge(String name, String help, long value) {
        return new GaugeMetricFamily("ringfort_" + name, help, (double) value);
    }

    static MetricFamilySamples counter(String name, String help, long value) {
        return new CounterMetricFamily("ringfort_" + name + "_total", help, (double) value);
    }
}
