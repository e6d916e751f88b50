package dev.ringfort.core.data;

import dev.ringfort.core.bytes.Decoder;
import dev.ringfort.core.bytes.Encoder;

/** The rows of a partition between two cuts. {@code start} is the lower one in either direction of reading. */
public record Slice(Clustering start, Clustering end) {
    public static final Slice ALL = new Slice(Clustering.START, Clustering.END);

    public Slice {
        if (start.compareTo(end) >= 0) {
            throw new IllegalArgumentException("the slice from " + start + " to " + end + " is empty");
        }
    }

    public static Slice of(Clustering row) {
        return new Slice(row.before(), row.after());
    }

    /** The cut at which a reader enters. */
    public Clustering entry(Direction direction) {
        return direction == Direction.FORWARD ? start : end;
    }

    /** The cut at which a reader leaves. */
    public Clustering exit(Direction direction) {
        return direction == Direction.FORWARD ? end : start;
    }

    /**
     * The part of a run that lies in this slice, with range deletions opened and closed at its edges. The run may start
     * anywhere before the slice, provided that it opens the deletion in force there, and is read no further than needed.
     */
    public Cursor<Entry> clip(Cursor<Entry> run, Direction direction) {
        return new ClippedEntries(run, direction, entry(direction), exit(direction));
    }

    public void encode(Encoder out) {
        out.bytes(start.bytes()).bytes(end.bytes());
    }

    public static Slice decode(Decoder in) {
        return new Slice(new Clustering(in.bytes()), new Clustering(in.bytes()));
    }
}
