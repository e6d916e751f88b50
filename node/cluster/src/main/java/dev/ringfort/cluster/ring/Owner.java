package dev.ringfort.cluster.ring;

import dev.ringfort.cluster.identity.HostId;
import dev.ringfort.cluster.identity.Location;
import dev.ringfort.core.data.Token;
import java.util.List;

/** A node as the ring sees it. */
public record Owner(HostId id, Location location, List<Token> tokens) {}
