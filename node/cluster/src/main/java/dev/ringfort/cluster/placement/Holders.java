package dev.ringfort.cluster.placement;

import dev.ringfort.cluster.ring.Owner;
import dev.ringfort.core.schema.Replication;
import java.util.List;

/**
 * The nodes that hold a range under one placement, nearest first.
 *
 * @param replication what they were chosen by, which may ask for more nodes than there are
 */
public record Holders(List<Owner> nodes, Replication replication) {}
