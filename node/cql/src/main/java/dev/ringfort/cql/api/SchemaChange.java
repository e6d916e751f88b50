package dev.ringfort.cql.api;

import dev.ringfort.core.schema.Keyspace;
import dev.ringfort.core.schema.Schema;
import dev.ringfort.core.schema.Table;
import java.util.ArrayList;
import java.util.List;
import java.util.SortedMap;
import java.util.function.BiConsumer;
import java.util.function.BiPredicate;
import org.jspecify.annotations.Nullable;

/**
 * A change to the schema as drivers hear of it, in a result or an event. The constants have the protocol's names.
 *
 * @param name of the table or type; null if the target is the keyspace
 */
public record SchemaChange(
        Change change,
        Target target,
        String keyspace,
        @Nullable String name) {
    public enum Change {
        CREATED,
        UPDATED,
        DROPPED
    }

    public enum Target {
        KEYSPACE,
        TABLE,
        TYPE
    }

    /** The events that take a driver from one schema to the other. */
    public static List<SchemaChange> between(Schema before, Schema after) {
        List<SchemaChange> changes = new ArrayList<>();
        for (Keyspace old : before.keyspaces().values()) {
            if (!after.keyspaces().containsKey(old.name())) {
                compareContents(old, Keyspace.empty(old.name(), old.replication()), changes);
                changes.add(new SchemaChange(Change.DROPPED, Target.KEYSPACE, old.name(), null));
            }
        }
        for (Keyspace now : after.keyspaces().values()) {
            Keyspace old = before.keyspaces().get(now.name());
            if (old == null) {
                changes.add(new SchemaChange(Change.CREATED, Target.KEYSPACE, now.name(), null));
            } else if (!old.replication().equals(now.replication()) || old.durableWrites() != now.durableWrites()) {
                changes.add(new SchemaChange(Change.UPDATED, Target.KEYSPACE, now.name(), null));
            }
            compareContents(old == null ? Keyspace.empty(now.name(), now.replication()) : old, now, changes);
        }
        return changes;
    }

    private static void compareContents(Keyspace old, Keyspace now, List<SchemaChange> changes) {
        compare(
                old.types(),
                now.types(),
                Object::equals,
                (change, name) -> changes.add(new SchemaChange(change, Target.TYPE, now.name(), name)));
        compare(
                old.tables(),
                now.tables(),
                SchemaChange::lookAlike,
                (change, name) -> changes.add(new SchemaChange(change, Target.TABLE, now.name(), name)));
    }

    /** Truncating a table changes nothing that a driver knows of it. */
    private static boolean lookAlike(Table old, Table now) {
        return old.asClientsSeeIt().equals(now.asClientsSeeIt());
    }

    private static <V> void compare(
            SortedMap<String, V> old,
            SortedMap<String, V> now,
            BiPredicate<V, V> same,
            BiConsumer<Change, String> found) {
        old.keySet().stream()
                .filter(name -> !now.containsKey(name))
                .forEach(name -> found.accept(Change.DROPPED, name));
        now.forEach((name, value) -> {
            V before = old.get(name);
            if (before == null) {
                found.accept(Change.CREATED, name);
            } else if (!same.test(before, value)) {
                found.accept(Change.UPDATED, name);
            }
        });
    }
}
