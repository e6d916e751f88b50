package dev.ringfort.cql.api;

import java.util.Optional;
import java.util.concurrent.CompletableFuture;

/** Turns a password into what is stored of it. Safe on any thread. */
public interface Hasher {
    /** Why nobody could log in with a password, in words that do not give it away. */
    Optional<String> flawOf(String password);

    /** Takes long on purpose, so it completes on another thread. The password has no {@link #flawOf flaw}. */
    CompletableFuture<String> hash(String password);
}
