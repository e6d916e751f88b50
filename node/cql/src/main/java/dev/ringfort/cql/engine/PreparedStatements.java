package dev.ringfort.cql.engine;

import static java.util.Objects.requireNonNull;

import dev.ringfort.core.bytes.Bytes;
import dev.ringfort.core.bytes.Encoder;
import dev.ringfort.core.schema.Schema;
import dev.ringfort.cql.api.CqlException;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * A node's prepared statements, within a bound on their memory. To make room, the oldest that has not run since it was
 * last looked at goes; the one being added never does, so a driver that prepares again can always execute. Finding one
 * takes no lock. Safe on any thread.
 */
final class PreparedStatements {
    private static final int ID_BYTES = 16;

    /** Estimates of what a plan holds. */
    private static final int BYTES_PER_PLAN = 2048;

    private static final int BYTES_PER_CHARACTER = 16;
    private static final int BYTES_PER_COLUMN = 128;

    private static final class Held {
        final Compiled statement;
        final long bytes;
        volatile boolean used;

        Held(Compiled statement, long bytes) {
            this.statement = statement;
            this.bytes = bytes;
        }
    }

    private final long capacity;
    private final Map<Bytes, Held> byId = new ConcurrentHashMap<>();

    /** The ids from the oldest on. Like {@code bytes}, guarded by this object's lock. */
    private final LinkedHashSet<Bytes> order = new LinkedHashSet<>();

    private long bytes;

    PreparedStatements(long capacity) {
        this.capacity = capacity;
    }

    /** Returns the id, which depends only on the text and on the keyspace that the text implies. */
    Bytes add(String cql, Compiled statement) {
        Bytes id = idOf(cql, statement.impliedKeyspace());
        long columns = statement.plan().resultMetadata().columns().size();
        put(
                id,
                new Held(
                        statement,
                        BYTES_PER_PLAN + BYTES_PER_CHARACTER * (long) cql.length() + BYTES_PER_COLUMN * columns));
        return id;
    }

    /** A statement whose table has changed counts as unknown, so that the client prepares it and sees the new columns. */
    Compiled find(Bytes id, Schema schema) {
        Held held = byId.get(id);
        if (held == null || !held.statement.fits(schema)) {
            throw new CqlException.Unprepared(id);
        }
        if (!held.used) {
            held.used = true;
        }
        return held.statement;
    }

    private synchronized void put(Bytes id, Held held) {
        Held replaced = byId.put(id, held);
        bytes += held.bytes - (replaced == null ? 0 : replaced.bytes);
        order.remove(id);
        int reprieves = order.size();
        while (bytes > capacity && !order.isEmpty()) {
            Bytes oldestId = order.removeFirst();
            Held oldest = requireNonNull(byId.get(oldestId));
            if (oldest.used && reprieves-- > 0) {
                oldest.used = false;
                order.add(oldestId);
            } else {
                byId.remove(oldestId);
                bytes -= oldest.bytes;
            }
        }
        order.add(id);
    }

    private static Bytes idOf(String cql, @Nullable String keyspace) {
        Bytes meaning =
                new Encoder().text(keyspace == null ? "" : keyspace).text(cql).toBytes();
        try {
            return Bytes.wrap(MessageDigest.getInstance("SHA-256").digest(meaning.toArray()), 0, ID_BYTES);
        } catch (NoSuchAlgorithmException impossible) {
            throw new IllegalStateException("every JDK has SHA-256", impossible);
        }
    }
}
