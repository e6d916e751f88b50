package dev.ringfort.cluster.sim.model;

import dev.ringfort.cluster.coordination.Consistency;
import dev.ringfort.core.schema.Replication;
import dev.ringfort.core.schema.TableId;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.LongPredicate;
import java.util.function.Predicate;

/** The history of all tables, and the check of each read against it. */
public final class Model {
    private final Map<TableId, TableModel> tables = new LinkedHashMap<>();
    private final Map<Long, Change> changes = new HashMap<>();
    private long lastTimestamp;
    private long moments;
    private long damagedUpTo;
    private long hintsLostUpTo;
    private boolean hadDamage;

    public TableModel table(TableId id, Shape shape) {
        return tables.computeIfAbsent(id, _ -> new TableModel(id, shape, shape.tableName() + tables.size()));
    }

    /** Those that were truncated too. */
    public Collection<TableModel> tables() {
        return tables.values();
    }

    /** Rises with every call, which orders the starts and ends of requests. */
    public long moment() {
        return ++moments;
    }

    /** Timestamps rise in the order in which coordinators get the requests, whatever their clocks say. */
    public Change change(List<Edit> edits) {
        var change = new Change(++lastTimestamp, edits);
        changes.put(change.timestamp(), change);
        edits.forEach(edit -> edit.rows().forEach(row -> row.add(change, edit.kind() != Edit.Kind.WRITE)));
        return change;
    }

    /** One disk has lost something, which may have been the only copy of any change so far. */
    public void diskDamaged() {
        damagedUpTo = lastTimestamp;
        hadDamage = true;
    }

    public boolean hadDamage() {
        return hadDamage;
    }

    /** Any change so far may have been in a hint alone. */
    public void hintsDiscarded() {
        hintsLostUpTo = lastTimestamp;
    }

    /** Whether a change that was on so many replicas, or with none in a hint, is certain to be on a disk still. */
    public boolean survives(long timestamp, int copies) {
        return (copies > 1 || timestamp > damagedUpTo) && (copies > 0 || timestamp > hintsLostUpTo);
    }

    /**
     * Checks what a read showed against all answers that were given before it began.
     *
     * @param replications all by which it may have been routed
     */
    public void checkShown(Map<RowHistory, Version> shown, Level level, long began, List<Replication> replications) {
        Predicate<Witness> binding = binding(level, began, replications);
        shown.forEach((row, version) -> row.contradicted(version, binding).ifPresent(witness -> {
            String promise = version.live() && row.isDelete(witness.timestamp()) && !witness.read()
                    ? "promise 3, deleted data is back"
                    : witness.read() ? "a read went back in time" : "promise 2, a write is not seen";
            throw new Violation("%s: %s shows %s at %s, after %s", promise, row, version, level, witness);
        }));
    }

    /** The same, and holds later reads to what it showed. */
    public void checkRead(Map<RowHistory, Version> shown, Level level, long began, List<Replication> replications) {
        checkShown(shown, level, began, replications);
        // A read of one replica repairs nothing, and so vouches for nothing.
        if (level.consistency() != Consistency.ONE && level.consistency() != Consistency.LOCAL_ONE) {
            long now = moment();
            int copies = copies(level, replications);
            shown.forEach((row, version) -> row.add(new Witness(version.timestamp(), now, level, copies, true)));
        }
    }

    /**
     * Checks that a search left out no row which any read in its place would have shown to match.
     *
     * @param matches tells by the timestamp of a write whether its value does
     */
    public void checkSearch(
            List<RowHistory> leftOut, LongPredicate matches, Level level, long began, List<Replication> replications) {
        Predicate<Witness> binding = binding(level, began, replications);
        for (RowHistory row : leftOut) {
            if (row.versions()
                    .filter(version -> !version.live() || !matches.test(version.timestamp()))
                    .allMatch(version -> row.contradicted(version, binding).isPresent())) {
                throw new Violation("an index misses a row: %s matches, and is no candidate at %s", row, level);
            }
        }
    }

    public long lastTimestamp() {
        return lastTimestamp;
    }

    private Predicate<Witness> binding(Level level, long began, List<Replication> replications) {
        return witness -> witness.moment() < began
                && survives(witness.timestamp(), witness.copies())
                && replications.stream()
                        .allMatch(each ->
                                level.need(each).overlaps(witness.level().need(each), each));
    }

    /** Checks that one page of whole partitions shows all of a partition's batch or none of it. */
    public void checkIsolation(Map<RowHistory, Version> shown) {
        shown.forEach((row, version) -> {
            if (version.live()) {
                List<Edit> edits = changes.get(version.timestamp()).edits();
                Edit own = edits.stream()
                        .filter(edit -> edit.rows().contains(row))
                        .findFirst()
                        .orElseThrow();
                edits.stream()
                        .filter(edit -> edit.table().equals(own.table()) && edit.partition() == own.partition())
                        .flatMap(edit -> edit.rows().stream())
                        .filter(other -> !other.allows(shown.get(other), version.timestamp()))
                        .forEach(other -> {
                            throw new Violation(
                                    "a batch shows in part: %s has %s, but %s has %s",
                                    row, version, other, shown.get(other));
                        });
            }
        });
    }

    public static int copies(Level level, List<Replication> replications) {
        return replications.stream()
                .mapToInt(each -> level.need(each).total())
                .min()
                .orElseThrow();
    }
}
