package dev.ringfort.cql.api;

import dev.ringfort.core.bytes.Bytes;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;

/** Turns a password into what is stored of it. Safe on any thread. */
@FunctionalInterface
public interface Hasher {
    /** All that bcrypt looks at. */
    int LONGEST_PASSWORD = 72;

    /** Takes long on purpose, so it completes on another thread. The password has no {@link #flawOf flaw}. */
    CompletableFuture<String> hash(String password);

    /** Why nobody could log in with a password, in words that do not give it away. */
    static Optional<String> flawOf(String password) {
        return password.isEmpty()
                        || password.contains("\0")
                        || Bytes.utf8(password).length() > LONGEST_PASSWORD
                ? Optional.of("a password has 1 to " + LONGEST_PASSWORD + " bytes, and no NUL")
                : Optional.empty();
    }
}
