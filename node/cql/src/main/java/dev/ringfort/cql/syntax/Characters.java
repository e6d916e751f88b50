package dev.ringfort.cql.syntax;

import org.antlr.v4.runtime.CharStream;
import org.antlr.v4.runtime.misc.Interval;

/**
 * A statement's text as the lexer reads it, without a copy. The lexer is many times slower outside ASCII, and tells none
 * of those characters apart but the one in {@code µs}, so it is shown a stand-in for them. For one thread.
 */
final class Characters implements CharStream {
    private static final char STAND_IN = 0x7f;

    private final String text;
    private int index;

    Characters(String text) {
        this.text = text;
    }

    @Override
    public int LA(int offset) {
        int at = index + (offset > 0 ? offset - 1 : offset);
        if (at < 0 || at >= text.length()) {
            return EOF;
        }
        char character = text.charAt(at);
        return character < STAND_IN || character == 'µ' ? character : STAND_IN;
    }

    @Override
    public String getText(Interval interval) {
        return text.substring(interval.a, interval.b + 1);
    }

    @Override
    public void consume() {
        index++;
    }

    @Override
    public int index() {
        return index;
    }

    @Override
    public void seek(int to) {
        index = to;
    }

    @Override
    public int size() {
        return text.length();
    }

    @Override
    public int mark() {
        return 0;
    }

    @Override
    public void release(int marker) {}

    @Override
    public String getSourceName() {
        return UNKNOWN_SOURCE_NAME;
    }
}
