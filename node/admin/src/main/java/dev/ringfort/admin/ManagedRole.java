package dev.ringfort.admin;

import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A role as a Kubernetes resource decides it.
 *
 * @param managedBy the resource's kind and name. Each manages one role at most
 * @param revision by which the resource recognises the password that it has set
 * @param grants sorted
 */
public record ManagedRole(
        String name, String managedBy, String revision, boolean superuser, boolean login, List<Grant> grants) {
    /**
     * One permission, by its name in CQL. What it is on need not exist.
     *
     * @param keyspace null for all
     * @param table null for the whole keyspace
     */
    public record Grant(
            String permission,
            @Nullable String keyspace,
            @Nullable String table) {
        public Grant {
            Fields.require(permission, "permission");
            if (table != null) {
                Fields.require(keyspace, "the keyspace of table " + table);
            }
        }
    }

    /** A role with the password that it is to have, or null if that is to stay. */
    public record Wanted(ManagedRole role, @Nullable String password) {
        public Wanted {
            Fields.require(role, "role");
        }

        @Override
        public String toString() {
            return role.toString();
        }
    }

    public record Report(List<ManagedRole> roles) {
        public Report {
            Fields.require(roles, "roles");
        }
    }

    public ManagedRole {
        Fields.require(name, "name");
        Fields.require(managedBy, "managedBy");
        Fields.require(revision, "revision");
        Fields.require(grants, "grants");
        grants.forEach(grant -> Fields.require(grant, "a grant"));
        grants = grants.stream()
                .distinct()
                .sorted(Comparator.comparing(Grant::toString))
                .toList();
    }
}
