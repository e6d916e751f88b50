package dev.ringfort.server.protocol.message;

import dev.ringfort.core.bytes.Bytes;
import dev.ringfort.cql.api.ColumnSpec;
import dev.ringfort.server.protocol.frame.BodyWriter;
import dev.ringfort.server.protocol.frame.Version;
import java.util.List;
import java.util.concurrent.atomic.AtomicReferenceArray;
import org.jspecify.annotations.Nullable;

/** Encodes the descriptions of columns, and remembers those of recent results, which a prepared statement repeats. Safe on any thread. */
final class Descriptions {
    private static final int ONE_TABLE = 0x01;
    private static final int REMEMBERED = 256;
    private static final int LARGEST_REMEMBERED_BYTES = 4 << 10;

    /** @param flags those of the result's that tell how to read it */
    record Description(int flags, Bytes columns) {}

    private record Entry(List<ColumnSpec> columns, Version version, Description description) {}

    private final AtomicReferenceArray<@Nullable Entry> recent = new AtomicReferenceArray<>(REMEMBERED);

    @SuppressWarnings("ReferenceEquality") // A plan hands out the same list every time.
    Description of(List<ColumnSpec> columns, Version version) {
        int slot = System.identityHashCode(columns) % REMEMBERED;
        Entry known = recent.getAcquire(slot);
        if (known != null && known.columns() == columns && known.version() == version) {
            return known.description();
        }
        Description made = describe(columns, version);
        if (made.columns().length() <= LARGEST_REMEMBERED_BYTES) {
            recent.setRelease(slot, new Entry(columns, version, made));
        }
        return made;
    }

    private static Description describe(List<ColumnSpec> columns, Version version) {
        boolean oneTable =
                !columns.isEmpty() && columns.stream().allMatch(column -> isOfSameTable(column, columns.getFirst()));
        var out = new BodyWriter();
        for (int i = 0; i < columns.size(); i++) {
            ColumnSpec column = columns.get(i);
            if (i == 0 || !oneTable) {
                out.string(column.keyspace()).string(column.table());
            }
            TypeOptions.encode(column.type(), version, out.string(column.name()));
        }
        return new Description(oneTable ? ONE_TABLE : 0, out.take());
    }

    private static boolean isOfSameTable(ColumnSpec one, ColumnSpec other) {
        return one.table().equals(other.table()) && one.keyspace().equals(other.keyspace());
    }
}
