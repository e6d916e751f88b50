package dev.ringfort.cql.api;

/** The classic mistakes with consistency levels and replication. None is refused, since each has its rare use. */
public enum Mistake {
    QUORUM_ACROSS_DATACENTERS(
            "The keyspace %s is in several datacenters, so QUORUM waits for the others, and can fail when one is lost. LOCAL_QUORUM does neither."),
    ONE_ACROSS_DATACENTERS(
            "The keyspace %s is in several datacenters, so ONE may be answered by another. LOCAL_ONE stays in this one."),
    ANY(
            "A write to %s at ANY may be acknowledged before any replica has it, and can then be neither read nor relied on. Write at LOCAL_ONE or above."),
    ALL(
            "A request to %s at ALL fails while any replica is down or restarts. With LOCAL_QUORUM for both, reads see writes too."),
    REPLICATION_FACTOR_TWO(
            "The keyspace %s has a replication factor of 2, so a quorum needs both replicas, and fails while either is down or restarts. Use 3.");

    private final String advice;

    Mistake(String advice) {
        this.advice = advice;
    }

    public String adviceFor(String keyspace) {
        return advice.formatted(keyspace) + " This is said once for each connection.";
    }
}
