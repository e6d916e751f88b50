package dev.ringfort.admin;

/**
 * The paths that a node serves over HTTP. Success is any 2xx, with a body only where one is named here; an error is a
 * 4xx or 5xx with a {@link Failure}. Where logins are on, each path but those of the metrics port needs a node's certificate or
 * a superuser's Basic authentication.
 */
public final class AdminApi {
    /** GET gives a {@link NodeInfo}, in every state of the node. */
    public static final String NODE = "/v1/node";

    /** POST takes an {@link Enrollment}. Idempotent; 409 if it names another host or the node is enrolled otherwise. */
    public static final String ENROLLMENT = "/v1/node/enrollment";

    /**
     * POST takes a {@link Decommission}, and answers once it is recorded; the {@link Ring} shows the rest. Idempotent.
     * 409 if it would be unsafe, 503 while a node that it needs is down.
     */
    public static final String DECOMMISSION = "/v1/node/decommission";

    /** POST closes the CQL port until the next start, and flushes. */
    public static final String DRAIN = "/v1/node/drain";

    /** GET gives, and PUT takes, the node's {@link Throughput}. It holds until the next start. */
    public static final String THROUGHPUT = "/v1/node/throughput";

    /** POST takes leaving {@link Members}, which then stay. Idempotent; 409 once one has handed its data over. */
    public static final String STAY = "/v1/members/stay";

    /**
     * POST takes {@link Members} that are gone for good, and answers once they are shut out; the {@link Ring} shows the
     * rest. Idempotent. 409 if one is up and has joined, or has the only copy of some data and the parameter {@link #FORCE} is not true; 404 if one never was a member, 503 without a quorum of the voters.
     */
    public static final String REMOVE = "/v1/members/remove";

    public static final String FORCE = "force";

    /** POST answers once the node has dropped the data that moves have taken from it, as it also does by itself. */
    public static final String CLEANUP = "/v1/cleanup";

    /** GET gives the {@link Ring} as this node knows it; 503 while it knows none. */
    public static final String RING = "/v1/ring";

    /** GET gives the {@link Tokens}. */
    public static final String TOKENS = "/v1/tokens";

    /** GET takes the parameters {@link #KEYSPACE}, {@link #TABLE} and {@link #KEY}, and gives the {@link Members} that hold the key. */
    public static final String ENDPOINTS = "/v1/endpoints";

    /** GET takes the parameters of {@link #ENDPOINTS}, and gives the key's {@link Availability}. */
    public static final String AVAILABILITY = "/v1/availability";

    /** GET gives the {@link Keyspaces}. */
    public static final String ALL_KEYSPACES = "/v1/keyspaces";

    public static final String TABLE = "table";
    public static final String KEY = "key";

    /** With this parameter of {@link #RING}, a member's share is the part of that keyspace which it has a copy of. */
    public static final String KEYSPACE = "keyspace";

    /**
     * Followed by a keyspace's percent-encoded name.
     *
     * <ul>
     *   <li>GET gives its {@link KeyspaceSettings}, or 404.
     *   <li>PUT takes {@link KeyspaceSettings}: it creates or adopts the keyspace, and gives it that replication. The
     *       data is there once the {@link Move} no longer names it. 409 if another resource manages it or a datacenter
     *       is unknown; 503 while other data moves or a node that it needs is down.
     *   <li>DELETE takes the parameters {@link #MANAGED_BY} and {@link #DROP}: it drops the keyspace or only releases
     *       it; 404 if there is none, 409 if another resource manages it.
     * </ul>
     */
    public static final String KEYSPACES = "/v1/keyspaces/";

    /**
     * The roles that resources manage. Each method answers with a {@link ManagedRole.Report} of them all.
     *
     * <ul>
     *   <li>PUT takes a {@link ManagedRole.Wanted}: it creates or adopts the role, and drops any other of that resource.
     *       409 if another resource manages it.
     *   <li>DELETE takes the parameter {@link #MANAGED_BY}, and drops that resource's role, if it has one.
     * </ul>
     */
    public static final String ROLES = "/v1/roles";

    /**
     * GET gives, and PUT takes, {@link ManagedGroup.All} the workload groups that a resource manages. PUT makes them exactly
     * those, in one change: it adopts a group that CQL made under a listed name, takes the listed roles out of other groups,
     * and drops managed groups that are not listed, of which {@code default} only loses its settings. Idempotent.
     */
    public static final String WORKLOAD_GROUPS = "/v1/workload-groups";

    /** PUT takes an {@link Account}, which becomes a superuser with that password. 409 if a resource manages the role. */
    public static final String SUPERUSER = "/v1/superuser";

    public static final String MANAGED_BY = "managedBy";
    public static final String DROP = "drop";

    /** POST takes a {@link TableSelection} and answers once those memtables are on disk. */
    public static final String FLUSH = "/v1/flush";

    /** POST takes a {@link TableSelection} and answers once those tables are compacted. */
    public static final String COMPACT = "/v1/compact";

    /** POST takes a {@link TableSelection}, reads every block of those tables, and gives a {@link Damage.Report}. */
    public static final String VERIFY = "/v1/verify";

    /**
     * POST takes a {@link TableSelection}. The node accepts the loss of what no replica has intact, and serves what is
     * left. Gives a {@link Damage.Report} of what it gave up.
     */
    public static final String SCRUB = "/v1/scrub";

    /** POST takes a {@link TableSelection} and gives a {@link TableStats.Report}. */
    public static final String TABLE_STATS = "/v1/tablestats";

    /** GET gives a {@link Compaction.Report}. */
    public static final String COMPACTIONS = "/v1/compactions";

    /**
     * POST takes a {@link TableSelection} and the parameter {@link #FULL}, repairs those tables across the cluster, and
     * gives a {@link Repair.Report}. GET gives one of the round that the node is running, if any.
     */
    public static final String REPAIR = "/v1/repair";

    /** If true, a repair also compares what is repaired already. */
    public static final String FULL = "full";

    /** POST throws away the hints that the node keeps for others. */
    public static final String DISCARD_HINTS = "/v1/hints/discard";

    /**
     * POST forms a new quorum for the metadata from the nodes that this one reaches, and gives a {@link
     * MetadataRecovery}. 409 if it is refused, as while a quorum answers; 503 if it has to be run again.
     */
    public static final String RECOVER_METADATA = "/v1/metadata/recover";

    public static final String METRICS = "/metrics";
    public static final String LIVE = "/livez";
    public static final String READY = "/readyz";

    private AdminApi() {}
}
