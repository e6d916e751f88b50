package dev.ringfort.server.admin;

import static java.net.HttpURLConnection.HTTP_BAD_REQUEST;

import dev.ringfort.admin.ManagedGroup;
import dev.ringfort.cluster.access.Role;
import dev.ringfort.cluster.policy.QueryConsistency;
import dev.ringfort.cluster.policy.WorkloadGroup;
import dev.ringfort.cluster.policy.Workloads;
import dev.ringfort.cql.api.CqlException;
import dev.ringfort.cql.api.Level;
import dev.ringfort.server.http.Refusal;
import java.time.Duration;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.UnaryOperator;

/** What a Cluster resource may do to the workload groups, as a pure change. Bad input throws a {@link Refusal}. */
final class ManagedGroups {
    private ManagedGroups() {}

    static ManagedGroup.All shown(Workloads all) {
        return new ManagedGroup.All(all.stream()
                .filter(WorkloadGroup::managed)
                .map(group -> new ManagedGroup(
                        group.name(),
                        group.consistency().inPolicy(),
                        group.maxStaleness().toMillis(),
                        List.copyOf(group.forbiddenLevels()),
                        List.copyOf(group.roles())))
                .toList());
    }

    /** Makes the managed groups exactly these. Any other group loses at most the roles that these name. */
    static UnaryOperator<Workloads> manage(ManagedGroup.All wanted) {
        List<WorkloadGroup> groups =
                wanted.groups().stream().map(ManagedGroups::group).toList();
        requireDistinct(groups);
        return all -> {
            Workloads next = all;
            for (WorkloadGroup old : all.stream().filter(WorkloadGroup::managed).toList()) {
                next = next.without(old.name());
            }
            for (WorkloadGroup group : groups) {
                next = next.with(group);
            }
            return next;
        };
    }

    private static WorkloadGroup group(ManagedGroup wanted) {
        if (!WorkloadGroup.isValidName(wanted.name())) {
            throw refusal(WorkloadGroup.NAME_RULE);
        }
        if (!wanted.roles().stream().allMatch(Role::isValidName)) {
            throw refusal(Role.NAME_RULE);
        }
        return new WorkloadGroup(
                wanted.name(),
                QueryConsistency.ofPolicy(wanted.queryConsistency(), ManagedGroups::refusal),
                staleness(wanted.maxStalenessMillis()),
                new TreeSet<>(wanted.forbiddenConsistencyLevels().stream()
                        .map(ManagedGroups::level)
                        .toList()),
                new TreeSet<>(wanted.roles()),
                true);
    }

    private static Duration staleness(long millis) {
        long longest = WorkloadGroup.LONGEST_STALENESS.toMillis();
        if (millis < 0 || millis > longest) {
            throw refusal("maxStalenessMillis must be from 0 to %d, not %d".formatted(longest, millis));
        }
        return Duration.ofMillis(millis);
    }

    private static String level(String name) {
        try {
            return Level.named(name).name();
        } catch (CqlException e) {
            throw refusal(e.getMessage());
        }
    }

    private static void requireDistinct(List<WorkloadGroup> groups) {
        Set<String> names = new HashSet<>();
        Map<String, String> groupOfRole = new HashMap<>();
        for (WorkloadGroup group : groups) {
            if (!names.add(group.name())) {
                throw refusal("the workload group '%s' is listed twice".formatted(group.name()));
            }
            for (String role : group.roles()) {
                String other = groupOfRole.put(role, group.name());
                if (other != null) {
                    throw refusal("a role is in one workload group at most, but '%s' is in '%s' and '%s'"
                            .formatted(role, other, group.name()));
                }
            }
        }
    }

    private static Refusal refusal(String message) {
        return new Refusal(HTTP_BAD_REQUEST, message);
    }
}
