package dev.ringfort.admin.log;

import ch.qos.logback.classic.Logger;
import ch.qos.logback.classic.spi.ILoggingEvent;
import ch.qos.logback.core.OutputStreamAppender;
import java.util.stream.Stream;
import org.slf4j.LoggerFactory;

/** The forms of a log. */
public enum LogFormat {
    TEXT,
    JSON;

    /** Whatever its case. Throws an {@link IllegalArgumentException} for the user to read. */
    public static LogFormat parse(String name) {
        return Stream.of(values())
                .filter(format -> format.name().equalsIgnoreCase(name))
                .findFirst()
                .orElseThrow(() -> new IllegalArgumentException("'" + name + "' is neither text nor json"));
    }

    /** Makes this the form of all that the process logs from now on. */
    public void install() {
        var root = (Logger) LoggerFactory.getLogger(Logger.ROOT_LOGGER_NAME);
        root.iteratorForAppenders().forEachRemaining(appender -> {
            if (appender instanceof OutputStreamAppender<ILoggingEvent> stream) {
                stream.setEncoder(this == TEXT ? new TextLines() : new JsonLines());
            }
        });
    }
}
