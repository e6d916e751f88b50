package dev.ringfort.e2e.trial;

import com.datastax.oss.driver.api.core.DefaultConsistencyLevel;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * A small table, and what each of its rows must be. Changes are numbered, and a higher number has a later timestamp.
 * For one thread.
 */
final class ModelTable {
    private static final int ROWS = 1536;
    private static final int ROWS_IN_WIDE_PARTITION = 32;
    private static final int MOST_VALUE_BYTES = 2000;

    /** The rows that are changed most have large values, which fill memtables and add little to a scan. */
    private static final int LARGE_ROWS = 32;

    private static final int MOST_LARGE_VALUE_BYTES = 20_000;
    private static final List<Strategy> STRATEGIES = List.of(Strategy.values());
    private static final List<String> COMPRESSIONS =
            List.of("{'class': 'LZ4Compressor'}", "{'class': 'ZstdCompressor'}", "{'enabled': false}");

    /** Writes or deletes the rows from {@code first} up to {@code end}, counted through the whole table. */
    record Change(long number, boolean deletes, int first, int end, Request request) {
        boolean covers(int row) {
            return first <= row && row < end;
        }
    }

    private final int index;
    private final String name;
    private final Values values;
    private final int width;

    /** For each row the last acknowledged change: its number, negated for a delete, or 0. */
    private final long[] certain = new long[ROWS];

    /** Changes that were sent and not acknowledged, and that no read has settled yet. */
    private final List<Change> doubtful = new ArrayList<>();

    /** Twelve indexes in a row give each strategy with each compression. Every fifth table has no clustering column. */
    ModelTable(int index, Values values) {
        this.index = index;
        this.name = Client.KEYSPACE + ".t" + index;
        this.values = values;
        this.width = index % 5 == 0 ? 1 : ROWS_IN_WIDE_PARTITION;
    }

    String name() {
        return name;
    }

    int partitions() {
        return ROWS / width;
    }

    String definition() {
        return "CREATE TABLE %s (%s) WITH gc_grace_seconds = 0 AND %s AND compression = %s"
                .formatted(
                        name,
                        isWide() ? "p bigint, c bigint, v blob, PRIMARY KEY (p, c)" : "p bigint PRIMARY KEY, v blob",
                        STRATEGIES.get(index % STRATEGIES.size()).atSmallScale(),
                        COMPRESSIONS.get(index % COMPRESSIONS.size()));
    }

    /** Low partitions are changed most, so that the high ones keep what was written and deleted long ago. */
    Change randomChange(long number, long timestamp, SplittableRandom random) {
        int partition = (int) (partitions() * Math.pow(random.nextDouble(), 3));
        int start = partition * width;
        int offset = random.nextInt(width);
        int row = start + offset;
        int kind = random.nextInt(200);
        String delete = "DELETE FROM " + name + " WHERE p = ?";
        ByteBuffer p = Values.bigint(partition);
        ByteBuffer c = Values.bigint(offset);
        if (kind >= 24) {
            return write(number, timestamp, row, random.nextBoolean());
        } else if (kind == 0 || !isWide()) {
            return new Change(number, true, start, start + width, Request.write(delete, timestamp, p));
        } else if (kind < 6) {
            int end = random.nextInt(offset, width) + 1;
            return new Change(
                    number,
                    true,
                    row,
                    start + end,
                    Request.write(delete + " AND c >= ? AND c < ?", timestamp, p, c, Values.bigint(end)));
        }
        return new Change(number, true, row, row + 1, Request.write(delete + " AND c = ?", timestamp, p, c));
    }

    Change write(long number, long timestamp, int row, boolean inserts) {
        ByteBuffer v = value(row, number);
        ByteBuffer p = Values.bigint(row / width);
        String cql = inserts
                ? "INSERT INTO " + name + (isWide() ? " (v, p, c) VALUES (?, ?, ?)" : " (v, p) VALUES (?, ?)")
                : "UPDATE " + name + " SET v = ? WHERE p = ?" + (isWide() ? " AND c = ?" : "");
        return new Change(
                number,
                false,
                row,
                row + 1,
                isWide()
                        ? Request.write(cql, timestamp, v, p, Values.bigint(row % width))
                        : Request.write(cql, timestamp, v, p));
    }

    ByteBuffer value(int row, long version) {
        int bytes = new SplittableRandom(version)
                .nextInt(Values.LEAST_BYTES, row < LARGE_ROWS ? MOST_LARGE_VALUE_BYTES : MOST_VALUE_BYTES);
        return values.of((long) index * ROWS + row, version, bytes);
    }

    void acknowledged(Change change) {
        for (int row = change.first(); row < change.end(); row++) {
            if (change.number() > Math.abs(certain[row])) {
                certain[row] = change.deletes() ? -change.number() : change.number();
            }
        }
    }

    void unanswered(Change change) {
        doubtful.add(change);
    }

    /** Reads and checks the whole table. What it finds of a doubtful change must hold from then on. */
    void scan(Client client, DefaultConsistencyLevel level, Consumer<Reply> onFailure) {
        client.page(Request.read(select(), level), new Reading("a scan at " + level, 0, ROWS, onFailure));
    }

    void readPartition(
            Client client, DefaultConsistencyLevel level, int partition, boolean reversed, Consumer<Reply> onFailure) {
        String cql = select() + " WHERE p = ?" + (reversed && isWide() ? " ORDER BY c DESC" : "");
        client.page(
                Request.read(cql, level, Values.bigint(partition)),
                new Reading(
                        "a read of one partition at " + level, partition * width, (partition + 1) * width, onFailure));
    }

    private String select() {
        return (isWide() ? "SELECT v, p, c FROM " : "SELECT v, p FROM ") + name;
    }

    private boolean isWide() {
        return width > 1;
    }

    /** Checks the pages of one read, which covers the rows from {@code first} up to {@code end}. */
    private final class Reading implements Consumer<Reply> {
        private final String title;
        private final int first;
        private final int end;
        private final Consumer<Reply> onFailure;
        private final BitSet seen = new BitSet();

        Reading(String title, int first, int end, Consumer<Reply> onFailure) {
            this.title = title;
            this.first = first;
            this.end = end;
            this.onFailure = onFailure;
        }

        @Override
        public void accept(Reply reply) {
            if (!(reply instanceof Reply.Done page)) {
                onFailure.accept(reply);
                return;
            }
            page.rows().forEach(this::checkPresent);
            if (page.pagingState() == null) {
                IntStream.range(first, end).filter(row -> !seen.get(row)).forEach(this::checkAbsent);
                doubtful.removeIf(change -> first <= change.first() && change.end() <= end);
            }
        }

        private void checkPresent(List<ByteBuffer> columns) {
            long place = Values.number(columns.get(1)) * width + (isWide() ? Values.number(columns.get(2)) : 0);
            if (place < first || place >= end || seen.get((int) place)) {
                throw wrong(place, "is returned twice, or was not asked for");
            }
            int row = (int) place;
            seen.set(row);
            long version = Values.versionOf(columns.getFirst());
            if (version <= 0 || !value(row, version).equals(columns.getFirst())) {
                throw wrong(row, "has a value that was never written");
            }
            if (version != certain[row]
                    && possible(row).noneMatch(change -> !change.deletes() && change.number() == version)) {
                throw wrong(row, "has the value of change %d, but %s".formatted(version, history(row)));
            }
            certain[row] = version;
        }

        private void checkAbsent(int row) {
            if (certain[row] > 0) {
                certain[row] = -possible(row)
                        .filter(Change::deletes)
                        .findFirst()
                        .orElseThrow(() -> wrong(row, "is missing, but " + history(row)))
                        .number();
            }
        }

        private Stream<Change> possible(int row) {
            return doubtful.stream().filter(change -> change.covers(row) && change.number() > Math.abs(certain[row]));
        }

        private String history(int row) {
            return certain[row] == 0
                    ? "no change of it was acknowledged"
                    : "change %d %s it last".formatted(Math.abs(certain[row]), certain[row] < 0 ? "deleted" : "wrote");
        }

        private Violation wrong(long row, String how) {
            return new Violation(
                    "in %s, the row p = %d, c = %d %s; the table is: %s",
                    title, row / width, row % width, how, definition());
        }
    }
}
