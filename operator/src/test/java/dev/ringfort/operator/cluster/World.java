package dev.ringfort.operator.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ringfort.operator.ledger.Ledger;
import dev.ringfort.operator.manifest.Names;
import dev.ringfort.operator.manifest.Slot;
import dev.ringfort.operator.report.Finding;
import dev.ringfort.operator.report.Reason;
import dev.ringfort.operator.resource.Cluster;
import dev.ringfort.operator.resource.Specs;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.apps.StatefulSetStatus;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.BooleanSupplier;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/** A model of Kubernetes around the planner: it takes the planner's actions, and moves on only when told to. */
final class World {
    static final String BAD_IMAGE = "no-such-image";
    private static final int MAX_ROUNDS = 200;

    final Nodes nodes = new Nodes();
    final Map<String, HasMetadata> objects = new TreeMap<>();
    final SortedMap<Slot, Running> pods = new TreeMap<>();
    final List<Step.Action> taken = new ArrayList<>();

    /** Pods that run and do not answer, as on a machine that has hung. */
    final Set<Slot> hung = new HashSet<>();

    Predicate<Slot> unschedulable = slot -> false;
    Predicate<Step.Action> rejected = action -> false;
    String defaultImage = "node:1";
    Ledger ledger;
    private Cluster cluster;

    record Running(String uid, String settings, String image) {}

    World(String spec) {
        cluster = Specs.cluster("shop", spec);
    }

    void edit(String spec) {
        cluster.setSpec(Specs.cluster("shop", spec).getSpec());
    }

    void deleteAndApply(String spec) {
        objects.clear();
        pods.clear();
        cluster = Specs.cluster("shop", spec);
        cluster.getMetadata().setUid(nodes.freshId().toString());
    }

    void wipe(Slot slot) {
        pods.remove(slot);
        nodes.wipe(slot);
    }

    void deleteClaim(Slot slot) {
        pods.remove(slot);
        nodes.volumes.remove(slot);
    }

    /** Runs until nothing more happens, and returns what the cluster then waits for. */
    List<Finding> settle() {
        for (int round = 0; round < MAX_ROUNDS; round++) {
            tick();
            tick();
            switch (reconcile()) {
                case Step.Settled _ -> {
                    return List.of();
                }
                case Step.Wait(var findings) -> {
                    return findings;
                }
                case Step.Action _ -> {}
            }
        }
        throw new AssertionError(
                "the planner never comes to rest: " + taken.getLast().describe());
    }

    List<Reason> reasons() {
        return settle().stream().map(Finding::reason).distinct().toList();
    }

    void runUntil(BooleanSupplier condition) {
        for (int round = 0; !condition.getAsBoolean(); round++) {
            assertThat(round).isLessThan(MAX_ROUNDS);
            tick();
            reconcile();
        }
    }

    Step reconcile() {
        var desired = new Desired(cluster, defaultImage, nodes.freshId());
        Observed observed = observe();
        Set<Step.Action> failed = new HashSet<>();
        Step step = Planner.next(desired, observed, failed);
        while (step instanceof Step.Action action && rejected.test(action)) {
            failed.add(action);
            step = Planner.next(desired, observed, failed);
        }
        if (step instanceof Step.Action action) {
            take(action);
        }
        return step;
    }

    /** The nodes that were running make progress; then the StatefulSets get their pods. */
    void tick() {
        nodes.run(running());
        pods.keySet().removeIf(slot -> slot.ordinal() >= replicas(slot.datacenter()));
        observe().workloads().forEach(workload -> {
            workload.object().setStatus(new StatefulSetStatus());
            for (int ordinal = 0; ordinal < workload.replicas(); ordinal++) {
                var slot = new Slot(workload.datacenter(), ordinal);
                pods.putIfAbsent(slot, new Running(nodes.freshId().toString(), workload.settings(), workload.image()));
                if (!unschedulable.test(slot)) {
                    nodes.provision(slot, workload.storage());
                }
            }
        });
    }

    int replicas(String datacenter) {
        return workload(datacenter).map(Workload::replicas).orElse(0);
    }

    Optional<Workload> workload(String datacenter) {
        return new Observed(Optional.empty(), List.copyOf(objects.values()), List.of(), List.of()).workload(datacenter);
    }

    Set<Slot> running() {
        return pods.keySet().stream()
                .filter(slot -> nodes.volumes.containsKey(slot)
                        && !hung.contains(slot)
                        && !pods.get(slot).image().equals(BAD_IMAGE))
                .collect(Collectors.toCollection(TreeSet::new));
    }

    <T extends Step.Action> List<T> taken(Class<T> kind) {
        return taken.stream().filter(kind::isInstance).map(kind::cast).toList();
    }

    private void take(Step.Action action) {
        taken.add(action);
        switch (action) {
            case Step.Remember(var next) -> ledger = next;
            case Step.Enroll enroll -> {
                assertThat(ledger.seatOf(enroll.enrollment().hostId()))
                        .as("a seat before an enrollment")
                        .isPresent();
                nodes.enroll(enroll.enrollment());
            }
            case Step.Apply(var manifest) -> objects.put(key(manifest), manifest);
            case Step.Scale(var workload, int replicas) ->
                workload.object().getSpec().setReplicas(replicas);
            case Step.Restart restart -> pods.values().removeIf(pod -> pod.uid().equals(restart.uid()));
            case Step.Remove(var object) -> objects.remove(key(object));
        }
    }

    private Observed observe() {
        Set<Slot> running = running();
        return new Observed(
                Optional.ofNullable(ledger),
                List.copyOf(objects.values()),
                pods.keySet().stream().map(slot -> observe(slot, running)).toList(),
                nodes.volumes.entrySet().stream()
                        .map(entry -> new Claim(
                                entry.getKey(), entry.getValue().claimUid, true, false, entry.getValue().storage))
                        .toList());
    }

    private NodePod observe(Slot slot, Set<Slot> running) {
        Running pod = pods.get(slot);
        NodePod.Phase phase;
        if (!nodes.volumes.containsKey(slot)) {
            phase = NodePod.Phase.UNSCHEDULED;
        } else if (pod.image().equals(BAD_IMAGE)) {
            phase = NodePod.Phase.FAILING;
        } else {
            phase = running.contains(slot) && nodes.isMember(slot) ? NodePod.Phase.READY : NodePod.Phase.STARTING;
        }
        return new NodePod(
                slot,
                new Names("shop").pod(slot),
                pod.uid(),
                pod.settings(),
                phase,
                "",
                "zone-" + slot.ordinal() % 3,
                nodes.answer(slot, running));
    }

    private static String key(HasMetadata object) {
        return object.getKind() + "/" + object.getMetadata().getName();
    }
}
