package dev.ringfort.core.index;

import dev.ringfort.core.bytes.Bytes;
import dev.ringfort.core.bytes.Decoder;
import dev.ringfort.core.bytes.Encoder;
import dev.ringfort.core.data.Clustering;
import dev.ringfort.core.data.Slice;
import dev.ringfort.core.request.Position;
import dev.ringfort.core.schema.TableId;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Asks one index for the rows that have a term within some bounds. */
public record Criterion(TableId index, Slice postings) {
    public static Criterion equalTo(TableId index, Bytes term) {
        return new Criterion(index, new Slice(new Clustering(term), past(term)));
    }

    /** A term that may have been cut off stands for values on both sides of a bound, so it always counts. */
    public static Criterion from(TableId index, Bytes term, boolean included) {
        return new Criterion(
                index,
                new Slice(
                        included || term.length() == Terms.LONGEST ? new Clustering(term) : past(term),
                        Clustering.END));
    }

    public static Criterion upTo(TableId index, Bytes term, boolean included) {
        return new Criterion(
                index,
                new Slice(
                        Clustering.START,
                        included || term.length() == Terms.LONGEST ? past(term) : new Clustering(term)));
    }

    /** The terms that both admit, or null if there are none. */
    public @Nullable Criterion and(Criterion other) {
        Clustering start = Collections.max(List.of(postings.start(), other.postings.start()));
        Clustering end = Collections.min(List.of(postings.end(), other.postings.end()));
        return start.compareTo(end) < 0 ? new Criterion(index, new Slice(start, end)) : null;
    }

    public boolean admits(Bytes term) {
        return postings.start().bytes().compareTo(term) <= 0
                && term.compareTo(postings.end().bytes()) < 0;
    }

    /** If so, its postings come in the table's order. */
    public boolean isOneTerm() {
        return postings.end().equals(past(postings.start().bytes()));
    }

    /** For {@link #isOneTerm one term}: its postings from the position on. */
    public Slice postingsFrom(Position position) {
        return new Slice(new Clustering(Posting.from(postings.start().bytes(), position)), postings.end());
    }

    void encode(Encoder out) {
        index.encode(out);
        postings.encode(out);
    }

    static Criterion decode(Decoder in) {
        return new Criterion(TableId.decode(in), Slice.decode(in));
    }

    private static Clustering past(Bytes term) {
        return new Clustering(new Encoder(term.length() + Posting.PAST_ALL.length())
                .raw(term)
                .raw(Posting.PAST_ALL)
                .toBytes());
    }
}
