package dev.ringfort.core.index;

import dev.ringfort.core.bytes.Bytes;
import dev.ringfort.core.schema.Index;
import java.text.Normalizer;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;

/** The differences between texts that an index ignores. */
public record Folding(boolean ignoresCase, boolean normalizes, boolean toAscii) {
    public static final Folding NONE = new Folding(false, false, false);
    public static final String CASE_SENSITIVE = "case_sensitive";
    public static final String NORMALIZE = "normalize";
    public static final String ASCII = "ascii";

    private static final Pattern ACCENTS = Pattern.compile("(?<=\\p{IsLatin})\\p{Mn}+");

    /** Latin letters that Unicode does not take apart, each followed by its replacement. */
    private static final List<String> LETTERS = List.of(
            "ßss", "æae", "ÆAE", "œoe", "ŒOE", "øo", "ØO", "đd", "ĐD", "ðd", "ÐD", "łl", "ŁL", "þth", "ÞTH", "ıi");

    public static Folding of(Index index) {
        return new Folding(
                "false".equalsIgnoreCase(index.options().get(CASE_SENSITIVE)),
                "true".equalsIgnoreCase(index.options().get(NORMALIZE)),
                "true".equalsIgnoreCase(index.options().get(ASCII)));
    }

    public boolean isNone() {
        return !ignoresCase && !normalizes && !toAscii;
    }

    public Bytes apply(Bytes value) {
        if (isNone()) {
            return value;
        }
        String text = ignoresCase ? value.asUtf8().toLowerCase(Locale.ROOT) : value.asUtf8();
        if (toAscii) {
            text = ACCENTS.matcher(Normalizer.normalize(text, Normalizer.Form.NFD))
                    .replaceAll("");
            for (String letter : LETTERS) {
                text = text.replace(letter.substring(0, 1), letter.substring(1));
            }
        }
        return Bytes.utf8(normalizes || toAscii ? Normalizer.normalize(text, Normalizer.Form.NFC) : text);
    }
}
