package dev.ringfort.server.shell;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.PrintWriter;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.StandardCharsets;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Runs the statements of a file, a pipe or an argument as they are read. For one thread and one run. */
public final class Script {
    /** How a node points into the statement that it was sent. */
    private static final Pattern POSITION = Pattern.compile("(?i)^(\\w+: line )(\\d{1,9})");

    private static final String BYTE_ORDER_MARK = "\uFEFF";

    private final String name;
    private final Interpreter interpreter;
    private final PrintWriter err;
    private final boolean continueOnError;
    private boolean failed;

    /** Errors are printed after the script's name and their line. */
    public Script(String name, Connection connection, PrintWriter out, PrintWriter err, boolean continueOnError) {
        this.name = name;
        this.interpreter = new Interpreter(connection, out, err, null);
        this.err = err;
        this.continueOnError = continueOnError;
    }

    /** Returns whether every statement succeeded. */
    public boolean run(InputStream source) throws IOException {
        var splitter = new Splitter();
        // Lines are found before they are decoded, so that bytes which are not UTF-8 are reported with their line.
        var lines = new BufferedReader(new InputStreamReader(source, StandardCharsets.ISO_8859_1));
        int number = 0;
        for (String bytes; !isOver() && (bytes = lines.readLine()) != null; ) {
            number++;
            try {
                splitter.accept(decode(bytes, splitter.isBetweenStatements())).forEach(this::run);
            } catch (CharacterCodingException e) {
                report(number, "this line is not UTF-8 text; save the script as UTF-8");
                return false;
            }
        }
        if (!isOver()) {
            splitter.unclosed()
                    .ifPresentOrElse(
                            open -> report(open.line(), "the " + open.what() + " that begins here never ends"),
                            () -> splitter.finish().ifPresent(this::run));
        }
        return !failed;
    }

    private boolean isOver() {
        return interpreter.isFinished() || (failed && !continueOnError);
    }

    private void run(Statement statement) {
        if (isOver()) {
            return;
        }
        try {
            interpreter.run(statement);
        } catch (ShellException e) {
            String message = String.valueOf(e.getMessage());
            Matcher position = POSITION.matcher(message);
            if (position.find()) {
                int line = statement.line() + Integer.parseInt(position.group(2)) - 1;
                report(line, position.group(1) + line + message.substring(position.end()));
            } else {
                report(statement.line(), message);
            }
        }
    }

    private void report(int line, String message) {
        failed = true;
        err.println(Printable.of(name + ":" + line + ": " + message));
    }

    /** Scripts that were joined into one have a byte order mark before each part. */
    private static String decode(String bytes, boolean betweenStatements) throws CharacterCodingException {
        String line = UTF_8.newDecoder()
                .decode(StandardCharsets.ISO_8859_1.encode(bytes))
                .toString();
        return betweenStatements && line.startsWith(BYTE_ORDER_MARK) ? line.substring(1) : line;
    }
}
