package dev.ringfort.cql.definition;

import dev.ringfort.cql.api.CqlException;
import dev.ringfort.cql.syntax.Definition;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Checks the values of options. As in Cassandra, an unknown option or a value of the wrong kind is a syntax error, and
 * a value out of range, or any fault within a map, is a configuration error.
 */
public final class OptionValues {
    private OptionValues() {}

    static void requireKnown(Definition.Properties given, List<String> values, List<String> maps) {
        given.values().keySet().forEach(name -> requireAmong(name, values, maps, "a map"));
        given.maps().keySet().forEach(name -> requireAmong(name, maps, values, "one value, not a map"));
    }

    private static void requireAmong(String name, List<String> ofItsKind, List<String> others, String otherKind) {
        if (others.contains(name)) {
            throw new CqlException.Syntax("The option " + name + " takes " + otherKind + ".");
        }
        if (!ofItsKind.contains(name)) {
            throw new CqlException.Syntax("Unknown option %s. The options are %s."
                    .formatted(
                            name,
                            Stream.concat(ofItsKind.stream(), others.stream())
                                    .sorted()
                                    .collect(Collectors.joining(", "))));
        }
    }

    static String literal(String text) {
        return "'" + text.replace("'", "''") + "'";
    }

    public static String literal(Map<String, String> map) {
        return map.entrySet().stream()
                .map(entry -> literal(entry.getKey()) + ": " + literal(entry.getValue()))
                .collect(Collectors.joining(", ", "{", "}"));
    }

    static String bool(String name, String value) {
        return switch (value.toLowerCase(Locale.ROOT)) {
            case "true", "yes", "1" -> "true";
            case "false", "no", "0" -> "false";
            default ->
                throw new CqlException.Syntax("The option " + name + " takes true or false, not '" + value + "'.");
        };
    }

    static String integer(String name, String value, int least, int most) {
        try {
            return Integer.toString(inRange(name, Integer.parseInt(value), least, most));
        } catch (NumberFormatException notNumber) {
            throw new CqlException.Syntax("The option " + name + " takes a whole number, not '" + value + "'.");
        }
    }

    static int subOption(String name, String value, int least, int most) {
        try {
            return inRange(name, Integer.parseInt(value), least, most);
        } catch (NumberFormatException notNumber) {
            throw new CqlException.Config(name + " must be a whole number, not '" + value + "'.");
        }
    }

    private static int inRange(String name, int value, int least, int most) {
        if (value < least || value > most) {
            throw new CqlException.Config("%s must be from %d to %d, not %d.".formatted(name, least, most, value));
        }
        return value;
    }

    static String probability(String name, String value, boolean mayBeZero) {
        try {
            double chance = Double.parseDouble(value);
            if (chance <= 1 && (chance > 0 || (mayBeZero && chance == 0))) {
                return Double.toString(chance);
            }
            throw new CqlException.Config(
                    "%s must be %s 0 and at most 1, not %s.".formatted(name, mayBeZero ? "at least" : "above", value));
        } catch (NumberFormatException notNumber) {
            throw new CqlException.Syntax("The option " + name + " takes a number, not '" + value + "'.");
        }
    }

    /** The value in capitals, if it matches the pattern. */
    static String matching(String name, String value, String pattern, String expected) {
        String upper = value.toUpperCase(Locale.ROOT);
        if (!upper.matches(pattern)) {
            throw new CqlException.Config("%s must be %s, not '%s'.".formatted(name, expected, value));
        }
        return upper;
    }

    /** The short name of the map's class, which may be given with its package. */
    static String className(String option, Map<String, String> map, String javaPackage, List<String> known) {
        String given = map.get("class");
        return known.stream()
                .filter(name -> name.equals(given) || (javaPackage + name).equals(given))
                .findFirst()
                .orElseThrow(() -> new CqlException.Config("The option %s needs a 'class' that is one of %s%s."
                        .formatted(option, String.join(", ", known), given == null ? "" : ", not '" + given + "'")));
    }

    static void requireKeys(String option, Map<String, String> map, List<String> known) {
        for (String key : map.keySet()) {
            if (!known.contains(key)) {
                throw new CqlException.Config(
                        "%s does not take '%s'. It takes %s.".formatted(option, key, String.join(", ", known)));
            }
        }
    }
}
