package dev.ringfort.server.cli;

import ch.qos.logback.classic.Level;
import ch.qos.logback.classic.Logger;
import ch.qos.logback.classic.LoggerContext;
import ch.qos.logback.classic.spi.ILoggingEvent;
import ch.qos.logback.classic.spi.IThrowableProxy;
import ch.qos.logback.core.ConsoleAppender;
import dev.ringfort.admin.log.TextLines;
import java.util.function.Consumer;
import org.slf4j.LoggerFactory;

/** The process's log, on the standard error. It is set up in code because reading XML would slow every start. */
final class Logs {
    /** The code with which the JVM itself ends when its heap is exhausted. */
    private static final int OUT_OF_MEMORY = 3;

    private Logs() {}

    /** Logs errors only, until the returned consumer is given another level. */
    static Consumer<org.slf4j.event.Level> install() {
        var context = (LoggerContext) LoggerFactory.getILoggerFactory();
        context.reset();
        var console = new LastWords();
        console.setContext(context);
        console.setTarget("System.err");
        var encoder = new TextLines();
        encoder.start();
        console.setEncoder(encoder);
        console.start();
        Logger root = context.getLogger(Logger.ROOT_LOGGER_NAME);
        root.addAppender(console);
        root.setLevel(Level.ERROR);
        // The shell says in its own words what went wrong in the driver.
        context.getLogger("com.datastax").setLevel(Level.OFF);
        // Netty logs an error when a listener is added to a future just after its loop has stopped.
        context.getLogger("io.netty.util.concurrent.DefaultPromise.rejectedExecution")
                .setLevel(Level.OFF);
        return wanted -> {
            Level level = Level.convertAnSLF4JLevel(wanted);
            context.getLogger("dev.ringfort").setLevel(level);
            root.setLevel(level == Level.INFO ? Level.WARN : level);
            // It warns of every routine change of voters.
            context.getLogger("io.microraft").setLevel(level.isGreaterOrEqual(Level.INFO) ? Level.ERROR : level);
        };
    }

    /**
     * Ends the process once it has logged an {@link OutOfMemoryError}. The JVM does so only for the heap; a lack of
     * direct memory or of threads is thrown, caught by an event loop and logged, and would leave a node half alive.
     */
    private static final class LastWords extends ConsoleAppender<ILoggingEvent> {
        @Override
        protected void append(ILoggingEvent event) {
            super.append(event);
            for (IThrowableProxy failure = event.getThrowableProxy(); failure != null; failure = failure.getCause()) {
                if (failure.getClassName().matches(".*\\.OutOf(Direct)?MemoryError")) {
                    Runtime.getRuntime().halt(OUT_OF_MEMORY);
                }
            }
        }
    }
}
