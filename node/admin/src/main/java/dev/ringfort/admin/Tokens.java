package dev.ringfort.admin;

import java.util.List;
import java.util.UUID;

/** The tokens that reads are routed by, in order. */
public record Tokens(List<Owned> tokens) {
    public record Owned(long token, UUID hostId) {}

    public Tokens {
        Fields.require(tokens, "tokens");
        tokens = List.copyOf(tokens);
    }
}
