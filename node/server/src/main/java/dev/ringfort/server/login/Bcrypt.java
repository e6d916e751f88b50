package dev.ringfort.server.login;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.ringfort.admin.Account;
import dev.ringfort.core.port.Scheduler;
import dev.ringfort.cql.api.Hasher;
import java.security.SecureRandom;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import org.bouncycastle.crypto.generators.OpenBSDBCrypt;

/** The hash that Cassandra uses too, so that roles can be carried over with HASHED PASSWORD. Safe on any thread. */
public final class Bcrypt implements Hasher {
    private static final int COST = 10;
    private static final int SALT_BYTES = 16;

    /** Matches no password, and takes as long to check as one that does. */
    static final String DECOY = "$2a$" + COST + "$" + ".".repeat(53);

    private final Executor worker;

    public Bcrypt(Scheduler scheduler) {
        worker = scheduler.newWorker("hashes");
    }

    @Override
    public Optional<String> flawOf(String password) {
        return Account.flawOf(password);
    }

    @Override
    public CompletableFuture<String> hash(String password) {
        return CompletableFuture.supplyAsync(
                () -> {
                    byte[] salt = new byte[SALT_BYTES];
                    new SecureRandom().nextBytes(salt);
                    return OpenBSDBCrypt.generate("2a", password.getBytes(UTF_8), salt, COST);
                },
                worker);
    }

    /** Takes about a tenth of a second. */
    static boolean matches(String password, String hash) {
        return OpenBSDBCrypt.checkPassword(hash, password.getBytes(UTF_8))
                && Account.flawOf(password).isEmpty();
    }
}
