package dev.ringfort.cluster.access;

import dev.ringfort.core.bytes.Decoder;
import dev.ringfort.core.bytes.Encoder;
import dev.ringfort.core.schema.Schema;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** All roles of a cluster. While there is none, it has no logins. */
public record Roles(SortedMap<String, Role> byName) {
    public static final Roles NONE = new Roles(Collections.emptySortedMap());

    public boolean isEmpty() {
        return byName.isEmpty();
    }

    public Stream<Role> stream() {
        return byName.values().stream();
    }

    public Optional<Role> find(String name) {
        return Optional.ofNullable(byName.get(name));
    }

    /** Empty once the role has been dropped, or may no longer log in. */
    public Optional<Rights> rightsOf(Login login) {
        return find(login.role())
                .filter(role -> role.id() == login.id() && role.entry().login())
                .map(this::rightsOf);
    }

    public Rights rightsOf(Role role) {
        List<Role> found = new ArrayList<>(List.of(role));
        Set<String> seen = new HashSet<>(Set.of(role.name()));
        for (int i = 0; i < found.size(); i++) {
            found.get(i).memberOf().stream()
                    .filter(seen::add)
                    .forEach(group -> find(group).ifPresent(found::add));
        }
        return new Rights(List.copyOf(found));
    }

    /** Whether anybody can log in who may do everything. */
    public boolean hasSuperuser() {
        return stream().anyMatch(role -> role.entry().isOpen() && rightsOf(role).isSuperuser());
    }

    public Roles with(Role role) {
        return of(Stream.concat(stream(), Stream.of(role)));
    }

    /** Nothing is left that a later role of the same name would inherit. */
    public Roles without(String name) {
        Resource dropped = Resource.ofRole(name);
        return of(stream()
                .filter(role -> !role.name().equals(name))
                .map(role ->
                        role.leaving(name).revoked(grant -> grant.resource().equals(dropped))));
    }

    /** Whoever creates something may do anything with it, unless a resource says what the role may do. */
    public Roles withCreator(Login creator, Resource created) {
        return rightsOf(creator)
                .filter(rights -> !rights.isSuperuser() && rights.role().owner() == null)
                .map(rights -> with(rights.role().granted(Grant.of(created, created.permissions()))))
                .orElse(this);
    }

    /** Grants go with their keyspace or table. Those that a resource declares hold for the name, and stay. */
    public Roles following(Schema before, Schema after) {
        Predicate<Grant> dropped =
                grant -> !grant.resource().isIn(after) && grant.resource().isIn(before);
        return of(stream().map(role -> role.owner() == null ? role.revoked(dropped) : role));
    }

    public void encode(Encoder out) {
        out.list(byName.values(), Role::encode);
    }

    public static Roles decode(Decoder in) {
        return of(in.list(Role::decode).stream());
    }

    /** Of two roles with one name, the later stays. */
    private static Roles of(Stream<Role> roles) {
        SortedMap<String, Role> byName = new TreeMap<>();
        roles.forEachOrdered(role -> byName.put(role.name(), role));
        return new Roles(Collections.unmodifiableSortedMap(byName));
    }
}
