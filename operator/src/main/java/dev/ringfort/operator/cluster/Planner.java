package dev.ringfort.operator.cluster;

import dev.ringfort.operator.report.Finding;
import java.util.List;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** Decides the next step for a cluster. A pure function of what is desired and what was observed. */
final class Planner {
    private Planner() {}

    /**
     * The most urgent action that is safe now, or else why there is none.
     *
     * @param failed actions that have just been tried in vain. They are passed over, so that one pod or datacenter cannot
     *     hold back the rest; each action is safe whether or not those before it took effect.
     */
    static Step next(Desired desired, Observed observed, Set<Step.Action> failed) {
        return rules(desired, observed).stream()
                .flatMap(Supplier::get)
                .filter(action -> !failed.contains(action))
                .map(Step.class::cast)
                .findFirst()
                .orElseGet(() -> {
                    List<Finding> findings = new Diagnosis(desired, observed).findings();
                    return findings.isEmpty() && failed.isEmpty() ? new Step.Settled() : new Step.Wait(findings);
                });
    }

    private static List<Supplier<Stream<Step.Action>>> rules(Desired desired, Observed observed) {
        var teardown = new Teardown(desired, observed);
        var provisioning = new Provisioning(desired, observed);
        if (desired.cluster().isMarkedForDeletion()) {
            return List.of(teardown::actions);
        }
        if (desired.spec().asksForPause()) {
            return List.of(teardown::preparation, provisioning::pause);
        }
        var volumes = new Volumes(desired, observed);
        return List.of(
                teardown::preparation,
                new Membership(desired, observed)::actions,
                new Losses(desired, observed)::actions,
                // Before the pod goes, whose word it is that a volume is empty.
                () -> volumes.discards(provisioning),
                provisioning::actions,
                () -> volumes.growth(provisioning),
                new Throttling(desired, observed)::actions,
                new Grouping(desired, observed)::actions,
                // Before restarts, which would be wasted on those that leave.
                new Shrinking(desired, observed)::actions,
                new Restarts(provisioning, observed)::actions);
    }
}
