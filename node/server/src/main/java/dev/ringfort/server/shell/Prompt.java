package dev.ringfort.server.shell;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.ringfort.cql.api.Secrecy;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Instant;
import org.jline.reader.EOFError;
import org.jline.reader.EndOfFileException;
import org.jline.reader.LineReader;
import org.jline.reader.LineReaderBuilder;
import org.jline.reader.ParsedLine;
import org.jline.reader.Parser;
import org.jline.reader.UserInterruptException;
import org.jline.reader.impl.DefaultParser;
import org.jline.reader.impl.history.DefaultHistory;
import org.jline.terminal.Attributes;
import org.jline.terminal.Terminal;
import org.jline.terminal.TerminalBuilder;

/** The shell at a terminal: line editing, history, and a pause after each page. For one thread. */
public final class Prompt {
    private static final String MORE = "--- more (q stops) ---";
    private static final int CTRL_C = 3;
    private static final int CTRL_D = 4;

    private final Connection connection;
    private final Terminal terminal;
    private final PrintWriter out;
    private final Interpreter interpreter;

    Prompt(Connection connection, Terminal terminal) {
        this.connection = connection;
        this.terminal = terminal;
        this.out = terminal.writer();
        this.interpreter = new Interpreter(connection, out, out, this::wantsMore);
    }

    /** Talks with the user at this process's terminal until they leave. */
    public static void run(Connection connection, Path history) throws IOException {
        try (Terminal terminal =
                TerminalBuilder.builder().system(true).encoding(UTF_8).build()) {
            new Prompt(connection, terminal).converse(history);
        }
    }

    void converse(Path history) {
        Thread thread = Thread.currentThread();
        terminal.handle(Terminal.Signal.INT, _ -> thread.interrupt());
        LineReader reader = reader(history);
        out.println("Connected to " + connection.name() + ". HELP lists the commands.");
        while (!interpreter.isFinished()) {
            try {
                String keyspace = connection.keyspace().map(name -> ":" + name).orElse("");
                runAll(reader.readLine("ringfort" + keyspace + "> "));
            } catch (UserInterruptException e) {
                out.flush();
            } catch (EndOfFileException e) {
                return;
            }
        }
    }

    /** What was entered together stops at its first error, as a script does. */
    private void runAll(String entered) {
        var splitter = new Splitter();
        try {
            entered.lines()
                    .flatMap(line -> splitter.accept(line).stream())
                    .takeWhile(_ -> !interpreter.isFinished())
                    .forEachOrdered(interpreter::run);
        } catch (ShellException e) {
            out.println(Printable.of(String.valueOf(e.getMessage())));
            out.flush();
        } finally {
            // A Ctrl-C that was meant for these statements must not reach the next prompt.
            Thread.interrupted();
        }
    }

    private LineReader reader(Path history) {
        LineReaderBuilder builder = LineReaderBuilder.builder()
                .terminal(terminal)
                .parser(Prompt::demandWholeStatements)
                .history(new DefaultHistory() {
                    @Override
                    public void add(Instant time, String entered) {
                        if (!Secrecy.mayHoldPassword(entered)) {
                            super.add(time, entered);
                        }
                    }
                })
                .option(LineReader.Option.DISABLE_EVENT_EXPANSION, true)
                .variable(LineReader.DISABLE_COMPLETION, true)
                .variable(LineReader.SECONDARY_PROMPT_PATTERN, "%P ... ");
        try {
            // Statements hold the user's data, so their folder is the user's alone.
            Files.createDirectories(
                    requireNonNull(history.getParent()),
                    PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rwx------")));
            builder.variable(LineReader.HISTORY_FILE, history);
        } catch (IOException e) {
            out.println("The history will not be saved: cannot create " + history.getParent());
        }
        return builder.build();
    }

    /** Enter adds a line until no statement is left open, so a statement is edited and recalled as a whole. */
    private static ParsedLine demandWholeStatements(String entered, int cursor, Parser.ParseContext context) {
        var splitter = new Splitter();
        entered.lines().forEach(splitter::accept);
        if (context == Parser.ParseContext.ACCEPT_LINE && !splitter.isBetweenStatements()) {
            throw new EOFError(-1, -1, "the statement goes on");
        }
        return new DefaultParser().parse(entered, cursor, context);
    }

    private boolean wantsMore() {
        Attributes cooked = terminal.enterRawMode();
        try {
            out.print(MORE);
            out.flush();
            int key = terminal.reader().read();
            return key >= 0 && key != 'q' && key != 'Q' && key != CTRL_C && key != CTRL_D;
        } catch (IOException e) {
            return false;
        } finally {
            out.print("\r" + " ".repeat(MORE.length()) + "\r");
            terminal.setAttributes(cooked);
        }
    }
}
