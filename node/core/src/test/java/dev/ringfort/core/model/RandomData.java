package dev.ringfort.core.model;

import dev.ringfort.core.bytes.Bytes;
import dev.ringfort.core.bytes.Encoder;
import dev.ringfort.core.data.Boundary;
import dev.ringfort.core.data.CellWriter;
import dev.ringfort.core.data.Cells;
import dev.ringfort.core.data.Chunk;
import dev.ringfort.core.data.ChunkWriter;
import dev.ringfort.core.data.Clustering;
import dev.ringfort.core.data.Deletion;
import dev.ringfort.core.data.Direction;
import dev.ringfort.core.data.PartitionKey;
import dev.ringfort.core.data.Row;
import dev.ringfort.core.data.Slice;
import dev.ringfort.core.data.Token;
import dev.ringfort.core.data.TokenRange;
import dev.ringfort.core.merge.Merge;
import dev.ringfort.core.request.Query;
import dev.ringfort.core.request.Scope;
import dev.ringfort.core.schema.TableId;
import java.util.ArrayList;
import java.util.List;
import java.util.random.RandomGenerator;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Writes and queries over few keys, rows, columns and timestamps, so that they often meet, overlap and tie. */
public final class RandomData {
    public static final long NOW = 1000;

    private final RandomGenerator random;
    private final List<PartitionKey> keys = new ArrayList<>();
    private final int rows;
    private final int longestValue;
    private long clock;

    /** With no rows, each partition has only its sole row, as in a table without clustering columns. */
    public RandomData(RandomGenerator random, int keyCount, int rows, int longestValue) {
        this.random = random;
        this.rows = rows;
        this.longestValue = longestValue;
        for (int i = 0; i < keyCount; i++) {
            Bytes name = Bytes.utf8("key " + i);
            keys.add(new PartitionKey(token(name), name));
        }
    }

    public List<PartitionKey> keys() {
        return keys;
    }

    public static Clustering row(int number) {
        return Clustering.close(new Encoder().u8(0x40).i32(number), Clustering.ROW);
    }

    /** Merges whole chunks. */
    public static Chunk merge(List<Chunk> chunks) {
        return Chunk.of(Merge.partitions(chunks.stream().map(Chunk::partitions).toList(), Direction.FORWARD));
    }

    /** A write of any kind, to one partition or now and then to several. */
    public Chunk write() {
        clock += random.nextInt(2);
        int parts = random.nextInt(8) == 0 ? random.nextInt(2, 12) : 1;
        return merge(Stream.generate(this::statement).limit(parts).toList());
    }

    /** Values for some or all columns of a sole row, and nothing else. */
    public Chunk simpleWrite() {
        clock++;
        long timestamp = timestamp();
        var cells = new CellWriter(64);
        boolean whole = random.nextInt(4) > 0;
        for (int column = Cells.FIRST_USER_COLUMN; column < Cells.FIRST_USER_COLUMN + 3; column++) {
            if (whole || random.nextBoolean()) {
                cell(cells, column, Bytes.EMPTY, timestamp);
            }
        }
        return new ChunkWriter(64)
                .partition(key(), Deletion.NONE, Cells.NONE)
                .add(new Row(Clustering.SOLE_ROW, cells.finish()))
                .finish();
    }

    public Query query(TableId table) {
        Scope scope = switch (random.nextInt(4)) {
            case 0 -> new Scope.Range(TokenRange.ALL);
            case 1 -> new Scope.Range(tokens());
            default -> new Scope.Key(key());
        };
        Direction direction = random.nextBoolean() ? Direction.FORWARD : Direction.REVERSE;
        int wantedRows = random.nextInt(4) == 0 ? Integer.MAX_VALUE : 1 + random.nextInt(1 << random.nextInt(7));
        return new Query(table, scope, slices(), direction, null, wantedRows, NOW + random.nextInt(4));
    }

    /** A range whose ends are on or next to the tokens of keys. */
    public TokenRange tokens() {
        long a = key().token().value() - random.nextInt(2);
        long b = key().token().value() - random.nextInt(2);
        return a == b ? TokenRange.ALL : new TokenRange(new Token(Math.min(a, b)), new Token(Math.max(a, b)));
    }

    public List<Slice> slices() {
        if (random.nextInt(3) == 0) {
            return Query.EVERY_ROW;
        }
        List<Clustering> cuts = Stream.generate(this::cut)
                .limit(2L * random.nextInt(4))
                .distinct()
                .sorted()
                .toList();
        return IntStream.range(0, cuts.size() / 2)
                .mapToObj(i -> new Slice(cuts.get(2 * i), cuts.get(2 * i + 1)))
                .toList();
    }

    /** Some keys share a token, or have neighbouring ones, or the ring's first or last. */
    private Token token(Bytes name) {
        long previous = keys.isEmpty() ? 0 : keys.getLast().token().value();
        return switch (random.nextInt(12)) {
            case 0, 1 -> new Token(previous);
            case 2 -> new Token(previous == Long.MAX_VALUE ? previous - 1 : previous + 1);
            case 3 -> random.nextBoolean() ? Token.MAX : new Token(Long.MIN_VALUE + 1);
            default -> Token.of(name);
        };
    }

    private Chunk statement() {
        var out = new ChunkWriter(64);
        int kind = random.nextInt(100);
        out.partition(key(), kind == 0 ? deletion() : Deletion.NONE, kind < 6 ? cells(false) : Cells.NONE);
        if (kind >= 6 && kind < 16) {
            Clustering a = cut();
            Clustering b = cut();
            if (!a.equals(b)) {
                out.add(new Boundary(a.compareTo(b) < 0 ? a : b, deletion()));
                out.add(new Boundary(a.compareTo(b) < 0 ? b : a, Deletion.NONE));
            }
        } else if (kind >= 16) {
            int first = random.nextInt(Math.max(1, rows));
            int end = Math.min(Math.max(1, rows), first + (kind < 24 ? random.nextInt(1, 40) : 1));
            for (int number = first; number < end; number++) {
                out.add(new Row(rows == 0 ? Clustering.SOLE_ROW : row(number), cells(true)));
            }
        }
        return out.finish();
    }

    private Cells cells(boolean ofRow) {
        var cells = new CellWriter(64);
        long timestamp = timestamp();
        int kind = ofRow ? random.nextInt(12) : -1;
        if (kind == 0) {
            return cells.erasure(Cells.ROW, timestamp, second()).finish();
        }
        if (kind > 6) {
            cells.value(Cells.ROW, Bytes.EMPTY, Bytes.EMPTY, timestamp, random.nextInt(3), second());
        }
        for (int column = Cells.FIRST_USER_COLUMN; column < Cells.FIRST_USER_COLUMN + 2; column++) {
            if (random.nextBoolean()) {
                cell(cells, column, Bytes.EMPTY, timestamp);
            }
        }
        int collection = Cells.FIRST_USER_COLUMN + 2;
        if (random.nextInt(8) == 0) {
            cells.erasure(collection, timestamp - 1, second());
        }
        for (char path = 'a'; path < 'e'; path++) {
            if (random.nextInt(6) == 0) {
                cell(cells, collection, Bytes.utf8(String.valueOf(path)), timestamp);
            }
        }
        return cells.finish();
    }

    private void cell(CellWriter cells, int column, Bytes path, long timestamp) {
        if (random.nextInt(6) == 0) {
            cells.tombstone(column, path, timestamp, second());
        } else {
            byte[] value = new byte[random.nextInt(longestValue + 1)];
            random.nextBytes(value);
            cells.value(
                    column,
                    path,
                    Bytes.wrap(value),
                    timestamp,
                    random.nextInt(3) == 0 ? random.nextInt(4) : 0,
                    second());
        }
    }

    private PartitionKey key() {
        return keys.get(random.nextInt(keys.size()));
    }

    private Clustering cut() {
        int number = random.nextInt(-1, rows + 1);
        if (number < 0 || number == rows) {
            return number < 0 ? Clustering.START : Clustering.END;
        }
        return random.nextBoolean() ? row(number).before() : row(number).after();
    }

    /** Often an old one, so that it leaves some of what it covers. */
    private Deletion deletion() {
        return new Deletion(random.nextBoolean() ? timestamp() : random.nextLong(clock + 1), second());
    }

    private long timestamp() {
        return clock - random.nextInt(random.nextInt(8) == 0 ? 200 : 3);
    }

    private long second() {
        return NOW + random.nextInt(2);
    }
}
