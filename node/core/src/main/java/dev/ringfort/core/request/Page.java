package dev.ringfort.core.request;

import dev.ringfort.core.bytes.Decoder;
import dev.ringfort.core.bytes.Encoder;
import dev.ringfort.core.bytes.Murmur3;
import dev.ringfort.core.data.Chunk;
import dev.ringfort.core.data.Cursor;
import dev.ringfort.core.data.Direction;
import dev.ringfort.core.data.Partition;
import dev.ringfort.core.data.PartitionKey;
import dev.ringfort.core.data.Slice;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/**
 * A bounded answer to a {@link Query}: everything it asked for up to {@code end}. A page may hold nothing live and still
 * have a successor.
 *
 * @param data with entries in the query's direction
 * @param end where the next page starts, or null if there is nothing more
 */
public record Page(Chunk data, @Nullable Position end) {
    public static final Page EMPTY = new Page(Chunk.EMPTY, null);

    /** Reads one page's worth of partitions that are already merged, and cut to the query's slices. */
    public static Page collect(Query query, Cursor<Partition> partitions) {
        return new PageCollector(query).collect(partitions);
    }

    /**
     * Reads one slice forward from the only version of a partition, which is given in pieces. Gives null on meeting a
     * deletion or statics, which need the merge.
     */
    public static @Nullable Page copy(
            Query query, PartitionKey key, Slice slice, int pieces, IntFunction<Chunk> piece) {
        return new PageCopier(query, key, slice).copy(pieces, piece);
    }

    /** For a forward query of one partition: where its next page starts, or null if this was the last. */
    public @Nullable Position nextInPartition() {
        return end == null || end.cut().equals(Direction.FORWARD.finish()) ? null : end;
    }

    /** The same for pages with the same data and end, however each replica has it stored. */
    public long digest() {
        long digest = Murmur3.hash(data.bytes());
        if (end == null) {
            return digest;
        }
        Encoder both = new Encoder().i64(digest);
        end.encode(both);
        return Murmur3.hash(both.toBytes());
    }

    public void encode(Encoder out) {
        out.bytes(data.bytes()).nullable(end, Position::encode);
    }

    public static Page decode(Decoder in) {
        return new Page(new Chunk(in.bytes()), in.nullable(Position::decode));
    }
}
