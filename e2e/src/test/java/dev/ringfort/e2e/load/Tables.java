package dev.ringfort.e2e.load;

import static java.util.stream.Collectors.joining;

import java.nio.ByteBuffer;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.function.IntFunction;
import java.util.stream.IntStream;

/**
 * The two tables and what they hold: {@code single} has one row in each partition, and {@code series} a hundred.
 *
 * @param rows in each table; a multiple of {@link #PARTITION_ROWS}
 * @param lookup unless it is NONE, {@code single} has one more column, whose every value ten rows share
 * @param version decides the values, so that a stale one shows
 */
public record Tables(String keyspace, Shape shape, int rows, Lookup lookup, long version) {
    /** How rows are found by a column that is not their key. */
    public enum Lookup {
        NONE,
        INDEX,
        VIEW
    }

    public static final int PARTITION_ROWS = 100;

    static final int SLICE_ROWS = 20;

    private static final int GROUP_ROWS = 10;
    private static final int VOID = 1;

    /** Without their options. */
    public List<String> definitions() {
        String key = shape.key.cqlType();
        return List.of(
                "CREATE TABLE %s.single (k %s PRIMARY KEY, %s%s)"
                        .formatted(
                                keyspace,
                                key,
                                isGrouped() ? "g bigint, " : "",
                                columns(i ->
                                        "c" + i + " " + shape.columns.get(i).cqlType())),
                "CREATE TABLE %s.series (k %s, t bigint, v %s, PRIMARY KEY (k, t))"
                        .formatted(keyspace, key, shape.columns.getFirst().cqlType()));
    }

    public List<String> lookupDefinitions() {
        return switch (lookup) {
            case NONE -> List.of();
            case INDEX -> List.of("CREATE INDEX ON %s.single (g) USING 'sai'".formatted(keyspace));
            case VIEW ->
                List.of(
                        "CREATE MATERIALIZED VIEW %s.grouped AS SELECT * FROM %1$s.single WHERE g IS NOT NULL AND k IS NOT NULL PRIMARY KEY (g, k)"
                                .formatted(keyspace));
        };
    }

    Set<Operation> operations() {
        return isGrouped() ? EnumSet.allOf(Operation.class) : EnumSet.complementOf(EnumSet.of(Operation.FIND));
    }

    /** A tenth of the rows, with other values. */
    public Tables earlier() {
        return new Tables(keyspace, shape, rows / PARTITION_ROWS / 10 * PARTITION_ROWS, lookup, version - 1);
    }

    String cql(Operation operation) {
        return switch (operation) {
            case WRITE ->
                "INSERT INTO %s.single (k, %s%s) VALUES (?, %s%s)"
                        .formatted(
                                keyspace,
                                columns(i -> "c" + i),
                                isGrouped() ? ", g" : "",
                                columns(_ -> "?"),
                                isGrouped() ? ", ?" : "");
            case FIND ->
                "SELECT g FROM %s.%s WHERE g = ?".formatted(keyspace, lookup == Lookup.VIEW ? "grouped" : "single");
            case READ -> "SELECT %s FROM %s.single WHERE k = ?".formatted(columns(i -> "c" + i), keyspace);
            case APPEND -> "INSERT INTO %s.series (k, t, v) VALUES (?, ?, ?)".formatted(keyspace);
            case SLICE -> "SELECT v FROM %s.series WHERE k = ? AND t >= ? LIMIT %d".formatted(keyspace, SLICE_ROWS);
            case UPDATE_IF -> "UPDATE %s.single SET c0 = ? WHERE k = ? IF EXISTS".formatted(keyspace);
        };
    }

    /** Appends the number of the statement's values, and then those. */
    void bind(Operation operation, int row, ByteBuffer out) {
        switch (operation) {
            case WRITE -> {
                shape.key.put(row, out.putShort((short) ((isGrouped() ? 2 : 1) + shape.columns.size())));
                putColumns(row, out);
                if (isGrouped()) {
                    putGroup(row, out);
                }
            }
            case FIND -> putGroup(row, out.putShort((short) 1));
            case READ -> shape.key.put(row, out.putShort((short) 1));
            case APPEND -> {
                putPlaceInSeries(row, out.putShort((short) 3));
                putColumn(row, 0, out);
            }
            case SLICE -> putPlaceInSeries(row, out.putShort((short) 2));
            case UPDATE_IF -> {
                putColumn(row, 0, out.putShort((short) 2));
                shape.key.put(row, out);
            }
        }
    }

    /** Appends what the right result ends with: all but the description of its columns. */
    void expect(Operation operation, int row, ByteBuffer out) {
        switch (operation) {
            case WRITE, APPEND -> out.putInt(VOID);
            case READ -> putColumns(row, out.putInt(1));
            case SLICE -> {
                out.putInt(SLICE_ROWS);
                for (int next = row; next < row + SLICE_ROWS; next++) {
                    putColumn(next, 0, out);
                }
            }
            case FIND -> {
                out.putInt(GROUP_ROWS);
                IntStream.range(0, GROUP_ROWS).forEach(_ -> putGroup(row, out));
            }
            case UPDATE_IF -> out.putInt(1).putInt(1).put((byte) 1);
        }
    }

    private boolean isGrouped() {
        return lookup != Lookup.NONE;
    }

    private void putPlaceInSeries(int row, ByteBuffer out) {
        shape.key.put(row / PARTITION_ROWS, out);
        out.putInt(Long.BYTES).putLong(row % PARTITION_ROWS);
    }

    private void putGroup(int row, ByteBuffer out) {
        out.putInt(Long.BYTES).putLong(Field.noise(Field.noise(version) + row / GROUP_ROWS));
    }

    private void putColumns(int row, ByteBuffer out) {
        for (int column = 0; column < shape.columns.size(); column++) {
            putColumn(row, column, out);
        }
    }

    private void putColumn(int row, int column, ByteBuffer out) {
        shape.columns.get(column).put(Field.noise(version) + ((long) row << Byte.SIZE | column), out);
    }

    private String columns(IntFunction<String> each) {
        return IntStream.range(0, shape.columns.size()).mapToObj(each).collect(joining(", "));
    }
}
