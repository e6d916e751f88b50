package dev.ringfort.operator.cluster;

import dev.ringfort.operator.resource.Cluster;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.javaoperatorsdk.operator.api.reconciler.Context;
import io.javaoperatorsdk.operator.api.reconciler.ControllerConfiguration;
import io.javaoperatorsdk.operator.api.reconciler.Reconciler;
import io.javaoperatorsdk.operator.api.reconciler.UpdateControl;

/**
 * Goes on reconciling a Cluster while it is being deleted. The SDK's own cleanup would give every Cluster a finalizer.
 * Its mode with all events is kept to this controller, since in that mode it can overlook a resource that is created
 * right after one of the same name was deleted.
 */
@ControllerConfiguration(name = "cluster-deletion", triggerReconcilerOnAllEvents = true)
public final class DeletionReconciler implements Reconciler<Cluster> {
    private final KubernetesClient client;
    private final ClusterReconciler clusters;

    public DeletionReconciler(KubernetesClient client, ClusterReconciler clusters) {
        this.client = client;
        this.clusters = clusters;
    }

    /** Data is destroyed only on the API server's word, since the user may just have changed their mind. */
    @Override
    public UpdateControl<Cluster> reconcile(Cluster cached, Context<Cluster> context) {
        Cluster current = isHeld(cached) ? client.resource(cached).get() : null;
        return current != null && isHeld(current) ? clusters.reconcile(current, context) : UpdateControl.noUpdate();
    }

    private static boolean isHeld(Cluster cluster) {
        return cluster.isMarkedForDeletion() && cluster.hasFinalizer(Teardown.FINALIZER);
    }
}
