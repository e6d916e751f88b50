package dev.ringfort.e2e.trial;

import com.google.errorprone.annotations.FormatMethod;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.SplittableRandom;
import java.util.concurrent.Callable;
import java.util.function.BooleanSupplier;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Spec;

/** What all trials share: a seed, a site for their nodes, and the list of what did not hold. For one thread. */
abstract class Trial implements Callable<Integer> {
    static final long MEBIBYTE = 1 << 20;

    @Option(names = "--seed", description = "Decides the data and the faults, though not the node's timing.")
    private long seed = System.currentTimeMillis() % 1_000_000_000;

    @Option(names = "--folder", paramLabel = "DIR", description = "Where to make the temporary folder for the data.")
    private Path folder = Path.of(System.getProperty("java.io.tmpdir"));

    @Option(names = "--tls", description = "Give the nodes certificates and logins.")
    private boolean tls;

    @Spec
    CommandSpec command;

    private final List<String> violations = new ArrayList<>();
    private BooleanSupplier interrupted = () -> false;

    /** One part of a trial. */
    interface Case {
        void run() throws IOException;
    }

    abstract void checkOptions();

    abstract void run(Site site, SplittableRandom random) throws IOException;

    @Override
    public final Integer call() throws IOException {
        checkOptions();
        require(Files.isDirectory(folder), "--folder must be a folder that exists");
        say("Trial %s, with --seed %d.", command.name(), seed);
        var watch = Stopwatch.start();
        try (var site = new Site(command.name(), folder, tls)) {
            interrupted = site::isClosed;
            attempt(command.name(), () -> run(site, new SplittableRandom(seed)));
            if (violations.isEmpty()) {
                say("%nEverything held, in %.0f s.", watch.seconds());
                return 0;
            }
            say("%nWith --seed %d, this did not hold (the nodes' logs are in %s):", seed, site.logs());
            violations.forEach(violation -> say("- %s", violation));
            return 1;
        }
    }

    final boolean usesTls() {
        return tls;
    }

    /** A violation ends the case, and the trial goes on. */
    final void attempt(String name, Case part) throws IOException {
        try {
            part.run();
        } catch (Violation violation) {
            if (interrupted.getAsBoolean()) {
                // A signal to the trial has ended the nodes, which is no fault of theirs.
                say("Interrupted.");
                System.exit(2);
            }
            check(false, "%s: %s", name, violation.getMessage());
        }
    }

    /** Notes a violation, and goes on. */
    @FormatMethod
    final void check(boolean holds, String otherwise, Object... arguments) {
        if (!holds) {
            violations.add(otherwise.formatted(arguments));
            say("FAILED: %s", violations.getLast());
        }
    }

    final void require(boolean optionsAreRight, String otherwise) {
        if (!optionsAreRight) {
            throw new ParameterException(command.commandLine(), otherwise);
        }
    }

    @FormatMethod
    static void say(String format, Object... arguments) {
        System.out.println(String.format(Locale.ROOT, format, arguments));
    }
}
