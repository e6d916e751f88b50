package dev.ringfort.storage.memtable;

import dev.ringfort.core.data.Chunk;
import dev.ringfort.core.data.Partition;
import dev.ringfort.storage.fragment.Fragments;
import java.util.ArrayList;
import java.util.List;

/** A layer in the making, on the heap. For one thread. */
final class Draft implements Fragments {
    private final long token;
    private final List<Chunk> fragments = new ArrayList<>(1);
    private int partitions;
    private int bytes;

    Draft(long token) {
        this.token = token;
    }

    /** Of a chunk that {@link Fragments#isOne is one fragment}. */
    Draft(Chunk fragment) {
        this(fragment.firstToken().value());
        partitions = 1;
        fragments.add(fragment);
        bytes = fragment.bytes().length();
    }

    /** Adds the next partition in key order. */
    void add(Partition partition) {
        partitions++;
        Fragments.split(partition, fragment -> {
            fragments.add(fragment);
            bytes += fragment.bytes().length();
        });
    }

    int bytes() {
        return bytes;
    }

    @Override
    public long token() {
        return token;
    }

    @Override
    public int count() {
        return fragments.size();
    }

    @Override
    public Chunk get(int index) {
        return fragments.get(index);
    }

    @Override
    public boolean mayMixKeys() {
        return partitions > 1;
    }
}
