package dev.ringfort.operator.cluster;

import dev.ringfort.admin.AdminClient;
import dev.ringfort.admin.AdminException;
import dev.ringfort.operator.ledger.LedgerSecret;
import dev.ringfort.operator.manifest.Labels;
import dev.ringfort.operator.report.Reporter;
import dev.ringfort.operator.resource.Cluster;
import io.fabric8.kubernetes.api.model.DeleteOptionsBuilder;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.ObjectMeta;
import io.fabric8.kubernetes.api.model.PodBuilder;
import io.fabric8.kubernetes.api.model.apps.StatefulSet;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.fabric8.kubernetes.client.dsl.base.PatchContext;
import io.fabric8.kubernetes.client.dsl.base.PatchType;
import java.util.List;
import java.util.Map;

/** Takes the planner's actions. Each write names what was observed, so it fails rather than hit a successor. */
record Actions(KubernetesClient client, AdminClient admin, Reporter reporter) {

    void take(Step.Action action, Cluster cluster, LedgerSecret secret) throws AdminException {
        switch (action) {
            case Step.Remember(var ledger) -> secret.write(client, ledger);
            case Step.Apply(var manifest) -> apply(manifest);
            case Step.Enroll enroll -> {
                admin.enroll(enroll.address(), enroll.enrollment());
                announce(cluster, "Enrolled", action);
            }
            case Step.Scale(var workload, int replicas) -> {
                scale(workload.object(), replicas);
                announce(cluster, "Scaled", action);
            }
            case Step.Restart(String pod, String uid) -> {
                delete(new PodBuilder()
                        .withNewMetadata()
                        .withNamespace(secret.namespace())
                        .withName(pod)
                        .withUid(uid)
                        .endMetadata()
                        .build());
                announce(cluster, "Restarted", action);
            }
            case Step.Remove(var object) -> {
                delete(object);
                announce(cluster, "Deleted", action);
            }
        }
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

    private void scale(StatefulSet observed, int replicas) {
        var patch = List.of(
                Map.of(
                        "op",
                        "test",
                        "path",
                        "/metadata/uid",
                        "value",
                        observed.getMetadata().getUid()),
                Map.of("op", "replace", "path", "/spec/replicas", "value", replicas));
        client.resource(observed)
                .patch(
                        PatchContext.of(PatchType.JSON),
                        client.getKubernetesSerialization().asJson(patch));
    }

    /** A raw request, because the client's own delete cannot name a UID. */
    private void delete(HasMetadata object) {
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
                        .withNewPreconditions(null, metadata.getUid())
                        .build());
    }

    private void announce(Cluster cluster, String reason, Step.Action action) {
        reporter.note(cluster, reason, "Done: " + action.describe() + ".");
    }
}
