package dev.ringfort.admin;

import java.util.Comparator;
import java.util.List;

/**
 * A workload group as a Kubernetes resource decides it. Its lists are sorted, so two that mean the same are equal.
 *
 * @param queryConsistency by its name in a workload group, such as {@code Weak}
 * @param forbiddenConsistencyLevels by their names in CQL
 * @param roles which need not exist
 */
public record ManagedGroup(
        String name,
        String queryConsistency,
        Long maxStalenessMillis,
        List<String> forbiddenConsistencyLevels,
        List<String> roles) {

    /** Every managed group of a cluster, sorted by name. */
    public record All(List<ManagedGroup> groups) {
        public static final All NONE = new All(List.of());

        public All {
            Fields.require(groups, "groups");
            groups.forEach(group -> Fields.require(group, "a group"));
            groups = groups.stream()
                    .sorted(Comparator.comparing(ManagedGroup::name))
                    .toList();
        }
    }

    public ManagedGroup {
        Fields.require(name, "name");
        Fields.require(queryConsistency, "queryConsistency");
        Fields.require(maxStalenessMillis, "maxStalenessMillis");
        forbiddenConsistencyLevels = sorted(forbiddenConsistencyLevels, "forbiddenConsistencyLevels");
        roles = sorted(roles, "roles");
    }

    private static List<String> sorted(List<String> names, String field) {
        Fields.require(names, field);
        names.forEach(name -> Fields.requirePresent(name, "a name in " + field));
        return names.stream().distinct().sorted().toList();
    }
}
