package dev.ringfort.cluster.policy;

import static java.util.Objects.requireNonNull;

import dev.ringfort.cluster.access.Login;
import dev.ringfort.cluster.access.Rights;
import dev.ringfort.cluster.access.Roles;
import dev.ringfort.core.bytes.Decoder;
import dev.ringfort.core.bytes.Encoder;
import java.util.Collections;
import java.util.Comparator;
import java.util.Map;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** All workload groups of a cluster. A role is in one at most, and there always is the {@link #DEFAULT} one. */
public record Workloads(SortedMap<String, WorkloadGroup> byName) {
    /** The group of whoever has no other, and of every connection while there are no logins. */
    public static final String DEFAULT = "default";

    public static final Workloads INITIAL = of(Stream.empty());

    private static final Comparator<WorkloadGroup> FRESHEST_FIRST = Comparator.<WorkloadGroup, Boolean>comparing(
                    group -> group.consistency() != QueryConsistency.STRONG)
            .thenComparing(WorkloadGroup::maxStaleness)
            .thenComparing(WorkloadGroup::name);

    public Stream<WorkloadGroup> stream() {
        return byName.values().stream();
    }

    public Optional<WorkloadGroup> find(String name) {
        return Optional.ofNullable(byName.get(name));
    }

    /** The one that lists the role itself. */
    public Optional<WorkloadGroup> listing(String role) {
        return stream().filter(group -> group.roles().contains(role)).findAny();
    }

    /** The default one for a connection without a login. */
    public WorkloadGroup groupOf(@Nullable Login login, Roles roles) {
        return Optional.ofNullable(login)
                .flatMap(roles::rightsOf)
                .map(this::groupOf)
                .orElseGet(this::byDefault);
    }

    /** The role's own, or else the freshest of those of the roles that it has been granted. So a further grant never makes its reads staler than another did. */
    public WorkloadGroup groupOf(Rights rights) {
        return listing(rights.role().name())
                .or(() -> rights.roles().stream()
                        .flatMap(role -> listing(role.name()).stream())
                        .min(FRESHEST_FIRST))
                .orElseGet(this::byDefault);
    }

    /** Its roles leave the groups that they were in. */
    public Workloads with(WorkloadGroup group) {
        return of(Stream.concat(
                stream().map(other -> other.keeping(role -> !group.roles().contains(role))), Stream.of(group)));
    }

    public Workloads assigning(String role, WorkloadGroup group) {
        return with(group.withRoles(Stream.concat(group.roles().stream(), Stream.of(role))));
    }

    public Workloads unassigning(String role) {
        return of(stream().map(group -> group.keeping(other -> !other.equals(role))));
    }

    /** The default group only loses its settings. */
    public Workloads without(String name) {
        return of(stream().filter(group -> !group.name().equals(name)));
    }

    /** A role that is dropped leaves its group. What a resource declares holds for the name, and stays. */
    public Workloads following(Roles roles) {
        return of(stream()
                .map(group -> group.keeping(
                        role -> group.managed() || roles.find(role).isPresent())));
    }

    public void encode(Encoder out) {
        out.list(byName.values(), WorkloadGroup::encode);
    }

    public static Workloads decode(Decoder in) {
        return of(in.list(WorkloadGroup::decode).stream());
    }

    private WorkloadGroup byDefault() {
        return requireNonNull(byName.get(DEFAULT));
    }

    /** Of two groups with one name, the later stays. */
    private static Workloads of(Stream<WorkloadGroup> groups) {
        SortedMap<String, WorkloadGroup> byName = new TreeMap<>(Map.of(DEFAULT, WorkloadGroup.named(DEFAULT)));
        groups.forEachOrdered(group -> byName.put(group.name(), group));
        return new Workloads(Collections.unmodifiableSortedMap(byName));
    }
}
