package dev.ringfort.admin;

import java.util.List;
import java.util.UUID;

/** Some members of the cluster. */
public record Members(List<UUID> hostIds) {
    public Members {
        Fields.require(hostIds, "hostIds");
        hostIds.forEach(id -> Fields.require(id, "a host id"));
        hostIds = List.copyOf(hostIds);
    }
}
