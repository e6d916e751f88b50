package dev.ringfort.server.shell;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Cuts lines into statements. A semicolon ends one, except in a string, a quoted name, a comment or a batch; the
 * shell's own commands also end with their line. For one thread.
 */
final class Splitter {
    /** A stretch of text in which only its closer means anything. */
    private enum Span {
        STRING("'", "'", "string"),
        DOLLAR_STRING("$$", "$$", "$$ string"),
        QUOTED_NAME("\"", "\"", "quoted name"),
        COMMENT("/*", "*/", "comment");

        private final String opener;
        private final String closer;
        private final String description;

        Span(String opener, String closer, String description) {
            this.opener = opener;
            this.closer = closer;
            this.description = description;
        }
    }

    /** A string, name or comment that the input left open. */
    record Unclosed(String what, int line) {}

    private final StringBuilder text = new StringBuilder();
    private int lineNumber;
    private int firstLine;
    private @Nullable Span span;
    private int spanLine;
    private String lastToken = "";
    private boolean inBatch;
    private boolean endsWithLine;

    /** Takes the next line, without its line break, and gives the statements that it completes. */
    List<Statement> accept(String line) {
        lineNumber++;
        List<Statement> complete = new ArrayList<>();
        for (int at = 0; at < line.length(); ) {
            if (span != null) {
                at = continueSpan(span, line, at);
            } else if (line.startsWith("--", at) || line.startsWith("//", at)) {
                break;
            } else if (line.charAt(at) == ';' && !inBatch) {
                finish().ifPresent(complete::add);
                at++;
            } else {
                at = token(line, at);
            }
        }
        if (endsWithLine && span == null) {
            finish().ifPresent(complete::add);
        }
        appendIfBegun("\n");
        return complete;
    }

    boolean isBetweenStatements() {
        return span == null && text.isEmpty();
    }

    Optional<Unclosed> unclosed() {
        return Optional.ofNullable(span).map(open -> new Unclosed(open.description, spanLine));
    }

    /** Ends the current statement, if one has begun. */
    Optional<Statement> finish() {
        String statement = text.toString().stripTrailing();
        text.setLength(0);
        lastToken = "";
        inBatch = false;
        endsWithLine = false;
        return statement.isEmpty() ? Optional.empty() : Optional.of(new Statement(statement, firstLine));
    }

    /** A doubled quote needs no case of its own: it closes the span and opens another. */
    private int continueSpan(Span open, String line, int from) {
        int closer = line.indexOf(open.closer, from);
        int end = closer < 0 ? line.length() : closer + open.closer.length();
        appendIfBegun(line.substring(from, end));
        if (closer >= 0) {
            span = null;
        }
        return end;
    }

    private int token(String line, int from) {
        span = spanOpeningAt(line, from);
        spanLine = lineNumber;
        String token = span != null ? span.opener : line.substring(from, endOfWord(line, from));
        if (span == Span.COMMENT || token.isBlank()) {
            appendIfBegun(token);
        } else {
            note(token);
            text.append(token);
        }
        return from + token.length();
    }

    private void note(String token) {
        if (text.isEmpty()) {
            firstLine = lineNumber;
            inBatch = token.equalsIgnoreCase("BEGIN");
            endsWithLine = ShellVerb.named(token).isPresent();
        } else if (token.equalsIgnoreCase("BATCH") && lastToken.equalsIgnoreCase("APPLY")) {
            inBatch = false;
        }
        lastToken = token;
    }

    private void appendIfBegun(String filler) {
        if (!text.isEmpty()) {
            text.append(filler);
        }
    }

    private static @Nullable Span spanOpeningAt(String line, int at) {
        for (Span span : Span.values()) {
            if (line.startsWith(span.opener, at)) {
                return span;
            }
        }
        return null;
    }

    /** Whatever is not part of a word is a token of one character. */
    private static int endOfWord(String line, int from) {
        int end = from;
        while (end < line.length() && (Character.isLetterOrDigit(line.charAt(end)) || line.charAt(end) == '_')) {
            end++;
        }
        return Math.max(end, from + 1);
    }
}
