package dev.ringfort.storage.fragment;

import static java.util.Objects.requireNonNull;

import dev.ringfort.core.data.Boundary;
import dev.ringfort.core.data.Cells;
import dev.ringfort.core.data.Chunk;
import dev.ringfort.core.data.Clustering;
import dev.ringfort.core.data.Cursor;
import dev.ringfort.core.data.Deletion;
import dev.ringfort.core.data.Direction;
import dev.ringfort.core.data.Entry;
import dev.ringfort.core.data.Partition;
import dev.ringfort.core.data.PartitionKey;
import dev.ringfort.core.data.Row;
import dev.ringfort.core.data.Slice;
import dev.ringfort.core.data.TokenRange;
import dev.ringfort.core.request.Page;
import dev.ringfort.core.request.Query;
import dev.ringfort.core.request.Scope;
import dev.ringfort.core.schema.TableId;
import java.util.Iterator;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The partitions that a query reads among some fragments, cut to its slices and in its direction. For one thread. */
public final class FragmentReader implements Cursor<Partition> {
    /** Reads all that a source holds. Sources belong to one table, and do not look at the query's. */
    public static final Query EVERYTHING = Query.everything(new TableId(0), new Scope.Range(TokenRange.ALL), 0);

    private final Fragments fragments;
    private final Query query;
    private int next;
    private int lastIndex = -1;
    private Chunk last = Chunk.EMPTY;

    public FragmentReader(Fragments fragments, Query query) {
        this.fragments = fragments;
        this.query = query;
        if (fragments.mayMixKeys()) {
            PartitionKey lowest = query.lowestKey();
            next = Bisect.first(0, fragments.count(), i -> open(i).key().compareTo(lowest) >= 0);
        }
    }

    /** The partitions of token after token. */
    public static <T> Cursor<Partition> flatten(Cursor<T> tokens, Function<T, Cursor<Partition>> read) {
        return new Cursor<Partition>() {
            private Cursor<Partition> current = Cursor.empty();

            @Override
            public @Nullable Partition next() {
                Partition partition = current.next();
                while (partition == null) {
                    T token = tokens.next();
                    if (token == null) {
                        return null;
                    }
                    current = read.apply(token);
                    partition = current.next();
                }
                return partition;
            }
        };
    }

    /** The last token that the query may read. */
    public static long highestToken(Query query) {
        return switch (query.scope()) {
            case Scope.Key(PartitionKey key) -> key.token().value();
            case Scope.Range(TokenRange tokens) -> tokens.end().value();
        };
    }

    @Override
    public @Nullable Partition next() {
        while (next < fragments.count()) {
            int first = next;
            Partition head = open(first);
            PartitionKey key = head.key();
            if (!query.scope().contains(key)) {
                break;
            }
            next = fragments.mayMixKeys()
                    ? Bisect.first(
                            first + 1, fragments.count(), i -> !open(i).key().equals(key))
                    : fragments.count();
            if (query.reads(key)) {
                return select(head, first, next);
            }
        }
        return null;
    }

    /** The page of a lookup that has found no other version, if a mere copy gives it. It leaves this cursor where it is. */
    public @Nullable Page copyPage(PartitionKey key) {
        List<Slice> slices = query.slicesOf(key);
        if (query.direction() != Direction.FORWARD || slices.size() != 1 || fragments.mayMixKeys()) {
            return null;
        }
        int count = fragments.count();
        if (!(count == 1 ? fragment(0) : fragments.start(0, Chunk.longestHead(key))).hasBareHead(key)) {
            return null;
        }
        Slice slice = slices.getFirst();
        int start = holding(key, slice.start(), 0, count);
        return Page.copy(query, key, slice, count - start, i -> fragment(start + i));
    }

    /** The cells that the partition has if its table is one without clustering columns. It leaves this cursor where it is. */
    public Cells soleRow(PartitionKey key) {
        Partition first = next < fragments.count() ? open(next) : null;
        return first != null
                        && first.key().equals(key)
                        && first.entries().next() instanceof Row row
                        && row.place().equals(Clustering.SOLE_ROW)
                ? row.cells()
                : Cells.NONE;
    }

    private Partition select(Partition head, int first, int end) {
        List<Slice> slices = query.slicesOf(head.key());
        Direction direction = query.direction();
        if (end - first == 1 && direction == Direction.FORWARD && slices.equals(Query.EVERY_ROW)) {
            return head;
        }
        return head.withEntries(Cursor.concat(slices, slice -> {
            int start = holding(head.key(), slice.entry(direction), first, end);
            Cursor<Entry> run =
                    direction == Direction.FORWARD ? new Forward(first, start, end) : new Back(first, start);
            return slice.clip(run, direction);
        }));
    }

    /** The last fragment of the partition that starts at or before the cut. */
    private int holding(PartitionKey key, Clustering cut, int first, int end) {
        if (cut.equals(Clustering.START)) {
            return first;
        }
        if (cut.equals(Clustering.END)) {
            return end - 1;
        }
        int enough = Chunk.bytesToCompare(key, cut);
        return Bisect.first(first + 1, end, i -> fragments.start(i, enough).startsAfter(cut)) - 1;
    }

    private Partition open(int index) {
        return requireNonNull(fragment(index).partitions().next());
    }

    private Chunk fragment(int index) {
        if (index != lastIndex) {
            last = fragments.get(index);
            lastIndex = index;
        }
        return last;
    }

    /** The entries from a fragment on, after a boundary that reopens the deletion in force there. */
    private final class Forward implements Cursor<Entry> {
        private final int end;
        private int index;
        private Cursor<Entry> entries;
        private @Nullable Entry reopening;

        Forward(int first, int start, int end) {
            this.end = end;
            index = start;
            Partition fragment = open(start);
            entries = fragment.entries();
            reopening = start == first ? null : new Boundary(Clustering.START, fragment.deletion());
        }

        @Override
        public @Nullable Entry next() {
            Entry entry = reopening != null ? reopening : entries.next();
            reopening = null;
            if (entry == null && index + 1 < end) {
                entries = open(++index).entries();
                return entries.next();
            }
            return entry;
        }
    }

    /** The same backwards from the end of a fragment, by mirroring one fragment at a time. */
    private final class Back implements Cursor<Entry> {
        private final int first;
        private int index;
        private Iterator<Entry> entries;

        Back(int first, int start) {
            this.first = first;
            index = start;
            entries = mirrored().iterator();
        }

        @Override
        public @Nullable Entry next() {
            while (!entries.hasNext() && index > first) {
                index--;
                entries = mirrored().listIterator(1);
            }
            return entries.hasNext() ? entries.next() : null;
        }

        /** The fragment's entries backwards, after a boundary that reopens the deletion in force at its end. */
        private List<Entry> mirrored() {
            Partition fragment = open(index);
            List<Entry> run = fragment.entries().toList();
            run.addFirst(new Boundary(Clustering.START, index == first ? Deletion.NONE : fragment.deletion()));
            run.addLast(new Boundary(Clustering.END, Deletion.NONE));
            return Entry.mirror(run).subList(0, run.size() - 1);
        }
    }
}
