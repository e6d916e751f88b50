package dev.ringfort.core.schema;

import java.util.Locale;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The value of a table's option that takes a map, read as what its entries mean. */
public record OptionMap(Map<String, String> entries) {
    private static final Pattern QUANTITY =
            Pattern.compile("(-?\\d*\\.?\\d+(?:E-?\\d+)?) ?(?:(%)|([KMGT])?I?B?)", Pattern.CASE_INSENSITIVE);

    public boolean has(String key) {
        return entries.containsKey(key);
    }

    public boolean is(String key, String value) {
        return value.equalsIgnoreCase(entries.get(key));
    }

    /** In capitals. */
    public String word(String key, String otherwise) {
        return entries.getOrDefault(key, otherwise).toUpperCase(Locale.ROOT);
    }

    /** Without its package. */
    public String className(String otherwise) {
        String name = entries.getOrDefault("class", otherwise);
        return name.substring(name.lastIndexOf('.') + 1);
    }

    /** A number, a percentage or a size such as {@code 1.5GiB}, brought within the bounds. */
    public double number(String key, double otherwise, double least, double most) {
        Matcher quantity = QUANTITY.matcher(entries.getOrDefault(key, "").strip());
        if (!quantity.matches()) {
            return otherwise;
        }
        String prefix = quantity.group(3);
        double unit = prefix == null ? 1 : Math.pow(1024, "KMGT".indexOf(prefix.toUpperCase(Locale.ROOT)) + 1);
        return Math.clamp(
                Double.parseDouble(quantity.group(1)) * (quantity.group(2) == null ? unit : 0.01), least, most);
    }
}
