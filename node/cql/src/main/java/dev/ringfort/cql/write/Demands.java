package dev.ringfort.cql.write;

import dev.ringfort.core.bytes.Bytes;
import dev.ringfort.core.data.Clustering;
import dev.ringfort.core.data.PartitionKey;
import dev.ringfort.core.schema.Column;
import dev.ringfort.core.schema.Table;
import dev.ringfort.cql.api.Batch;
import dev.ringfort.cql.api.CqlException;
import dev.ringfort.cql.api.Idempotency;
import dev.ringfort.cql.condition.Conditions;
import dev.ringfort.cql.condition.Requirement;
import dev.ringfort.cql.layout.Layout;
import dev.ringfort.cql.plan.Execution;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** What the statements of one request ask for beside their writes, and the rules for asking for it together. For one thread. */
final class Demands {
    record Place(Table table, PartitionKey key) {}

    private final Execution execution;
    private final Set<Column.Kind> written = EnumSet.noneOf(Column.Kind.class);
    private Batch.@Nullable Kind batch;
    private @Nullable Place place;
    private @Nullable Bytes key;
    private @Nullable Conditions conditions;
    private boolean isOnePartition = true;
    private boolean counts;
    private boolean sets;
    private boolean hasOwnTimestamp;

    Demands(Execution execution) {
        this.execution = execution;
        this.key = execution.options().idempotency().key();
    }

    void markBatch(Batch.Kind kind) {
        if (batch != null) {
            throw new CqlException.Invalid("A batch cannot hold another batch. Add its statements one by one.");
        }
        batch = kind;
    }

    void note(Attributes attributes, Execution values) {
        hasOwnTimestamp |= attributes.timestamp() != null;
        if (attributes.key() != null) {
            Bytes given = Idempotency.requireKey(attributes.key().value(values));
            if (key != null && !key.equals(given)) {
                throw new CqlException.Invalid("A request can have only one idempotency key, and this has two.");
            }
            key = given;
        }
    }

    void note(Layout layout, List<PartitionKey> keys, Set<Column.Kind> kinds) {
        counts |= layout.hasCounters();
        sets |= !layout.hasCounters();
        written.addAll(kinds);
        if (place == null && !keys.isEmpty()) {
            place = new Place(layout.table(), keys.getFirst());
            isOnePartition = keys.size() == 1;
        } else if (place != null) {
            isOnePartition &= place.table().id().equals(layout.table().id())
                    && keys.stream().allMatch(place.key()::equals);
        }
    }

    void require(Requirement requirement, Layout layout, @Nullable Clustering row, Execution values) {
        if (conditions == null) {
            conditions = new Conditions(layout, execution.now());
        }
        if (isOnePartition) {
            requirement.addTo(conditions, row, values);
        }
    }

    /** Once every statement has been noted. */
    void check() {
        refuseIf(
                counts && (sets || batch == Batch.Kind.LOGGED),
                "Counters can be in a batch only with other counters, and not in a logged one. Use BEGIN COUNTER BATCH.");
        refuseIf(sets && batch == Batch.Kind.COUNTER, "A COUNTER batch can change only counters.");
        refuseIf(
                hasOwnTimestamp && (counts || batch == Batch.Kind.COUNTER),
                "A change of counters cannot have a TIMESTAMP.");
        refuseIf(
                key != null && !isOnePartition,
                "A request with an idempotency key must write to one partition of one table.");
        if (conditions != null) {
            refuseIf(!isOnePartition, "A request with conditions must write to one partition of one table.");
            refuseIf(hasOwnTimestamp, "A request with conditions cannot have a TIMESTAMP.");
            refuseIf(
                    execution.options().idempotency().available(),
                    "Conditions need a quorum, so their idempotency-mode cannot be available.");
            conditions.noteWritten(written);
        }
    }

    private static void refuseIf(boolean wrong, String rule) {
        if (wrong) {
            throw new CqlException.Invalid(rule);
        }
    }

    Batch.@Nullable Kind batch() {
        return batch;
    }

    /** The first partition that was named. */
    @Nullable
    Place place() {
        return place;
    }

    @Nullable
    Bytes key() {
        return key;
    }

    @Nullable
    Conditions conditions() {
        return conditions;
    }

    boolean counts() {
        return counts;
    }
}
