package dev.ringfort.storage.sstable;

import dev.ringfort.core.bytes.Bytes;
import dev.ringfort.core.data.TokenSet;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * The bytes of a new SSTable that has those sections of a file which hold some tokens, or all of them. Nothing is
 * decompressed or parsed, so it is made as fast as a file is copied. The sections at the edges hold other tokens too,
 * perhaps only in part, so the new file must count for the given ones alone. Immutable; reading needs a reference to the file.
 */
public final class Excerpt {
    private static final int CRATE_BYTES = 512 << 10;

    private final SsTable file;
    private final Sections from;

    /** For each section of the excerpt, its number in the file. */
    private final int[] origins;

    private final Sections to;

    /** The first section of each crate, and then the number of sections. */
    private final List<Integer> crateStarts = new ArrayList<>(List.of(0));

    /** The tokens must overlap the file's. */
    public Excerpt(SsTable file, TokenSet tokens) {
        this.file = file;
        from = file.summary().sections();
        origins = tokens.ranges().stream()
                .flatMapToInt(from::overlapping)
                .distinct()
                .toArray();
        to = new Sections(
                from.lowestToken(origins[0]),
                Arrays.stream(origins).mapToObj(from::listed).toList());
        for (int end = 1; end <= origins.length; end++) {
            if (end == origins.length || to.offset(end + 1) - to.offset(crateStarts.getLast()) > CRATE_BYTES) {
                crateStarts.add(end);
            }
        }
    }

    /** Without the summary. */
    public long bytes() {
        return to.offset(to.count());
    }

    /** Into how many parts the bytes are cut. One has half a mebibyte at most, or one section. */
    public int crates() {
        return crateStarts.size() - 1;
    }

    /** Without the summary. */
    public int bytesOf(int crate) {
        return Math.toIntExact(to.offset(crateStarts.get(crate + 1)) - to.offset(crateStarts.get(crate)));
    }

    /** Waits for the disk, and checks every block. */
    public Bytes crate(int number) {
        int first = crateStarts.get(number);
        int end = crateStarts.get(number + 1);
        Bytes summary = end == to.count() ? summary().encode() : Bytes.EMPTY;
        int length = bytesOf(number);
        byte[] crate = new byte[length + summary.length()];
        for (int section = first; section < end; section++) {
            int at = (int) (to.offset(section) - to.offset(first));
            int bytes = (int) (to.offset(section + 1) - to.offset(section));
            copy(section, ByteBuffer.wrap(crate, at, bytes).slice());
        }
        summary.asBuffer().get(crate, length, summary.length());
        return Bytes.wrap(crate);
    }

    private void copy(int section, ByteBuffer into) {
        int origin = origins[section];
        long start = from.offset(origin);
        try {
            BlockReader.read(file.handle(), start, into);
        } catch (UncheckedIOException failure) {
            throw BlockReader.unreadable(file, start, failure);
        }
        Section index = new BlockReader(file, Access.DISK).section(origin);
        Stream.concat(
                        IntStream.range(0, index.blocks()).mapToObj(index::place),
                        Stream.of(Section.placeOfIndex(from, origin)))
                .forEach(place -> {
                    int within = (int) (place.offset() - start);
                    if (!Codec.move(
                            into.slice(within, place.storedBytes()), place.offset(), to.offset(section) + within)) {
                        throw BlockReader.damaged(file, place.offset());
                    }
                });
    }

    /** What the whole file's says of its contents holds for any part. The counts are estimates. */
    private Summary summary() {
        Summary whole = file.summary();
        double share = (double) bytes() / from.offset(from.count());
        return new Summary(
                whole.table(),
                whole.mixesKeys(),
                whole.probes(),
                (long) Math.ceil(share * whole.tokens()),
                (long) Math.ceil(share * whole.plainBytes()),
                whole.largestBlock(),
                whole.contents(),
                to);
    }
}
