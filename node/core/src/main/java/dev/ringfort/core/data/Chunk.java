package dev.ringfort.core.data;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.ringfort.core.bytes.Bytes;
import dev.ringfort.core.bytes.Decoder;

/**
 * Partitions in key order, flat and in memory: the body of a write, of a replica's answer, and of a piece of a stream.
 * Equal content has equal bytes.
 *
 * <pre>
 * chunk     = (partition (row | boundary)*)*
 * partition = tag:u8 token:i64 key:bytes [deletion] [statics:bytes]
 * row       = tag:u8 clustering:bytes cells:bytes
 * boundary  = tag:u8 clustering:bytes [deletion]
 * deletion  = timestamp:i64 deletedAt:varint
 * </pre>
 */
public record Chunk(Bytes bytes) {
    public static final Chunk EMPTY = new Chunk(Bytes.EMPTY);

    static final int KIND = 0b11;
    static final int PARTITION = 1;
    static final int ROW = 2;
    static final int BOUNDARY = 3;
    static final int HAS_DELETION = 1 << 2;
    static final int HAS_STATICS = 1 << 3;

    private static final int LONGEST_LENGTH = 5;
    private static final int LONGEST_DELETION = 18;

    public static Chunk of(Cursor<Partition> partitions) {
        var out = new ChunkWriter(256);
        for (Partition partition = partitions.next(); partition != null; partition = partitions.next()) {
            out.copy(partition);
        }
        return out.finish();
    }

    public boolean isEmpty() {
        return bytes.isEmpty();
    }

    /** The token of the first partition. */
    public Token firstToken() {
        return new Token(bytes.getLong(1));
    }

    /** The most that the head of a partition takes if it has neither a deletion nor statics. */
    public static int longestHead(PartitionKey key) {
        return 1 + Long.BYTES + LONGEST_LENGTH + key.bytes().length();
    }

    /** Whether the chunk starts with such a head. It may be cut short after {@link #longestHead}. */
    public boolean hasBareHead(PartitionKey key) {
        var in = new Decoder(bytes);
        return in.u8() == PARTITION
                && in.i64() == key.token().value()
                && in.count() == key.bytes().length()
                && in.raw(key.bytes().length()).equals(key.bytes());
    }

    /** How much of a chunk {@link #startsAfter} looks at, if its first partition has the key and no statics. */
    public static int bytesToCompare(PartitionKey key, Clustering cut) {
        return longestHead(key)
                + LONGEST_DELETION
                + 1
                + LONGEST_LENGTH
                + cut.bytes().length()
                + 1;
    }

    /** Whether the first entry lies after the cut. The chunk may be cut short after {@link #bytesToCompare}. */
    public boolean startsAfter(Clustering cut) {
        var in = new Decoder(bytes);
        int tag = in.u8();
        in.skip(Long.BYTES);
        in.skip(in.count());
        var _ = readDeletion(tag, in);
        in.skip(1);
        int length = in.count();
        return in.raw(Math.min(length, in.remaining())).compareTo(cut.bytes()) > 0;
    }

    public Cursor<Partition> partitions() {
        var in = new Decoder(bytes);
        Cursor<Entry> entries = () -> atEntry(in) ? readEntry(in) : null;
        return () -> {
            while (atEntry(in)) {
                readEntry(in);
            }
            if (!in.hasMore()) {
                return null;
            }
            int tag = in.u8();
            PartitionKey key = PartitionKey.decode(in);
            Deletion deletion = readDeletion(tag, in);
            return new Partition(key, deletion, (tag & HAS_STATICS) == 0 ? Cells.NONE : new Cells(in.bytes()), entries);
        };
    }

    private static boolean atEntry(Decoder in) {
        return in.hasMore() && (in.peek() & KIND) != PARTITION;
    }

    @CanIgnoreReturnValue
    private static Entry readEntry(Decoder in) {
        int tag = in.u8();
        var place = new Clustering(in.bytes());
        return (tag & KIND) == ROW ? new Row(place, new Cells(in.bytes())) : new Boundary(place, readDeletion(tag, in));
    }

    private static Deletion readDeletion(int tag, Decoder in) {
        return (tag & HAS_DELETION) == 0 ? Deletion.NONE : Deletion.decode(in);
    }
}
