package dev.ringfort.cql.engine;

import dev.ringfort.cluster.access.Login;
import dev.ringfort.cluster.metadata.Metadata;
import dev.ringfort.cluster.policy.WorkloadGroup;
import dev.ringfort.cluster.policy.Workloads;
import dev.ringfort.cql.api.CqlException;
import dev.ringfort.cql.api.Level;
import dev.ringfort.cql.api.Mistake;
import dev.ringfort.cql.api.Options;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Holds one session's requests to its workload group, and warns it once of each {@link Mistake}. Only its loop may touch it. */
final class Policing {
    private final @Nullable Login login;
    private final Mistakes mistakes;
    private final Set<Mistake> told = EnumSet.noneOf(Mistake.class);
    private @Nullable Metadata known;
    private WorkloadGroup group = WorkloadGroup.named(Workloads.DEFAULT);

    Policing(@Nullable Login login, Mistakes mistakes) {
        this.login = login;
        this.mistakes = mistakes;
    }

    @SuppressWarnings("ReferenceEquality") // Identity is what makes the usual answer cost one comparison.
    WorkloadGroup group(Metadata metadata) {
        if (metadata != known) {
            group = metadata.workloads().groupOf(login, metadata.roles());
            known = metadata;
        }
        return group;
    }

    /** For one request, which a batch is too. Throws a {@link CqlException} if the group forbids it. */
    void admit(Usage usage, Options options, Metadata metadata) {
        List<Usage.Spread> keyspaces = usage.keyspaces();
        if (keyspaces.isEmpty()) {
            return;
        }
        requireAllowed(options.consistency(), group(metadata));
        if (usage.conditional()) {
            requireAllowed(options.serialConsistency(), group(metadata));
        }
        for (int i = 0; i < keyspaces.size(); i++) {
            Usage.Spread spread = keyspaces.get(i);
            Mistake mistake = switch (options.consistency()) {
                case ANY -> usage.writes() && i == 0 ? Mistake.ANY : null;
                case ALL -> i == 0 ? Mistake.ALL : null;
                case QUORUM -> spread.acrossDatacenters() ? Mistake.QUORUM_ACROSS_DATACENTERS : null;
                case ONE -> spread.acrossDatacenters() ? Mistake.ONE_ACROSS_DATACENTERS : null;
                default -> null;
            };
            if (mistake != null) {
                note(mistake, spread, options);
            }
            review(spread, options);
        }
    }

    /** Also for a keyspace that has just been created or altered. */
    void review(Usage.Spread spread, Options options) {
        if (spread.factorTwo()) {
            note(Mistake.REPLICATION_FACTOR_TWO, spread, options);
        }
    }

    private void note(Mistake mistake, Usage.Spread spread, Options options) {
        mistakes.count(mistake);
        if (told.add(mistake)) {
            options.warnings().warn(mistake.adviceFor(spread.keyspace()));
        }
    }

    private static void requireAllowed(Level level, WorkloadGroup group) {
        if (!group.forbiddenLevels().isEmpty() && group.forbiddenLevels().contains(level.name())) {
            throw new CqlException.Invalid("The workload group %s may not use the consistency level %s. It may use %s."
                    .formatted(
                            group.name(),
                            level,
                            Stream.of(Level.values())
                                    .filter(other -> !group.forbiddenLevels().contains(other.name()))
                                    .toList()));
        }
    }
}
