package dev.ringfort.storage.index;

import static java.util.Objects.requireNonNull;

import dev.ringfort.core.bytes.Bytes;
import dev.ringfort.core.data.Chunk;
import dev.ringfort.core.data.Clustering;
import dev.ringfort.core.data.Cursor;
import dev.ringfort.core.data.Direction;
import dev.ringfort.core.data.Entry;
import dev.ringfort.core.data.Partition;
import dev.ringfort.core.data.PartitionKey;
import dev.ringfort.core.data.Row;
import dev.ringfort.core.data.Slice;
import dev.ringfort.core.data.Token;
import dev.ringfort.storage.fragment.Bisect;
import dev.ringfort.storage.fragment.Fragments;
import java.util.function.IntPredicate;
import org.jspecify.annotations.Nullable;

/** Reads one of an index file's {@link Segments}. For one thread. */
final class Segment {
    private final Fragments fragments;
    private final int first;
    private final int end;
    private final PartitionKey key;
    private final int guidePages;

    private Segment(Fragments fragments, int first) {
        this.fragments = fragments;
        this.first = first;
        Partition head = open(first);
        key = head.key();
        guidePages = Guide.pageCount(head.statics());
        end = fragments.mayMixKeys()
                ? Bisect.first(first + 1, fragments.count(), i -> !open(i).key().equals(key))
                : fragments.count();
    }

    /** Those among the fragments of token after token. */
    static Cursor<Segment> in(Cursor<Fragments> tokens) {
        return new Cursor<Segment>() {
            private @Nullable Segment last;

            @Override
            public @Nullable Segment next() {
                if (last != null && last.end < last.fragments.count()) {
                    last = new Segment(last.fragments, last.end);
                } else {
                    Fragments fragments = tokens.next();
                    last = fragments == null ? null : new Segment(fragments, 0);
                }
                return last;
            }
        };
    }

    Token lastToken() {
        return key.token();
    }

    Cursor<Bytes> within(Slice slice) {
        return read(holding(slice.start(), first), slice);
    }

    /** The same for a slice of one term's postings. */
    Cursor<Bytes> within(Slice slice, Bytes term) {
        if (guidePages == 0) {
            return within(slice);
        }
        int start = Guide.startOf(term, guidePages, page -> fragments.get(end - guidePages + page));
        return start == Guide.NOWHERE ? Cursor.empty() : read(holding(slice.start(), first + start), slice);
    }

    /** The last fragment that starts at or before the cut, unless that is before {@code from}. Most often it is that one. */
    private int holding(Clustering cut, int from) {
        int enough = Chunk.bytesToCompare(key, cut);
        IntPredicate startsAfter = i -> i == end || fragments.start(i, enough).startsAfter(cut);
        return startsAfter.test(from + 1) ? from : Bisect.first(from + 2, end, startsAfter) - 1;
    }

    private Cursor<Bytes> read(int start, Slice slice) {
        Cursor<Entry> rows = slice.clip(
                new Cursor<Entry>() {
                    private int next = start;
                    private Cursor<Entry> entries = Cursor.empty();

                    @Override
                    public @Nullable Entry next() {
                        Entry entry = entries.next();
                        if (entry == null && next < end) {
                            entries = open(next++).entries();
                            return entries.next();
                        }
                        return entry;
                    }
                },
                Direction.FORWARD);
        return () -> rows.next() instanceof Row row ? row.place().bytes() : null;
    }

    private Partition open(int fragment) {
        return requireNonNull(fragments.get(fragment).partitions().next());
    }
}
