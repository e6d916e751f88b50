package dev.ringfort.storage.memtable;

import dev.ringfort.core.data.Chunk;
import dev.ringfort.core.data.Cursor;
import dev.ringfort.core.data.Direction;
import dev.ringfort.core.data.Partition;
import dev.ringfort.core.data.TokenRange;
import dev.ringfort.core.index.Terms;
import dev.ringfort.core.merge.Merge;
import dev.ringfort.core.request.Query;
import dev.ringfort.core.schema.TableId;
import dev.ringfort.storage.fragment.FragmentReader;
import dev.ringfort.storage.fragment.Fragments;
import dev.ringfort.storage.memory.References;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * The recent writes to one table. One thread writes; any thread that holds a reference may read.
 *
 * <p>Each token has a stack of immutable layers. A write becomes the new top, and takes in the layers beneath that are
 * not much larger than itself, as a binary counter carries. So an overwritten row stays one layer, a partition of n
 * writes has about log n, no byte is copied more than about log n times, and a reader sees a write whole or not at all.
 */
public final class Memtable {
    /** A small write starts no merge past this size, which bounds the time and heap that it takes. */
    private static final int LARGEST_MERGE = 1 << 20;

    private static final int DEEPEST_STACK = 32;
    private static final int LARGE_LAYER = 256 << 10;

    /** How many tokens are fetched from memory side by side. */
    private static final int PREFETCHED = 32;

    private final Space space;
    private final TokenTrie trie;
    private final References references;
    private final long largestRow;
    private final List<MemoryIndex> indexes;
    private boolean tooDeep;

    /** The memtable counts among the {@code poolUsers} until its own last reference is gone. */
    public Memtable(PagePool pool, References poolUsers, long largestRow, List<Terms> indexed) {
        this.largestRow = largestRow;
        poolUsers.acquire();
        space = new Space(pool);
        trie = new TokenTrie(space);
        indexes = indexed.stream()
                .map(terms -> new MemoryIndex(terms.id(), space, largestRow))
                .toList();
        references = new References(() -> {
            space.free();
            poolUsers.release();
        });
    }

    public References references() {
        return references;
    }

    /** For the writer only. */
    public long bytes() {
        return space.bytes();
    }

    /** Whether it calls for a flush: for the layers or the large rows of some partition, or for an index that gave up. For the writer only. */
    public boolean isTooDeep() {
        return tooDeep;
    }

    public void write(List<Chunk> chunks, List<Terms> indexed) {
        for (int start = 0; start < chunks.size(); start += PREFETCHED) {
            List<Chunk> next = chunks.subList(start, Math.min(chunks.size(), start + PREFETCHED));
            long[] tokens = new long[next.size()];
            Arrays.setAll(
                    tokens,
                    i -> next.get(i).isEmpty() ? 0 : next.get(i).firstToken().value());
            trie.prefetch(tokens);
            next.forEach(this::write);
        }
        for (MemoryIndex index : indexes) {
            index.add(chunks, indexed);
            tooDeep |= !index.isWhole();
        }
    }

    /** Null unless it lists all that has been written here. */
    public @Nullable MemoryIndex index(TableId id) {
        for (MemoryIndex index : indexes) {
            if (index.id().equals(id) && index.isWhole()) {
                return index;
            }
        }
        return null;
    }

    /** Gives the versions of the token, newest first. */
    public void find(long token, Consumer<Fragments> versions) {
        for (Layer layer = trie.get(token); layer != null; layer = layer.below()) {
            versions.accept(layer);
        }
    }

    public boolean holdsAnyOf(TokenRange tokens) {
        return trie.from(tokens.start().value() + 1, 1).stream()
                .anyMatch(first -> first.token() <= tokens.end().value());
    }

    /** The partitions that the query reads, cut to its slices. */
    public Cursor<Partition> scan(Query query) {
        Cursor<Layer> tops = tops(query.lowestKey().token().value(), FragmentReader.highestToken(query));
        return FragmentReader.flatten(tops, top -> read(top, query));
    }

    private Cursor<Layer> tops(long lowest, long highest) {
        return new Cursor<Layer>() {
            private Iterator<Layer> fetched = Collections.emptyIterator();
            private long from = lowest;
            private boolean ended;

            @Override
            public @Nullable Layer next() {
                if (!ended && !fetched.hasNext()) {
                    List<Layer> more = trie.from(from, PREFETCHED);
                    more.forEach(Layer::prefetch);
                    fetched = more.iterator();
                }
                Layer top = ended || !fetched.hasNext() ? null : fetched.next();
                ended = top == null || top.token() >= highest;
                if (top == null || top.token() > highest) {
                    return null;
                }
                from = top.token() + 1;
                return top;
            }
        };
    }

    private static Cursor<Partition> read(Layer top, Query query) {
        if (top.depth() == 1) {
            return new FragmentReader(top, query);
        }
        List<Cursor<Partition>> versions = new ArrayList<>();
        for (Layer layer = top; layer != null; layer = layer.below()) {
            versions.add(new FragmentReader(layer, query));
        }
        return Merge.partitions(versions, query.direction());
    }

    private void write(Chunk data) {
        if (Fragments.isOne(data)) {
            push(new Draft(data));
            return;
        }
        Cursor<Partition> partitions = data.partitions();
        for (Partition partition = partitions.next(); partition != null; partition = partitions.next()) {
            var draft = new Draft(partition.key().token().value());
            draft.add(partition);
            if (draft.count() > 0) {
                push(draft);
            }
        }
    }

    private void push(Draft draft) {
        Layer below = trie.get(draft.token());
        List<Fragments> taken = new ArrayList<>(2);
        taken.add(draft);
        long bytes = draft.bytes();
        long mostBytes = Math.min(Math.max(LARGEST_MERGE, 3 * bytes), space.spareBytes());
        for (;
                below != null && below.bytes() <= Math.min(bytes + bytes / 2, mostBytes - bytes);
                below = below.below()) {
            bytes += below.bytes();
            taken.add(below);
        }
        Layer top = Layer.write(space, taken.size() == 1 ? draft : merge(taken), below);
        trie.put(top);
        tooDeep |= top.depth() > DEEPEST_STACK || (bytes > LARGE_LAYER && rowBytesAtMost(top) > largestRow);
    }

    /** A row lies within one fragment of each layer. */
    private static long rowBytesAtMost(Layer top) {
        long bytes = 0;
        for (Layer layer = top; layer != null; layer = layer.below()) {
            bytes += layer.largestFragment();
        }
        return bytes;
    }

    private static Draft merge(List<Fragments> versions) {
        List<Cursor<Partition>> sources = new ArrayList<>(versions.size());
        for (Fragments version : versions) {
            sources.add(new FragmentReader(version, FragmentReader.EVERYTHING));
        }
        var merged = new Draft(versions.getFirst().token());
        Cursor<Partition> partitions = Merge.partitions(sources, Direction.FORWARD);
        for (Partition partition = partitions.next(); partition != null; partition = partitions.next()) {
            merged.add(partition);
        }
        return merged;
    }
}
