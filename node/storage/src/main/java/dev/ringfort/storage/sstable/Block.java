package dev.ringfort.storage.sstable;

import dev.ringfort.core.bytes.Bytes;
import dev.ringfort.core.data.Chunk;
import dev.ringfort.storage.fragment.Bisect;

/**
 * Some fragments behind a directory of their tokens, so that one can be found and copied out without the rest.
 *
 * <pre>
 * block = token:i64*count end:i32*count fragment*count
 * </pre>
 */
final class Block {
    /** A block past this size holds one large row. It is neither compressed nor cached, so that it is copied less. */
    static final int LARGE = 1 << 20;

    static final int DIRECTORY_ENTRY_BYTES = Long.BYTES + Integer.BYTES;

    private final int count;
    private final BlockBytes source;
    private final Bytes directory;

    Block(int count, BlockBytes source) {
        this.count = count;
        this.source = source;
        directory = source.read(0, count * DIRECTORY_ENTRY_BYTES);
    }

    long token(int index) {
        return directory.getLong(index * Long.BYTES);
    }

    /** The index of the first fragment whose token is not below the given one. */
    int firstFrom(long token) {
        return Bisect.first(0, count, index -> token(index) >= token);
    }

    Chunk fragment(int index, int mostBytes) {
        int start = index == 0 ? count * DIRECTORY_ENTRY_BYTES : end(index - 1);
        return new Chunk(source.read(start, start + Math.min(end(index) - start, mostBytes)));
    }

    int bytes() {
        return end(count - 1);
    }

    private int end(int index) {
        return directory.getInt(count * Long.BYTES + index * Integer.BYTES);
    }
}
