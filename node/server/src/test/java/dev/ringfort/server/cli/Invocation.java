package dev.ringfort.server.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.ringfort.server.node.TestServers;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.net.InetAddress;
import java.net.Socket;
import java.util.Arrays;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;

/** One command line, run in this JVM on a thread of its own. Closing it is its SIGTERM. */
final class Invocation implements AutoCloseable {
    private final StringWriter out = new StringWriter();
    private final StringWriter err = new StringWriter();
    private final CompletableFuture<Void> stop = new CompletableFuture<>();
    private final CompletableFuture<Integer> exitCode;

    Invocation(Map<String, String> variables, String input, Object... arguments) {
        var surroundings = new Surroundings(
                variables,
                new ByteArrayInputStream(input.getBytes(UTF_8)),
                new PrintWriter(out),
                new PrintWriter(err),
                false,
                () -> stop,
                _ -> {},
                _ -> {});
        String[] words = Arrays.stream(arguments).map(String::valueOf).toArray(String[]::new);
        exitCode = CompletableFuture.supplyAsync(() -> Ringfort.run(surroundings, words), Thread.ofPlatform()::start);
    }

    static Invocation ringfort(Object... arguments) {
        return new Invocation(Map.of(), "", arguments);
    }

    /** Waits until the command has opened the CQL port of an address. */
    Invocation serving(String address) {
        await().atMost(TestServers.PATIENCE)
                .failFast(() -> assertThat(exitCode).as(err::toString).isNotDone())
                .until(() -> isOpen(address, 9042));
        return this;
    }

    /** For a command that must succeed, and may print only warnings beside its output. */
    @CanIgnoreReturnValue
    String succeedsWithWarnings() {
        assertThat(exitCode()).as(err::toString).isZero();
        assertThat(err.toString().lines()).isNotEmpty().allMatch(line -> line.startsWith("Warning: "));
        return out.toString();
    }

    /** Waits for the command to end well, and gives its output. */
    @CanIgnoreReturnValue
    String succeeds() {
        assertThat(exitCode()).as(err::toString).isZero();
        assertThat(err.toString()).isEmpty();
        return out.toString();
    }

    /** Waits for the command to fail with one line that holds these words. */
    void failsWith(int code, String... words) {
        assertThat(exitCode()).as(err::toString).isEqualTo(code);
        assertThat(err.toString()).hasLineCount(1).contains(words).doesNotContain("Exception");
    }

    int exitCode() {
        try {
            return exitCode.copy()
                    .orTimeout(TestServers.PATIENCE.toSeconds(), TimeUnit.SECONDS)
                    .join();
        } finally {
            stop.complete(null);
        }
    }

    String out() {
        return out.toString();
    }

    String err() {
        return err.toString();
    }

    @Override
    public void close() {
        stop.complete(null);
        succeeds();
    }

    static boolean isOpen(String address, int port) {
        try (var _ = new Socket(InetAddress.ofLiteral(address), port)) {
            return true;
        } catch (IOException closed) {
            return false;
        }
    }
}
