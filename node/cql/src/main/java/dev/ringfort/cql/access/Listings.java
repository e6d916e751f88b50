package dev.ringfort.cql.access;

import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.ringfort.cluster.access.Grant;
import dev.ringfort.cluster.access.Permission;
import dev.ringfort.cluster.access.Resource;
import dev.ringfort.cluster.access.Role;
import dev.ringfort.cluster.metadata.Metadata;
import dev.ringfort.core.bytes.Bytes;
import dev.ringfort.core.bytes.Encoder;
import dev.ringfort.core.type.Numbers;
import dev.ringfort.core.type.Parts;
import dev.ringfort.core.type.Scalar;
import dev.ringfort.core.type.Type;
import dev.ringfort.cql.api.ColumnSpec;
import dev.ringfort.cql.api.Result;
import dev.ringfort.cql.api.ResultMetadata;
import dev.ringfort.cql.plan.Execution;
import dev.ringfort.cql.plan.Plan;
import dev.ringfort.cql.syntax.AccessControl;
import java.util.Comparator;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.BiFunction;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** LIST ROLES, LIST USERS and LIST PERMISSIONS. Without DESCRIBE on roles, a caller sees only those that it is in. */
final class Listings {
    private static final Bytes EVERYWHERE = Bytes.utf8("ALL");
    private static final Bytes NO_OPTIONS = Parts.ofElements(List.of());

    private static final ResultMetadata ROLES = ResultMetadata.of(List.of(
            column("roles", "role", Scalar.TEXT),
            column("roles", "super", Scalar.BOOLEAN),
            column("roles", "login", Scalar.BOOLEAN),
            column("roles", "options", new Type.MapOf(Scalar.TEXT, Scalar.TEXT, false)),
            column("roles", "datacenters", Scalar.TEXT)));
    private static final ResultMetadata USERS = ResultMetadata.of(List.of(
            column("users", "name", Scalar.TEXT),
            column("users", "super", Scalar.BOOLEAN),
            column("users", "datacenters", Scalar.TEXT)));
    private static final ResultMetadata PERMISSIONS =
            ResultMetadata.of(Stream.of("role", "username", "resource", "permission")
                    .map(name -> column("permissions", name, Scalar.TEXT))
                    .toList());

    /** All rows come in one page. As in Cassandra, an answer without rows has no columns either. */
    private record Listing(ResultMetadata columns, BiFunction<Caller, Metadata, Stream<List<Bytes>>> rows)
            implements Plan {
        @Override
        public CompletableFuture<Result> run(Execution execution) {
            Metadata metadata = execution.context().cluster().metadata();
            List<List<Bytes>> found = rows.apply(Caller.of(execution.context().login(), metadata.roles()), metadata)
                    .toList();
            var out = new Encoder();
            found.forEach(row -> row.forEach(value -> Parts.write(value, out)));
            return completedFuture(
                    found.isEmpty() ? Result.DONE : new Result.Rows(columns, found.size(), out.toBytes(), null));
        }
    }

    private Listings() {}

    static Plan roles(AccessControl.ListRoles list) {
        return new Listing(
                ROLES,
                (caller, _) -> visible(caller, list.of(), list.recursive())
                        .map(role -> List.of(
                                Bytes.utf8(role.name()),
                                flag(role.entry().superuser()),
                                flag(role.entry().login()),
                                NO_OPTIONS,
                                EVERYWHERE)));
    }

    static Plan users() {
        return new Listing(
                USERS,
                (caller, _) -> visible(caller, null, true)
                        .filter(role -> role.entry().login())
                        .map(role -> List.of(
                                Bytes.utf8(role.name()),
                                flag(caller.roles().rightsOf(role).isSuperuser()),
                                EVERYWHERE)));
    }

    static Plan permissions(AccessControl.ListPermissions list, @Nullable NamedResource on) {
        Predicate<Resource> asked = on == null
                ? _ -> true
                : list.recursive() ? on.resource().withParents()::contains : on.resource()::equals;
        return new Listing(PERMISSIONS, (caller, metadata) -> {
            if (list.of() == null) {
                caller.require(new Grant(Resource.ALL_ROLES, Permission.DESCRIBE));
            }
            Stream<Role> roles = visible(caller, list.of(), true);
            if (on != null) {
                on.requireIn(metadata);
            }
            return roles.flatMap(role -> role.grants().stream()
                    .filter(grant -> list.permissions().contains(grant.permission()) && asked.test(grant.resource()))
                    .map(grant -> Stream.of(
                                    role.name(),
                                    role.name(),
                                    grant.resource().toString(),
                                    grant.permission().name())
                            .map(Bytes::utf8)
                            .toList()));
        });
    }

    /** The named role with those that it is in; or, without a name, all that the caller may see. */
    private static Stream<Role> visible(Caller caller, @Nullable String name, boolean recursive) {
        if (name == null && caller.rights().allow(new Grant(Resource.ALL_ROLES, Permission.DESCRIBE))) {
            return caller.roles().stream();
        }
        if (name != null && !caller.rights().includes(name)) {
            caller.require(new Grant(Resource.ofRole(name), Permission.DESCRIBE));
        }
        Role first = caller.role(name == null ? caller.name() : name);
        return caller.roles().rightsOf(first).roles().stream()
                .filter(role ->
                        recursive || role.equals(first) || first.memberOf().contains(role.name()))
                .sorted(Comparator.comparing(Role::name));
    }

    private static Bytes flag(boolean value) {
        return Numbers.of(value ? 1 : 0, 1);
    }

    private static ColumnSpec column(String table, String name, Type type) {
        return new ColumnSpec("system_auth", table, name, type);
    }
}
