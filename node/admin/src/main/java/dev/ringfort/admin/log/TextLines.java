package dev.ringfort.admin.log;

import ch.qos.logback.classic.spi.ILoggingEvent;
import java.util.stream.Stream;

/** An event as a line for people. A stack trace follows it indented, since the messages in it may quote a user too. */
public final class TextLines extends Lines {
    private static final String INDENT = "    ";

    @Override
    Stream<String> linesOf(ILoggingEvent event) {
        String logger = event.getLoggerName();
        String first = "%s %-5s [%s] %s: %s"
                .formatted(
                        timeOf(event),
                        event.getLevel(),
                        event.getThreadName(),
                        logger.substring(logger.lastIndexOf('.') + 1),
                        event.getFormattedMessage());
        return Stream.concat(
                Stream.of(first),
                stackTraceOf(event).stream().flatMap(String::lines).map(line -> INDENT + line.replace("\t", INDENT)));
    }
}
