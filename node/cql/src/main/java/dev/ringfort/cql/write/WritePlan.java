package dev.ringfort.cql.write;

import dev.ringfort.core.data.ChunkWriter;
import dev.ringfort.core.data.Clustering;
import dev.ringfort.core.data.Entry;
import dev.ringfort.core.data.PartitionKey;
import dev.ringfort.core.data.Row;
import dev.ringfort.core.schema.Column;
import dev.ringfort.cql.condition.Requirement;
import dev.ringfort.cql.layout.Layout;
import dev.ringfort.cql.plan.Execution;
import dev.ringfort.cql.where.Where;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A compiled INSERT, UPDATE or DELETE.
 *
 * @param readsLists whether what it writes depends on the lists that are there
 * @param written the kinds of column that it changes; REGULAR stands for any row that it names
 */
record WritePlan(
        Layout layout,
        Where where,
        Effect effect,
        Attributes attributes,
        int defaultTtl,
        boolean readsLists,
        @Nullable Requirement requirement,
        Set<Column.Kind> written)
        implements Writing {
    /** More than a partition's or an entry's tag, token, lengths and deletion take. */
    private static final int OVERHEAD = 32;

    @Override
    public void addTo(Writes writes, Execution execution, long timestamp) {
        write(writes, execution, stamp(writes, execution, timestamp));
    }

    Stamp stamp(Writes writes, Execution execution, long timestamp) {
        writes.demands().note(attributes, execution);
        return new Stamp(
                attributes.timestamp(execution, timestamp),
                attributes.ttl(execution, defaultTtl),
                execution.now(),
                writes.timestamp(),
                writes.nextStatement(),
                writes.isConditional());
    }

    void write(Writes writes, Execution execution, Stamp stamp) {
        List<PartitionKey> keys = writes.partitions(where, execution);
        writes.demands().note(layout, keys, written);
        if (requirement != null) {
            writes.demands()
                    .require(
                            requirement,
                            layout,
                            written.contains(Column.Kind.REGULAR)
                                    ? places(execution).getFirst()
                                    : null,
                            execution);
        }
        if (readsLists) {
            writeAfterReading(writes, keys, execution, stamp);
        } else {
            add(writes, keys, effect.content(where, execution, stamp, PresentLists.UNREAD));
        }
    }

    @Override
    public List<Integer> partitionKeyMarkers() {
        return where.partitionKeyMarkers();
    }

    private void writeAfterReading(Writes writes, List<PartitionKey> keys, Execution execution, Stamp stamp) {
        List<Clustering> places = effect instanceof Effect.AssignStatics ? List.of() : places(execution);
        for (PartitionKey key : keys) {
            writes.listReads()
                    .add(
                            layout,
                            key,
                            places,
                            lists -> add(writes, List.of(key), effect.content(where, execution, stamp, lists)));
        }
    }

    private List<Clustering> places(Execution execution) {
        return where.prefixes(execution).stream()
                .map(clustering -> layout.place(clustering, Clustering.ROW))
                .toList();
    }

    private void add(Writes writes, List<PartitionKey> keys, Effect.Content content) {
        int size = OVERHEAD + content.statics().bytes().length();
        for (Entry entry : content.entries()) {
            size += OVERHEAD
                    + entry.place().bytes().length()
                    + (entry instanceof Row row ? row.cells().bytes().length() : 0);
        }
        for (PartitionKey key : keys) {
            var out =
                    new ChunkWriter(size + key.bytes().length()).partition(key, content.deletion(), content.statics());
            for (Entry entry : content.entries()) {
                out.add(entry);
            }
            writes.add(layout.table(), key, out.finish());
        }
    }
}
