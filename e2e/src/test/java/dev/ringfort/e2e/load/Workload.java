package dev.ringfort.e2e.load;

import java.util.random.RandomGenerator;

/** A stream of requests for random rows. */
public enum Workload {
    WRITE,
    READ,
    SLICE,
    /** As many writes as reads. */
    MIXED,
    LWT,
    /** Ten rows by an index or a view. */
    FIND;

    Request next(int rows, RandomGenerator random, long due) {
        int row = random.nextInt(rows);
        return switch (this) {
            case WRITE -> new Request(Operation.WRITE, row, due);
            case READ -> new Request(Operation.READ, row, due);
            case SLICE ->
                new Request(
                        Operation.SLICE,
                        row
                                - row % Tables.PARTITION_ROWS
                                + random.nextInt(Tables.PARTITION_ROWS - Tables.SLICE_ROWS + 1),
                        due);
            case MIXED -> new Request(random.nextBoolean() ? Operation.WRITE : Operation.READ, row, due);
            case FIND -> new Request(Operation.FIND, row, due);
            case LWT -> new Request(Operation.UPDATE_IF, row, due);
        };
    }
}
