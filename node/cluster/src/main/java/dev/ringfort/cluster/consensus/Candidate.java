package dev.ringfort.cluster.consensus;

import dev.ringfort.cluster.identity.HostId;
import dev.ringfort.cluster.identity.Location;

/** A member of the cluster that may be given a vote. */
public record Candidate(HostId id, Location location, boolean up) {}
