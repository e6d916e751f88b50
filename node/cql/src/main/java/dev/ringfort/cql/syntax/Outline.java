package dev.ringfort.cql.syntax;

import dev.ringfort.cql.grammar.CqlLexer;
import java.util.regex.Pattern;
import org.antlr.v4.runtime.Token;

/** A statement without its values and comments, and so fit for a log. */
public final class Outline {
    /** No more of a statement than this is looked at. */
    public static final int LONGEST = 2048;

    /** What is left of a value that was cut in two may look like names. Without quotes, none but a number is longer. */
    private static final int NEAR_THE_CUT = 64;

    private static final Pattern DURATION_AS_NAME = Pattern.compile("(?i)P(?=.)(\\d+[YMWD])*(T(\\d+[HMS])+)?");

    private Outline() {}

    /** Each literal becomes a {@code ?}. It is for statements that compile: in any other a value may stand anywhere. */
    public static String of(String cql) {
        boolean cut = cql.length() >= LONGEST;
        int end = cut ? LONGEST - NEAR_THE_CUT : cql.length();
        var lexer = new CqlLexer(new Characters(cut ? cql.substring(0, LONGEST) : cql));
        var outline = new StringBuilder();
        int next = 0;
        for (Token token = lexer.nextToken(); token.getType() != Token.EOF; token = lexer.nextToken()) {
            if (token.getType() == CqlLexer.UNCLOSED || token.getStopIndex() >= end) {
                cut = true;
                break;
            }
            outline.append(token.getStartIndex() > next ? " " : "").append(isValue(token) ? "?" : token.getText());
            next = token.getStopIndex() + 1;
        }
        return outline.append(cut ? " ..." : "").toString().strip();
    }

    private static boolean isValue(Token token) {
        return switch (token.getType()) {
            case CqlLexer.STRING,
                    CqlLexer.INTEGER,
                    CqlLexer.FLOAT,
                    CqlLexer.BOOLEAN,
                    CqlLexer.UUID,
                    CqlLexer.HEX,
                    CqlLexer.DURATION -> true;
            case CqlLexer.NAME -> DURATION_AS_NAME.matcher(token.getText()).matches();
            default -> false;
        };
    }
}
