package dev.ringfort.operator.cluster;

import dev.ringfort.operator.resource.DeletionPolicy;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * What deleting a Cluster does beyond Kubernetes' own collection. Only a Cluster whose policy is Delete has a finalizer,
 * so any other can go without the operator. Owner references would not do: they would destroy the data of a Cluster that
 * was set back to Retain and deleted before the operator had looked.
 */
record Teardown(Desired desired, Observed observed) {
    static final String FINALIZER = "ringfort.dev/volumes";

    /** For a Cluster that is not being deleted. */
    Stream<Step.Action> preparation() {
        return held() == destroys() ? Stream.empty() : Stream.of(new Step.Hold(destroys()));
    }

    /** In strict order, so that nothing is made again behind it and the identity outlives the data. */
    Stream<Step.Action> actions() {
        if (!held()) {
            return Stream.empty();
        }
        return Stream.concat(destroys() ? destruction() : Stream.empty(), Stream.of(new Step.Hold(false)))
                .limit(1);
    }

    private Stream<Step.Action> destruction() {
        return Stream.<Stream<Step.Action>>of(
                        observed.workloads()
                                .filter(workload -> !workload.deleting())
                                .map(workload -> new Step.Remove(workload.object())),
                        observed.pods()
                                .filter(pod -> pod.phase() != NodePod.Phase.TERMINATING)
                                .map(pod -> new Step.Stop(pod.name(), pod.uid())),
                        observed.claims().filter(claim -> !claim.deleting()).map(desired::discard),
                        observed.secrets()
                                .filter(secret -> !secret.isMarkedForDeletion())
                                .map(Step.Remove::new),
                        observed.ledger().stream().map(_ -> new Step.Forget()))
                .flatMap(Function.identity());
    }

    private boolean held() {
        return desired.cluster().hasFinalizer(FINALIZER);
    }

    private boolean destroys() {
        return desired.spec().deletionPolicy() == DeletionPolicy.DELETE;
    }
}
