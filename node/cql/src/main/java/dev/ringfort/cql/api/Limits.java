package dev.ringfort.cql.api;

import dev.ringfort.core.schema.Keys;

/** What one request may hold. Past these it is refused before it costs much. */
public final class Limits {
    /** Characters in a statement. */
    public static final int STATEMENT_LENGTH = 40 << 20;

    public static final int PREPARED_LENGTH = 1 << 20;

    /** Words, values and punctuation marks in a statement. */
    public static final int STATEMENT_TOKENS = 1 << 18;

    public static final int NESTING = 50;

    /** The types within a table or a type, with its user types written out. */
    public static final int TYPE_PARTS = 65_535;

    /** Characters in the name of a column, a marker or an alias. */
    public static final int NAME_LENGTH = 1024;

    public static final int KEYSPACE_NAME_LENGTH = 48;
    public static final int TABLE_NAME_LENGTH = 222;

    /** Characters in a number, which takes quadratic time to read. */
    public static final int NUMBER_LENGTH = 10_000;

    /** The protocol counts values in 16 bits. */
    public static final int MARKERS = 65_535;

    /** Bytes in a partition key, and in the clustering values of a row together. */
    public static final int KEY_BYTES = Keys.LONGEST;

    /** The partitions, and the rows or slices, that the IN relations of a statement multiply out to. */
    public static final int COMBINATIONS = 65_535;

    public static final int COMBINATION_BYTES = 16 << 20;

    /** Bytes that a request writes, over all its partitions. */
    public static final int WRITE_BYTES = 64 << 20;

    /** Partitions that a request writes to, counting one again for each statement of a batch that names it. */
    public static final int WRITE_PARTITIONS = 65_535;

    /** A page of rows ends with the row that takes it past this size. */
    public static final int PAGE_BYTES = 4 << 20;

    /** Bytes in an answer that is not paged. A node with little memory takes fewer. */
    public static final int ANSWER_BYTES = 64 << 20;

    /** Twenty years, in seconds. */
    public static final int TTL = 630_720_000;

    public static final int IDEMPOTENCY_KEY_BYTES = 256;

    private Limits() {}
}
