package dev.ringfort.core.data;

import dev.ringfort.core.bytes.Bytes;
import dev.ringfort.core.bytes.Encoder;

/**
 * A place within a partition: a row, or a cut between rows. Places compare as bytes.
 *
 * <p>The bytes are zero or more components and one closing byte. Each component starts with a byte strictly between
 * {@link #ROW} and {@link #AFTER}, and no encoding of a column is a prefix of another, so the cuts before and after a
 * prefix enclose exactly the rows that begin with it. A cut never equals a row.
 */
public record Clustering(Bytes bytes) implements Comparable<Clustering> {
    public static final int BEFORE = 0x20;
    public static final int ROW = 0x38;
    public static final int AFTER = 0x60;

    public static final Clustering START = close(new Encoder(1), BEFORE);
    public static final Clustering END = close(new Encoder(1), AFTER);

    /** The only row of a partition in a table without clustering columns. */
    public static final Clustering SOLE_ROW = close(new Encoder(1), ROW);

    /** Ends the components in the encoder with {@link #BEFORE}, {@link #ROW} or {@link #AFTER}. */
    public static Clustering close(Encoder components, int closing) {
        return new Clustering(components.u8(closing).toBytes());
    }

    public Bytes components() {
        return bytes.slice(0, bytes.length() - 1);
    }

    /** The cut just before the rows that begin with these components. */
    public Clustering before() {
        return close(new Encoder(bytes.length()).raw(components()), BEFORE);
    }

    /** The cut just after the rows that begin with these components. */
    public Clustering after() {
        return close(new Encoder(bytes.length()).raw(components()), AFTER);
    }

    @Override
    public int compareTo(Clustering other) {
        return bytes.compareTo(other.bytes);
    }
}
