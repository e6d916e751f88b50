package dev.ringfort.e2e.differential.history;

import static java.util.stream.Collectors.joining;

import java.nio.ByteBuffer;
import java.util.Collections;
import java.util.List;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * A piece of a statement in two spellings that mean the same.
 *
 * @param literal with every value written out
 * @param marked with {@link #MARKER} in place of some of them
 * @param values one for each marker; may hold nulls
 */
public record Cql(String literal, String marked, List<ByteBuffer> values) {
    /** No sample of text contains it. */
    static final String MARKER = "?";

    static final Cql NOTHING = text("");

    static Cql text(String text) {
        return new Cql(text, text, List.of());
    }

    static Cql bound(String literal, ByteBuffer bytes) {
        return new Cql(literal, MARKER, Collections.singletonList(bytes));
    }

    /** The parts one after another; one that is no {@code Cql} stands for its text. */
    static Cql of(Object... parts) {
        return join(
                "",
                Stream.of(parts)
                        .map(part -> part instanceof Cql cql ? cql : text(part.toString()))
                        .toList());
    }

    /** A part that is empty in one spelling gets no separator there. */
    static Cql join(String separator, List<Cql> parts) {
        return new Cql(
                joined(separator, parts, Cql::literal),
                joined(separator, parts, Cql::marked),
                parts.stream().flatMap(part -> part.values().stream()).toList());
    }

    static Cql commas(List<Cql> parts) {
        return join(", ", parts);
    }

    /** For a value that is not set, which literals can say only by leaving it out. */
    Cql onlyWithMarkers() {
        return new Cql("", marked, values);
    }

    /** For what a request with markers says outside of its text. */
    Cql onlyWithLiterals() {
        return new Cql(literal, "", List.of());
    }

    /** Names the markers {@code :v0}, {@code :v1} and so on. */
    public String named() {
        String[] pieces = marked.split("\\" + MARKER, -1);
        return pieces[0]
                + IntStream.range(1, pieces.length)
                        .mapToObj(i -> ":v" + (i - 1) + pieces[i])
                        .collect(joining());
    }

    private static String joined(String separator, List<Cql> parts, Function<Cql, String> spelling) {
        return parts.stream().map(spelling).filter(text -> !text.isEmpty()).collect(joining(separator));
    }
}
