package dev.ringfort.cql.engine;

import static java.util.Objects.requireNonNull;

import dev.ringfort.core.bytes.Bytes;
import dev.ringfort.core.bytes.Encoder;
import dev.ringfort.core.schema.Schema;
import dev.ringfort.cql.api.CqlException;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.Comparator;
import java.util.Iterator;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * A node's prepared statements, within a bound on their memory. To make room, those that have been idle longest
 * go; the one being added never does, so a driver that prepares again can always execute. Finding one takes no lock.
 * Safe on any thread.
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

        /** How many statements had been added when this one was last added or found. */
        volatile long usedAt;

        Held(Compiled statement, long bytes) {
            this.statement = statement;
            this.bytes = bytes;
        }
    }

    private final long capacity;
    private final Map<Bytes, Held> byId = new ConcurrentHashMap<>();

    /** Like {@code bytes}, changed only under this object's lock. */
    private volatile long additions;

    private long bytes;

    PreparedStatements(long capacity) {
        this.capacity = capacity;
    }

    /** Returns the id, which depends only on the text and on the keyspace that the text implies. */
    Bytes add(Compiled statement) {
        String cql = statement.cql();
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
        long now = additions;
        if (held.usedAt != now) {
            held.usedAt = now;
        }
        return held.statement;
    }

    Optional<String> textOf(Bytes id) {
        return Optional.ofNullable(byId.get(id)).map(held -> held.statement.cql());
    }

    private synchronized void put(Bytes id, Held held) {
        if (!byId.containsKey(id) && bytes + held.bytes > capacity) {
            shrinkTo(capacity * 3 / 4 - held.bytes);
        }
        held.usedAt = additions + 1;
        additions = held.usedAt;
        Held replaced = byId.put(id, held);
        bytes += held.bytes - (replaced == null ? 0 : replaced.bytes);
    }

    /** Frees more than one statement needs, so that sorting them all is rare. */
    private void shrinkTo(long target) {
        record Candidate(Bytes id, long usedAt) {}
        Iterator<Candidate> idlestFirst = byId.entrySet().stream()
                .map(entry -> new Candidate(entry.getKey(), entry.getValue().usedAt))
                .sorted(Comparator.comparingLong(Candidate::usedAt))
                .iterator();
        while (bytes > target && idlestFirst.hasNext()) {
            bytes -= requireNonNull(byId.remove(idlestFirst.next().id())).bytes;
        }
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
