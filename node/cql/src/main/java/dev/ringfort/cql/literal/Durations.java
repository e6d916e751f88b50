package dev.ringfort.cql.literal;

import dev.ringfort.core.type.Span;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads durations in CQL's own form, {@code 1d12h}, and in the two of ISO 8601, which it first puts into that form. */
public final class Durations {
    private static final Pattern AMOUNT = Pattern.compile("\\G(\\d+)(\\D+)");
    private static final Pattern ISO_CLOCK = Pattern.compile("p(\\d+)-(\\d+)-(\\d+)t(\\d+):(\\d+):(\\d+)");

    /** From the largest to the smallest, which is the order in which they must come. */
    private static final List<String> UNITS = List.of("y", "mo", "w", "d", "h", "m", "s", "ms", "us", "ns");

    private Durations() {}

    public static Span parse(String literal) {
        boolean negative = literal.startsWith("-");
        String text = inOwnForm(literal.substring(negative ? 1 : 0).toLowerCase(Locale.ROOT));
        Matcher amounts = AMOUNT.matcher(text);
        var total = new Span(0, 0, 0);
        int previous = -1;
        do {
            if (!amounts.find()) {
                throw new IllegalArgumentException("expected an amount and a unit");
            }
            int rank = UNITS.indexOf(amounts.group(2));
            if (rank <= previous) {
                throw new IllegalArgumentException("the units are out of order");
            }
            previous = rank;
            total = plus(total, Long.parseLong((negative ? "-" : "") + amounts.group(1)), one(amounts.group(2)));
        } while (amounts.end() < text.length());
        return total;
    }

    /** In CQL's own form, with each unit but weeks as large as it can be. */
    public static String text(Span span) {
        var text = new StringBuilder(span.months() < 0 || span.days() < 0 || span.nanos() < 0 ? "-" : "");
        long[] rest = {span.months(), span.days(), span.nanos()};
        for (String unit : UNITS) {
            Span one = one(unit);
            int part = one.months() > 0 ? 0 : one.days() > 0 ? 1 : 2;
            long size = one.nanos() + one.months() + one.days();
            if (!unit.equals("w") && rest[part] / size != 0) {
                text.append(Math.abs(rest[part] / size)).append(unit);
                rest[part] %= size;
            }
        }
        return text.isEmpty() ? "0s" : text.toString();
    }

    private static String inOwnForm(String text) {
        if (!text.startsWith("p")) {
            return text.replace('µ', 'u');
        }
        Matcher clock = ISO_CLOCK.matcher(text);
        if (clock.matches()) {
            return clock.replaceFirst("$1y$2mo$3d$4h$5m$6s");
        }
        String[] dateAndTime = text.substring(1).split("t", 2);
        return dateAndTime[0].replace("m", "mo") + (dateAndTime.length > 1 ? dateAndTime[1] : "");
    }

    private static Span one(String unit) {
        return switch (unit) {
            case "y" -> new Span(12, 0, 0);
            case "mo" -> new Span(1, 0, 0);
            case "w" -> new Span(0, 7, 0);
            case "d" -> new Span(0, 1, 0);
            case "h" -> new Span(0, 0, 3_600_000_000_000L);
            case "m" -> new Span(0, 0, 60_000_000_000L);
            case "s" -> new Span(0, 0, 1_000_000_000);
            case "ms" -> new Span(0, 0, 1_000_000);
            case "us" -> new Span(0, 0, 1_000);
            default -> new Span(0, 0, 1);
        };
    }

    private static Span plus(Span total, long amount, Span unit) {
        return new Span(
                Math.toIntExact(Math.addExact(total.months(), Math.multiplyExact(amount, unit.months()))),
                Math.toIntExact(Math.addExact(total.days(), Math.multiplyExact(amount, unit.days()))),
                Math.addExact(total.nanos(), Math.multiplyExact(amount, unit.nanos())));
    }
}
