package dev.ringfort.cql.syntax;

import dev.ringfort.cluster.access.Permission;
import dev.ringfort.cluster.access.Resource;
import dev.ringfort.cql.grammar.CqlParser;
import java.util.EnumSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.stream.Collectors;
import org.antlr.v4.runtime.ParserRuleContext;
import org.antlr.v4.runtime.tree.TerminalNode;
import org.jspecify.annotations.Nullable;

/** Reads the statements about roles and permissions. */
final class AccessControlReader {
    private AccessControlReader() {}

    static AccessControl read(CqlParser.AccessControlContext statement) {
        return switch (statement) {
            case CqlParser.CreateRoleContext create ->
                new AccessControl.CreateRole(role(create.role()), create.IF() != null, options(create.roleOption()));
            case CqlParser.AlterRoleContext alter ->
                new AccessControl.AlterRole(role(alter.role()), alter.IF() != null, options(alter.roleOption()));
            case CqlParser.DropRoleContext drop -> new AccessControl.DropRole(role(drop.role()), drop.IF() != null);
            case CqlParser.CreateUserContext create ->
                new AccessControl.CreateRole(
                        user(create.role()), create.IF() != null, options(true, create.userOptions()));
            case CqlParser.AlterUserContext alter ->
                new AccessControl.AlterRole(user(alter.role()), alter.IF() != null, options(null, alter.userOptions()));
            case CqlParser.DropUserContext drop -> new AccessControl.DropRole(user(drop.role()), drop.IF() != null);
            case CqlParser.GrantRoleContext grant ->
                new AccessControl.GrantRole(role(grant.role(0)), role(grant.role(1)));
            case CqlParser.RevokeRoleContext revoke ->
                new AccessControl.RevokeRole(role(revoke.role(0)), role(revoke.role(1)));
            case CqlParser.GrantPermissionsContext grant ->
                new AccessControl.GrantPermissions(
                        permissions(grant.permissions()), subject(grant.resource()), role(grant.role()));
            case CqlParser.RevokePermissionsContext revoke ->
                new AccessControl.RevokePermissions(
                        permissions(revoke.permissions()), subject(revoke.resource()), role(revoke.role()));
            case CqlParser.ListRolesContext list ->
                new AccessControl.ListRoles(list.role() == null ? null : role(list.role()), list.NORECURSIVE() == null);
            case CqlParser.ListPermissionsContext list ->
                new AccessControl.ListPermissions(
                        permissions(list.permissions()),
                        list.resource() == null ? null : subject(list.resource()),
                        list.role() == null ? null : role(list.role()),
                        list.NORECURSIVE() == null);
            case CqlParser.ListUsersContext _ -> new AccessControl.ListUsers();
            default -> throw new IllegalStateException("The grammar has a statement that is not read here.");
        };
    }

    static String role(CqlParser.RoleContext role) {
        return role.name() == null ? TermReader.unquote(role.getText()) : Names.of(role.name());
    }

    /** In the older statements a name keeps its case without quotes. */
    private static String user(CqlParser.RoleContext user) {
        return user.name() != null && user.name().QUOTED_NAME() == null ? user.getText() : role(user);
    }

    private static AccessControl.RoleOptions options(List<CqlParser.RoleOptionContext> given) {
        Boolean login = null;
        Boolean superuser = null;
        AccessControl.Password password = null;
        String group = null;
        for (CqlParser.RoleOptionContext option : given) {
            switch (option) {
                case CqlParser.LoginOptionContext flag -> login = once(login, isTrue(flag.BOOLEAN()), option);
                case CqlParser.SuperuserOptionContext flag ->
                    superuser = once(superuser, isTrue(flag.BOOLEAN()), option);
                case CqlParser.PasswordOptionContext text ->
                    password = once(password, password(text.STRING(), text.HASHED() != null), option);
                case CqlParser.GroupOptionContext named -> group = once(group, role(named.role()), option);
                case CqlParser.CustomOptionsContext _ -> throw Unsupported.feature("custom OPTIONS of a role");
                case CqlParser.SomePlacesContext _ ->
                    throw Unsupported.feature("limiting a role to some datacenters or CIDRs");
                default -> {} // Every role has access to all datacenters, from everywhere.
            }
        }
        return new AccessControl.RoleOptions(login, superuser, password, group);
    }

    private static AccessControl.RoleOptions options(@Nullable Boolean login, CqlParser.UserOptionsContext given) {
        return new AccessControl.RoleOptions(
                login,
                given.rank == null ? null : given.rank.getType() == CqlParser.SUPERUSER,
                given.STRING() == null ? null : password(given.STRING(), given.HASHED() != null),
                null);
    }

    static <T> T once(@Nullable T earlier, T value, ParserRuleContext option) {
        if (earlier != null) {
            throw SyntaxErrors.at(option.getStart(), "this option is given twice.");
        }
        return value;
    }

    private static boolean isTrue(TerminalNode flag) {
        return Boolean.parseBoolean(flag.getText());
    }

    private static AccessControl.Password password(TerminalNode text, boolean hashed) {
        return new AccessControl.Password(TermReader.unquote(text.getText()), hashed);
    }

    private static Set<Permission> permissions(CqlParser.PermissionsContext given) {
        return given.ALL() != null
                ? EnumSet.allOf(Permission.class)
                : given.permission().stream()
                        .map(AccessControlReader::permission)
                        .collect(Collectors.toSet());
    }

    private static Permission permission(CqlParser.PermissionContext given) {
        return switch (given.getStart().getType()) {
            case CqlParser.EXECUTE -> throw Unsupported.feature("user-defined functions (the permission EXECUTE)");
            case CqlParser.UNMASK, CqlParser.SELECT_MASKED ->
                throw Unsupported.feature("masking (UNMASK, SELECT_MASKED)");
            default -> Permission.valueOf(given.getStart().getText().toUpperCase(Locale.ROOT));
        };
    }

    private static AccessControl.Subject subject(CqlParser.ResourceContext resource) {
        return switch (resource) {
            case CqlParser.OnTableContext table -> new AccessControl.OneTable(Names.table(table.tableName()));
            case CqlParser.OnAllKeyspacesContext _ -> new AccessControl.Named(Resource.ALL_KEYSPACES);
            case CqlParser.OnKeyspaceContext keyspace ->
                new AccessControl.Named(Resource.ofKeyspace(Names.of(keyspace.name())));
            case CqlParser.OnAllTablesContext tables ->
                new AccessControl.Named(Resource.ofTablesIn(Names.of(tables.name())));
            case CqlParser.OnAllRolesContext _ -> new AccessControl.Named(Resource.ALL_ROLES);
            case CqlParser.OnRoleContext role -> new AccessControl.Named(Resource.ofRole(role(role.role())));
            default -> throw Unsupported.feature("permissions on functions and MBeans");
        };
    }
}
