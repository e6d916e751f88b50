package dev.ringfort.operator.cluster;

import static java.util.Objects.requireNonNullElse;

import dev.ringfort.admin.ManagedGroup;
import dev.ringfort.operator.report.Finding;
import dev.ringfort.operator.report.Reason;
import dev.ringfort.operator.resource.WorkloadGroup;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Makes the managed workload groups those of the spec. They live in the ring's metadata, so no pod restarts for them. */
record Grouping(Desired desired, Observed observed) {

    /** What a node with the newest view said of the managed groups. */
    sealed interface Seen {
        record Groups(ManagedGroup.All all) implements Seen {}

        /** Its version has no workload groups, so there are none to drop either. */
        record TooOld() implements Seen {}

        /** It did not answer, so groups that the spec no longer has may still be there. */
        record Untold() implements Seen {}

        /** No node serves, which is more telling news. */
        record NoNode() implements Seen {}
    }

    Stream<Step.Action> actions() {
        return observed.groups() instanceof Seen.Groups(var all) && !all.equals(wanted())
                ? observed.contactWithQuorum().stream().map(node -> new Step.SetGroups(node.address(), wanted()))
                : Stream.empty();
    }

    Stream<Finding> findings() {
        boolean anyWanted = !wanted().groups().isEmpty();
        Stream<Finding> pending = Stream.of(Reason.PROGRESSING.because(
                "The workload groups are not yet as the spec has them. A change needs a quorum of the voters."));
        return switch (observed.groups()) {
            case Seen.Groups(var all) -> pending.filter(_ -> !all.equals(wanted()));
            case Seen.NoNode _ -> pending.filter(_ -> anyWanted);
            case Seen.Untold _ ->
                Stream.of(Reason.MEMBER_UNREACHABLE.because("A node did not tell its workload groups."));
            case Seen.TooOld _ ->
                Stream.of(
                                Reason.NODES_TOO_OLD.because(
                                        "The nodes are too old for spec.workloadGroups. Set spec.image to a newer one, or take the groups out."))
                        .filter(_ -> anyWanted);
        };
    }

    private ManagedGroup.All wanted() {
        return new ManagedGroup.All(
                each(desired.spec().workloadGroups()).map(Grouping::managed).toList());
    }

    private static ManagedGroup managed(WorkloadGroup group) {
        return new ManagedGroup(
                group.name(),
                requireNonNullElse(group.queryConsistency(), WorkloadGroup.QueryConsistency.STRONG)
                        .word(),
                group.staleness().toMillis(),
                each(group.forbiddenConsistencyLevels())
                        .map(WorkloadGroup.Level::name)
                        .toList(),
                each(group.roles()).toList());
    }

    private static <T> Stream<T> each(@Nullable List<T> items) {
        return items == null ? Stream.empty() : items.stream();
    }
}
