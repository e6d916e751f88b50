package dev.ringfort.admin;

import java.util.List;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * The replicas of one key, and the consistency levels that the answering node could meet for it now.
 *
 * @param token in decimal digits, since JavaScript's numbers cannot hold it
 * @param datacenter the one that the LOCAL levels count in
 */
public record Availability(String token, String datacenter, List<Replica> replicas, List<Level> levels) {
    /**
     * A node that holds the key.
     *
     * @param servesReads false for one that only takes writes, while the key moves to or from it
     */
    public record Replica(UUID hostId, boolean up, boolean servesReads) {}

    /**
     * A consistency level, by its name in CQL.
     *
     * @param read absent for a level that is for writes only
     */
    public record Level(String name, @Nullable Verdict read, Verdict write) {}

    /**
     * Whether enough replicas are up.
     *
     * @param needs all that must hold; while the key moves, for its old replicas and then for its new
     */
    public record Verdict(boolean available, List<Need> needs) {}

    /**
     * One condition of a level.
     *
     * @param datacenter absent if the replicas of all datacenters count
     */
    public record Need(@Nullable String datacenter, int required, int alive) {}
}
