package dev.ringfort.server.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.ringfort.admin.log.LogFormat;
import java.io.BufferedWriter;
import java.io.Console;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.OutputStreamWriter;
import java.io.PrintWriter;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.slf4j.LoggerFactory;

/** The process around a command: its streams, its logs, its signals and its exit code. */
public final class Main {
    /** Within the 30 s that Kubernetes allows by default. What has been acknowledged is on disk in any case. */
    private static final Duration STOP_TIMEOUT = Duration.ofSeconds(25);

    private static final int FAILED = 1;

    private final CompletableFuture<Integer> exitCode = new CompletableFuture<>();

    private Main() {}

    public static void main(String[] arguments) {
        new Main().run(arguments);
    }

    private void run(String[] arguments) {
        var surroundings = new Surroundings(
                System.getenv(),
                System.in,
                writer(FileDescriptor.out, false),
                writer(FileDescriptor.err, true),
                Optional.ofNullable(System.console())
                        .filter(Console::isTerminal)
                        .isPresent(),
                this::watchForStop,
                Logs.install(),
                LogFormat::install);
        Thread.setDefaultUncaughtExceptionHandler((thread, failure) ->
                LoggerFactory.getLogger(Main.class).error("The thread {} failed.", thread.getName(), failure));
        try {
            exitCode.complete(Ringfort.run(surroundings, arguments));
        } catch (RuntimeException | Error failure) {
            LoggerFactory.getLogger(Main.class).error("Ringfort failed.", failure);
            exitCode.complete(FAILED);
        }
        System.exit(exitCode.join());
    }

    /** On SIGTERM or SIGINT the command gets time to close, and the process ends with the command's own code. */
    private CompletableFuture<Void> watchForStop() {
        var stop = new CompletableFuture<Void>();
        Runtime.getRuntime().addShutdownHook(new Thread(() -> {
            stop.complete(null);
            Runtime.getRuntime()
                    .halt(exitCode.completeOnTimeout(FAILED, STOP_TIMEOUT.toSeconds(), TimeUnit.SECONDS)
                            .join());
        }));
        return stop;
    }

    /** Unlike {@code System.out}, this lets a command notice a closed pipe or a full disk. */
    private static PrintWriter writer(FileDescriptor stream, boolean flushEachLine) {
        return new PrintWriter(
                new BufferedWriter(new OutputStreamWriter(new FileOutputStream(stream), UTF_8)), flushEachLine);
    }
}
