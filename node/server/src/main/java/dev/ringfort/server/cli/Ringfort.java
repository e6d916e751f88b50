package dev.ringfort.server.cli;

import dev.ringfort.admin.AdminException;
import dev.ringfort.admin.tls.CredentialsException;
import dev.ringfort.cluster.identity.StartupException;
import dev.ringfort.core.bytes.MalformedException;
import dev.ringfort.core.port.Futures;
import dev.ringfort.server.node.Release;
import dev.ringfort.server.shell.Printable;
import dev.ringfort.server.shell.ShellException;
import java.io.UncheckedIOException;
import java.util.regex.Pattern;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.ScopeType;
import picocli.CommandLine.UnmatchedArgumentException;

/** The top of the command line, and the one place where a failure becomes a message and an exit code. */
@Command(
        name = "ringfort",
        description = "A wide-column database that Cassandra's drivers and tools talk to unchanged.",
        synopsisSubcommandLabel = "COMMAND",
        footer = "%nStart with: ringfort dev")
final class Ringfort {
    /** As cqlsh and nodetool have them. */
    private static final Pattern PASSWORD_OPTION = Pattern.compile("(?s)-pw|--(superuser-)?password(=.*)?");

    @Option(names = "--help", usageHelp = true, scope = ScopeType.INHERIT, description = "Show this help.")
    boolean help;

    @Option(names = "--version", versionHelp = true, description = "Show the version.")
    boolean version;

    static int run(Surroundings surroundings, String... arguments) {
        try {
            return commandLine(surroundings).execute(arguments);
        } finally {
            surroundings.out().flush();
            surroundings.err().flush();
        }
    }

    static CommandLine commandLine(Surroundings surroundings) {
        CommandLine line = new CommandLine(new Ringfort())
                .addSubcommand(new DevCommand(surroundings))
                .addSubcommand(new NodeCommand(surroundings))
                .addSubcommand(new CredentialsCommand(surroundings))
                .addSubcommand(new ShellCommand(surroundings))
                .addSubcommand(new AdminCommand(surroundings))
                .addSubcommand(new CompletionCommand(surroundings))
                .setOut(surroundings.out())
                .setErr(surroundings.err())
                // Arguments are the user's text, never a file to read or a variable to look up.
                .setExpandAtFiles(false)
                .setInterpolateVariables(false)
                .setParameterExceptionHandler((wrong, _) -> reportWrongUse(wrong))
                .setExecutionExceptionHandler((failure, command, _) -> reportFailure(failure, command));
        line.getCommandSpec().version("Ringfort " + Release.VERSION);
        return line;
    }

    private static int reportWrongUse(ParameterException wrong) {
        CommandLine command = wrong.getCommandLine();
        if (command.getParseResult().originalArgs().isEmpty()) {
            command.usage(command.getErr());
            return ExitCode.USAGE;
        }
        if (command.getParseResult().originalArgs().stream().anyMatch(PASSWORD_OPTION.asMatchPredicate())) {
            // The usual message would repeat what follows the option.
            print(
                    command,
                    "no option takes a password, since every user can see a command line; see "
                            + command.getCommandSpec().qualifiedName() + " --help");
            return ExitCode.USAGE;
        }
        String advice = wrong instanceof UnmatchedArgumentException unmatched
                        && !unmatched.getSuggestions().isEmpty()
                ? "did you mean " + String.join(" or ", unmatched.getSuggestions()) + "?"
                : "see " + command.getCommandSpec().qualifiedName() + " --help";
        print(command, wrong.getMessage() + "; " + advice);
        return ExitCode.USAGE;
    }

    /** Any other exception is a bug, and keeps its stack trace. */
    private static int reportFailure(Exception thrown, CommandLine command) throws Exception {
        Throwable failure = Futures.cause(thrown);
        int code = switch (failure) {
            case UsageException _ -> ExitCode.USAGE;
            case StartupException _, CredentialsException _, ShellException _, AdminException _ -> ExitCode.SOFTWARE;
            case UncheckedIOException _, MalformedException _ -> ExitCode.SOFTWARE;
            default -> throw thrown;
        };
        print(command, String.valueOf(failure.getMessage()));
        return code;
    }

    private static void print(CommandLine command, String message) {
        command.getOut().flush();
        command.getErr().println("ringfort: " + Printable.of(message));
    }
}
