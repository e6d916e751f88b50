package dev.ringfort.e2e.trial;

import static com.datastax.oss.driver.api.core.DefaultConsistencyLevel.LOCAL_QUORUM;
import static dev.ringfort.e2e.trial.Values.bigint;

import dev.ringfort.e2e.trial.Courier.Errand;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.function.Predicate;
import java.util.function.ToLongFunction;
import java.util.stream.Collectors;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/** A table with an index and a view, whose rows are overwritten and deleted; and what it must hold. For one thread. */
final class Catalog {
    /** Both are days by default, and a soak must see many rounds of each. */
    private static final String PURGES_SOON =
            "gc_grace_seconds = 10 AND compaction = {'class': 'SizeTieredCompactionStrategy', 'tombstone_compaction_interval': 60}";

    static final List<String> SCHEMA = List.of(
            "CREATE TABLE trial.items (shelf bigint, id bigint, color bigint, maker bigint, body blob,"
                    + " PRIMARY KEY (shelf, id)) WITH " + PURGES_SOON,
            "CREATE INDEX ON trial.items (color) USING 'sai'",
            "CREATE MATERIALIZED VIEW trial.by_maker AS SELECT * FROM trial.items"
                    + " WHERE maker IS NOT NULL AND shelf IS NOT NULL AND id IS NOT NULL"
                    + " PRIMARY KEY (maker, shelf, id) WITH " + PURGES_SOON);

    /** Of shelves, of colors and of makers. */
    private static final int KINDS = 200;

    private static final int ITEMS_ON_A_SHELF = 10;
    private static final int BODY_BYTES = 500;

    private record Item(long id, long color, long maker, long version) {
        long shelf() {
            return id / ITEMS_ON_A_SHELF;
        }
    }

    private final Values values;
    private final double secondsToMendTheView;
    private final Map<Long, Item> items = new HashMap<>();

    /** By shelf. A write whose coordinator died may leave the view wrong until an audit. */
    private final Map<Long, Stopwatch> lastRetried = new HashMap<>();

    private long timestamp;

    Catalog(long seed, double secondsToMendTheView) {
        values = new Values(seed, 0.5);
        this.secondsToMendTheView = secondsToMendTheView;
    }

    /** Each on a shelf of its own, so that their order does not matter. */
    List<Errand> changes(int count, SplittableRandom random) {
        long[] shelves = random.longs(0, KINDS).distinct().limit(count).toArray();
        return Arrays.stream(shelves)
                .mapToObj(shelf -> new Errand(change(shelf, random).at(LOCAL_QUORUM), answer -> {
                    if (answer.retried()) {
                        lastRetried.put(shelf, Stopwatch.start());
                    }
                }))
                .toList();
    }

    Errand readShelf(SplittableRandom random) {
        return shelf(random.nextLong(KINDS));
    }

    Errand readByIndex(SplittableRandom random) {
        return color(random.nextLong(KINDS));
    }

    Errand readByView(SplittableRandom random) {
        return maker(random.nextLong(KINDS));
    }

    List<Errand> readAll() {
        return LongStream.range(0, KINDS)
                .boxed()
                .flatMap(kind -> Stream.of(shelf(kind), color(kind), maker(kind)))
                .toList();
    }

    double secondsUntilTheViewIsRight() {
        return lastRetried.values().stream()
                .mapToDouble(retried -> secondsToMendTheView - retried.seconds())
                .reduce(0, Math::max);
    }

    private Request change(long shelf, SplittableRandom random) {
        timestamp = Math.max(timestamp + 1, System.currentTimeMillis() * 1000);
        long id = shelf * ITEMS_ON_A_SHELF + random.nextInt(ITEMS_ON_A_SHELF);
        int percent = random.nextInt(100);
        if (percent < 2) {
            items.values().removeIf(item -> item.shelf() == shelf);
            return Request.write("DELETE FROM trial.items WHERE shelf = ?", timestamp, bigint(shelf));
        }
        if (percent < 15) {
            items.remove(id);
            return Request.write(
                    "DELETE FROM trial.items WHERE shelf = ? AND id = ?", timestamp, bigint(shelf), bigint(id));
        }
        var item = new Item(id, random.nextLong(KINDS), random.nextLong(KINDS), timestamp);
        items.put(id, item);
        return Request.batch(
                "INSERT INTO trial.items (shelf, id, color, maker, body) VALUES (?, ?, ?, ?, ?)",
                timestamp,
                List.of(row(item)));
    }

    private Errand shelf(long shelf) {
        return read("items WHERE shelf", shelf, Item::shelf, _ -> true);
    }

    private Errand color(long color) {
        return read("items WHERE color", color, Item::color, _ -> true);
    }

    private Errand maker(long maker) {
        Set<ByteBuffer> inDoubt = lastRetried.entrySet().stream()
                .filter(entry -> entry.getValue().seconds() < secondsToMendTheView)
                .map(entry -> bigint(entry.getKey()))
                .collect(Collectors.toSet());
        return read("by_maker WHERE maker", maker, Item::maker, row -> !inDoubt.contains(row.getFirst()));
    }

    private Errand read(String from, long value, ToLongFunction<Item> column, Predicate<List<ByteBuffer>> counts) {
        String cql = "SELECT shelf, id, color, maker, body FROM trial." + from + " = ?";
        return new Errand(Request.read(cql, LOCAL_QUORUM, bigint(value)), answer -> {
            List<List<ByteBuffer>> found = answer.rows().stream().filter(counts).toList();
            List<List<ByteBuffer>> expected = items.values().stream()
                    .filter(item -> column.applyAsLong(item) == value)
                    .map(this::row)
                    .filter(counts)
                    .toList();
            if (found.size() != expected.size() || !found.containsAll(expected)) {
                throw new Violation("%s = %d has %s instead of %s", from, value, versions(found), versions(expected));
            }
        });
    }

    private List<ByteBuffer> row(Item item) {
        return List.of(
                bigint(item.shelf()),
                bigint(item.id()),
                bigint(item.color()),
                bigint(item.maker()),
                values.of(item.id(), item.version(), BODY_BYTES));
    }

    private static List<String> versions(List<List<ByteBuffer>> rows) {
        return rows.stream()
                .map(row -> Values.number(row.get(1)) + "@" + Values.versionOf(row.getLast()))
                .sorted()
                .toList();
    }
}
