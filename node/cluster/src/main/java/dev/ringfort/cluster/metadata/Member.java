package dev.ringfort.cluster.metadata;

import dev.ringfort.cluster.identity.HostId;
import dev.ringfort.cluster.identity.Location;
import dev.ringfort.cluster.ring.Owner;
import dev.ringfort.core.bytes.Decoder;
import dev.ringfort.core.bytes.Encoder;
import dev.ringfort.core.data.Token;
import java.util.List;

/** A node that the cluster has admitted. */
public record Member(HostId id, Location location, State state, List<Token> tokens) {
    public enum State {
        /** Admitted, and waiting for its turn to join. It has no tokens yet. */
        WAITING,
        /** The subject of the current move. */
        JOINING,
        NORMAL
    }

    public Owner asOwner() {
        return new Owner(id, location, tokens);
    }

    void encode(Encoder out) {
        id.encode(out);
        location.encode(out);
        out.constant(state).list(tokens, (token, to) -> to.i64(token.value()));
    }

    static Member decode(Decoder in) {
        return new Member(
                HostId.decode(in),
                Location.decode(in),
                in.constant(State.class),
                List.copyOf(in.list(from -> new Token(from.i64()))));
    }
}
