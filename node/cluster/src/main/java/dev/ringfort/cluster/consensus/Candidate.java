package dev.ringfort.cluster.consensus;

import dev.ringfort.cluster.identity.HostId;
import dev.ringfort.cluster.identity.Location;

/**
 * A member of the cluster, which could have a vote.
 *
 * @param seatless whether it says that it has none
 */
public record Candidate(HostId id, Location location, boolean up, boolean seatless) {}
