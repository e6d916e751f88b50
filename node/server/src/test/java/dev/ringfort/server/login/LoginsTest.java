package dev.ringfort.server.login;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ringfort.admin.Account;
import dev.ringfort.cluster.access.Login;
import dev.ringfort.cluster.access.Role;
import dev.ringfort.cluster.access.Roles;
import dev.ringfort.core.port.Clock;
import dev.ringfort.core.port.Futures;
import java.net.InetAddress;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.bouncycastle.crypto.generators.OpenBSDBCrypt;
import org.junit.jupiter.api.Test;

class LoginsTest {
    private static final InetAddress HERE = InetAddress.ofLiteral("127.0.0.1");
    private static final InetAddress THERE = InetAddress.ofLiteral("127.0.0.2");

    private final Queue<Runnable> waiting = new ArrayDeque<>();
    private Roles roles = Roles.NONE.with(role("ann", "right")).with(role("bob", "right"));
    private Duration now = Duration.ZERO;

    private final Logins logins = new Logins(() -> roles, false, waiting::add, new Clock() {
        @Override
        public long micros() {
            return 0;
        }

        @Override
        public long nanos() {
            return now.toNanos();
        }
    });

    @Test
    void aWrongPasswordAnUnknownRoleAndARoleThatMayNotLogInGetOneAnswer() {
        Role bob = role("bob", "right");
        roles = roles.with(bob.with(new Role.Entry(false, false, bob.entry().hash())));

        assertThat(List.of(
                        attempt(HERE, "ann", "wrong"),
                        attempt(HERE, "ann", ""),
                        attempt(HERE, "nobody", "right"),
                        attempt(HERE, "", ""),
                        attempt(HERE, "bob", "right")))
                .containsOnly("Provided username and/or password are incorrect.");
        assertThat(attempt(HERE, "ann", "right")).isEqualTo("ann");
        assertThat(logins.refused()).isEqualTo(5);
    }

    @Test
    void aPasswordThatWasRightEndsWithItsChange() {
        assertThat(attempt(HERE, "ann", "right")).isEqualTo("ann");

        roles = roles.with(role("ann", "new"));

        assertThat(attempt(HERE, "ann", "right")).contains("incorrect");
        assertThat(attempt(THERE, "ann", "right")).contains("incorrect");
        assertThat(attempt(HERE, "ann", "new")).isEqualTo("ann");
    }

    @Test
    void whatFollowsThe72BytesThatBcryptReadsStillCounts() {
        roles = roles.with(role("ann", "x".repeat(72)));

        assertThat(attempt(HERE, "ann", "x".repeat(73))).contains("incorrect");
        assertThat(attempt(HERE, "ann", "x".repeat(72))).isEqualTo("ann");
    }

    @Test
    void aHashOfCassandrasIsUnderstood() {
        roles = roles.with(Role.of(
                "old", 1, new Role.Entry(true, false, "$2a$10$GNGDtHjJolswwKQx8YvuqedAUJ58naFAidf2E.H37fjxGNpsk93K.")));

        assertThat(attempt(HERE, "old", "p")).isEqualTo("old");
    }

    @Test
    void guessingIsStoppedForAWhileEvenIfItHitsButLocksNobodyElseOut() {
        assertThat(attempt(HERE, "ann", "right")).isEqualTo("ann");
        IntStream.range(0, 10)
                .forEach(guess ->
                        assertThat(attempt(HERE, "ann", "guess " + guess)).contains("incorrect"));

        assertThat(attempt(HERE, "ann", "right")).contains("Too many");
        assertThat(attempt(THERE, "ann", "right")).isEqualTo("ann");
        assertThat(attempt(HERE, "bob", "right")).isEqualTo("bob");

        now = now.plusSeconds(5);
        assertThat(attempt(HERE, "ann", "right")).isEqualTo("ann");
    }

    @Test
    void anAddressThatTriesManyRolesLearnsNothingFromWhatOthersHaveProved() {
        assertThat(attempt(THERE, "ann", "right")).isEqualTo("ann");
        assertThat(attempt(HERE, "bob", "right")).isEqualTo("bob");
        for (int i = 0; i < 30; i++) {
            roles = roles.with(role("role " + i, "right"));
            assertThat(attempt(HERE, "role " + i, "guess")).contains("incorrect");
        }

        assertThat(attempt(HERE, "ann", "right")).contains("Too many");
        assertThat(attempt(HERE, "bob", "right")).isEqualTo("bob");
    }

    @Test
    void repeatingOneOutdatedPasswordIsOneGuess() {
        IntStream.range(0, 100)
                .forEach(_ -> assertThat(attempt(HERE, "ann", "outdated")).contains("incorrect"));

        assertThat(attempt(HERE, "ann", "right")).isEqualTo("ann");
    }

    @Test
    void aLoginThatHasWaitedTooLongCostsNoHash() {
        CompletableFuture<Login> late = logins.check(HERE, new Account("ann", "right"));
        assertThat(late).isNotDone();

        now = now.plusSeconds(11);
        waiting.remove().run();

        assertThat(late.exceptionNow()).hasMessageContaining("too many logins to check");
    }

    private String attempt(InetAddress client, String role, String password) {
        CompletableFuture<Login> outcome = logins.check(client, new Account(role, password));
        waiting.remove().run();
        return outcome.handle((login, failure) ->
                        failure == null ? login.role() : Futures.cause(failure).getMessage())
                .join();
    }

    private static Role role(String name, String password) {
        return Role.of(
                name, 1, new Role.Entry(true, false, OpenBSDBCrypt.generate(password.toCharArray(), new byte[16], 4)));
    }
}
