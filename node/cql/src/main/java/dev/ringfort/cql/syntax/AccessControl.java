package dev.ringfort.cql.syntax;

import dev.ringfort.cluster.access.Permission;
import dev.ringfort.cluster.access.Resource;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A statement about roles and permissions. */
public sealed interface AccessControl extends Statement {
    record CreateRole(String name, boolean ifNotExists, RoleOptions options) implements AccessControl {}

    record AlterRole(String name, boolean ifExists, RoleOptions options) implements AccessControl {}

    record DropRole(String name, boolean ifExists) implements AccessControl {}

    record GrantRole(String role, String grantee) implements AccessControl {}

    record RevokeRole(String role, String grantee) implements AccessControl {}

    record GrantPermissions(Set<Permission> permissions, Subject on, String grantee) implements AccessControl {}

    record RevokePermissions(Set<Permission> permissions, Subject on, String grantee) implements AccessControl {}

    record ListRoles(@Nullable String of, boolean recursive) implements AccessControl {}

    record ListUsers() implements AccessControl {}

    /** If it is recursive, grants on what the subject lies within count too. */
    record ListPermissions(
            Set<Permission> permissions,
            @Nullable Subject on,
            @Nullable String of,
            boolean recursive) implements AccessControl {}

    /** What was left out is null. */
    record RoleOptions(
            @Nullable Boolean login,
            @Nullable Boolean superuser,
            @Nullable Password password,
            @Nullable String workloadGroup) {}

    record Password(String text, boolean hashed) {
        @Override
        public String toString() {
            return "a password";
        }
    }

    /** What follows ON. */
    sealed interface Subject {}

    record Named(Resource resource) implements Subject {}

    /** Its keyspace may be the session's. */
    record OneTable(TableName name) implements Subject {}
}
