package dev.ringfort.server.shell;

import java.util.HexFormat;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Makes stored text safe to print: nothing in it can move the cursor, start a line or reverse its neighbours. */
public final class Printable {
    private Printable() {}

    /** For text of several lines, whose line breaks and tabs are meant. */
    static String keepingLayout(String text) {
        return Stream.of(text.splitWithDelimiters("[\n\t]", 0))
                .map(part -> part.equals("\n") || part.equals("\t") ? part : of(part))
                .collect(Collectors.joining());
    }

    public static String of(String text) {
        var shown = new StringBuilder(text.length());
        for (int i = 0; i < text.length(); i++) {
            char c = text.charAt(i);
            switch (c) {
                case '\n' -> shown.append("\\n");
                case '\r' -> shown.append("\\r");
                case '\t' -> shown.append("\\t");
                default -> {
                    if (Character.isISOControl(c)) {
                        shown.append("\\x").append(HexFormat.of().toHexDigits((byte) c));
                    } else if (altersLayout(c)) {
                        shown.append("\\u").append(HexFormat.of().toHexDigits(c));
                    } else {
                        shown.append(c);
                    }
                }
            }
        }
        return shown.toString();
    }

    /** Unicode's line and paragraph separators, and its embeddings, overrides and isolates of direction. */
    private static boolean altersLayout(char c) {
        return (c >= 0x2028 && c <= 0x202e) || (c >= 0x2066 && c <= 0x2069);
    }
}
