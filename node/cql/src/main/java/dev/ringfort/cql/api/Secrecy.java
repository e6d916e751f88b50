package dev.ringfort.cql.api;

import java.util.Comparator;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Tells which statements may hold a password. It goes by their words, since a mistyped statement can hold one too. */
public final class Secrecy {
    private static final Pattern GIVEAWAY = Pattern.compile(
            "(?i)\\b(create|alter)\\s++(role|user)\\b|(^|;)\\s*+login\\b|\\bpassword(?=\\s*+=?\\s*+['\"$])");
    private static final Pattern OPTIONS = Pattern.compile("(?i)\\bwith\\b");
    private static final Pattern PASSWORD = Pattern.compile("(?i)\\bpassword\\b");

    private Secrecy() {}

    public static boolean mayHoldPassword(String cql) {
        return safeLength(cql).isPresent();
    }

    /** The statement, up to where a password may begin. */
    public static String shown(String cql) {
        return safeLength(cql).map(length -> cql.substring(0, length) + " ...").orElse(cql);
    }

    private static Optional<Integer> safeLength(String cql) {
        Matcher giveaway = GIVEAWAY.matcher(cql);
        Matcher options = OPTIONS.matcher(cql);
        boolean named = options.find() && PASSWORD.matcher(cql).find(options.end());
        return Stream.of(giveaway.find() ? giveaway.end() : -1, named ? options.end() : -1)
                .filter(end -> end >= 0)
                .min(Comparator.naturalOrder());
    }
}
