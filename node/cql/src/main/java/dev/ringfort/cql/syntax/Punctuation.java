package dev.ringfort.cql.syntax;

import dev.ringfort.cql.grammar.CqlLexer;
import dev.ringfort.cql.grammar.CqlParser;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import org.antlr.v4.runtime.Token;
import org.antlr.v4.runtime.WritableToken;

/**
 * Follows the brackets of one statement, and settles the two marks that the grammar could read in two ways after a name
 * in parentheses. For one thread.
 */
final class Punctuation {
    private final Deque<Token> open = new ArrayDeque<>();

    int depth() {
        return open.size();
    }

    /** May give the token a more exact type. */
    void follow(Token token, List<Token> before) {
        switch (CqlLexer.VOCABULARY.getLiteralName(token.getType())) {
            case "'('", "'['", "'{'" -> open.push(token);
            case "')'", "']'", "'}'" -> open.poll();
            case "':'" -> {
                if (open.isEmpty() || !open.getFirst().getText().equals("{")) {
                    ((WritableToken) token).setType(CqlParser.MARKER_COLON);
                }
            }
            case "'-'" -> {
                if (endsWithEnclosedColumn(before)) {
                    ((WritableToken) token).setType(CqlParser.SUBTRACTION);
                }
            }
            case null, default -> {}
        }
    }

    /** No user type can be negative, so only a built-in type's name is a hint before a minus. */
    private static boolean endsWithEnclosedColumn(List<Token> tokens) {
        int size = tokens.size();
        return size >= 3
                && tokens.get(size - 1).getText().equals(")")
                && tokens.get(size - 3).getText().equals("(")
                && tokens.get(size - 2).getType() != CqlLexer.STRING
                && Names.scalar(tokens.get(size - 2).getText()) == null;
    }
}
