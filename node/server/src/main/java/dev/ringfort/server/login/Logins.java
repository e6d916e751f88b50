package dev.ringfort.server.login;

import dev.ringfort.admin.Account;
import dev.ringfort.cluster.access.Login;
import dev.ringfort.cluster.access.Role;
import dev.ringfort.cluster.access.Roles;
import dev.ringfort.core.bytes.Bytes;
import dev.ringfort.core.bytes.Encoder;
import dev.ringfort.core.port.Clock;
import java.net.InetAddress;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.security.SecureRandom;
import java.time.Duration;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.Supplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Checks passwords against this node's copy of the roles. Safe on any thread: the checks take turns on one worker,
 * so guessing can cost one core at most, and cannot outrun the count of its failures.
 *
 * <p>The limits are by address, so that nobody can lock a role out for everybody.
 */
public final class Logins {
    private static final Logger LOG = LoggerFactory.getLogger(Logins.class);

    /** By then the client has given up. */
    private static final Duration LONGEST_WAIT = Duration.ofSeconds(10);

    private static final int VERDICTS_REMEMBERED = 10_000;

    private record Guesser(InetAddress address, String role) {}

    private record Attempt(InetAddress address, Bytes proof) {}

    private final Supplier<Roles> roles;
    private final boolean always;
    private final Executor worker;
    private final Clock clock;
    private final FailureLimit<Guesser> byRole;
    private final FailureLimit<InetAddress> byAddress;
    private final LongAdder refused = new LongAdder();

    /** Of each role that has logged in, a digest of its password. So all its clients together cost one hash. */
    private final Map<String, Bytes> proven = new HashMap<>();

    /** What each address has been told lately. A program that repeats an outdated password uses up no guesses. */
    private final LinkedHashMap<Attempt, Boolean> verdicts = new LinkedHashMap<>();

    private final long pepper = new SecureRandom().nextLong();

    /** With {@code always}, a login is needed even while there is no role, so nobody gets in. */
    public Logins(Supplier<Roles> roles, boolean always, Executor worker, Clock clock) {
        this.roles = roles;
        this.always = always;
        this.worker = worker;
        this.clock = clock;
        byRole = new FailureLimit<>(10, Duration.ofSeconds(5), clock);
        byAddress = new FailureLimit<>(30, Duration.ofSeconds(1), clock);
    }

    public boolean areNeeded() {
        return always || !roles.get().isEmpty();
    }

    public long refused() {
        return refused.sum();
    }

    /** Completes on another thread, or fails with a {@link LoginException}. */
    public CompletableFuture<Login> check(InetAddress client, Account account) {
        long deadline = clock.nanos() + LONGEST_WAIT.toNanos();
        return CompletableFuture.supplyAsync(() -> checkInTurn(client, account, deadline), worker)
                .whenComplete((_, failure) -> refused.add(failure == null ? 0 : 1));
    }

    private Login checkInTurn(InetAddress client, Account account, long deadline) {
        if (!Role.isValidName(account.username())) {
            throw LoginException.wrong();
        }
        var guesser = new Guesser(client, account.username());
        requireBelow(byRole, guesser);
        Optional<Role> role = roles.get()
                .find(account.username())
                .filter(found -> found.entry().isOpen());
        String hash = role.map(found -> found.entry().hash()).orElse(Bcrypt.DECOY);
        Bytes proof = digest(account, hash);
        var attempt = new Attempt(client, proof);
        Boolean right = verdicts.get(attempt);
        if (right == null) {
            requireBelow(byAddress, client);
            right = role.map(found -> proven.get(found.name())).equals(Optional.of(proof))
                    || matches(account, hash, deadline);
            if (!right) {
                count(guesser, role);
            }
        }
        remember(attempt, right);
        if (!right || role.isEmpty()) {
            throw LoginException.wrong();
        }
        proven.put(account.username(), proof);
        return role.get().asLogin();
    }

    private boolean matches(Account account, String hash, long deadline) {
        if (clock.nanos() - deadline > 0) {
            throw LoginException.forNow("This node has too many logins to check.");
        }
        return Bcrypt.matches(account.password(), hash);
    }

    private static <K> void requireBelow(FailureLimit<K> limit, K guesser) {
        if (limit.isReached(guesser)) {
            throw LoginException.forNow("Too many logins from this address have failed.");
        }
    }

    /** A name that is no role's stays out of the log, since it may be a password. */
    private void count(Guesser guesser, Optional<Role> role) {
        byRole.count(guesser);
        byAddress.count(guesser.address());
        LOG.info(
                "A login from {} as {} has failed.",
                guesser.address().getHostAddress(),
                role.map(Role::name).orElse("an unknown role"));
    }

    private void remember(Attempt attempt, boolean right) {
        verdicts.putLast(attempt, right);
        if (verdicts.size() > VERDICTS_REMEMBERED) {
            verdicts.pollFirstEntry();
        }
    }

    private Bytes digest(Account account, String hash) {
        Bytes attempt = new Encoder()
                .i64(pepper)
                .text(account.username())
                .text(account.password())
                .text(hash)
                .toBytes();
        try {
            return Bytes.wrap(MessageDigest.getInstance("SHA-256").digest(attempt.toArray()));
        } catch (NoSuchAlgorithmException impossible) {
            throw new IllegalStateException("every JDK has SHA-256", impossible);
        }
    }
}
