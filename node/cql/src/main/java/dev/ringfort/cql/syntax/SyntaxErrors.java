package dev.ringfort.cql.syntax;

import dev.ringfort.cql.api.CqlException;
import dev.ringfort.cql.grammar.CqlLexer;
import dev.ringfort.cql.grammar.CqlParser;
import java.util.Objects;
import java.util.stream.Collectors;
import org.antlr.v4.runtime.BaseErrorListener;
import org.antlr.v4.runtime.NoViableAltException;
import org.antlr.v4.runtime.Parser;
import org.antlr.v4.runtime.RecognitionException;
import org.antlr.v4.runtime.Recognizer;
import org.antlr.v4.runtime.Token;
import org.antlr.v4.runtime.misc.IntervalSet;
import org.jspecify.annotations.Nullable;

/** Ends a parse at its first error, saying where it is, what was found and what would fit. */
final class SyntaxErrors extends BaseErrorListener {
    private static final int LONGEST_QUOTE = 40;

    /** Whether the text must not be repeated. With a quote too many or too few, any word may be part of a password. */
    private final boolean secret;

    SyntaxErrors(boolean secret) {
        this.secret = secret;
    }

    static CqlException at(Token token, String problem) {
        return new CqlException.Syntax(place(token) + problem);
    }

    static String place(Token token) {
        return "line " + token.getLine() + ":" + token.getCharPositionInLine() + " ";
    }

    @Override
    public void syntaxError(
            Recognizer<?, ?> recognizer,
            Object offending,
            int line,
            int column,
            String message,
            @Nullable RecognitionException cause) {
        Token found = (Token) offending;
        String problem = "unexpected " + quote(found);
        // After looking ahead, the parser knows only what could have stood where it began to look.
        if (cause instanceof NoViableAltException ahead
                && ahead.getStartToken().getTokenIndex() != found.getTokenIndex()) {
            Token previous = ((Parser) recognizer).getTokenStream().get(found.getTokenIndex() - 1);
            throw at(found, problem + " after " + quote(previous) + "." + adviceOn(found));
        }
        IntervalSet expected = cause != null ? cause.getExpectedTokens() : ((Parser) recognizer).getExpectedTokens();
        throw at(
                found,
                problem + "; expected " + describe(expected) + "."
                        + (expected.contains(CqlLexer.NAME) ? adviceOn(found) : ""));
    }

    private String adviceOn(Token found) {
        boolean reserved = found.getType() >= CqlLexer.ALLOW && found.getType() <= CqlLexer.OTHER_RESERVED;
        return reserved && !secret ? " " + quote(found) + " is a reserved word: as a name it needs double quotes." : "";
    }

    private String quote(Token token) {
        if (token.getType() == Token.EOF) {
            return "end of the statement";
        }
        if (secret) {
            return "word or value";
        }
        String text = token.getText();
        return "'" + (text.length() > LONGEST_QUOTE ? text.substring(0, LONGEST_QUOTE) + "..." : text) + "'";
    }

    private static String describe(IntervalSet expected) {
        if (expected.contains(CqlLexer.NULL) && expected.contains(CqlLexer.STRING)) {
            return "a value or a name";
        }
        boolean name = expected.contains(CqlLexer.NAME);
        return expected.toList().stream()
                .map(type -> name && type >= CqlLexer.ANN && type <= CqlLexer.VALUES ? CqlLexer.NAME : type)
                .map(SyntaxErrors::describe)
                .distinct()
                .collect(Collectors.joining(" or "));
    }

    private static String describe(int type) {
        return switch (type) {
            case Token.EOF -> "the end of the statement";
            case CqlLexer.NAME, CqlLexer.QUOTED_NAME -> "a name";
            case CqlParser.MARKER_COLON -> "':'";
            case CqlParser.SUBTRACTION -> "'-'";
            case CqlLexer.INTEGER -> "a whole number";
            case CqlLexer.STRING -> "text in single quotes";
            default ->
                Objects.requireNonNullElse(
                        CqlLexer.VOCABULARY.getSymbolicName(type), CqlLexer.VOCABULARY.getDisplayName(type));
        };
    }
}
