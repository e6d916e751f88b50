package dev.ringfort.cql.literal;

import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.Locale;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads timestamps, dates and times of day. Each may also be the number that is stored. */
final class Moments {
    private static final Pattern NUMBER = Pattern.compile("-?\\d+");
    private static final Pattern TIMESTAMP = Pattern.compile("(?<year>[-+]?\\d{4,9})-(?<month>\\d\\d?)-(?<day>\\d\\d?)"
            + "(?:[ T](?<hour>\\d\\d?):(?<minute>\\d\\d?)(?::(?<second>\\d\\d?)(?:\\.(?<fraction>\\d{1,9}))?)?)?"
            + " ?(?<zone>[-+A-Za-z]\\S*)?");
    private static final Pattern TIME =
            Pattern.compile("(?<hour>\\d\\d?):(?<minute>\\d\\d?):(?<second>\\d\\d?)(?:\\.(?<fraction>\\d{1,9}))?");

    private static final DateTimeFormatter TIMESTAMP_TEXT = DateTimeFormatter.ofPattern(
                    "uuuu-MM-dd'T'HH:mm:ss.SSSX", Locale.ROOT)
            .withZone(ZoneOffset.UTC);

    private Moments() {}

    static String timestampText(long millis) {
        return TIMESTAMP_TEXT.format(Instant.ofEpochMilli(millis));
    }

    /** A bound time need not lie within a day. */
    static String timeText(long nanos) {
        Duration time = Duration.ofNanos(nanos);
        return String.format(
                Locale.ROOT,
                "%02d:%02d:%02d.%09d",
                time.toHours(),
                time.toMinutesPart(),
                time.toSecondsPart(),
                time.toNanosPart());
    }

    /** Milliseconds since 1970. */
    static long timestamp(String text) {
        if (NUMBER.matcher(text).matches()) {
            return Long.parseLong(text);
        }
        Matcher parts = match(TIMESTAMP, text);
        String zone = parts.group("zone");
        return LocalDate.of(number(parts, "year"), number(parts, "month"), number(parts, "day"))
                .atTime(timeOfDay(parts))
                .atZone(zone == null ? ZoneOffset.UTC : ZoneId.of(zone, ZoneId.SHORT_IDS))
                .toInstant()
                .toEpochMilli();
    }

    /** Days, unsigned, with the first of 1970 in the middle. */
    static int date(String text) {
        return NUMBER.matcher(text).matches()
                ? Integer.parseUnsignedInt(text)
                : Math.toIntExact(LocalDate.parse(text).toEpochDay()) ^ Integer.MIN_VALUE;
    }

    /** Nanoseconds since midnight. */
    static long time(String text) {
        LocalTime time = NUMBER.matcher(text).matches()
                ? LocalTime.ofNanoOfDay(Long.parseLong(text))
                : timeOfDay(match(TIME, text));
        return time.toNanoOfDay();
    }

    private static LocalTime timeOfDay(Matcher parts) {
        String fraction = Objects.requireNonNullElse(parts.group("fraction"), "");
        int nanos = Integer.parseInt(fraction + "0".repeat(9 - fraction.length()));
        return LocalTime.of(number(parts, "hour"), number(parts, "minute"), number(parts, "second"), nanos);
    }

    private static Matcher match(Pattern pattern, String text) {
        Matcher parts = pattern.matcher(text);
        if (!parts.matches()) {
            throw new IllegalArgumentException("not in the form " + pattern);
        }
        return parts;
    }

    private static int number(Matcher parts, String group) {
        String digits = parts.group(group);
        return digits == null ? 0 : Integer.parseInt(digits);
    }
}
