package dev.ringfort.storage.store;

import dev.ringfort.core.schema.TableId;
import dev.ringfort.storage.memory.References;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** One table's current sources. Safe on any thread; no method waits. */
final class StoredTable {
    /** Sources whose memory and files stay usable until it is closed. */
    record Lease(Sources sources, References users) implements AutoCloseable {
        static Lease of(Sources sources) {
            sources.references().forEach(References::acquire);
            return new Lease(sources, new References(() -> sources.references().forEach(References::release)));
        }

        @Override
        public void close() {
            users.release();
        }
    }

    private final TableId id;
    private final long purgeHorizon;
    private volatile @Nullable Lease current;
    private volatile boolean dropped;

    StoredTable(TableId id, long purgeHorizon, Sources sources) {
        this.id = id;
        this.purgeHorizon = purgeHorizon;
        current = Lease.of(sources);
    }

    static StoredTable empty(TableId id) {
        return new StoredTable(id, 0, Sources.NONE);
    }

    TableId id() {
        return id;
    }

    long purgeHorizon() {
        return purgeHorizon;
    }

    boolean isDropped() {
        return dropped;
    }

    void markDropped() {
        dropped = true;
    }

    /** To be looked at, but not read from: that needs a {@link #lease}. */
    Sources sources() {
        Lease lease = current;
        return lease == null ? Sources.NONE : lease.sources();
    }

    /** Null once the table is retired. */
    @Nullable
    Lease lease() {
        Lease lease = current;
        while (lease != null && !lease.users().tryAcquire()) {
            lease = current;
        }
        return lease;
    }

    /** Does nothing once the table is retired. */
    synchronized void change(UnaryOperator<Sources> change) {
        Lease before = current;
        if (before != null) {
            current = Lease.of(change.apply(before.sources()));
            before.close();
        }
    }

    /** Lets go of the sources for good. */
    synchronized void retire() {
        Lease before = current;
        current = null;
        if (before != null) {
            before.close();
        }
    }
}
