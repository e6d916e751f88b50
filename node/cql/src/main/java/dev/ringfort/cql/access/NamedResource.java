package dev.ringfort.cql.access;

import dev.ringfort.cluster.access.Resource;
import dev.ringfort.cluster.metadata.Metadata;
import dev.ringfort.cql.api.CqlException;

/**
 * A resource that a statement names.
 *
 * @param system whether it is one of the database's own keyspaces or tables, which the schema does not list
 */
record NamedResource(Resource resource, boolean system) {
    void requireIn(Metadata metadata) {
        boolean exists = switch (resource.kind()) {
            case ALL_KEYSPACES, ALL_ROLES -> true;
            case KEYSPACE, ALL_TABLES, TABLE -> system || resource.isIn(metadata.schema());
            case ROLE -> metadata.roles().find(resource.name()).isPresent();
        };
        if (!exists) {
            throw new CqlException.Invalid("Resource " + resource + " doesn't exist.");
        }
    }
}
