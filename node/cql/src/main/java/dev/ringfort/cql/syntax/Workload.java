package dev.ringfort.cql.syntax;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** A statement about workload groups. */
public sealed interface Workload extends Statement {
    record CreateGroup(String name, boolean ifNotExists, Policy policy) implements Workload {}

    record AlterGroup(String name, boolean ifExists, Policy policy) implements Workload {}

    record DropGroup(String name, boolean ifExists) implements Workload {}

    record ListGroups() implements Workload {}

    /** As it was written. What was left out is null. */
    record Policy(
            @Nullable String queryConsistency,
            @Nullable String maxStaleness,
            @Nullable List<String> forbiddenLevels) {}
}
