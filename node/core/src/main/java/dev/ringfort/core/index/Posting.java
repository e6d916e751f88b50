package dev.ringfort.core.index;

import dev.ringfort.core.bytes.Bytes;
import dev.ringfort.core.bytes.Decoder;
import dev.ringfort.core.bytes.Encoder;
import dev.ringfort.core.data.Clustering;
import dev.ringfort.core.data.PartitionKey;
import dev.ringfort.core.data.Token;
import dev.ringfort.core.request.Position;
import dev.ringfort.core.type.Scalar;
import dev.ringfort.core.type.SortKey;

/**
 * That a row has a term, as bytes that sort by term and then as the table does. This is a stored format.
 *
 * <pre>
 * posting = term token:i64 key place termLength:u16
 * </pre>
 *
 * The token's sign is flipped, and the key is a blob's {@link SortKey}. The place {@link Clustering#END} stands for the
 * whole partition.
 */
public final class Posting {
    /** Follows a term to give what sorts after all its postings. */
    static final Bytes PAST_ALL = Bytes.wrap(new byte[] {-1, -1, -1, -1, -1, -1, -1, -1, -1});

    private Posting() {}

    public static Bytes of(Bytes term, PartitionKey key, Clustering place) {
        return start(term, key, place)
                .u8(term.length() >> Byte.SIZE)
                .u8(term.length())
                .toBytes();
    }

    /** Sorts before the term's postings from the position on, and after the others. */
    static Bytes from(Bytes term, Position position) {
        return start(term, position.key(), position.cut()).toBytes();
    }

    public static Bytes term(Bytes posting) {
        return posting.slice(0, termLength(posting));
    }

    public static Token token(Bytes posting) {
        return new Token(posting.getLong(termLength(posting)) ^ Long.MIN_VALUE);
    }

    public static Position position(Bytes posting) {
        var in = new Decoder(posting.slice(termLength(posting) + Long.BYTES, posting.length() - Short.BYTES));
        return new Position(
                new PartitionKey(token(posting), SortKey.read(Scalar.BLOB, false, in)),
                new Clustering(in.rest().detached()));
    }

    private static Encoder start(Bytes term, PartitionKey key, Clustering place) {
        var out =
                new Encoder(term.length() + key.bytes().length() + place.bytes().length() + 24);
        SortKey.write(
                Scalar.BLOB, false, key.bytes(), out.raw(term).i64(key.token().value() ^ Long.MIN_VALUE));
        return out.raw(place.bytes());
    }

    private static int termLength(Bytes posting) {
        return posting.getInt(posting.length() - Integer.BYTES) & 0xffff;
    }
}
