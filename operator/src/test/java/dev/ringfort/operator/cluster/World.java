package dev.ringfort.operator.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ringfort.admin.AdminException;
import dev.ringfort.operator.ledger.Ledger;
import dev.ringfort.operator.manifest.Names;
import dev.ringfort.operator.manifest.Slot;
import dev.ringfort.operator.report.Finding;
import dev.ringfort.operator.report.Reason;
import dev.ringfort.operator.resource.Cluster;
import dev.ringfort.operator.resource.ClusterStatus;
import dev.ringfort.operator.resource.Condition;
import dev.ringfort.operator.resource.Specs;
import dev.ringfort.operator.resource.Storage;
import dev.ringfort.operator.survey.Answer;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.apps.StatefulSetStatus;
import io.fabric8.kubernetes.client.KubernetesClientException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.UUID;
import java.util.function.BooleanSupplier;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** A model of Kubernetes around the planner. It moves on only when told to. */
final class World {
    static final String BAD_IMAGE = "no-such-image";
    static final String BAD_CLASS = "no-such-class";
    static final Names NAMES = new Names("shop");
    private static final int MAX_ROUNDS = 1000;

    /** Longer than a move takes. */
    private static final int QUIET_ROUNDS = 6;

    final Nodes nodes = new Nodes();
    final Map<String, HasMetadata> objects = new TreeMap<>();
    final SortedMap<Slot, Running> pods = new TreeMap<>();
    final SortedMap<Slot, Volume> volumes = new TreeMap<>();
    final List<Step.Action> taken = new ArrayList<>();

    /** Pods that run and do not answer, as on a machine that has hung. */
    final Set<Slot> hung = new HashSet<>();

    Predicate<Slot> unschedulable = slot -> false;
    Predicate<Step.Action> rejected = action -> false;

    /** Actions that take effect, but whose answer never arrives. */
    Predicate<Step.Action> unanswered = action -> false;

    boolean volumesGrow = true;
    String defaultImage = "node:1";
    Ledger ledger;
    Cluster cluster;
    private long ids;

    record Running(String uid, String settings, String image) {}

    World(String spec) {
        cluster = Specs.cluster("shop", spec);
    }

    /** A cluster that is ready, with nothing taken yet. */
    static World settled(String spec) {
        var world = new World(spec);
        assertThat(world.settle()).isEmpty();
        world.taken.clear();
        return world;
    }

    static String sized(int east, int west) {
        return "datacenters: [{name: east, nodes: %d}, {name: west, nodes: %d}]".formatted(east, west);
    }

    void edit(String spec) {
        cluster.setSpec(Specs.cluster("shop", spec).getSpec());
    }

    void delete() {
        cluster.getMetadata().setDeletionTimestamp("2026-01-01T00:00:00Z");
        for (int round = 0; !cluster.getFinalizers().isEmpty(); round++) {
            assertThat(round).isLessThan(MAX_ROUNDS);
            reconcile();
            tick();
        }
        objects.clear();
        pods.clear();
        tick();
    }

    void deleteAndApply(String spec) {
        delete();
        cluster = Specs.cluster("shop", spec);
        cluster.getMetadata().setUid(freshId().toString());
    }

    /** Empties a volume and keeps its claim. */
    void wipe(Slot slot) {
        pods.remove(slot);
        volumes.get(slot).hostId = freshId();
        volumes.get(slot).enrollment = null;
    }

    void deleteClaim(Slot slot) {
        pods.remove(slot);
        volumes.remove(slot);
    }

    UUID hostId(Slot slot) {
        return volumes.get(slot).hostId;
    }

    /** Runs until nothing more happens, and returns what the cluster then waits for. */
    List<Finding> settle() {
        Step last = null;
        for (int round = 0, quiet = 0; round < MAX_ROUNDS; round++) {
            tick();
            tick();
            Step step = reconcile();
            quiet = step.equals(last) ? quiet + 1 : 0;
            last = step;
            if (step instanceof Step.Settled) {
                return List.of();
            } else if (step instanceof Step.Wait(var findings) && quiet == QUIET_ROUNDS) {
                return findings;
            }
        }
        throw new AssertionError("the planner never comes to rest: " + last);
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
        Desired desired = desired();
        Observed observed = observe();
        Map<Step.Action, Finding> failures = new LinkedHashMap<>();
        while (true) {
            Step step = Planner.next(desired, observed, failures.keySet());
            if (step instanceof Step.Wait(var findings)) {
                return new Step.Wait(Stream.concat(failures.values().stream(), findings.stream())
                        .toList());
            }
            if (!(step instanceof Step.Action action)) {
                return step;
            }
            try {
                new Effects(this).attempt(action, observed);
                return action;
            } catch (AdminException | KubernetesClientException e) {
                failures.put(action, action.failure(e));
            }
        }
    }

    ClusterStatus status() {
        return new Report(desired(), observe()).status(new Condition("Ready", "False", "", "", 1, ""));
    }

    /** The nodes that were running make progress; then the StatefulSets get their pods, and the pods their volumes. */
    void tick() {
        nodes.run(running());
        workloads()
                .forEach(workload -> pods.keySet()
                        .removeIf(slot -> slot.datacenter().equals(workload.datacenter())
                                && slot.ordinal() >= workload.replicas()));
        volumes.entrySet()
                .removeIf(entry ->
                        entry.getValue().deleting && !(entry.getValue().bound && pods.containsKey(entry.getKey())));
        workloads().forEach(workload -> {
            workload.object().setStatus(new StatefulSetStatus());
            for (int ordinal = 0; ordinal < workload.replicas(); ordinal++) {
                var slot = new Slot(workload.datacenter(), ordinal);
                if (pods.putIfAbsent(slot, new Running(freshId().toString(), workload.settings(), workload.image()))
                        == null) {
                    provision(slot, workload.storage());
                }
            }
        });
        volumes.forEach((slot, volume) -> {
            volume.bound |= pods.containsKey(slot)
                    && !unschedulable.test(slot)
                    && !BAD_CLASS.equals(volume.storage.storageClassName());
            volume.capacity = volumesGrow ? volume.storage.quantity() : volume.capacity;
        });
    }

    Volume provision(Slot slot, Storage storage) {
        return volumes.computeIfAbsent(slot, _ -> {
            var volume = new Volume();
            volume.claimUid = freshId().toString();
            volume.storage = storage;
            volume.capacity = storage.quantity();
            volume.hostId = freshId();
            return volume;
        });
    }

    int replicas(String datacenter) {
        return workload(datacenter).map(Workload::replicas).orElse(0);
    }

    Optional<Workload> workload(String datacenter) {
        return workloads()
                .filter(workload -> workload.datacenter().equals(datacenter))
                .findFirst();
    }

    SortedMap<Slot, Volume> running() {
        SortedMap<Slot, Volume> running = new TreeMap<>(volumes);
        running.keySet()
                .removeIf(slot ->
                        !pods.containsKey(slot) || !volumes.get(slot).bound || hung.contains(slot) || fails(slot));
        return running;
    }

    <T extends Step.Action> List<T> taken(Class<T> kind) {
        return taken.stream().filter(kind::isInstance).map(kind::cast).toList();
    }

    Desired desired() {
        return new Desired(cluster, defaultImage, freshId());
    }

    Observed observe() {
        SortedMap<Slot, Volume> running = running();
        nodes.see(running);
        List<Claim> claims = new ArrayList<>();
        volumes.forEach((slot, volume) -> claims.add(
                new Claim(slot, volume.claimUid, volume.bound, volume.deleting, volume.storage, volume.capacity)));
        var observed = new Observed(
                Optional.ofNullable(ledger),
                List.copyOf(objects.values()),
                pods.keySet().stream()
                        .map(slot -> observe(slot, running.containsKey(slot)))
                        .toList(),
                claims);
        if (observed.contacts().findAny().isEmpty()) {
            return observed;
        }
        Observed asked = observed.with(nodes.groups);
        return asked.keyspacesMatter(desired()) ? asked.with(List.copyOf(nodes.keyspaces.values())) : asked;
    }

    private NodePod observe(Slot slot, boolean runs) {
        Running pod = pods.get(slot);
        NodePod.Phase phase;
        if (!volumes.containsKey(slot) || !volumes.get(slot).bound) {
            phase = NodePod.Phase.UNSCHEDULED;
        } else if (fails(slot)) {
            phase = NodePod.Phase.FAILING;
        } else {
            phase = runs && nodes.serves(hostId(slot)) ? NodePod.Phase.READY : NodePod.Phase.STARTING;
        }
        Answer answer = runs ? nodes.answer(slot, volumes.get(slot)) : new Answer.Silent();
        return new NodePod(
                slot,
                NAMES.pod(slot),
                pod.uid(),
                pod.image(),
                pod.settings(),
                phase,
                "",
                "zone-" + slot.ordinal() % 3,
                answer);
    }

    private boolean fails(Slot slot) {
        return pods.get(slot).image().equals(BAD_IMAGE) || nodes.departed.contains(hostId(slot));
    }

    private Stream<Workload> workloads() {
        return new Observed(Optional.empty(), List.copyOf(objects.values()), List.of(), List.of()).workloads();
    }

    private UUID freshId() {
        return new UUID(0, ++ids);
    }
}
