package dev.ringfort.cluster.metadata;

import dev.ringfort.cluster.identity.HostId;
import dev.ringfort.cluster.identity.Location;
import dev.ringfort.cluster.ring.Owner;
import dev.ringfort.core.bytes.Decoder;
import dev.ringfort.core.bytes.Encoder;
import dev.ringfort.core.data.Token;
import java.util.List;

/**
 * A node that the cluster has admitted.
 *
 * @param tokens those that it has once the current move is done
 */
public record Member(HostId id, Location location, State state, List<Token> tokens) {
    public enum State {
        /** Admitted, and waiting for its turn to join. It has no tokens yet. */
        WAITING,
        /** Gets its tokens by the current move. */
        JOINING,
        NORMAL,
        /** Loses its tokens by the current move or the next, and then departs. Until then it is a member like any other. */
        LEAVING,
        /** Has departed without handing its data over. It is listed for as long as a placement has its tokens. */
        LOST
    }

    public Owner asOwner() {
        return new Owner(id, location, tokens);
    }

    public Member in(State next) {
        return new Member(id, location, next, tokens);
    }

    public Member withTokens(List<Token> next) {
        return new Member(id, location, state, next);
    }

    void encode(Encoder out) {
        id.encode(out);
        location.encode(out);
        encodeTokens(tokens, out.constant(state));
    }

    static Member decode(Decoder in) {
        return new Member(HostId.decode(in), Location.decode(in), in.constant(State.class), decodeTokens(in));
    }

    static void encodeTokens(List<Token> tokens, Encoder out) {
        out.list(tokens, (token, to) -> to.i64(token.value()));
    }

    static List<Token> decodeTokens(Decoder in) {
        return List.copyOf(in.list(from -> new Token(from.i64())));
    }
}
