package dev.ringfort.cluster.access;

import static dev.ringfort.cluster.access.Permission.ALTER;
import static dev.ringfort.cluster.access.Permission.AUTHORIZE;
import static dev.ringfort.cluster.access.Permission.CREATE;
import static dev.ringfort.cluster.access.Permission.DESCRIBE;
import static dev.ringfort.cluster.access.Permission.DROP;
import static dev.ringfort.cluster.access.Permission.MODIFY;
import static dev.ringfort.cluster.access.Permission.SELECT;

import dev.ringfort.core.schema.Schema;
import java.util.Comparator;
import java.util.List;

/**
 * What a permission is granted on. It holds for all that lies within, too.
 *
 * @param keyspace empty unless the kind lies within one
 * @param name of the table or the role, or empty
 */
public record Resource(Kind kind, String keyspace, String name) implements Comparable<Resource> {
    public static final Resource ALL_KEYSPACES = new Resource(Kind.ALL_KEYSPACES, "", "");
    public static final Resource ALL_ROLES = new Resource(Kind.ALL_ROLES, "", "");

    private static final Comparator<Resource> ORDER = Comparator.comparing(Resource::kind)
            .thenComparing(Resource::keyspace)
            .thenComparing(Resource::name);

    /** Stored by their place, so a new one goes last. */
    public enum Kind {
        ALL_KEYSPACES,
        KEYSPACE,
        /** The tables and types of a keyspace, but not the keyspace itself. */
        ALL_TABLES,
        TABLE,
        ALL_ROLES,
        ROLE
    }

    public static Resource ofKeyspace(String keyspace) {
        return new Resource(Kind.KEYSPACE, keyspace, "");
    }

    public static Resource ofTablesIn(String keyspace) {
        return new Resource(Kind.ALL_TABLES, keyspace, "");
    }

    public static Resource ofTable(String keyspace, String table) {
        return new Resource(Kind.TABLE, keyspace, table);
    }

    public static Resource ofRole(String role) {
        return new Resource(Kind.ROLE, "", role);
    }

    /** This resource, and then each one that it lies within. */
    public List<Resource> withParents() {
        return switch (kind) {
            case ALL_KEYSPACES, ALL_ROLES -> List.of(this);
            case KEYSPACE -> List.of(this, ALL_KEYSPACES);
            case ALL_TABLES -> List.of(this, ofKeyspace(keyspace), ALL_KEYSPACES);
            case TABLE -> List.of(this, ofTablesIn(keyspace), ofKeyspace(keyspace), ALL_KEYSPACES);
            case ROLE -> List.of(this, ALL_ROLES);
        };
    }

    /** Those that can be granted on it. */
    public List<Permission> permissions() {
        return switch (kind) {
            case ALL_KEYSPACES, KEYSPACE, ALL_TABLES -> List.of(CREATE, ALTER, DROP, SELECT, MODIFY, AUTHORIZE);
            case TABLE -> List.of(ALTER, DROP, SELECT, MODIFY, AUTHORIZE);
            case ALL_ROLES -> List.of(CREATE, ALTER, DROP, AUTHORIZE, DESCRIBE);
            case ROLE -> List.of(ALTER, DROP, AUTHORIZE, DESCRIBE);
        };
    }

    /** Whether it is one of the schema's keyspaces or tables. */
    public boolean isIn(Schema schema) {
        return schema.keyspace(keyspace)
                .filter(found -> kind != Kind.TABLE || found.table(name).isPresent())
                .isPresent();
    }

    /** As {@code system_auth.role_permissions} names it. */
    public String path() {
        return switch (kind) {
            case ALL_KEYSPACES -> "data";
            case KEYSPACE -> "data/" + keyspace;
            case ALL_TABLES -> "data/" + keyspace + "/*";
            case TABLE -> "data/" + keyspace + "/" + name;
            case ALL_ROLES -> "roles";
            case ROLE -> "roles/" + name;
        };
    }

    /** As {@code LIST PERMISSIONS} and errors name it. */
    @Override
    public String toString() {
        return switch (kind) {
            case ALL_KEYSPACES -> "<all keyspaces>";
            case KEYSPACE -> "<keyspace " + keyspace + ">";
            case ALL_TABLES -> "<all tables in " + keyspace + ">";
            case TABLE -> "<table " + keyspace + "." + name + ">";
            case ALL_ROLES -> "<all roles>";
            case ROLE -> "<role " + name + ">";
        };
    }

    @Override
    public int compareTo(Resource other) {
        return ORDER.compare(this, other);
    }
}
