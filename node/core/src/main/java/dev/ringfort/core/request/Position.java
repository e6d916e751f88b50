package dev.ringfort.core.request;

import dev.ringfort.core.bytes.Bytes;
import dev.ringfort.core.bytes.Decoder;
import dev.ringfort.core.bytes.Encoder;
import dev.ringfort.core.data.Clustering;
import dev.ringfort.core.data.Direction;
import dev.ringfort.core.data.PartitionKey;
import dev.ringfort.core.data.Slice;
import dev.ringfort.core.data.Token;

/** How far a read has come: through all earlier partitions, and through this one up to a cut. */
public record Position(PartitionKey key, Clustering cut) {
    /** Past every partition of the token, which is not the last of the ring. */
    public static Position past(Token token, Direction direction) {
        var next = new PartitionKey(new Token(Math.incrementExact(token.value())), Bytes.EMPTY);
        return new Position(next, Slice.ALL.entry(direction));
    }

    public boolean isBefore(Position other, Direction direction) {
        int byKey = key.compareTo(other.key);
        return (byKey != 0 ? byKey : direction.compare(cut, other.cut)) < 0;
    }

    public void encode(Encoder out) {
        key.encode(out);
        out.bytes(cut.bytes());
    }

    public static Position decode(Decoder in) {
        return new Position(PartitionKey.decode(in), new Clustering(in.bytes()));
    }
}
