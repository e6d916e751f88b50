package dev.ringfort.cluster.metadatalog;

import dev.ringfort.cluster.identity.HostId;
import dev.ringfort.cluster.metadata.Generation;

/**
 * What a recovery did.
 *
 * @param source the survivor that had the newest copy
 */
public record Recovered(Generation generation, HostId source) {}
