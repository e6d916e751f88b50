package dev.ringfort.server.monitoring;

import static dev.ringfort.server.monitoring.NodeMetrics.counter;
import static dev.ringfort.server.monitoring.NodeMetrics.gauge;

import dev.ringfort.cluster.gossip.MoveProgress;
import dev.ringfort.cluster.gossip.Peer;
import dev.ringfort.cluster.identity.HostId;
import dev.ringfort.cluster.metadata.Metadata;
import dev.ringfort.cluster.node.Cluster;
import dev.ringfort.cluster.node.Node;
import dev.ringfort.storage.store.TableFigures;
import io.prometheus.client.Collector.MetricFamilySamples;
import io.prometheus.client.GaugeMetricFamily;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** How far a node is from agreeing with the others: whom it reaches, its hints, repair, and the data that moves. */
record ReplicationMetrics(Node node, Cluster cluster, Metadata metadata) {
    List<MetricFamilySamples> collect() {
        return Stream.of(membership(), convergence(), streaming())
                .flatMap(List::stream)
                .toList();
    }

    private List<MetricFamilySamples> membership() {
        Set<HostId> members = metadata.members().keySet();
        Set<HostId> voters = cluster.voters();
        var reached =
                new GaugeMetricFamily("ringfort_member_up", "1 if this node hears from the member.", List.of("member"));
        members.forEach(id -> reached.addMetric(List.of(id.toString()), isUp(id) ? 1 : 0));
        return List.of(
                reached,
                gauge("members", "Members of the cluster.", members.size()),
                gauge(
                        "members_up",
                        "Members that this node hears from, itself included.",
                        members.stream().filter(this::isUp).count()),
                gauge("metadata_voters", "Members that vote on the metadata.", voters.size()),
                gauge(
                        "metadata_voters_up",
                        "Voters that this node hears from.",
                        voters.stream().filter(this::isUp).count()),
                gauge(
                        "metadata_epoch",
                        "The number of this node's newest metadata.",
                        metadata.epoch().number()));
    }

    private List<MetricFamilySamples> convergence() {
        long unrepaired = metadata.schema().stored().stream()
                .flatMap(table -> node.store().figures(table.id()).stream())
                .mapToLong(TableFigures::unrepairedBytes)
                .sum();
        return List.of(
                gauge(
                        "hint_bytes",
                        "Hints that wait for other nodes.",
                        node.convergence().hintBytes()),
                gauge(
                        "hint_age_seconds",
                        "Age of the oldest hint; 0 if there is none.",
                        node.convergence().hintAge().toSeconds()),
                gauge("unrepaired_bytes", "Flushed data that is not known to be on every replica.", unrepaired),
                gauge(
                        "repair_age_seconds",
                        "The longest that a table has waited for a complete repair; 0 if none waits.",
                        node.store().repairs().longestWait().toSeconds()));
    }

    private List<MetricFamilySamples> streaming() {
        Optional<MoveProgress> progress = node.movement().progress(metadata);
        Optional<MoveProgress.Transfer> own = progress.stream()
                .flatMap(known -> known.transfers().stream())
                .filter(transfer -> transfer.receiver().equals(node.id()))
                .findAny();
        return List.of(
                gauge("move_under_way", "1 while data moves to other replicas.", metadata.move() == null ? 0 : 1),
                gauge(
                        "move_blocked",
                        "1 while that move waits for something.",
                        progress.map(MoveProgress::obstacle).isPresent() ? 1 : 0),
                gauge(
                        "stream_copied_bytes",
                        "What this node has received in the move.",
                        own.map(MoveProgress.Transfer::copiedBytes).orElse(0L)),
                gauge(
                        "stream_remaining_bytes",
                        "An estimate of what it has yet to receive.",
                        own.map(it -> it.totalBytes() - it.copiedBytes()).orElse(0L)),
                counter(
                        "stream_sent_bytes",
                        "What this node has sent to new replicas.",
                        node.movement().streamedBytes()));
    }

    private boolean isUp(HostId id) {
        return cluster.peer(id).filter(Peer::up).isPresent();
    }
}
