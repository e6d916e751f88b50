package dev.ringfort.server.admin;

import static java.net.HttpURLConnection.HTTP_BAD_REQUEST;
import static java.net.HttpURLConnection.HTTP_CONFLICT;

import dev.ringfort.admin.Account;
import dev.ringfort.admin.AdminApi;
import dev.ringfort.admin.ManagedRole;
import dev.ringfort.cluster.access.Grant;
import dev.ringfort.cluster.access.Resource;
import dev.ringfort.cluster.access.Role;
import dev.ringfort.cluster.access.Roles;
import dev.ringfort.cluster.node.Cluster;
import dev.ringfort.cql.api.Hasher;
import dev.ringfort.server.http.Refusal;
import dev.ringfort.server.http.Request;
import dev.ringfort.server.http.Response;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.random.RandomGenerator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The requests about roles, for a node that has a cluster. Safe on any thread that may wait. */
record RoleRoutes(Cluster cluster, Hasher hasher, RandomGenerator random) {
    Response managed(Request request) {
        request.requireMethod("GET", "PUT", "DELETE");
        switch (request.method()) {
            case "PUT" -> manage(request.json(ManagedRole.Wanted.class));
            case "DELETE" -> {
                String resource = request.parameter(AdminApi.MANAGED_BY)
                        .orElseThrow(() -> new Refusal(HTTP_BAD_REQUEST, AdminApi.MANAGED_BY + " is missing"));
                change(roles -> withoutOthersOf(resource, "", roles));
            }
            default -> {}
        }
        return Response.json(new ManagedRole.Report(
                cluster.metadata().roles().stream().flatMap(RoleRoutes::shown).toList()));
    }

    /** The way back in for whoever has the nodes' key and has lost the password. */
    Response resetSuperuser(Request request) {
        request.requireMethod("PUT");
        Account account = request.json(Account.class);
        Role fresh = named(account.username());
        var entry = new Role.Entry(true, true, hash(account.password()));
        change(roles -> {
            Role role = roles.find(fresh.name()).orElse(fresh);
            requireNoOtherOwner(role, "");
            return roles.with(role.with(entry));
        });
        return Response.DONE;
    }

    /** A role that is adopted keeps its id, so its open connections go on. */
    private void manage(ManagedRole.Wanted wanted) {
        ManagedRole spec = wanted.role();
        Role fresh = named(spec.name());
        String hash = wanted.password() == null ? null : hash(wanted.password());
        List<Grant> grants = spec.grants().stream().map(RoleRoutes::grant).toList();
        change(roles -> {
            Role existing = roles.find(spec.name()).orElse(fresh);
            requireNoOtherOwner(existing, spec.managedBy());
            var entry = new Role.Entry(
                    spec.login(),
                    spec.superuser(),
                    hash == null ? existing.entry().hash() : hash);
            Role role = Role.of(spec.name(), existing.id(), entry)
                    .granted(grants)
                    .ownedBy(new Role.Owner(spec.managedBy(), spec.revision()));
            return withoutOthersOf(spec.managedBy(), spec.name(), roles).with(role);
        });
    }

    private Role named(String name) {
        if (!Role.isValidName(name)) {
            throw new Refusal(HTTP_BAD_REQUEST, Role.NAME_RULE);
        }
        return Role.of(name, random.nextLong(), Role.Entry.NONE);
    }

    private String hash(String password) {
        Account.flawOf(password).ifPresent(flaw -> {
            throw new Refusal(HTTP_BAD_REQUEST, flaw);
        });
        return hasher.hash(password).join();
    }

    /** A cluster whose last role went would be open to all, and one without a superuser closed to all. */
    private void change(UnaryOperator<Roles> change) {
        cluster.change(metadata -> {
                    Roles next = change.apply(metadata.roles());
                    if (!next.hasSuperuser() && !next.equals(metadata.roles())) {
                        throw new Refusal(
                                HTTP_CONFLICT, "the cluster would have roles but no superuser who can log in");
                    }
                    return metadata.withRoles(next);
                })
                .join();
    }

    private static Roles withoutOthersOf(String resource, String kept, Roles roles) {
        return roles.stream()
                .filter(role -> role.owner() != null
                        && role.owner().resource().equals(resource)
                        && !role.name().equals(kept))
                .findAny()
                .map(role -> roles.without(role.name()))
                .orElse(roles);
    }

    private static void requireNoOtherOwner(Role role, String resource) {
        if (role.owner() != null && !role.owner().resource().equals(resource)) {
            throw new Refusal(
                    HTTP_CONFLICT,
                    "role '%s' is managed by the resource %s"
                            .formatted(role.name(), role.owner().resource()));
        }
    }

    private static Grant grant(ManagedRole.Grant wanted) {
        Resource resource = wanted.keyspace() == null
                ? Resource.ALL_KEYSPACES
                : wanted.table() == null
                        ? Resource.ofKeyspace(wanted.keyspace())
                        : Resource.ofTable(wanted.keyspace(), wanted.table());
        return resource.permissions().stream()
                .filter(permission -> permission.name().equals(wanted.permission()))
                .map(permission -> new Grant(resource, permission))
                .findAny()
                .orElseThrow(() -> new Refusal(
                        HTTP_BAD_REQUEST, "the permissions on %s are %s".formatted(resource, resource.permissions())));
    }

    private static Stream<ManagedRole> shown(Role role) {
        List<ManagedRole.Grant> grants = role.grants().stream()
                .map(grant -> new ManagedRole.Grant(
                        grant.permission().name(),
                        unlessEmpty(grant.resource().keyspace()),
                        unlessEmpty(grant.resource().name())))
                .toList();
        Role.Owner owner = role.owner();
        return owner == null
                ? Stream.empty()
                : Stream.of(new ManagedRole(
                        role.name(),
                        owner.resource(),
                        owner.revision(),
                        role.entry().superuser(),
                        role.entry().login(),
                        grants));
    }

    private static @Nullable String unlessEmpty(String name) {
        return name.isEmpty() ? null : name;
    }
}
