package dev.ringfort.cql.access;

import dev.ringfort.cluster.access.Grant;
import dev.ringfort.cluster.access.Login;
import dev.ringfort.cluster.access.Permission;
import dev.ringfort.cluster.access.Resource;
import dev.ringfort.cluster.access.Rights;
import dev.ringfort.cluster.access.Role;
import dev.ringfort.cluster.access.Roles;
import dev.ringfort.cql.api.CqlException;
import org.jspecify.annotations.Nullable;

/** Who runs a statement, under one version of the roles. Its checks throw {@link CqlException.Unauthorized}. */
record Caller(Rights rights, Roles roles) {
    static Caller of(@Nullable Login login, Roles roles) {
        if (login == null) {
            throw roles.isEmpty()
                    ? new CqlException.Unauthorized(
                            "This cluster has no logins, and so no roles. To turn them on, start a node with RINGFORT_SUPERUSER and RINGFORT_SUPERUSER_PASSWORD.")
                    : CqlException.Unauthorized.untilReconnected(
                            "Logins have been turned on. Connect again, and log in.");
        }
        return new Caller(roles.rightsOf(login).orElseThrow(() -> gone(login, roles)), roles);
    }

    private static CqlException gone(Login login, Roles roles) {
        return roles.find(login.role()).filter(role -> role.entry().isOpen()).isPresent()
                ? CqlException.Unauthorized.untilReconnected(
                        "The role %s has been dropped and made again. Connect again, and log in."
                                .formatted(login.role()))
                : new CqlException.Unauthorized(
                        "The role %s has been dropped, or may no longer log in.".formatted(login.role()));
    }

    String name() {
        return rights.role().name();
    }

    void require(Grant need) {
        if (!rights.allow(need)) {
            throw new CqlException.Unauthorized("User %s has no %s permission on %s or any of its parents."
                    .formatted(name(), need.permission(), need.resource()));
        }
    }

    /** Whoever could change or hand out a superuser could become one, so no grant is enough for that. */
    void requireOver(String role, Permission permission) {
        require(new Grant(Resource.ofRole(role), permission));
        if (roles.find(role).map(roles::rightsOf).filter(Rights::isSuperuser).isPresent()) {
            requireSuperuser("change, drop, grant or revoke a role that is a superuser");
        }
    }

    void requireSuperuser(String deed) {
        if (!rights.isSuperuser()) {
            throw new CqlException.Unauthorized("Only a superuser can " + deed + ".");
        }
    }

    Role role(String name) {
        return roles.find(name).orElseThrow(() -> new CqlException.Invalid("Role " + name + " doesn't exist."));
    }

    /** A role that CQL may change. */
    Role changeable(String name) {
        Role role = role(name);
        if (role.owner() != null) {
            throw new CqlException.Invalid(
                    "Role %s is managed by the Kubernetes resource %s. Change that resource, or its password's Secret, instead."
                            .formatted(name, role.owner().resource()));
        }
        return role;
    }
}
