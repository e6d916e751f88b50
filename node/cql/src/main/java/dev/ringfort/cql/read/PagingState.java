package dev.ringfort.cql.read;

import dev.ringfort.core.bytes.Bytes;
import dev.ringfort.core.bytes.Decoder;
import dev.ringfort.core.bytes.Encoder;
import dev.ringfort.core.bytes.MalformedException;
import dev.ringfort.core.data.Clustering;
import dev.ringfort.core.data.Token;
import dev.ringfort.core.request.Position;
import dev.ringfort.core.schema.TableId;
import dev.ringfort.cql.api.CqlException;

/**
 * Where the next page of a SELECT starts. Clients hold it, and may give it to any node, so it is checked like any input.
 *
 * @param taken the rows that earlier pages returned, each of which may stand for a group
 * @param takenInPartition how many of them belong to the position's partition
 */
record PagingState(TableId table, Position position, long taken, long takenInPartition) {
    private static final int FORMAT = 1;

    Bytes toBytes() {
        Encoder out = new Encoder().u8(FORMAT);
        table.encode(out);
        position.encode(out);
        out.varint(taken).varint(takenInPartition);
        return out.i32(out.toBytes().crc32c()).toBytes();
    }

    static PagingState of(Bytes bytes) {
        try {
            var whole = new Decoder(bytes);
            Bytes body = whole.raw(bytes.length() - Integer.BYTES);
            var in = new Decoder(body);
            if (whole.i32() == body.crc32c() && in.u8() == FORMAT) {
                var state = new PagingState(TableId.decode(in), Position.decode(in), in.varint(), in.varint());
                if (!in.hasMore() && state.taken >= 0 && state.takenInPartition >= 0 && isSound(state.position)) {
                    return state;
                }
            }
            throw forged();
        } catch (MalformedException cutShort) {
            throw forged();
        }
    }

    private static boolean isSound(Position position) {
        Bytes key = position.key().bytes();
        Bytes cut = position.cut().bytes();
        int closing = cut.isEmpty() ? 0 : cut.get(cut.length() - 1);
        return (key.isEmpty() || Token.of(key).equals(position.key().token()))
                && (closing == Clustering.BEFORE || closing == Clustering.AFTER);
    }

    private static CqlException forged() {
        return new CqlException.Protocol("Invalid value for the paging state: it is not one that Ringfort gave out.");
    }
}
