package dev.ringfort.operator.keyspace;

import dev.ringfort.admin.KeyspaceSettings;
import dev.ringfort.admin.Ring;
import dev.ringfort.operator.report.Caution;
import dev.ringfort.operator.report.Finding;
import dev.ringfort.operator.report.Reason;
import dev.ringfort.operator.resource.ClusterSpec;
import dev.ringfort.operator.resource.Datacenter;
import dev.ringfort.operator.resource.DeletionPolicy;
import dev.ringfort.operator.resource.Keyspace;
import dev.ringfort.operator.resource.KeyspaceSpec;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Collectors;

/** Decides the next step for a Keyspace. A pure function of the resource and of what was seen. */
record KeyspacePlanner(Keyspace resource) {

    KeyspaceStep next(Sighting sighting) {
        return resource.isMarkedForDeletion() ? toDelete(sighting) : toApply(sighting);
    }

    /** It judges the spec alone, so it comes before the keyspace does, and stays put while no node answers. */
    Optional<Caution> caution() {
        List<String> pairs = spec().replication().entrySet().stream()
                .filter(entry -> entry.getValue() == 2)
                .map(Map.Entry::getKey)
                .sorted()
                .toList();
        return pairs.isEmpty()
                ? Optional.empty()
                : Optional.of(new Caution(
                        "ReplicationFactorTwo",
                        "The replication factor is 2 in %s, so a quorum there needs both replicas, and fails while either is down or restarts. Use 3."
                                .formatted(String.join(", ", pairs))));
    }

    static String describe(Map<String, Integer> replication) {
        return new TreeMap<>(replication)
                .entrySet().stream()
                        .map(entry -> entry.getKey() + ":" + entry.getValue())
                        .collect(Collectors.joining(","));
    }

    private KeyspaceStep toApply(Sighting sighting) {
        return switch (sighting) {
            case Sighting.NoCluster _ ->
                new KeyspaceStep.Wait(Reason.CLUSTER_NOT_FOUND.because(
                        "There is no Cluster %s in this namespace yet.", spec().cluster()));
            case Sighting.NoNode none ->
                new KeyspaceStep.Wait(misfit(none.cluster()).orElseGet(() -> noNode(none.cluster())));
            case Sighting.Reached reached ->
                reached.keyspace()
                        .map(existing -> toAdopt(reached, existing))
                        .orElseGet(() -> onceItFits(reached, new KeyspaceStep.Create(reached.node())));
        };
    }

    private KeyspaceStep onceItFits(Sighting.Reached reached, KeyspaceStep step) {
        return misfit(reached.cluster())
                .or(() -> shortage(reached.ring()))
                .<KeyspaceStep>map(KeyspaceStep.Wait::new)
                .orElse(step);
    }

    private KeyspaceStep toAdopt(Sighting.Reached reached, KeyspaceSettings existing) {
        String manager = existing.managedBy();
        if (manager != null && !manages(existing)) {
            // A resource that was deleted while its Cluster was away could not release the keyspace itself.
            return reached.managerExists()
                    ? new KeyspaceStep.Wait(Reason.MANAGED_ELSEWHERE.because(
                            "Keyspace %s is managed by the resource %s. Delete this resource, or name another keyspace in a new one.",
                            resource.cqlName(), manager))
                    : new KeyspaceStep.Release(reached.node(), manager);
        }
        if (!existing.replication().equals(spec().replication())) {
            return onceItFits(reached, new KeyspaceStep.Change(reached.node()));
        }
        if (!manages(existing)) {
            return new KeyspaceStep.Adopt(reached.node());
        }
        return lostReplicas(reached)
                .or(() -> reached.moveOf(resource.cqlName()).map(Finding::moving))
                .or(() -> shortage(reached.ring()))
                .<KeyspaceStep>map(KeyspaceStep.Wait::new)
                .orElseGet(KeyspaceStep.Settled::new);
    }

    /** Only a keyspace that this resource manages is ever dropped, not one that it merely names. */
    private KeyspaceStep toDelete(Sighting sighting) {
        boolean drop = spec().deletionPolicy() == DeletionPolicy.DELETE;
        return switch (sighting) {
            case Sighting.NoCluster _ -> drop ? new KeyspaceStep.Abandon() : new KeyspaceStep.Settled();
            case Sighting.NoNode none ->
                none.founded() ? new KeyspaceStep.Wait(noNode(none.cluster())) : new KeyspaceStep.Settled();
            case Sighting.Reached reached
            when reached.keyspace().filter(this::manages).isEmpty() -> new KeyspaceStep.Settled();
            case Sighting.Reached reached ->
                drop
                        ? new KeyspaceStep.Drop(reached.node())
                        : new KeyspaceStep.Release(
                                reached.node(), resource.getMetadata().getName());
        };
    }

    /** Why the cluster, even when complete, could not hold the replicas. */
    private Optional<Finding> misfit(ClusterSpec cluster) {
        for (var entry : new TreeMap<>(spec().replication()).entrySet()) {
            Optional<Datacenter> datacenter = cluster.datacenter(entry.getKey());
            if (datacenter.isEmpty()) {
                return Optional.of(Reason.UNKNOWN_DATACENTER.because(
                        "Cluster %s has no datacenter %s; it has %s. Add it there, or remove it from spec.replication.",
                        spec().cluster(),
                        entry.getKey(),
                        cluster.datacenters().stream().map(Datacenter::name).collect(Collectors.joining(", "))));
            }
            if (datacenter.get().declaredLost()) {
                return Optional.of(lost(entry.getKey()));
            }
            if (datacenter.get().nodes() < entry.getValue()) {
                return Optional.of(Reason.TOO_FEW_NODES.because(
                        "Datacenter %s has nodes: %d, too few for %d replicas. Add nodes or ask for fewer replicas.",
                        entry.getKey(), datacenter.get().nodes(), entry.getValue()));
            }
        }
        return Optional.empty();
    }

    /** The keyspace waits for its replicas to join, so that Ready means that every consistency level can be met. */
    private Optional<Finding> shortage(Ring ring) {
        for (var entry : new TreeMap<>(spec().replication()).entrySet()) {
            long joined = ring.members().stream()
                    .filter(member ->
                            member.datacenter().equals(entry.getKey()) && member.state() == Ring.Member.State.NORMAL)
                    .count();
            if (joined < entry.getValue()) {
                return Optional.of(Reason.WAITING_FOR_CLUSTER.because(
                        "In datacenter %s, %d of the %d nodes that the replicas need have joined.",
                        entry.getKey(), joined, entry.getValue()));
            }
        }
        return Optional.empty();
    }

    /** A datacenter is lost to the keyspace once it has no member left, whatever the Cluster says of it by then. */
    private Optional<Finding> lostReplicas(Sighting.Reached reached) {
        return new TreeMap<>(spec().replication())
                .keySet().stream()
                        .filter(datacenter -> reached.ring().members().stream()
                                .filter(member -> member.state() != Ring.Member.State.LOST)
                                .noneMatch(member -> member.datacenter().equals(datacenter)))
                        .findFirst()
                        .map(KeyspacePlanner::lost);
    }

    private static Finding lost(String datacenter) {
        return Reason.DATACENTER_LOST.because(
                "Datacenter %s is lost, so levels that need its replicas cannot be met. Remove it from spec.replication.",
                datacenter);
    }

    private Finding noNode(ClusterSpec cluster) {
        return cluster.asksForPause()
                ? Reason.PAUSED.because("Cluster %s is paused.", spec().cluster())
                : Reason.WAITING_FOR_CLUSTER.because("No node of Cluster %s serves.", spec().cluster());
    }

    private boolean manages(KeyspaceSettings existing) {
        return resource.getMetadata().getName().equals(existing.managedBy());
    }

    private KeyspaceSpec spec() {
        return resource.getSpec();
    }
}
