package dev.ringfort.server.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.ringfort.admin.Ports;
import dev.ringfort.cluster.policy.QueryConsistency;
import dev.ringfort.server.shell.Connection;
import dev.ringfort.server.shell.Prompt;
import dev.ringfort.server.shell.Script;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code ringfort shell}. */
@Command(
        name = "shell",
        description = "Run CQL: typed at a prompt, given with -e, or read from a file or a pipe.",
        sortOptions = false)
final class ShellCommand implements Callable<Integer> {
    @Parameters(index = "0", arity = "0..1", paramLabel = "HOST", description = "Default: 127.0.0.1.")
    String host = "127.0.0.1";

    @Parameters(index = "1", arity = "0..1", paramLabel = "PORT", description = "Default: 9042.")
    String port = String.valueOf(Ports.CQL);

    @Option(
            names = {"-e", "--execute"},
            paramLabel = "CQL",
            description = "Run these statements.")
    @Nullable
    String statements;

    @Option(
            names = {"-f", "--file"},
            paramLabel = "FILE",
            description = "Run the statements in this file.")
    @Nullable
    Path file;

    @Option(
            names = {"-k", "--keyspace"},
            paramLabel = "NAME",
            description = "Start in this keyspace.")
    @Nullable
    String keyspace;

    @Option(
            names = "--query-consistency",
            paramLabel = "NAME",
            description =
                    "For reads that choose none: strongconsistency, weakconsistency, affinitizedweakconsistency or databaseaffinitizedweakconsistency.")
    @Nullable
    String queryConsistency;

    @Option(names = "--continue-on-error", description = "Run the rest of a script after a statement has failed.")
    boolean continueOnError;

    /** The way in which cqlsh takes a password. It is known only so that no error repeats it. */
    @Option(names = "-p", hidden = true)
    @Nullable
    String password;

    @Mixin
    ClientOptions clientOptions = new ClientOptions();

    private final Surroundings surroundings;

    ShellCommand(Surroundings surroundings) {
        this.surroundings = surroundings;
    }

    @Override
    public Integer call() {
        if (password != null) {
            throw new UsageException(
                    "no option takes a password, since every user can see a command line; give --password-file, or set RINGFORT_PASSWORD");
        }
        if (statements != null && file != null) {
            throw new UsageException("give either -e or -f, not both");
        }
        var node = new InetSocketAddress(
                Sources.parse("HOST", host, Parse::namedAddress), Sources.parse("PORT", port, Parse::port));
        QueryConsistency consistency =
                queryConsistency == null ? null : QueryConsistency.ofRequest(queryConsistency, UsageException::new);
        String name = file != null ? file.toString() : statements != null ? "-e" : "stdin";
        try (InputStream source = source();
                var connection = new Connection(node, clientOptions.asClient(surroundings), consistency)) {
            if (keyspace != null) {
                connection.use(keyspace);
            }
            if (file == null && statements == null && surroundings.atTerminal()) {
                Prompt.run(connection, history());
                return ExitCode.OK;
            }
            var script = new Script(name, connection, surroundings.out(), surroundings.err(), continueOnError);
            return script.run(source) ? ExitCode.OK : ExitCode.SOFTWARE;
        } catch (IOException e) {
            throw new UncheckedIOException("cannot read " + name + ": " + Parse.reason(e), e);
        }
    }

    private InputStream source() throws IOException {
        if (file != null) {
            return Files.newInputStream(file);
        }
        return statements != null ? new ByteArrayInputStream(statements.getBytes(UTF_8)) : surroundings.in();
    }

    private Path history() {
        String home = surroundings.variables().getOrDefault("HOME", System.getProperty("user.home"));
        return Path.of(home, ".ringfort", "shell_history");
    }
}
