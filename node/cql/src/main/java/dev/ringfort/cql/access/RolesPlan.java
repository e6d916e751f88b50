package dev.ringfort.cql.access;

import dev.ringfort.cluster.access.Roles;
import dev.ringfort.cluster.metadata.Metadata;
import dev.ringfort.cql.api.CqlException;
import dev.ringfort.cql.api.Result;
import dev.ringfort.cql.plan.Context;
import dev.ringfort.cql.plan.Execution;
import dev.ringfort.cql.plan.MetadataChange;
import dev.ringfort.cql.plan.Plan;
import dev.ringfort.cql.syntax.AccessControl;
import java.util.concurrent.CompletableFuture;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A compiled statement that changes the roles.
 *
 * @param password the one that it sets, if any
 * @param assignment the one that it makes, if any
 */
record RolesPlan(
        AccessControl.@Nullable Password password, @Nullable Assignment assignment, Edit edit) implements Plan {
    /** A costlier hash would let one attempt to log in keep all others waiting. */
    private static final Pattern BCRYPT = Pattern.compile("\\$2[aby]\\$(0[4-9]|1[0-4])\\$[./A-Za-z0-9]{53}");

    /** It may be applied several times, to newer metadata each time. */
    interface Edit {
        Roles apply(Caller caller, Occasion occasion);
    }

    /**
     * What an edit is given beside the roles.
     *
     * @param hash of the statement's password
     */
    record Occasion(
            Metadata metadata, long unusedId, @Nullable String hash) {}

    /** Of a role to a workload group. {@code ofNewRole} if it is not made for a role that was there before. */
    record Assignment(String role, String group, boolean ofNewRole) {}

    RolesPlan {
        if (password != null
                && password.hashed()
                && !BCRYPT.matcher(password.text()).matches()) {
            throw new CqlException.Invalid("A HASHED PASSWORD must be one of bcrypt, with a cost from 4 to 14.");
        }
    }

    RolesPlan(Edit edit) {
        this(null, null, edit);
    }

    @Override
    public CompletableFuture<Result> run(Execution execution) {
        Context context = execution.context();
        long id = context.random().nextLong();
        if (password == null || password.hashed()) {
            return change(context, id, password == null ? null : password.text());
        }
        context.hasher().flawOf(password.text()).ifPresent(flaw -> {
            throw new CqlException.Invalid("The password cannot be used: " + flaw + ".");
        });
        // Tried first, so that a caller who lacks the right costs no hash.
        Metadata local = context.cluster().metadata();
        var _ = edit.apply(Caller.of(context.login(), local.roles()), new Occasion(local, id, null));
        return context.hasher()
                .hash(password.text())
                .whenCompleteAsync((_, _) -> {}, context.loop())
                .thenCompose(hash -> change(context, id, hash));
    }

    private CompletableFuture<Result> change(Context context, long id, @Nullable String hash) {
        return MetadataChange.run(context, metadata -> {
                    Caller caller = Caller.of(context.login(), metadata.roles());
                    Roles next = edit.apply(caller, new Occasion(metadata, id, hash));
                    if (!next.hasSuperuser() && metadata.roles().hasSuperuser()) {
                        throw new CqlException.Invalid(
                                "No superuser could log in after that. Create another one first.");
                    }
                    GroupStatements.requireRightToRegroup(caller, next, metadata.workloads());
                    Metadata changed = metadata.withRoles(next);
                    return assignment == null
                                    || metadata.roles().find(assignment.role()).isEmpty() != assignment.ofNewRole()
                            ? changed
                            : changed.withWorkloads(GroupStatements.assign(
                                    assignment.role(), assignment.group(), changed.workloads(), caller));
                })
                .thenApply(_ -> Result.DONE);
    }
}
