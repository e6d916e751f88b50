package dev.ringfort.admin;

import java.util.List;
import java.util.UUID;

/**
 * What a recovery of the metadata did.
 *
 * @param generation the one that it formed
 * @param base the version that it was formed from
 * @param source the node that had that version
 * @param survivors the nodes that took part
 * @param lostVoters the voters that did not, as far as the survivors knew them; they can never rejoin
 * @param moving whether data was moving to other replicas
 * @param ring the members afterwards, with the new voters
 */
public record MetadataRecovery(
        long generation,
        Ring.Epoch base,
        UUID source,
        List<UUID> survivors,
        List<UUID> lostVoters,
        boolean moving,
        Ring ring) {
    public MetadataRecovery {
        Fields.require(base, "base");
        Fields.require(source, "source");
        Fields.require(survivors, "survivors");
        Fields.require(lostVoters, "lostVoters");
        Fields.require(ring, "ring");
        survivors = List.copyOf(survivors);
        lostVoters = List.copyOf(lostVoters);
    }
}
