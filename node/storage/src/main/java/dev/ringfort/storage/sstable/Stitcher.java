package dev.ringfort.storage.sstable;

import static java.util.Objects.requireNonNull;

import dev.ringfort.core.data.Boundary;
import dev.ringfort.core.data.Cells;
import dev.ringfort.core.data.Cursor;
import dev.ringfort.core.data.Deletion;
import dev.ringfort.core.data.Entry;
import dev.ringfort.core.data.Partition;
import dev.ringfort.core.data.PartitionKey;
import dev.ringfort.core.data.Row;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Puts partitions together again from a file's fragments in order, of which some may be missing. For one thread. */
final class Stitcher implements Cursor<Partition> {
    /**
     * One fragment.
     *
     * @param afterGap whether it goes on with a partition of which the fragment before is missing
     */
    record Found(Partition fragment, boolean afterGap) {}

    private final Cursor<Found> fragments;
    private @Nullable Found ahead;

    Stitcher(Cursor<Found> fragments) {
        this.fragments = fragments;
        ahead = fragments.next();
    }

    /** The fragments of a block. */
    static Cursor<Found> of(Block block, int count, boolean afterGap) {
        return Cursor.over(IntStream.range(0, count)
                .mapToObj(i -> new Found(
                        requireNonNull(block.fragment(i, Integer.MAX_VALUE)
                                .partitions()
                                .next()),
                        afterGap && i == 0))
                .toList());
    }

    /** The entries of each partition must be read to their end. */
    @Override
    public @Nullable Partition next() {
        if (ahead == null) {
            return null;
        }
        Partition head = ahead.fragment();
        if (ahead.afterGap()) {
            return new Partition(head.key(), Deletion.NONE, Cells.NONE, new Entries(head.key(), Cursor.empty()));
        }
        ahead = fragments.next();
        return head.withEntries(new Entries(head.key(), head.entries()));
    }

    /** Nobody knows how far a range deletion reached into a gap, so it is taken to cover none of it. */
    private final class Entries implements Cursor<Entry> {
        private final PartitionKey key;
        private final Deque<Entry> due = new ArrayDeque<>();
        private Deletion open = Deletion.NONE;

        Entries(PartitionKey key, Cursor<Entry> first) {
            this.key = key;
            first.toList().forEach(this::add);
        }

        @Override
        public @Nullable Entry next() {
            // The last entry is held back, since a gap after it may undo it.
            while (due.size() < 2 && ahead != null && ahead.fragment().key().equals(key)) {
                List<Entry> entries = ahead.fragment().entries().toList();
                if (ahead.afterGap()) {
                    bridge(ahead.fragment().deletion(), entries);
                }
                entries.forEach(this::add);
                ahead = fragments.next();
            }
            if (due.size() < 2) {
                close();
            }
            return due.poll();
        }

        private void bridge(Deletion resumed, List<Entry> entries) {
            close();
            if (entries.getFirst() instanceof Row row) {
                add(new Boundary(row.place().before(), resumed));
            }
        }

        private void close() {
            switch (due.peekLast()) {
                case Row row -> add(new Boundary(row.place().after(), Deletion.NONE));
                case Boundary last -> add(new Boundary(last.place(), Deletion.NONE));
                case null -> {}
            }
        }

        private void add(Entry entry) {
            if (entry instanceof Boundary boundary) {
                if (boundary.deletion().equals(open)) {
                    return;
                }
                open = boundary.deletion();
                if (due.peekLast() instanceof Boundary last && last.place().equals(boundary.place())) {
                    due.removeLast();
                }
            }
            due.add(entry);
        }
    }
}
