package dev.ringfort.cql.access;

import dev.ringfort.cluster.access.Permission;
import dev.ringfort.cluster.access.Resource;
import dev.ringfort.cql.plan.Catalog;
import dev.ringfort.cql.plan.Compilation;
import dev.ringfort.cql.plan.Plan;
import dev.ringfort.cql.plan.Target;
import dev.ringfort.cql.syntax.AccessControl;
import java.util.Map;
import java.util.Set;

/** Compiles the statements about roles and permissions. */
public record AccessPlans(Compilation names, Catalog catalog) {
    public Plan compile(AccessControl statement) {
        return switch (statement) {
            case AccessControl.CreateRole create -> RoleStatements.create(create);
            case AccessControl.AlterRole alter -> RoleStatements.alter(alter);
            case AccessControl.DropRole drop -> RoleStatements.drop(drop);
            case AccessControl.GrantRole grant -> RoleStatements.grant(grant);
            case AccessControl.RevokeRole revoke -> RoleStatements.revoke(revoke);
            case AccessControl.GrantPermissions grant ->
                permissions(grant.permissions(), grant.on()).grant(grant.grantee());
            case AccessControl.RevokePermissions revoke ->
                permissions(revoke.permissions(), revoke.on()).revoke(revoke.grantee());
            case AccessControl.ListRoles list -> Listings.roles(list);
            case AccessControl.ListUsers _ -> Listings.users();
            case AccessControl.ListPermissions list ->
                Listings.permissions(list, list.on() == null ? null : target(list.on()));
        };
    }

    private PermissionStatements permissions(Set<Permission> named, AccessControl.Subject on) {
        return PermissionStatements.of(named, target(on));
    }

    private NamedResource target(AccessControl.Subject subject) {
        Resource resource = switch (subject) {
            case AccessControl.Named(Resource named) -> named;
            case AccessControl.OneTable(var table) -> Needs.table(table, names);
        };
        Map<String, Target> system = catalog.system().get(resource.keyspace());
        return new NamedResource(
                resource, system != null && (resource.name().isEmpty() || system.containsKey(resource.name())));
    }
}
