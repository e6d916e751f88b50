package dev.ringfort.cluster.sim.model;

import dev.ringfort.cluster.sim.Registers;
import dev.ringfort.core.bytes.Bytes;
import dev.ringfort.core.bytes.Encoder;
import dev.ringfort.core.data.Boundary;
import dev.ringfort.core.data.CellWriter;
import dev.ringfort.core.data.Cells;
import dev.ringfort.core.data.Chunk;
import dev.ringfort.core.data.ChunkWriter;
import dev.ringfort.core.data.Clustering;
import dev.ringfort.core.data.Deletion;
import dev.ringfort.core.data.PartitionKey;
import dev.ringfort.core.data.Row;
import dev.ringfort.core.data.Slice;
import dev.ringfort.core.request.Mutation;
import dev.ringfort.core.schema.Index;
import dev.ringfort.core.schema.TableId;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** The model's numbered partitions, rows and edits in the node's terms. */
public final class Encoding {
    private static final int COMPONENT = 0x40;
    private static final List<PartitionKey> KEYS =
            IntStream.range(0, 64).mapToObj(Registers::key).toList();
    private static final List<Clustering> PLACES = IntStream.range(0, 64)
            .mapToObj(row -> Clustering.close(new Encoder().u8(COMPONENT).u8(row), Clustering.ROW))
            .toList();

    private Encoding() {}

    public static PartitionKey key(int partition) {
        return KEYS.get(partition);
    }

    /** Of the values that rows are written with. */
    public static Index index(TableId id, Shape shape) {
        return new Index(
                id,
                shape.tableName() + "_value",
                Cells.FIRST_USER_COLUMN,
                Index.Aspect.VALUE,
                null,
                Collections.emptySortedMap());
    }

    public static Slice slice(int first, int last) {
        return new Slice(place(first).before(), place(last).after());
    }

    /** One mutation for each partition of each table. */
    public static List<Mutation> mutations(Change change, long now) {
        Map<List<?>, List<Edit>> byPartition = change.edits().stream()
                .collect(Collectors.groupingBy(
                        edit -> List.of(edit.table().id(), edit.partition()), LinkedHashMap::new, Collectors.toList()));
        return byPartition.values().stream()
                .map(edits -> Mutation.of(edits.getFirst().table().id(), chunk(edits, change.timestamp(), now)))
                .toList();
    }

    static Clustering place(int row) {
        return PLACES.get(row);
    }

    /** Follows from the timestamp, so that a reader can check it. Some are long enough to split a partition's blocks. */
    public static Bytes value(long timestamp) {
        byte[] value = new byte[timestamp % 8 == 0 ? 600 : 24];
        new SplittableRandom(timestamp).nextBytes(value);
        return Bytes.wrap(value);
    }

    private static Chunk chunk(List<Edit> edits, long timestamp, long now) {
        var deletion = new Deletion(timestamp, now);
        boolean whole = edits.getFirst().kind() == Edit.Kind.DELETE_PARTITION;
        ChunkWriter out = new ChunkWriter(64)
                .partition(key(edits.getFirst().partition()), whole ? deletion : Deletion.NONE, Cells.NONE);
        for (Edit edit : edits) {
            switch (edit.kind()) {
                case WRITE ->
                    addRows(
                            out,
                            edit,
                            new CellWriter(32)
                                    .value(Cells.FIRST_USER_COLUMN, Bytes.EMPTY, value(timestamp), timestamp, 0, now));
                case DELETE_ROW -> addRows(out, edit, new CellWriter(32).erasure(Cells.ROW, timestamp, now));
                case DELETE_RANGE ->
                    out.add(new Boundary(place(edit.first()).before(), deletion))
                            .add(new Boundary(place(edit.last()).after(), Deletion.NONE));
                case DELETE_PARTITION -> {}
            }
        }
        return out.finish();
    }

    private static void addRows(ChunkWriter out, Edit edit, CellWriter content) {
        Cells cells = content.finish();
        IntStream.rangeClosed(edit.first(), edit.last()).forEach(row -> out.add(new Row(place(row), cells)));
    }
}
