package dev.ringfort.operator.cluster;

import dev.ringfort.operator.report.Finding;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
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
        var provisioning = new Provisioning(desired, observed);
        return Stream.of(
                        new Membership(desired, observed).actions(),
                        provisioning.actions(),
                        new Restarts(provisioning, observed).actions())
                .flatMap(Function.identity())
                .filter(action -> !failed.contains(action))
                .map(Step.class::cast)
                .findFirst()
                .orElseGet(() -> {
                    List<Finding> findings = new Diagnosis(desired, observed).findings();
                    return findings.isEmpty() && failed.isEmpty() ? new Step.Settled() : new Step.Wait(findings);
                });
    }
}
