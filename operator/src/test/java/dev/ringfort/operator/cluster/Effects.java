package dev.ringfort.operator.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ringfort.admin.AdminException;
import dev.ringfort.admin.Enrollment;
import dev.ringfort.operator.manifest.Slot;
import dev.ringfort.operator.resource.DeletionPolicy;
import dev.ringfort.operator.resource.Storage;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.apps.StatefulSet;
import io.fabric8.kubernetes.client.KubernetesClientException;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.stream.Stream;

/** What the planner's actions do to the model. Any that would lose data or found a second cluster fails the test. */
record Effects(World world) {

    void attempt(Step.Action action, Observed observed) throws AdminException {
        if (world.rejected.test(action)) {
            throw new KubernetesClientException("forbidden", 403, null);
        }
        take(action, observed);
        world.taken.add(action);
        if (world.unanswered.test(action)) {
            throw new AdminException.Unanswered("no answer", null);
        }
    }

    private void take(Step.Action action, Observed observed) throws AdminException {
        switch (action) {
            case Step.Remember(var next) -> {
                if (!observed.ledger().equals(Optional.ofNullable(world.ledger))) {
                    throw new KubernetesClientException("the Secret has changed", 409, null);
                }
                world.ledger = next;
            }
            case Step.Store _, Step.SetRole _, Step.DropRole _ ->
                throw new AssertionError("not the planner's: " + action.describe());
            case Step.SetGroups set -> world.nodes.manage(set.all());
            case Step.Forget _ -> world.ledger = null;
            case Step.Hold(boolean held) ->
                world.cluster.getMetadata().setFinalizers(held ? List.of(Teardown.FINALIZER) : List.of());
            case Step.Enroll enroll -> enroll(enroll.enrollment());
            case Step.Decommission decommission -> world.nodes.decommission(decommission.hostId());
            case Step.Stay stay -> world.nodes.stay(stay.hostId());
            case Step.ShutOut shutOut -> {
                shutOut.hostIds().forEach(this::assertGone);
                world.nodes.remove(shutOut.hostIds());
            }
            case Step.Recover(var through) ->
                world.nodes
                        .recover(world.hostId(new Slot(through.getHostString(), through.getPort())))
                        .forEach(this::assertGone);
            case Step.Throttle throttle ->
                world.nodes.limits.put(
                        new Slot(
                                throttle.address().getHostString(),
                                throttle.address().getPort()),
                        throttle.limit());
            case Step.Apply(var manifest) -> apply(manifest);
            case Step.Scale(var workload, int replicas) -> scale(workload, replicas);
            case Step.Recreate(var workload) -> world.objects.remove(key(workload.object()));
            case Step.Restart restart ->
                world.pods.values().removeIf(pod -> pod.uid().equals(restart.uid()));
            case Step.Stop stop -> world.pods.values().removeIf(pod -> pod.uid().equals(stop.uid()));
            case Step.Resize(String _, String uid, var size) ->
                claimed(uid)
                        .forEach(volume ->
                                volume.storage = new Storage(size.toString(), volume.storage.storageClassName()));
            case Step.Discard(String _, String uid) -> claimed(uid).forEach(this::discard);
            case Step.Remove(var object) -> world.objects.remove(key(object));
        }
    }

    private void enroll(Enrollment enrollment) {
        assertThat(world.ledger.seatOf(enrollment.hostId()))
                .as("a seat before an enrollment")
                .isPresent();
        assertGone(enrollment.replaces());
        if (enrollment.mode() == Enrollment.Mode.FOUND) {
            assertThat(world.volumes.values())
                    .as("volumes when a cluster is founded")
                    .allMatch(volume -> volume.enrollment == null);
            world.nodes.found();
        }
        world.volumes.values().stream()
                .filter(volume -> volume.hostId.equals(enrollment.hostId()))
                .forEach(volume -> volume.enrollment = enrollment);
    }

    private void apply(HasMetadata manifest) {
        if (world.objects.put(key(manifest), manifest) instanceof StatefulSet before) {
            assertThat(((StatefulSet) manifest).getSpec().getVolumeClaimTemplates())
                    .as("a StatefulSet's template for claims")
                    .isEqualTo(before.getSpec().getVolumeClaimTemplates());
        }
    }

    private void scale(Workload workload, int replicas) {
        if (!world.cluster.getSpec().asksForPause()) {
            assertThat(world.volumes
                            .subMap(
                                    new Slot(workload.datacenter(), replicas),
                                    new Slot(workload.datacenter(), Math.max(replicas, workload.replicas())))
                            .values())
                    .as("volumes whose pods are taken away")
                    .allMatch(volume -> !world.nodes.ring.containsKey(volume.hostId)
                            || world.nodes.departed.contains(volume.hostId));
        }
        world.workload(workload.datacenter())
                .ifPresent(current -> current.object().getSpec().setReplicas(replicas));
    }

    private void discard(Volume volume) {
        boolean asked = world.cluster.isMarkedForDeletion()
                && world.cluster.getSpec().deletionPolicy() == DeletionPolicy.DELETE;
        assertThat(asked || volume.enrollment == null || world.nodes.handedOver.contains(volume.hostId))
                .as("a deleted volume is empty or has been handed over")
                .isTrue();
        volume.deleting = true;
    }

    private void assertGone(UUID hostId) {
        assertThat(world.volumes.entrySet())
                .as("volumes of a member that is given up")
                .noneMatch(entry -> entry.getValue().hostId.equals(hostId)
                        && !world.desired().lost(entry.getKey().datacenter()));
    }

    private Stream<Volume> claimed(String uid) {
        return world.volumes.values().stream().filter(volume -> volume.claimUid.equals(uid));
    }

    private static String key(HasMetadata object) {
        return object.getKind() + "/" + object.getMetadata().getName();
    }
}
