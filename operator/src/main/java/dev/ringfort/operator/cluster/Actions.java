package dev.ringfort.operator.cluster;

import static java.util.Objects.requireNonNull;

import dev.ringfort.admin.AdminClient;
import dev.ringfort.admin.AdminException;
import dev.ringfort.admin.Decommission;
import dev.ringfort.admin.Members;
import dev.ringfort.operator.ledger.LedgerSecret;
import dev.ringfort.operator.manifest.Labels;
import dev.ringfort.operator.report.Reporter;
import dev.ringfort.operator.resource.Cluster;
import dev.ringfort.operator.security.Secrets;
import io.fabric8.kubernetes.api.model.DeleteOptionsBuilder;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.ObjectMeta;
import io.fabric8.kubernetes.api.model.ObjectMetaBuilder;
import io.fabric8.kubernetes.api.model.PersistentVolumeClaim;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.fabric8.kubernetes.client.dsl.base.PatchContext;
import io.fabric8.kubernetes.client.dsl.base.PatchType;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Takes the planner's actions for one cluster. Each write names what was observed, so it fails rather than hit a successor. */
record Actions(KubernetesClient client, AdminClient admin, Reporter reporter, Cluster cluster, LedgerSecret secret) {

    void take(Step.Action action) throws AdminException {
        switch (action) {
            case Step.Remember(var ledger) -> secret.write(client, ledger);
            case Step.Forget _ -> delete(requireNonNull(secret.found()));
            case Step.Hold(boolean held) -> hold(held);
            case Step.Store store -> Secrets.store(client, store.secret());
            case Step.SetRole set -> admin.manageRole(set.through(), set.role());
            case Step.DropRole drop -> admin.dropRoleOf(drop.through(), drop.managedBy());
            case Step.SetGroups set -> admin.manageGroups(set.through(), set.all());
            case Step.Enroll enroll -> admin.enroll(enroll.address(), enroll.enrollment());
            case Step.Decommission leaver ->
                admin.decommission(leaver.address(), new Decommission(leaver.hostId(), false));
            case Step.Stay stay -> admin.stay(stay.through(), new Members(List.of(stay.hostId())));
            case Step.ShutOut lost -> admin.remove(lost.through(), new Members(lost.hostIds()), lost.lastCopiesToo());
            case Step.Throttle throttle -> admin.limitThroughput(throttle.address(), throttle.limit());
            case Step.Recover(var through) -> admin.recoverMetadata(through);
            case Step.Apply(var manifest) -> apply(manifest);
            case Step.Scale(var workload, int replicas) -> set(workload.object(), "/spec/replicas", replicas);
            case Step.Recreate(var workload) -> delete(workload.object(), "Orphan");
            case Step.Restart restart -> delete(named(new Pod(), restart.pod(), restart.uid()));
            case Step.Stop(String pod, String uid) -> delete(named(new Pod(), pod, uid));
            case Step.Resize(String claim, String uid, var size) ->
                set(named(new PersistentVolumeClaim(), claim, uid), "/spec/resources/requests/storage", size);
            case Step.Discard(String claim, String uid) -> delete(named(new PersistentVolumeClaim(), claim, uid));
            case Step.Remove(var object) -> delete(object);
        }
        eventOf(action).ifPresent(reason -> reporter.note(cluster, reason, "Done: " + action.describe() + "."));
    }

    private static Optional<String> eventOf(Step.Action action) {
        return Optional.ofNullable(
                switch (action) {
                    case Step.Remember _, Step.Hold _, Step.Apply _ -> null;
                    case Step.Enroll enroll -> enroll.enrollment().replaces() == null ? "Enrolled" : "Replacing";
                    case Step.Decommission _ -> "Decommissioning";
                    case Step.Stay _ -> "Staying";
                    case Step.Store _, Step.SetRole _ -> "Secured";
                    case Step.DropRole _ -> "RoleDropped";
                    case Step.SetGroups _ -> "WorkloadGroupsChanged";
                    case Step.ShutOut _ -> "Removed";
                    case Step.Recover _ -> "MetadataRecovered";
                    case Step.Throttle _ -> "Throttled";
                    case Step.Scale _ -> "Scaled";
                    case Step.Restart _ -> "Restarted";
                    case Step.Resize _, Step.Recreate _ -> "StorageChanged";
                    case Step.Forget _, Step.Stop _, Step.Discard _, Step.Remove _ -> "Deleted";
                });
    }

    /** Never takes over an object that only happens to have the name. */
    private void apply(HasMetadata manifest) {
        HasMetadata existing = client.resource(manifest).get();
        if (existing != null && !Labels.carries(existing, manifest.getMetadata().getLabels())) {
            throw new KubernetesClientException(
                    "one of that name exists and is not this cluster's; delete it, or name the Cluster otherwise.");
        }
        client.resource(manifest).fieldManager(Labels.OPERATOR).forceConflicts().serverSideApply();
    }

    /** Names the version that was read, since the list of finalizers is shared with others. */
    private void hold(boolean held) {
        List<String> finalizers = new ArrayList<>(cluster.getFinalizers());
        finalizers.remove(Teardown.FINALIZER);
        if (held) {
            finalizers.add(Teardown.FINALIZER);
        }
        String version = cluster.getMetadata().getResourceVersion();
        patch(
                cluster,
                PatchType.JSON_MERGE,
                Map.of("metadata", Map.of("resourceVersion", version, "finalizers", finalizers)));
    }

    private void set(HasMetadata object, String path, Object value) {
        String uid = object.getMetadata().getUid();
        patch(
                object,
                PatchType.JSON,
                List.of(
                        Map.of("op", "test", "path", "/metadata/uid", "value", uid),
                        Map.of("op", "replace", "path", path, "value", value)));
    }

    private void patch(HasMetadata object, PatchType type, Object patch) {
        client.resource(object)
                .patch(
                        PatchContext.of(type),
                        client.getKubernetesSerialization().asJson(patch));
    }

    private void delete(HasMetadata object) {
        delete(object, "Background");
    }

    /** A raw request, because the client's own delete cannot name a UID. */
    private void delete(HasMetadata object, String dependents) {
        ObjectMeta metadata = object.getMetadata();
        String api = HasMetadata.getGroup(object.getClass()).isEmpty() ? "/api" : "/apis";
        String path = String.join(
                "/",
                api,
                object.getApiVersion(),
                "namespaces",
                metadata.getNamespace(),
                object.getPlural(),
                metadata.getName());
        client.raw(
                path,
                "DELETE",
                new DeleteOptionsBuilder()
                        .withNewPreconditions(null, requireNonNull(metadata.getUid()))
                        .withPropagationPolicy(dependents)
                        .build());
    }

    private HasMetadata named(HasMetadata blank, String name, String uid) {
        blank.setMetadata(new ObjectMetaBuilder()
                .withNamespace(secret.namespace())
                .withName(name)
                .withUid(uid)
                .build());
        return blank;
    }
}
