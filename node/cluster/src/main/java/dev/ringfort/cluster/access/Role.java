package dev.ringfort.cluster.access;

import dev.ringfort.core.bytes.Decoder;
import dev.ringfort.core.bytes.Encoder;
import java.util.Collection;
import java.util.Collections;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A user, a group of users, or both.
 *
 * @param memberOf the roles whose rights it has as well
 * @param owner if there is one, CQL cannot change the role
 */
public record Role(
        String name,
        long id,
        Entry entry,
        SortedSet<String> memberOf,
        SortedSet<Grant> grants,
        @Nullable Owner owner) {
    private static final int LONGEST_NAME = 256;
    public static final String NAME_RULE =
            "a role's name has 1 to " + LONGEST_NAME + " characters, and no control character";

    /**
     * How a role gets in.
     *
     * @param hash of its password, by bcrypt
     */
    public record Entry(
            boolean login, boolean superuser, @Nullable String hash) {
        public static final Entry NONE = new Entry(false, false, null);

        /** Whether some password logs in as the role. */
        public boolean isOpen() {
            return login && hash != null;
        }

        @Override
        public String toString() {
            return "Entry[login=" + login + ", superuser=" + superuser + "]";
        }
    }

    /**
     * The Kubernetes resource that decides what a role is.
     *
     * @param resource its kind and name
     * @param revision by which it recognises the password that it has set
     */
    public record Owner(String resource, String revision) {}

    public static Role of(String name, long id, Entry entry) {
        return new Role(name, id, entry, Collections.emptySortedSet(), Collections.emptySortedSet(), null);
    }

    public static boolean isValidName(String name) {
        return !name.isEmpty() && name.length() <= LONGEST_NAME && name.chars().noneMatch(Character::isISOControl);
    }

    public Login asLogin() {
        return new Login(name, id);
    }

    public Role with(Entry next) {
        return new Role(name, id, next, memberOf, grants, owner);
    }

    public Role ownedBy(@Nullable Owner next) {
        return new Role(name, id, entry, memberOf, grants, next);
    }

    public Role joining(String group) {
        return withGroups(Stream.concat(memberOf.stream(), Stream.of(group)));
    }

    public Role leaving(String group) {
        return withGroups(memberOf.stream().filter(each -> !each.equals(group)));
    }

    public Role granted(Collection<Grant> more) {
        return withGrants(Stream.concat(grants.stream(), more.stream()));
    }

    public Role revoked(Predicate<Grant> which) {
        return withGrants(grants.stream().filter(which.negate()));
    }

    private Role withGroups(Stream<String> next) {
        return new Role(name, id, entry, sorted(next), grants, owner);
    }

    private Role withGrants(Stream<Grant> next) {
        return new Role(name, id, entry, memberOf, sorted(next), owner);
    }

    private static <T extends Comparable<T>> SortedSet<T> sorted(Stream<T> items) {
        return Collections.unmodifiableSortedSet(new TreeSet<>(items.toList()));
    }

    void encode(Encoder out) {
        out.text(name)
                .i64(id)
                .bool(entry.login())
                .bool(entry.superuser())
                .nullable(entry.hash(), (hash, to) -> to.text(hash))
                .list(memberOf, (group, to) -> to.text(group))
                .list(grants, Grant::encode)
                .nullable(owner, (found, to) -> to.text(found.resource()).text(found.revision()));
    }

    static Role decode(Decoder in) {
        return new Role(
                in.text(),
                in.i64(),
                new Entry(in.bool(), in.bool(), in.nullable(Decoder::text)),
                sorted(in.list(Decoder::text).stream()),
                sorted(in.list(Grant::decode).stream()),
                in.nullable(from -> new Owner(from.text(), from.text())));
    }
}
