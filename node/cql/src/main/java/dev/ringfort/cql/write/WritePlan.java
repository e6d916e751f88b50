package dev.ringfort.cql.write;

import dev.ringfort.core.data.ChunkWriter;
import dev.ringfort.core.data.Entry;
import dev.ringfort.core.data.PartitionKey;
import dev.ringfort.core.data.Row;
import dev.ringfort.core.schema.Table;
import dev.ringfort.cql.plan.Execution;
import dev.ringfort.cql.where.Where;
import java.util.List;

/** A compiled INSERT, UPDATE or DELETE. */
record WritePlan(Table table, Where where, Effect effect, Attributes attributes, int defaultTtl) implements Writing {
    /** More than a partition's or an entry's tag, token, lengths and deletion take. */
    private static final int OVERHEAD = 32;

    @Override
    public void addTo(Writes writes, Execution execution, long timestamp) {
        var stamp = new Stamp(
                attributes.timestamp(execution, timestamp), attributes.ttl(execution, defaultTtl), execution.now());
        List<PartitionKey> keys = where.keys(execution);
        Effect.Content content = effect.content(where, execution, stamp);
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
            writes.add(table, key, out.finish());
        }
    }

    @Override
    public List<Integer> partitionKeyMarkers() {
        return where.partitionKeyMarkers();
    }
}
