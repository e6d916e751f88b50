package dev.ringfort.cluster.gossip;

import dev.ringfort.cluster.identity.HostId;
import java.net.InetAddress;

/**
 * What this node knows of a node just now.
 *
 * @param up whether it answers this node
 * @param serving whether it last said that it takes clients' requests
 * @param diskBytes the size of its data, as it last said
 */
public record Peer(HostId id, InetAddress address, boolean up, boolean serving, long diskBytes) {}
