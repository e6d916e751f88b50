package dev.ringfort.cql.access;

import static java.util.concurrent.CompletableFuture.completedFuture;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.ringfort.cluster.access.Grant;
import dev.ringfort.cluster.access.Login;
import dev.ringfort.cluster.access.Permission;
import dev.ringfort.cluster.access.Resource;
import dev.ringfort.cluster.access.Roles;
import dev.ringfort.cluster.metadata.Metadata;
import dev.ringfort.cluster.policy.QueryConsistency;
import dev.ringfort.cluster.policy.WorkloadGroup;
import dev.ringfort.cluster.policy.Workloads;
import dev.ringfort.core.bytes.Bytes;
import dev.ringfort.core.bytes.Encoder;
import dev.ringfort.core.type.Numbers;
import dev.ringfort.core.type.Parts;
import dev.ringfort.core.type.Scalar;
import dev.ringfort.core.type.Span;
import dev.ringfort.core.type.Type;
import dev.ringfort.cql.api.ColumnSpec;
import dev.ringfort.cql.api.CqlException;
import dev.ringfort.cql.api.Level;
import dev.ringfort.cql.api.Result;
import dev.ringfort.cql.api.ResultMetadata;
import dev.ringfort.cql.literal.Durations;
import dev.ringfort.cql.plan.Execution;
import dev.ringfort.cql.plan.MetadataChange;
import dev.ringfort.cql.plan.Plan;
import dev.ringfort.cql.syntax.Workload;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.CompletableFuture;
import java.util.function.BiFunction;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** CREATE, ALTER, DROP and LIST of workload groups, and putting a role in one. Where there are logins, they are for superusers. */
public final class GroupStatements {
    private static final Type TEXTS = new Type.SetOf(Scalar.TEXT, true);

    private static final ResultMetadata COLUMNS = ResultMetadata.of(List.of(
            column("name", Scalar.TEXT),
            column("query_consistency", Scalar.TEXT),
            column("max_staleness", Scalar.TEXT),
            column("forbidden_consistency_levels", TEXTS),
            column("roles", TEXTS),
            column("managed", Scalar.BOOLEAN)));

    private GroupStatements() {}

    public static Plan compile(Workload statement) {
        return switch (statement) {
            case Workload.CreateGroup create -> create(create);
            case Workload.AlterGroup alter ->
                changing(alter.name(), alter.ifExists(), (all, group) -> all.with(changed(group, alter.policy())));
            case Workload.DropGroup drop ->
                changing(drop.name(), drop.ifExists(), (all, group) -> {
                    if (group.name().equals(Workloads.DEFAULT)) {
                        throw new CqlException.Invalid("The default workload group cannot be dropped, only altered.");
                    }
                    if (!group.roles().isEmpty()) {
                        throw new CqlException.Invalid(
                                "The workload group %s still has the roles %s. Give them another first, as with ALTER ROLE ... WITH WORKLOAD GROUP = default."
                                        .formatted(group.name(), String.join(", ", group.roles())));
                    }
                    return all.without(group.name());
                });
            case Workload.ListGroups _ -> GroupStatements::list;
        };
    }

    /** For a role that is being created or altered. The default group stands for none of its own. */
    static Workloads assign(String role, String name, Workloads all, Caller caller) {
        caller.requireSuperuser("put a role in a workload group");
        all.listing(role).ifPresent(GroupStatements::requireUnmanaged);
        return name.equals(Workloads.DEFAULT)
                ? all.unassigning(role)
                : all.assigning(role, requireUnmanaged(existing(name, all)));
    }

    /** A group goes with a granted role, so granting or revoking one could be a way out of it. */
    static void requireRightToRegroup(Caller caller, Roles next, Workloads all) {
        if (caller.rights().isSuperuser()
                || all.stream().allMatch(group -> group.roles().isEmpty())) {
            return;
        }
        Roles before = caller.roles();
        if (before.stream()
                .anyMatch(role -> next.find(role.name())
                        .filter(after -> !all.groupOf(next.rightsOf(after)).equals(all.groupOf(before.rightsOf(role))))
                        .isPresent())) {
            caller.requireSuperuser("make a change that gives a role another workload group");
        }
    }

    private static Plan create(Workload.CreateGroup create) {
        if (!WorkloadGroup.isValidName(create.name())) {
            throw new CqlException.Invalid("The name cannot be used: " + WorkloadGroup.NAME_RULE + ".");
        }
        WorkloadGroup group = changed(WorkloadGroup.named(create.name()), create.policy());
        return editing(all -> {
            if (all.find(create.name()).isEmpty()) {
                return all.with(group);
            }
            if (create.ifNotExists()) {
                return all;
            }
            throw new CqlException.Invalid(
                    "The workload group " + create.name() + " already exists. Alter it, or add IF NOT EXISTS.");
        });
    }

    private static Plan changing(String name, boolean ifExists, BiFunction<Workloads, WorkloadGroup, Workloads> edit) {
        return editing(all ->
                ifExists && all.find(name).isEmpty() ? all : edit.apply(all, requireUnmanaged(existing(name, all))));
    }

    private static Plan editing(UnaryOperator<Workloads> edit) {
        return execution -> MetadataChange.run(execution.context(), metadata -> {
                    if (!metadata.roles().isEmpty()) {
                        Caller.of(execution.context().login(), metadata.roles())
                                .requireSuperuser("change workload groups");
                    }
                    return metadata.withWorkloads(edit.apply(metadata.workloads()));
                })
                .thenApply(_ -> Result.DONE);
    }

    /** Whoever may not list the roles sees only their own group, without its roles. */
    private static CompletableFuture<Result> list(Execution execution) {
        Metadata metadata = execution.context().cluster().metadata();
        Login login = execution.context().login();
        boolean seesAll = metadata.roles().isEmpty()
                || Caller.of(login, metadata.roles())
                        .rights()
                        .allow(new Grant(Resource.ALL_ROLES, Permission.DESCRIBE));
        List<WorkloadGroup> groups = seesAll
                ? metadata.workloads().stream().toList()
                : List.of(metadata.workloads().groupOf(login, metadata.roles()));
        var out = new Encoder();
        for (WorkloadGroup group : groups) {
            Stream.of(
                            Bytes.utf8(group.name()),
                            Bytes.utf8(group.consistency().inPolicy()),
                            Bytes.utf8(Durations.text(
                                    new Span(0, 0, group.maxStaleness().toNanos()))),
                            texts(group.forbiddenLevels()),
                            texts(seesAll ? group.roles() : Set.of()),
                            Numbers.of(group.managed() ? 1 : 0, 1))
                    .forEach(value -> Parts.write(value, out));
        }
        return completedFuture(new Result.Rows(COLUMNS, groups.size(), out.toBytes(), null));
    }

    private static WorkloadGroup changed(WorkloadGroup group, Workload.Policy policy) {
        return new WorkloadGroup(
                group.name(),
                policy.queryConsistency() == null
                        ? group.consistency()
                        : QueryConsistency.ofPolicy(policy.queryConsistency(), CqlException.Invalid::new),
                policy.maxStaleness() == null ? group.maxStaleness() : staleness(policy.maxStaleness()),
                policy.forbiddenLevels() == null
                        ? group.forbiddenLevels()
                        : policy.forbiddenLevels().stream()
                                .map(name -> Level.named(name).name())
                                .collect(Collectors.toCollection(TreeSet::new)),
                group.roles(),
                false);
    }

    private static Duration staleness(String text) {
        var refusal = new CqlException.Invalid(
                "max_staleness must be a duration from 0s to 24h, such as 30s or 500ms, not '" + text + "'.");
        Span span;
        try {
            span = Durations.parse(text);
        } catch (IllegalArgumentException | ArithmeticException unreadable) {
            throw refusal;
        }
        Duration staleness = Duration.ofDays(span.days()).plusNanos(span.nanos());
        if (span.months() != 0 || staleness.isNegative() || staleness.compareTo(WorkloadGroup.LONGEST_STALENESS) > 0) {
            throw refusal;
        }
        return staleness.truncatedTo(ChronoUnit.MILLIS);
    }

    private static WorkloadGroup existing(String name, Workloads all) {
        return all.find(name)
                .orElseThrow(() -> new CqlException.Invalid("The workload group %s does not exist. There are: %s."
                        .formatted(name, String.join(", ", all.byName().keySet()))));
    }

    @CanIgnoreReturnValue
    private static WorkloadGroup requireUnmanaged(WorkloadGroup group) {
        if (group.managed()) {
            throw new CqlException.Invalid(
                    "The workload group %s and its roles are managed by the Kubernetes Cluster resource. Change that instead."
                            .formatted(group.name()));
        }
        return group;
    }

    private static Bytes texts(Set<String> texts) {
        return Parts.ofElements(texts.stream().map(Bytes::utf8).sorted().toList());
    }

    private static ColumnSpec column(String name, Type type) {
        return new ColumnSpec("system_auth", "workload_groups", name, type);
    }
}
