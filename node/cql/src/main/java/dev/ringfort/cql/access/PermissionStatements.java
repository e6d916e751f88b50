package dev.ringfort.cql.access;

import dev.ringfort.cluster.access.Grant;
import dev.ringfort.cluster.access.Permission;
import dev.ringfort.cluster.access.Resource;
import dev.ringfort.cluster.access.Role;
import dev.ringfort.cql.api.CqlException;
import dev.ringfort.cql.plan.Plan;
import java.util.List;
import java.util.Set;
import java.util.function.UnaryOperator;

/** GRANT and REVOKE of some permissions on one resource. */
record PermissionStatements(NamedResource on, List<Grant> grants) {
    /** Those of the named permissions that mean nothing on the resource are passed over, so that ALL fits anything. */
    static PermissionStatements of(Set<Permission> named, NamedResource on) {
        Resource resource = on.resource();
        List<Permission> fitting =
                resource.permissions().stream().filter(named::contains).toList();
        if (fitting.isEmpty()) {
            throw new CqlException.Syntax("The permissions on %s are %s.".formatted(resource, resource.permissions()));
        }
        return new PermissionStatements(on, Grant.of(resource, fitting));
    }

    Plan grant(String grantee) {
        if (on.system() && grants.stream().anyMatch(grant -> grant.permission() != Permission.SELECT)) {
            throw new CqlException.Unauthorized("On the database's own keyspaces, only SELECT can be granted.");
        }
        return changing(grantee, role -> role.granted(grants));
    }

    Plan revoke(String grantee) {
        return changing(grantee, role -> role.revoked(grants::contains));
    }

    /** Nobody hands out, or takes away, more than they have. */
    private Plan changing(String grantee, UnaryOperator<Role> change) {
        return new RolesPlan((caller, occasion) -> {
            caller.require(new Grant(on.resource(), Permission.AUTHORIZE));
            grants.forEach(caller::require);
            on.requireIn(occasion.metadata());
            return caller.roles().with(change.apply(caller.changeable(grantee)));
        });
    }
}
