package dev.ringfort.cluster.policy;

import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Whether a read may be answered from a cache, and which node has that. Stored by its place. */
public enum QueryConsistency {
    STRONG("strongconsistency", "Strong"),
    WEAK("weakconsistency", "Weak"),
    WEAK_BY_QUERY("affinitizedweakconsistency", "WeakAffinitizedByQuery"),
    WEAK_BY_KEYSPACE("databaseaffinitizedweakconsistency", "WeakAffinitizedByDatabase");

    private final String inRequest;
    private final String inPolicy;

    QueryConsistency(String inRequest, String inPolicy) {
        this.inRequest = inRequest;
        this.inPolicy = inPolicy;
    }

    /** Its name in a request or a connection. */
    public String inRequest() {
        return inRequest;
    }

    /** Its name in a workload group. */
    public String inPolicy() {
        return inPolicy;
    }

    /** Throws what {@code refusal} makes of a message that lists the names. */
    public static QueryConsistency ofRequest(String name, Function<String, RuntimeException> refusal) {
        return named(name, QueryConsistency::inRequest, refusal);
    }

    /** Throws what {@code refusal} makes of a message that lists the names. */
    public static QueryConsistency ofPolicy(String name, Function<String, RuntimeException> refusal) {
        return named(name, QueryConsistency::inPolicy, refusal);
    }

    private static QueryConsistency named(
            String name, Function<QueryConsistency, String> naming, Function<String, RuntimeException> refusal) {
        for (QueryConsistency each : values()) {
            if (naming.apply(each).equalsIgnoreCase(name)) {
                return each;
            }
        }
        throw refusal.apply("The query consistency must be one of %s, not '%.64s'."
                .formatted(Stream.of(values()).map(naming).collect(Collectors.joining(", ")), name));
    }
}
