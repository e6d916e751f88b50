package dev.ringfort.cluster.policy;

import dev.ringfort.core.bytes.Decoder;
import dev.ringfort.core.bytes.Encoder;
import java.time.Duration;
import java.util.Collections;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * The policy for the requests of some roles.
 *
 * @param maxStaleness of weak reads, whoever has chosen them; in whole milliseconds
 * @param forbiddenLevels the names of consistency levels
 * @param managed whether a Kubernetes resource decides all this, so that CQL cannot change it
 */
public record WorkloadGroup(
        String name,
        QueryConsistency consistency,
        Duration maxStaleness,
        SortedSet<String> forbiddenLevels,
        SortedSet<String> roles,
        boolean managed) {
    public static final Duration DEFAULT_STALENESS = Duration.ofSeconds(60);
    public static final Duration LONGEST_STALENESS = Duration.ofHours(24);
    public static final String NAME_RULE =
            "a workload group's name has 1 to 48 letters, digits, underscores and hyphens";

    private static final Pattern NAME = Pattern.compile("[\\w-]{1,48}");

    /** With no roles, and the settings that hold where there is no group. */
    public static WorkloadGroup named(String name) {
        return new WorkloadGroup(
                name,
                QueryConsistency.STRONG,
                DEFAULT_STALENESS,
                Collections.emptySortedSet(),
                Collections.emptySortedSet(),
                false);
    }

    public static boolean isValidName(String name) {
        return NAME.matcher(name).matches();
    }

    WorkloadGroup withRoles(Stream<String> next) {
        return new WorkloadGroup(
                name, consistency, maxStaleness, forbiddenLevels, new TreeSet<>(next.toList()), managed);
    }

    WorkloadGroup keeping(Predicate<String> role) {
        return withRoles(roles.stream().filter(role));
    }

    void encode(Encoder out) {
        out.text(name).constant(consistency).varint(maxStaleness.toMillis());
        out.list(forbiddenLevels, (level, to) -> to.text(level))
                .list(roles, (role, to) -> to.text(role))
                .bool(managed);
    }

    static WorkloadGroup decode(Decoder in) {
        return new WorkloadGroup(
                in.text(),
                in.constant(QueryConsistency.class),
                Duration.ofMillis(in.varint()),
                new TreeSet<>(in.list(Decoder::text)),
                new TreeSet<>(in.list(Decoder::text)),
                in.bool());
    }
}
