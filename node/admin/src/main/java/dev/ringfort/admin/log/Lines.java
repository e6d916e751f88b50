package dev.ringfort.admin.log;

import static java.nio.charset.StandardCharsets.UTF_8;

import ch.qos.logback.classic.spi.ILoggingEvent;
import ch.qos.logback.classic.spi.ThrowableProxyUtil;
import ch.qos.logback.core.encoder.EncoderBase;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.HexFormat;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** What the forms of a log have in common. Safe on any thread. */
abstract sealed class Lines extends EncoderBase<ILoggingEvent> permits TextLines, JsonLines {
    private static final DateTimeFormatter TIME = DateTimeFormatter.ofPattern("uuuu-MM-dd'T'HH:mm:ss.SSSX", Locale.ROOT)
            .withZone(ZoneOffset.UTC);

    /** Control characters, the separators of lines and paragraphs, and what changes the direction of text. */
    private static final Pattern UNPRINTABLE = Pattern.compile("[\\p{Cc}\\x{2028}-\\x{202e}\\x{2066}-\\x{2069}]");

    /** The event's lines, which may still hold any character. */
    abstract Stream<String> linesOf(ILoggingEvent event);

    @Override
    public final byte[] encode(ILoggingEvent event) {
        return linesOf(event)
                .map(line -> escaped(line) + "\n")
                .collect(Collectors.joining())
                .getBytes(UTF_8);
    }

    @Override
    public final byte[] headerBytes() {
        return new byte[0];
    }

    @Override
    public final byte[] footerBytes() {
        return new byte[0];
    }

    static String timeOf(ILoggingEvent event) {
        return TIME.format(event.getInstant());
    }

    static Optional<String> stackTraceOf(ILoggingEvent event) {
        return Optional.ofNullable(event.getThrowableProxy()).map(ThrowableProxyUtil::asString);
    }

    /** The escapes are JSON's, so a line of that keeps its meaning. */
    private static String escaped(String line) {
        return UNPRINTABLE
                .matcher(line)
                .replaceAll(found -> Matcher.quoteReplacement(
                        switch (found.group()) {
                            case "\n" -> "\\n";
                            case "\r" -> "\\r";
                            case "\t" -> "\\t";
                            default ->
                                "\\u" + HexFormat.of().toHexDigits(found.group().charAt(0));
                        }));
    }
}
