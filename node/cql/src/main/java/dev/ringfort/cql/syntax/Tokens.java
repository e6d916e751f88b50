package dev.ringfort.cql.syntax;

import dev.ringfort.cql.api.CqlException;
import dev.ringfort.cql.api.Limits;
import dev.ringfort.cql.api.Secrecy;
import dev.ringfort.cql.grammar.CqlLexer;
import java.util.ArrayList;
import java.util.List;
import org.antlr.v4.runtime.Token;

/** Splits a statement into tokens, and bounds their number and nesting before the parser looks ahead over them. */
final class Tokens {
    private Tokens() {}

    /** The last one marks the end. */
    static List<Token> of(String cql) {
        if (cql.length() > Limits.STATEMENT_LENGTH) {
            throw new CqlException.Invalid(
                    "The statement has %d characters, and the limit is %d. Bind large values to markers."
                            .formatted(cql.length(), Limits.STATEMENT_LENGTH));
        }
        var lexer = new CqlLexer(new Characters(cql));
        List<Token> tokens = new ArrayList<>();
        var punctuation = new Punctuation();
        Token token;
        do {
            token = lexer.nextToken();
            refuseStray(token, cql);
            punctuation.follow(token, tokens);
            if (punctuation.depth() > Limits.NESTING) {
                throw tooDeep(token);
            }
            if (tokens.size() == Limits.STATEMENT_TOKENS) {
                throw new CqlException.Invalid(
                        "The statement has more than %d words, values and punctuation marks. Split it, or bind its values to markers."
                                .formatted(Limits.STATEMENT_TOKENS));
            }
            tokens.add(token);
        } while (token.getType() != Token.EOF);
        return tokens;
    }

    static CqlException tooDeep(Token token) {
        return SyntaxErrors.at(token, "the statement is nested more than " + Limits.NESTING + " deep.");
    }

    private static void refuseStray(Token token, String cql) {
        if (token.getType() == CqlLexer.UNCLOSED) {
            throw SyntaxErrors.at(token, "this " + token.getText() + " is never closed.");
        }
        if (token.getType() == CqlLexer.STRAY) {
            if (Secrecy.mayHoldPassword(cql)) {
                throw SyntaxErrors.at(token, "this character cannot stand here. Put text in straight single quotes.");
            }
            int character = cql.codePointAt(token.getStartIndex());
            throw SyntaxErrors.at(
                    token,
                    "the character %s (U+%04X) cannot stand here. Put text in single quotes and unusual names in double quotes."
                            .formatted(Character.toString(character), character));
        }
    }
}
