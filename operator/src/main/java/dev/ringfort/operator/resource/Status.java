package dev.ringfort.operator.resource;

import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** What the status of every Ringfort resource has. */
public sealed interface Status permits BackupStatus, BackupScheduleStatus, ClusterStatus, KeyspaceStatus, RoleStatus {
    @Nullable
    List<Condition> conditions();

    default Optional<Condition> ready() {
        return condition(Condition.READY);
    }

    default Optional<Condition> warning() {
        return condition(Condition.WARNING);
    }

    private Optional<Condition> condition(String type) {
        return Optional.ofNullable(conditions()).stream()
                .flatMap(List::stream)
                .filter(condition -> type.equals(condition.type()))
                .findFirst();
    }
}
