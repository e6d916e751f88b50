package dev.ringfort.cql.access;

import dev.ringfort.cluster.access.Grant;
import dev.ringfort.cluster.access.Permission;
import dev.ringfort.cluster.access.Resource;
import dev.ringfort.cluster.access.Role;
import dev.ringfort.cluster.access.Roles;
import dev.ringfort.cql.api.CqlException;
import dev.ringfort.cql.plan.Plan;
import dev.ringfort.cql.syntax.AccessControl;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** CREATE, ALTER and DROP ROLE, and granting one role to another. */
final class RoleStatements {
    private RoleStatements() {}

    static Plan create(AccessControl.CreateRole create) {
        String name = create.name();
        if (!Role.isValidName(name)) {
            throw new CqlException.Invalid("The name cannot be used: " + Role.NAME_RULE + ".");
        }
        return new RolesPlan(
                create.options().password(), assignment(name, create.options(), true), (caller, occasion) -> {
                    caller.require(new Grant(Resource.ALL_ROLES, Permission.CREATE));
                    Role.Entry entry = changed(Role.Entry.NONE, create.options(), occasion);
                    if (entry.superuser()) {
                        caller.requireSuperuser("create a superuser");
                    }
                    if (caller.roles().find(name).isEmpty()) {
                        return caller.roles()
                                .with(Role.of(name, occasion.unusedId(), entry))
                                .withCreator(caller.rights().role().asLogin(), Resource.ofRole(name));
                    }
                    if (create.ifNotExists()) {
                        return caller.roles();
                    }
                    throw new CqlException.Invalid(
                            "Role " + name + " already exists. Add IF NOT EXISTS to accept that.");
                });
    }

    static Plan alter(AccessControl.AlterRole alter) {
        AccessControl.RoleOptions options = alter.options();
        if (options.equals(new AccessControl.RoleOptions(null, null, null, null))) {
            throw new CqlException.Invalid(
                    "The statement changes nothing. Give a PASSWORD, LOGIN, SUPERUSER or WORKLOAD GROUP.");
        }
        return new RolesPlan(options.password(), assignment(alter.name(), options, false), (caller, occasion) -> {
            requireRightToAlter(caller, alter.name(), options);
            if (alter.ifExists() && caller.roles().find(alter.name()).isEmpty()) {
                return caller.roles();
            }
            Role role = caller.changeable(alter.name());
            return caller.roles().with(role.with(changed(role.entry(), options, occasion)));
        });
    }

    static Plan drop(AccessControl.DropRole drop) {
        return new RolesPlan((caller, _) -> {
            caller.requireOver(drop.name(), Permission.DROP);
            if (drop.name().equals(caller.name())) {
                throw new CqlException.Invalid("A role cannot drop itself. Log in as another.");
            }
            return drop.ifExists() && caller.roles().find(drop.name()).isEmpty()
                    ? caller.roles()
                    : caller.roles().without(caller.changeable(drop.name()).name());
        });
    }

    static Plan grant(AccessControl.GrantRole grant) {
        return new RolesPlan((caller, _) -> {
            caller.requireOver(grant.role(), Permission.AUTHORIZE);
            Role group = caller.role(grant.role());
            Role grantee = caller.changeable(grant.grantee());
            requireOutside(grantee, group, caller.roles());
            requireOutside(group, grantee, caller.roles());
            return caller.roles().with(grantee.joining(group.name()));
        });
    }

    static Plan revoke(AccessControl.RevokeRole revoke) {
        return new RolesPlan((caller, _) -> {
            caller.requireOver(revoke.role(), Permission.AUTHORIZE);
            Role group = caller.role(revoke.role());
            Role grantee = caller.changeable(revoke.grantee());
            if (!grantee.memberOf().contains(group.name())) {
                throw new CqlException.Invalid(grantee.name() + " is not a member of " + group.name() + ".");
            }
            return caller.roles().with(grantee.leaving(group.name()));
        });
    }

    private static RolesPlan.@Nullable Assignment assignment(
            String role, AccessControl.RoleOptions options, boolean ofNewRole) {
        return options.workloadGroup() == null
                ? null
                : new RolesPlan.Assignment(role, options.workloadGroup(), ofNewRole);
    }

    /** Everybody may change their own password. */
    private static void requireRightToAlter(Caller caller, String name, AccessControl.RoleOptions options) {
        if (options.superuser() != null) {
            caller.requireSuperuser("change who is a superuser");
            if (caller.rights().includes(name)) {
                throw new CqlException.Unauthorized(
                        "Nobody can change SUPERUSER of their own role, or of one that they are in.");
            }
        }
        if (!name.equals(caller.name()) || options.login() != null) {
            caller.requireOver(name, Permission.ALTER);
        }
    }

    private static void requireOutside(Role member, Role group, Roles roles) {
        if (roles.rightsOf(member).includes(group.name())) {
            throw new CqlException.Invalid(member.name() + " is a member of " + group.name() + " already.");
        }
    }

    private static Role.Entry changed(
            Role.Entry entry, AccessControl.RoleOptions options, RolesPlan.Occasion occasion) {
        return new Role.Entry(
                Objects.requireNonNullElse(options.login(), entry.login()),
                Objects.requireNonNullElse(options.superuser(), entry.superuser()),
                occasion.hash() == null ? entry.hash() : occasion.hash());
    }
}
